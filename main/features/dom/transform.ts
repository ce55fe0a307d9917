/** The transform channels, in the order of their CSS functions. */
export const TRANSFORM_CHANNELS: readonly string[] =
  /* @__PURE__ */ 'x y z rotationX rotationY rotation skewX skewY scaleX scaleY scaleZ'.split(' ');

const IDENTITY: readonly number[] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1];

/** Each function we write: its name, and the range of channels that it takes. */
const FUNCTIONS: readonly (readonly [name: string, first: number, end: number])[] = [
  ['translate', 0, 2],
  ['translateZ', 2, 3],
  ['rotateX', 3, 4],
  ['rotateY', 4, 5],
  ['rotate', 5, 6],
  ['skew', 6, 8],
  ['scale', 8, 10],
  ['scaleZ', 10, 11],
];

/** The unit in which a transform channel is written. */
export const unitOf = (index: number): string => (index < 3 ? 'px' : index < 8 ? 'deg' : '');

/** Keeps CSS text short, and free of the noise of binary fractions. */
export const round = (value: number): number => Math.round(value * 1e5) / 1e5;

/**
 * Writes channels as a transform list, without the functions that change nothing in any of
 * `poses`. The keyframes of one animation must share a list, or the browser blends them as
 * matrices and loses whole turns.
 */
export function transformWriter(
  poses: readonly (readonly number[])[],
): (pose: readonly number[]) => string {
  const used = FUNCTIONS.filter(([, first, end]) =>
    poses.some((pose) => pose[first] !== IDENTITY[first] || pose[end - 1] !== IDENTITY[end - 1]),
  );
  return (pose) =>
    used
      .map(([name, first, end]) => {
        const values = pose.slice(first, end).map((value) => round(value) + unitOf(first));
        return `${name}(${values.join(', ')})`;
      })
      .join(' ') || 'none';
}

type Vector = [number, number, number];

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c]: Vector, [d, e, f]: Vector): Vector => [
  b * f - c * e,
  c * d - a * f,
  a * e - b * d,
];
const divide = (vector: Vector, by: number): Vector => vector.map((part) => part / by) as Vector;
// Adding zero turns -0 into 0, and so half a turn into 180 rather than -180.
const angle = (y: number, x: number): number => (Math.atan2(y + 0, x) * 180) / Math.PI;

/** Splits the numbers of `matrix()` or `matrix3d()` into channels. Perspective is dropped. */
function decompose(numbers: number[]): number[] {
  const flat = numbers.length < 16;
  const column = (index: number): Vector =>
    (flat
      ? [...numbers.slice(index * 2, index * 2 + 2), 0]
      : numbers.slice(index * 4, index * 4 + 3)) as Vector;
  const right = column(0);
  const down = column(1);
  const out: Vector = flat ? [0, 0, 1] : column(2);
  // A mirror goes to the axis that points backwards, so that `scaleX(-1)` is not half a turn.
  const mirrored = dot(cross(right, down), out) < 0;
  const flipX = mirrored && right[0] < down[1];
  const scaleX = Math.hypot(...right) * (flipX ? -1 : 1);
  const xAxis: Vector = scaleX ? divide(right, scaleX) : [1, 0, 0];
  const normal = cross(xAxis, down);
  const scaleY = Math.hypot(...normal) * (mirrored && !flipX ? -1 : 1);
  const zAxis: Vector = scaleY ? divide(normal, scaleY) : [0, 0, 1];
  const yAxis = cross(zAxis, xAxis);
  // Of the two Euler triples for one orientation, `rotateY(180deg)` wants the one past 90 degrees.
  const side = zAxis[2] < 0 && xAxis[0] < 0 ? -1 : 1;
  const cosY = Math.hypot(zAxis[1], zAxis[2]);
  const edgeOn = cosY < 1e-5;
  return [
    ...column(flat ? 2 : 3),
    edgeOn ? angle(yAxis[2], yAxis[1]) : angle(-zAxis[1] * side, zAxis[2] * side),
    angle(zAxis[0], cosY * side),
    edgeOn ? 0 : angle(-yAxis[0] * side, xAxis[0] * side),
    scaleY && angle(dot(xAxis, down) / scaleY, 1),
    0,
    scaleX,
    scaleY,
    dot(out, zAxis),
    // Computed matrices have six digits: what lies beyond is noise.
  ].map((value) => Math.round(value * 1e4) / 1e4 + 0);
}

/**
 * Reads a transform as channels. A list in our own order and units is taken as it stands, which
 * keeps what a matrix would lose: whole turns, and the angle of something scaled to nothing. Any
 * other list is handed to `resolve`, for the browser to multiply out.
 */
export function parseTransform(text: string, resolve?: () => string): number[] {
  const pose = [...IDENTITY];
  let exact = /\(/.test(text);
  let last = -1;
  for (const [, name, axis, list] of text.matchAll(/(matrix|[a-z]+?)([xyz]|3d)?\(([^)]*)/gi)) {
    const values = list!.split(',');
    if (name === 'matrix' && !resolve) return decompose(values.map(parseFloat));
    const base = { translate: 0, rotate: 3, skew: 6, scale: 8 }[name!];
    if (base === undefined || (base === 3 && axis === '3d')) {
      exact = false;
      continue;
    }
    if (name === 'scale' && !axis) values[1] ??= values[0]!;
    let index = base + Math.max('xyz'.indexOf(axis?.toLowerCase() ?? (base === 3 ? 'z' : 'x')), 0);
    // `skewX() skewY()` is not the same as `skew()` of both.
    if (last === 6 && index === 7) exact = false;
    for (const value of values) {
      const number = parseFloat(value);
      const plain = !number || value.trim() === number + unitOf(index);
      exact &&= plain && index > last && number === number;
      if (plain && Number.isFinite(number) && index < 11) pose[index] = number;
      last = index++;
    }
  }
  const resolved = exact ? '' : resolve?.();
  return resolved ? parseTransform(resolved) : pose;
}
