import { progress, type FittedKeyframe, type SegmentEase } from '../fit/key.js';

/** A segment is checked at no fewer points than this. */
const FEWEST_PROBES = 7;
/** A segment that is this short, in ticks, and still does not fit has a jump in it. */
const SHORTEST = 0.002;

/**
 * Fits keyframes to a function of ticks, from 0 to `end`. Unlike `fit`, it needs no table of samples, so
 * a plain tween costs a dozen calls whatever its length. Probes are no more than `spacing` ticks apart.
 */
export function fitCurve(
  valuesAt: (tick: number) => number[],
  tolerances: readonly number[],
  end: number,
  spacing: number,
): FittedKeyframe[] {
  const keys: FittedKeyframe[] = [];
  function addSegment(from: number, first: number[], to: number, last: number[]): void {
    const span = to - from;
    const sizes = first.map((value, at) => Math.abs(last[at] - value) / tolerances[at]);
    const widest = sizes.indexOf(Math.max(...sizes));
    // One cubic goes through the points at a third and two thirds of the channel that moves most.
    const [a, b] = [1, 2].map((thirds) =>
      sizes[widest] > 1
        ? (valuesAt(from + (span * thirds) / 3)[widest] - first[widest]) /
          (last[widest] - first[widest])
        : thirds / 3,
    );
    const ease: SegmentEase = [3 * a - 1.5 * b + 1 / 3, 3 * b - 1.5 * a - 5 / 6];
    const probes = Math.max(Math.ceil(span / spacing), FEWEST_PROBES);
    let fits = Math.abs(ease[0]) + Math.abs(ease[1]) < 100;
    // The probes at the two ends find a curve that sets off or arrives steeply.
    for (let probe = 0; fits && probe <= probes; probe++) {
      const part = Math.min(Math.max(probe, 0.1), probes - 0.1) / probes;
      const eased = progress(part, ...ease);
      fits = valuesAt(from + span * part).every(
        (value, at) =>
          Math.abs(first[at] + (last[at] - first[at]) * eased - value) <= tolerances[at],
      );
    }
    const isStraight = Math.abs(a - 1 / 3) + Math.abs(b - 2 / 3) < 1e-9;
    if (fits) return void keys.push([from, first, isStraight ? undefined : ease]);
    if (span < SHORTEST) return void keys.push([from, first], [from, last]);
    const middle = valuesAt(from + span / 2);
    addSegment(from, first, from + span / 2, middle);
    addSegment(from + span / 2, middle, to, last);
  }
  const last = valuesAt(end);
  addSegment(0, valuesAt(0), end, last);
  keys.push([end, last]);
  return keys;
}
