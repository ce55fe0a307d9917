import { FLIP_DEGREES } from '../../math/rotation.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { Column, type RowValues } from './quantity.js';
import { addressOf, isConstant, work, type Operand } from './workspace.js';

/** How often each row of a channel had jumped when it was last worked out. */
export class JumpCounts {
  private readonly counts: Column<Float64Array>;
  /** For each chunk, the count that all its rows are known to have, or NaN. */
  private readonly shared: Float64Array;

  constructor(rows: number) {
    this.counts = new Column(new Float64Array(rows));
    this.shared = new Float64Array(Math.ceil(rows / CHUNK_ROWS));
  }

  get bytes(): number {
    return this.counts.values.byteLength;
  }

  /**
   * Keeps the new counts for the workspace's chunk. Where a count has changed, it makes the row's `previous`
   * value NaN, so that the way from there is not interpolated.
   */
  mark(latest: Operand, previous: RowValues): void {
    const { f64, i32, first, count, used, loops } = work;
    const shared = isConstant(latest) ? f64[latest] : NaN;
    if (shared === this.shared[first / CHUNK_ROWS]) return;
    this.shared[first / CHUNK_ROWS] = shared;
    const kept = this.counts.chunkAt(first);
    const last = addressOf(work.take());
    const changed = 2 * addressOf(work.take());
    f64.set(kept, last);
    const counts = work.bytesOf(latest);
    for (let index = loops.listChanged(4 * changed, 8 * count, counts, 8 * last); index--;) {
      const row = i32[changed + index];
      kept[row] = f64[(counts >> 3) + row];
      previous[first + row] = NaN;
    }
    work.used = used;
  }
}

/** One of three Euler angles in the workspace's chunk, and each row's value a tick before. */
export interface Angle {
  readonly operand: Operand;
  readonly previous: RowValues;
}

/** Where Euler angles have wrapped or flipped, it makes all their previous values NaN, as `JumpCounts` does. */
export function markFlips(angles: readonly Angle[]): void {
  const { f64, first, count, used } = work;
  for (let axis = 0; axis < angles.length; axis++) {
    const { operand, previous } = angles[axis];
    const at = work.spread(operand) - first;
    for (let row = first; row < first + count; row++) {
      if (!(Math.abs(f64[at + row] - previous[row]) > FLIP_DEGREES)) continue;
      for (let each = 0; each < angles.length; each++) angles[each].previous[row] = NaN;
    }
  }
  work.used = used;
}
