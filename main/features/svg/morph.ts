import { between, isLine } from './curve.js';
import type { Subpath } from './outline.js';
import { pairCurves } from './pair-curves.js';
import { pairSubpaths } from './pair-subpaths.js';

const FINEST = 10_000;
/**
 * Writing out numbers is most of a frame's cost, and a whole number with a remembered fraction takes under half the
 * time. This has the text from the decimal point on, for each count of `1 / FINEST` that has been met.
 */
let fractionTexts: (string | undefined)[] | undefined;

/** Prepares the way from one outline to another, and returns what gives the path data at any progress. */
export function morph(
  outlines: readonly Subpath[][],
  isEvenOdd: boolean,
): (progress: number) => string {
  const starts: number[] = [];
  const goals: number[] = [];
  /** The text that goes before each number. */
  const prefixes: string[] = [];
  let closing = '';
  let span = 0;
  for (const [start, goal] of pairSubpaths(outlines, isEvenOdd)) {
    const [from, to] = pairCurves(start, goal);
    from.forEach((curve, index) => {
      const isStraight = isLine(curve) && isLine(to[index]);
      // Each curve but the first starts where the one before it ends.
      for (let at = index && 2; at < 8; at++) {
        const isFirst = at === 2;
        if (isFirst && isStraight) at = 6;
        starts.push(curve[at]);
        goals.push(to[index][at]);
        prefixes.push(isFirst ? (isStraight ? 'L' : 'C') : at ? ' ' : closing + 'M');
        span = Math.max(span, Math.abs(to[index][at] - goals[at % 2]));
      }
    });
    closing = start.isClosed && goal.isClosed ? 'Z' : '';
  }
  // A small shape is likely shown enlarged, and so gets more decimals.
  const scale = span > 100 ? 100 : span > 10 ? 1000 : FINEST;
  const fractions = (fractionTexts ??= Array.from({ length: FINEST }));
  return (progress) => {
    let text = '';
    for (let index = 0; index < starts.length; index++) {
      const number = between(starts[index], goals[index], progress);
      const size = Math.abs(number) + 0.5 / scale;
      const whole = Math.floor(size);
      const rest = Math.floor((size - whole) * scale);
      text += prefixes[index] + (number < 0 ? '-' : '') + whole;
      text += fractions[(rest * FINEST) / scale] ??= String(rest / scale).slice(1);
    }
    return text + closing;
  };
}
