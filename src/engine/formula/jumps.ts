import type { Column, RowValues } from './quantity.js';
import { addressOf, work, type Operand } from './workspace.js';

/**
 * Keeps the new counts of jumps for the workspace's chunk. Where a count has changed, it makes the row's
 * `previous` value NaN, so that the way from there is not interpolated.
 */
export function markJumps(
  counts: Operand,
  lastCounts: Column<Float32Array>,
  previous: RowValues,
): void {
  const { f32, i32, first, count, used, loops } = work;
  const last = 2 * addressOf(work.take());
  const changed = 2 * addressOf(work.take());
  const kept = lastCounts.chunkAt(first);
  f32.set(kept, last);
  for (
    let index = loops.listChanged(4 * changed, 8 * count, work.bytesOf(counts), 4 * last);
    index--;
  ) {
    const row = i32[changed + index];
    kept[row] = f32[last + row];
    previous[first + row] = NaN;
  }
  work.used = used;
}
