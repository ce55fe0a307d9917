import { countChannels, lowestChannel } from '../channels.js';
import { progress, type Curve } from '../easing/curve.js';
import { withRoom } from '../grow.js';
import { headWords } from '../protocol/frame.js';
import type { FrameWriter } from './frame-writer.js';
import { LANE_END, LANE_START, type Draft } from './planner.js';

/** A row is: begin, rate, the last eased progress, then a first value and a span for each channel. */
const TIMING = 3;

/**
 * The lanes that move one set of channels. A lane is a step's present stretch of motion, boiled down
 * to a row of numbers that goes straight into frames. A lane that ends leaves its row in place, for
 * the same node to use again, which keeps frames in the order of the targets in memory.
 */
export class LaneTable {
  /** A live row's slot, or ~slot. */
  slots = new Int32Array(0);
  /** The handle of the node's next lane, or 0. */
  next = new Int32Array(0);
  count = 0;
  live = 0;
  private rows = new Float64Array(0);
  private readonly curves: (Curve | undefined)[] = [];
  private readonly channels: number;
  private readonly stride: number;

  /** The key is a frame section's, or 0 for lanes that only wait. */
  constructor(readonly key: number) {
    this.channels = key < 0 ? 1 : countChannels(key);
    this.stride = TIMING + 2 * this.channels;
  }

  get bytes(): number {
    return this.rows.byteLength + this.slots.length * 8;
  }

  /** Adds a row. If it must grow, it makes room for `expected` more. */
  append(expected: number): number {
    if (this.count === this.slots.length) {
      this.slots = withRoom(this.slots, this.count + expected);
      this.next = withRoom(this.next, this.slots.length);
      this.rows = withRoom(this.rows, this.slots.length * this.stride);
    }
    return this.count++;
  }

  fill(row: number, slot: number, draft: Draft): void {
    const { rows } = this;
    let at = row * this.stride;
    rows[at++] = draft.begin;
    rows[at++] = draft.rate;
    rows[at++] = draft.eased;
    for (let mask = this.key < 0 ? 1 : this.key; mask; mask &= mask - 1) {
      rows[at++] = draft.firsts[lowestChannel(mask)];
      rows[at++] = draft.spans[lowestChannel(mask)];
    }
    this.curves[row] = draft.curve;
    this.slots[row] = slot;
    this.live++;
  }

  copy(from: number, to: number): void {
    this.rows.copyWithin(to * this.stride, from * this.stride, (from + 1) * this.stride);
    this.slots[to] = this.slots[from];
    this.next[to] = this.next[from];
    this.curves[to] = this.curves[from];
  }

  truncate(count: number): void {
    this.count = this.curves.length = count;
  }

  /** Writes each live lane's values at the clock in `now[0]`, and wakes the nodes whose lanes ran out. */
  step(now: Float64Array, writer: FrameWriter, nodes: { wake(slot: number): void }): void {
    const { rows, slots, curves, count, channels, stride } = this;
    const clock = now[0];
    if (!channels) {
      for (let row = 0; row < count; row++) {
        if (slots[row] >= 0 && (clock - rows[row * TIMING]) * rows[row * TIMING + 1] > LANE_END)
          nodes.wake(slots[row]);
      }
      return;
    }
    const head = headWords(channels);
    const words = head + channels;
    const frame = writer.begin(this.key, this.live * words);
    const { f64, f32, i32 } = frame;
    const first = writer.at;
    let out = first;
    for (let row = 0, at = 0; row < count; row++, at += stride) {
      const slot = slots[row];
      if (slot < 0) continue;
      let eased = (clock - rows[at]) * rows[at + 1];
      if (eased < LANE_START || eased > LANE_END) {
        nodes.wake(slot);
        continue;
      }
      const curve = curves[row];
      if (curve !== undefined) {
        progress[0] = eased;
        curve.apply();
        eased = progress[0];
      }
      const gained = eased - rows[at + 2];
      rows[at + 2] = eased;
      i32[2 * out] = slot;
      for (let channel = 0; channel < channels; channel++) {
        const span = rows[at + 4 + 2 * channel];
        f32[2 * out + 1 + channel] = span * gained;
        f64[out + head + channel] = rows[at + 3 + 2 * channel] + span * eased;
      }
      out += words;
    }
    writer.wrote(frame, (out - first) / words, words);
  }
}
