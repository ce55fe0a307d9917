import { progress, type Ease, type FittedKeyframe } from './key.js';

/** A channel's value at each tick, and how far keyframes may stray from it. */
export interface Track {
  readonly samples: ArrayLike<number>;
  readonly tolerance: number;
}

/** A jump is placed this many ticks early, so that rounding cannot put its own tick before it. */
export const JUMP_LEAD = 0.01;

/** A curve through fewer ticks could swing wide between them unseen. */
const SHORTEST_CURVE = 4;

const STRAIGHT: Ease = [1 / 3, 2 / 3];

function holds(tracks: readonly Track[], from: number, to: number, [y1, y2]: Ease): boolean {
  const span = to - from;
  for (const { samples, tolerance } of tracks) {
    const start = samples[from]!;
    const change = samples[to]! - start;
    // A bad fit is mostly worst in the middle, so the search begins there.
    for (let step = 0, offset = span >> 1; step < span; step++, offset++) {
      if (offset === span) offset = 0;
      const value = start + change * progress(offset / span, y1, y2);
      if (Math.abs(value - samples[from + offset]!) > tolerance) return false;
    }
  }
  return true;
}

/** The least-squares easing for the channel that moves most, measured in its own tolerance. */
function bestEase(tracks: readonly Track[], from: number, to: number): Ease | undefined {
  let lead: ArrayLike<number> | undefined;
  let most = 0;
  for (const { samples, tolerance } of tracks) {
    const reach = Math.abs(samples[to]! - samples[from]!) / tolerance;
    if (reach > most) [most, lead] = [reach, samples];
  }
  if (!lead) return undefined;
  const start = lead[from]!;
  const change = lead[to]! - start;
  let [aa, ab, ar, br] = [0, 0, 0, 0];
  for (let tick = from + 1; tick < to; tick++) {
    const t = (tick - from) / (to - from);
    const a = 3 * t * (1 - t) * (1 - t);
    const b = 3 * t * t * (1 - t);
    const rest = (lead[tick]! - start) / change - t * t * t;
    aa += a * a;
    ab += a * b;
    ar += a * rest;
    br += b * rest;
  }
  // The two weights mirror each other, so the sum of b squared is `aa` too.
  const determinant = aa * aa - ab * ab;
  const ease = [(ar * aa - br * ab) / determinant, (br * aa - ar * ab) / determinant] as const;
  // Browsers keep control points in single precision, which huge ones would magnify.
  return Math.abs(ease[0]) + Math.abs(ease[1]) < 100 ? ease : undefined;
}

function segment(tracks: readonly Track[], from: number, to: number): Ease | undefined {
  if (holds(tracks, from, to, STRAIGHT)) return STRAIGHT;
  const ease = to - from < SHORTEST_CURVE ? undefined : bestEase(tracks, from, to);
  return ease && holds(tracks, from, to, ease) ? ease : undefined;
}

/**
 * Fits keyframes to ticks `0..last` of tracks that share one easing a segment, as the channels of
 * one CSS property must. Each segment is made as long as keeps every tick within tolerance.
 * `jumps[tick]` is truthy where that tick must not be blended with the one before.
 */
export function fit(
  tracks: readonly Track[],
  last: number,
  jumps: ArrayLike<number> = [],
): FittedKeyframe[] {
  const valuesAt = (tick: number): number[] => tracks.map(({ samples }) => samples[tick]!);
  const still = (from: number, to: number): boolean =>
    tracks.every(({ samples }) => samples[from] === samples[to]);
  const keys: FittedKeyframe[] = [];
  let from = 0;
  let limit = 0;
  while (from < last) {
    const fresh = from >= limit;
    if (fresh) {
      limit = from;
      while (limit < last && (!jumps[limit + 1] || still(limit, limit + 1))) limit++;
    }
    if (limit === from) {
      const edge = from + 1 - JUMP_LEAD;
      keys.push([from, valuesAt(from)], [edge, valuesAt(from)], [edge, valuesAt(++from)]);
      continue;
    }
    // All that is left first, which is right for one eased step; then doubling, then halving.
    let to = limit;
    let ease = fresh ? segment(tracks, from, to) : undefined;
    if (!ease) {
      [to, ease] = [from + 1, STRAIGHT];
      for (let tooFar = limit + 1; to + 1 < tooFar;) {
        const end = Math.min(to + (tooFar > limit ? to - from : (tooFar - to) >> 1), limit);
        const found = segment(tracks, from, end);
        if (found) [to, ease] = [end, found];
        else tooFar = end;
      }
      // A rest stays a rest, instead of creeping towards the first ticks of the next move.
      let rest = from;
      while (rest < to && still(from, rest + 1)) rest++;
      if (rest - from > 3 * (to - rest)) [to, ease] = [rest, STRAIGHT];
    }
    keys.push(ease === STRAIGHT ? [from, valuesAt(from)] : [from, valuesAt(from), ease]);
    from = to;
  }
  keys.push([last, valuesAt(last)]);
  return keys;
}
