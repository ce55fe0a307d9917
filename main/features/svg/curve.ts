import type { Vector } from '../dom/geometry.js';

/** A cubic Bézier curve: the x and y of its start, of its two control points and of its end. */
export type Curve = readonly number[];

export const between = (from: number, to: number, part: number): number =>
  from + (to - from) * part;

export const clamp = (fraction: number): number => Math.min(Math.max(fraction, 0), 1);

export const sum = (numbers: readonly number[]): number =>
  numbers.reduce((all, number) => all + number, 0);

/**
 * One coordinate of de Casteljau's construction, with a parameter for each of its three rounds. Three equal
 * parameters give a point on the curve, and mixes of two give the control points of the part between them.
 */
function blossom(curve: Curve, axis: number, first: number, second: number, third: number): number {
  const middle = between(curve[axis + 2], curve[axis + 4], first);
  return between(
    between(between(curve[axis], curve[axis + 2], first), middle, second),
    between(middle, between(curve[axis + 4], curve[axis + 6], first), second),
    third,
  );
}

export const pointAt = (curve: Curve, at: number): Vector => [
  blossom(curve, 0, at, at, at),
  blossom(curve, 1, at, at, at),
];

/** The part of a curve between two parameters. From 1 to 0, that is the curve backwards. */
export const partOf = (curve: Curve, from: number, to: number): Curve =>
  curve.map((_, index) =>
    blossom(curve, index % 2, index < 2 ? from : to, index < 4 ? from : to, index < 6 ? from : to),
  );

/** A straight line, with its control points placed so that the parameter moves evenly along it. */
export const lineOf = (from: readonly number[], to: readonly number[]): Curve =>
  [0, 0, 1, 1, 2, 2, 3, 3].map((thirds, index) =>
    between(from[index % 2], to[index % 2], thirds / 3),
  );

/** Whether a curve is one that `lineOf` has made, or a part of one. */
export const isLine = (curve: Curve): boolean =>
  curve.every(
    (at, index) => index > 3 || Math.abs(at - 2 * curve[index + 2] + curve[index + 4]) < 1e-7,
  );

export const distance = (from: readonly number[], to: readonly number[]): number =>
  Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2);

/** The length of some chords along a curve. */
export function lengthOf(curve: Curve, chords: number): number {
  let length = 0;
  for (let chord = 1, from = curve; chord <= chords; chord++) {
    const to = pointAt(curve, chord / chords);
    length += distance(from, to);
    from = to;
  }
  return length;
}
