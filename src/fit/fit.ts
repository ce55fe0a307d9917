import { progress, type FittedKeyframe, type SegmentEase } from './key.js';

/** A channel's value at each tick, and how far keyframes may stray from it. */
export interface SampledChannel {
  readonly samples: ArrayLike<number>;
  readonly tolerance: number;
}

/** A jump is placed this many ticks early, so that rounding cannot put its own tick before it. */
export const JUMP_EARLY_TICKS = 0.01;

/**
 * An eased segment needs this many ticks: through fewer, it could swing wide between them unseen.
 */
const SHORTEST_CURVE = 4;

const STRAIGHT: SegmentEase = [1 / 3, 2 / 3];

/** The time of each sample, in ticks. Without them, there is one sample for each tick. */
type Times = ArrayLike<number> | undefined;

/** How far a sample is through a segment. */
function partAt(times: Times, from: number, to: number, at: number): number {
  return times ? (times[at] - times[from]) / (times[to] - times[from]) : (at - from) / (to - from);
}

function withinTolerance(
  channels: readonly SampledChannel[],
  from: number,
  to: number,
  [y1, y2]: SegmentEase,
  times: Times,
): boolean {
  const span = to - from;
  for (const { samples, tolerance } of channels) {
    const start = samples[from]!;
    const change = samples[to]! - start;
    // A bad fit is mostly worst in the middle, so the search begins there.
    for (let step = 0, offset = span >> 1; step < span; step++, offset++) {
      if (offset === span) offset = 0;
      const value = start + change * progress(partAt(times, from, to, from + offset), y1, y2);
      if (Math.abs(value - samples[from + offset]!) > tolerance) return false;
    }
  }
  return true;
}

/** The least-squares easing for the channel that moves most, measured in its own tolerance. */
function bestEase(
  channels: readonly SampledChannel[],
  from: number,
  to: number,
  times: Times,
): SegmentEase | undefined {
  let widest: ArrayLike<number> | undefined;
  let most = 0;
  for (const { samples, tolerance } of channels) {
    const distance = Math.abs(samples[to]! - samples[from]!) / tolerance;
    if (distance > most) [most, widest] = [distance, samples];
  }
  if (!widest) return undefined;
  const start = widest[from]!;
  const change = widest[to]! - start;
  let [aa, ab, bb, ar, br] = [0, 0, 0, 0, 0];
  for (let tick = from + 1; tick < to; tick++) {
    const t = partAt(times, from, to, tick);
    const a = 3 * t * (1 - t) * (1 - t);
    const b = 3 * t * t * (1 - t);
    const residual = (widest[tick]! - start) / change - t * t * t;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ar += a * residual;
    br += b * residual;
  }
  const determinant = aa * bb - ab * ab;
  const ease = [(ar * bb - br * ab) / determinant, (br * aa - ar * ab) / determinant] as const;
  // Browsers keep control points in single precision, which huge ones would magnify.
  return Math.abs(ease[0]) + Math.abs(ease[1]) < 100 ? ease : undefined;
}

/** The easing that keeps one segment within tolerance, if one is found. */
function fitSegment(
  channels: readonly SampledChannel[],
  from: number,
  to: number,
  times: Times,
): SegmentEase | undefined {
  if (withinTolerance(channels, from, to, STRAIGHT, times)) return STRAIGHT;
  const ticks = times ? times[to] - times[from] : to - from;
  const ease = ticks < SHORTEST_CURVE ? undefined : bestEase(channels, from, to, times);
  return ease && withinTolerance(channels, from, to, ease, times) ? ease : undefined;
}

/**
 * Fits keyframes to ticks `0..last` of some channels. They share one easing in each segment, as the
 * channels of one CSS property must. Each segment is made as long as keeps every tick within
 * tolerance. `jumps[tick]` is truthy where that tick must not be blended with the one before.
 * With `times`, samples may lie between ticks too, and `last` and `jumps` count samples.
 */
export function fit(
  channels: readonly SampledChannel[],
  last: number,
  jumps: ArrayLike<number> = [],
  times?: Times,
): FittedKeyframe[] {
  const valuesAt = (tick: number): number[] => channels.map(({ samples }) => samples[tick]!);
  const still = (from: number, to: number): boolean =>
    channels.every(({ samples }) => samples[from] === samples[to]);
  const keyframes: FittedKeyframe[] = [];
  let from = 0;
  let smoothUntil = 0;
  while (from < last) {
    const firstAfterJump = from >= smoothUntil;
    if (firstAfterJump) {
      smoothUntil = from;
      while (smoothUntil < last && (!jumps[smoothUntil + 1] || still(smoothUntil, smoothUntil + 1)))
        smoothUntil++;
    }
    if (smoothUntil === from) {
      const edge = from + 1 - JUMP_EARLY_TICKS;
      keyframes.push([from, valuesAt(from)], [edge, valuesAt(from)], [edge, valuesAt(++from)]);
      continue;
    }
    // First try one segment up to the next jump, which suits a single eased step. Failing that,
    // find the longest segment by doubling its length and then bisecting.
    let to = smoothUntil;
    let ease = firstAfterJump ? fitSegment(channels, from, to, times) : undefined;
    if (!ease) {
      [to, ease] = [from + 1, STRAIGHT];
      for (let tooFar = smoothUntil + 1; to + 1 < tooFar;) {
        const end = Math.min(
          to + (tooFar > smoothUntil ? to - from : (tooFar - to) >> 1),
          smoothUntil,
        );
        const found = fitSegment(channels, from, end, times);
        if (found) [to, ease] = [end, found];
        else tooFar = end;
      }
      // A segment that is mostly still ends where the motion begins, so that it does not creep.
      let stillUntil = from;
      while (stillUntil < to && still(from, stillUntil + 1)) stillUntil++;
      if (stillUntil - from > 3 * (to - stillUntil)) [to, ease] = [stillUntil, STRAIGHT];
    }
    keyframes.push(ease === STRAIGHT ? [from, valuesAt(from)] : [from, valuesAt(from), ease]);
    from = to;
  }
  keyframes.push([last, valuesAt(last)]);
  // A jump's edge lies between two samples, and goes to the later.
  if (times) for (const key of keyframes) key[0] = times[Math.ceil(key[0])];
  return keyframes;
}
