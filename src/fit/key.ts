/**
 * One keyframe: when it is, the channels' values there, and how the segment after it is eased.
 * `ease` holds y1 and y2 of `cubic-bezier(1/3, y1, 2/3, y2)`; without it the segment is straight.
 */
export type FittedKeyframe = [tick: number, values: number[], ease?: SegmentEase | undefined];

export type SegmentEase = readonly [y1: number, y2: number];

/** A segment's ease as CSS writes it. */
export const cssEasing = ([y1, y2]: SegmentEase): string =>
  `cubic-bezier(${1 / 3},${y1},${2 / 3},${y2})`;

/** Progress at `t`. With control points at thirds, time is the curve's own parameter. */
export function progress(t: number, y1: number, y2: number): number {
  return t * (3 * (1 - t) * ((1 - t) * y1 + t * y2) + t * t);
}

/** The values that keys give at a time that is not before their first. */
export function valuesAt(keys: readonly FittedKeyframe[], at: number): number[] {
  let low = 0;
  for (let high = keys.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (keys[middle][0] <= at) low = middle;
    else high = middle;
  }
  const [from, start, ease] = keys[low];
  const [to, end] = keys[low + 1] ?? [Infinity, start];
  const t = (at - from) / (to - from);
  const part = ease ? progress(t, ...ease) : t;
  return start.map((value, index) => value + (end[index] - value) * part);
}
