import { glideAt, type GlideParams } from '../../math/glide.js';
import type { Cursor } from '../cursor.js';
import { Leaf } from './leaf.js';

/** Slows to a stop on one channel. Its parameters are {@link GlideParams}. */
export class Glide extends Leaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const params = this.params as unknown as GlideParams;
    out[0] = glideAt(params, cursor.heap[at], this.duration, cursor.progress);
  }
}
