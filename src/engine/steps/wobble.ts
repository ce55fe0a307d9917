import { OPACITY, SCALE_X, SCALE_Z } from '../../channels.js';
import { seedOf, stir, unitAt } from '../../math/random.js';
import type { Cursor } from '../cursor.js';
import { Leaf, samples } from './leaf.js';

/** A shake's weakest swing, as a part of its strongest. */
const WEAKEST = 0.4;

/**
 * A shake or a punch. It leaves its cells' values alone, and keeps an offset for each, which is added only to what
 * is sent. So no other step, and no `set`, can take the offset for a part of a value and make it last.
 *
 * Parameters: an amount for each channel, the frequency, 1 for a shake, and the seed. Its state is the offsets, and
 * then the ref of its target.
 */
export class Wobble extends Leaf {
  protected override extraSize(): number {
    return 1;
  }

  override startAddressOf(): number {
    return -1;
  }

  override prime(): void {}

  /** The turning point of a swing, as a part of the amount. Both ends are 0. */
  private peakOf(swing: number, swings: number, channel: number): number {
    if (swing <= 0 || swing >= swings) return 0;
    const { params, channels } = this;
    const left = (swings - swing) / (swings - 1);
    const sign = swing & 1 ? 1 : -1;
    if (!params[channels.length + 1]) return sign * left * left;
    // The axes of a scale go together, so that a shaken thing keeps its shape.
    const isScale = channel >= SCALE_X && channel <= SCALE_Z;
    const stream = stir(seedOf(params[channels.length + 2]), isScale ? SCALE_X : channel);
    const side = unitAt(stream, -((swing + 1) >> 1)) < 0.5 ? sign : -sign;
    return side * left * (WEAKEST + (1 - WEAKEST) * unitAt(stream, swing));
  }

  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const { params, channels } = this;
    const swings = Math.max(Math.round(2 * this.duration * params[channels.length]), 2);
    const along = Math.min(Math.max(cursor.progress, 0), 1) * swings;
    const swing = Math.floor(along);
    const within = along - swing;
    const part = within * within * (3 - 2 * within);
    for (let index = 0; index < channels.length; index++) {
      const first = this.peakOf(swing, swings, channels[index]);
      const next = this.peakOf(swing + 1, swings, channels[index]);
      const isReduced = cursor.reduces && cursor.isElement && channels[index] < OPACITY;
      out[index] = isReduced ? 0 : params[index] * (first + (next - first) * part);
    }
  }

  override advance(cursor: Cursor): void {
    const { cells, slot, heap } = cursor;
    const { channels, duration } = this;
    const at = cursor.base + this.offset;
    cursor.progress = duration && cursor.to / duration;
    this.sample(cursor, at, samples.after);
    heap[at + channels.length] = cursor.ref;
    for (let index = 0; index < channels.length; index++) {
      const change = samples.after[index] - (heap[at + index] || 0);
      heap[at + index] = samples.after[index];
      if (!change) continue;
      const cell = cells.find(slot, channels[index]);
      cells.touch(slot, channels[index], cell);
      cells.changes[cell] += cursor.jumping ? NaN : change;
    }
  }

  /** Visits the offsets that are not 0, of the track whose state begins at `base`. */
  eachOffset(
    heap: Float64Array,
    base: number,
    visit: (ref: number, channel: number, offset: number) => void,
  ): void {
    const { channels } = this;
    const at = base + this.offset;
    for (let index = 0; index < channels.length; index++)
      if (heap[at + index]) visit(heap[at + channels.length], channels[index], heap[at + index]);
  }
}
