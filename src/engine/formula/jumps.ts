import type { RowValues } from './quantity.js';
import { isConstant, work, type Operand } from './workspace.js';

/**
 * Keeps the new counts of jumps for the workspace's chunk. Where a count has changed, it makes the row's
 * `previous` value NaN, so that the way from there is not interpolated.
 */
export function markJumps(counts: Operand, lastCounts: Float64Array, previous: RowValues): void {
  const { f64, first, count } = work;
  const step = +!isConstant(counts);
  for (let row = first, at = counts; row < first + count; row++, at += step) {
    if (f64[at] === lastCounts[row]) continue;
    lastCounts[row] = f64[at];
    previous[row] = NaN;
  }
}
