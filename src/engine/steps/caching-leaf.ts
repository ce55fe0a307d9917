import type { Cursor } from '../cursor.js';
import { Leaf } from './leaf.js';

/**
 * A leaf whose values do not follow from its progress alone, or are costly to find twice. It keeps
 * its last sample in its first extra words, and uses that as the start of its next move.
 */
export abstract class CachingLeaf extends Leaf {
  protected override extraSize(): number {
    return this.channels.length;
  }

  protected override evaluatePrevious(cursor: Cursor, at: number, out: Float64Array): void {
    const count = this.channels.length;
    for (let index = 0; index < count; index++) out[index] = cursor.heap[at + count + index];
  }

  protected override evaluate(cursor: Cursor, at: number, out: Float64Array): void {
    super.evaluate(cursor, at, out);
    const count = this.channels.length;
    for (let index = 0; index < count; index++) cursor.heap[at + count + index] = out[index];
  }
}
