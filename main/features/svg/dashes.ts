// The part of a stroke that is drawn, as one dash. Every length here is a fraction of the stroke's.

import { computed } from '../dom/style.js';
import { round } from '../dom/value.js';
import { clamp, lengthOf, sum } from './curve.js';
import { outlineOf } from './outline.js';
import { pathDataOf } from './shape.js';

export type Range = readonly [start: number, end: number];

export const DASH_PROPERTIES = ['stroke-dasharray', 'stroke-dashoffset'];

const GAP = 4;
/** A dash of no length still has its caps. So it is put this much further on, in the gap that is off the stroke. */
const OUT_OF_SIGHT = 2;
/** People measure a stroke in other ways, and round the result. */
const SLACK = 0.02;

/** The length of a shape's stroke in the units of its dashes. They begin again on each subpath, so the longest counts. */
export function strokeLength(shape: Element): number {
  const outline = outlineOf(pathDataOf(shape));
  const lengthsUnder = (matrix?: DOMMatrix | null | false): number[] => {
    const { a = 1, b = 0, c = 0, d = 1 } = matrix || {};
    const place = (at: number, index: number, curve: readonly number[]): number =>
      index % 2 ? b * curve[index - 1] + d * at : a * at + c * curve[index + 1];
    return outline.map(({ curves }) => sum(curves.map((curve) => lengthOf(curve.map(place), 24))));
  };
  const isOnScreen = computed(shape, 'vector-effect') === 'non-scaling-stroke';
  const lengths = lengthsUnder(isOnScreen && (shape as SVGGraphicsElement).getScreenCTM?.());
  const stated = Number(shape.getAttribute('pathLength'));
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  return longest * (stated > 0 ? stated / sum(lengthsUnder()) : 1) || 1;
}

/** The texts of the dash properties. A whole stroke has no dashes, so it stays whole and joined if its shape changes. */
export function dashesOf(range: Range, length: number): string[] {
  const [start, end] = range.map(clamp);
  const dash = Math.max(round((end - start) * length), 0);
  const offset = round(-(start + (dash ? 0 : OUT_OF_SIGHT)) * length);
  return [end - start < 1 ? `${dash}px, ${round(GAP * length)}px` : 'none', `${offset}px`];
}

/** The part that any dashes draw. A pattern that repeats along the stroke counts as all of it. */
export function rangeOf([dash = 0, gap = dash]: readonly number[], offset: number): Range {
  const period = dash + gap;
  if (period < 1 - SLACK) return [0, 1];
  const start = ((-offset % period) + period) % period;
  if (!dash) return [clamp(start - OUT_OF_SIGHT), clamp(start - OUT_OF_SIGHT)];
  // What there is of the dash before this one shows at the stroke's start.
  const earlier = start + dash - period;
  const isPastEnd = start > 1 - SLACK && start + dash > 1 + SLACK;
  return earlier > SLACK || isPastEnd ? [0, clamp(earlier)] : [clamp(start), clamp(start + dash)];
}
