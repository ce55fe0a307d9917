/**
 * One keyframe: when it is, the channels' values there, and how the segment after it is eased.
 * `ease` holds y1 and y2 of `cubic-bezier(1/3, y1, 2/3, y2)`; without it the segment is straight.
 */
export type FittedKeyframe = [tick: number, values: number[], ease?: SegmentEase];

export type SegmentEase = readonly [y1: number, y2: number];

/** Progress at `t`. With control points at thirds, time is the curve's own parameter. */
export function progress(t: number, y1: number, y2: number): number {
  return t * (3 * (1 - t) * ((1 - t) * y1 + t * y2) + t * t);
}
