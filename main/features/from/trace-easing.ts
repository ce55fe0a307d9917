/** A point of an easing: a time and the progress there. Two with one time are a jump. */
export type Point = readonly [time: number, progress: number];

export const STRAIGHT: readonly Point[] = [
  [0, 0],
  [1, 1],
];

/** The lines stay within this part of a segment's change. */
const TOLERANCE = 2e-5;
/** A piece that is this short and still does not fit has a jump in it. */
const SHORTEST = 2 ** -30;
/** The curve is cut into this many pieces first, so that no ripple hides between the probes. */
const FIRST_PIECES = 16;

/** Straight lines that follow an easing from (0, 0) to (1, 1). */
export function traceEasing(easing: (t: number) => number): readonly Point[] {
  const points: Point[] = [[0, 0]];
  function addPiece(from: number, to: number): void {
    const [first, last] = [easing(from), easing(to)];
    const strays = (part: number): boolean =>
      Math.abs(easing(from + (to - from) * part) - first - (last - first) * part) > TOLERANCE;
    if (![0.3, 0.5, 0.8].some(strays)) points.push([to, last]);
    else if (to - from < SHORTEST) points.push([to, first], [to, last]);
    else {
      addPiece(from, (from + to) / 2);
      addPiece((from + to) / 2, to);
    }
  }
  if (easing(0)) points.push([0, easing(0)]);
  for (let piece = 0; piece < FIRST_PIECES; piece++)
    addPiece(piece / FIRST_PIECES, (piece + 1) / FIRST_PIECES);
  // A key is reached exactly, also by a function that ends elsewhere.
  if (String(points.at(-1)) !== '1,1') points.push([1, 1]);
  return points;
}
