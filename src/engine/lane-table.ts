import { lowestChannel } from '../channels.js';
import type { Curve } from '../easing/curve.js';
import { withRoom } from '../grow.js';
import { channelsPerRecord, headWords, isOtherChannel } from '../protocol/frame.js';
import type { FrameWriter } from './frame-writer.js';
import { LANE_END, LANE_START, TERMS, type LaneDraft } from './lane-builder.js';
import { CHUNK, eased, writeCubic, writeRecords, writeThree } from './lane-loops.js';

/** The lanes of the present chunk whose progress is past either end. */
const pastEnds = /* @__PURE__ */ new Int32Array(CHUNK);

export interface NodeWaker {
  wake(slot: number): void;
}

function reordered<T extends Int32Array | Float64Array>(
  column: T,
  order: Int32Array,
  width: number,
): T {
  const result = column.slice() as T;
  for (let lane = 0, to = 0; lane < order.length; lane++)
    for (let at = 0; at < width; at++) result[to++] = column[order[lane] * width + at];
  return result;
}

/**
 * The lanes that move one set of channels, as columns of numbers. A lane is what a node's steps
 * will do until their next boundary, in a form that goes straight into frames. A lane that ends
 * keeps its place for the same node to use again, so frames stay in the order of the targets in
 * memory.
 */
export class LaneTable {
  /** Each lane's slot. A lane that has ended holds ~slot, which is below 0. */
  slots = new Int32Array(0);
  /** The handle of the same node's next lane, in any table, or 0. */
  next = new Int32Array(0);
  /** Each lane's polynomials: two terms for each channel, or TERMS in a cubic table. */
  terms = new Float64Array(0);
  /**
   * Each lane's eased progress at the last tick. An ordinary tick writes no other column, so this
   * one is kept apart from those that it only reads.
   */
  lastEased = new Float64Array(0);
  count = 0;
  live = 0;
  /** How many lanes come before one with a lower slot. */
  strays = 0;
  readonly channels: number;
  private readonly stride: number;
  /** Two numbers for each lane: its draft's `startClock` and `rate`. */
  private timing = new Float64Array(0);
  private readonly curves: (Curve | undefined)[] = [];

  /** `key` is the key of the frame section that the lanes write, or 0 if they only wait. */
  constructor(
    readonly key: number,
    readonly cubic: boolean,
  ) {
    this.channels = channelsPerRecord(key);
    this.stride = (cubic ? TERMS : 2) * this.channels;
  }

  get bytes(): number {
    return this.terms.byteLength + this.slots.length * 32;
  }

  /** Adds a lane, to be filled. If the table must grow, it makes room for `expected` more. */
  append(slot: number, expected: number): number {
    const last = this.count && this.slots[this.count - 1];
    if (slot < Math.max(last, ~last)) this.strays++;
    if (this.count === this.slots.length) {
      this.slots = withRoom(this.slots, this.count + expected);
      const { length } = this.slots;
      this.next = withRoom(this.next, length);
      this.lastEased = withRoom(this.lastEased, length);
      this.timing = withRoom(this.timing, 2 * length);
      this.terms = withRoom(this.terms, length * this.stride);
    }
    return this.count++;
  }

  fill(lane: number, slot: number, draft: LaneDraft): void {
    const { terms } = this;
    let at = lane * this.stride;
    for (let mask = isOtherChannel(this.key) ? 1 : this.key; mask; mask &= mask - 1) {
      for (let term = 0; term < (this.cubic ? TERMS : 2); term++)
        terms[at++] = draft.terms[lowestChannel(mask) * TERMS + term];
    }
    this.timing[2 * lane] = draft.startClock;
    this.timing[2 * lane + 1] = draft.rate;
    this.lastEased[lane] = draft.eased;
    this.curves[lane] = draft.curve;
    this.slots[lane] = slot;
    this.live++;
  }

  end(lane: number): void {
    this.slots[lane] = ~this.slots[lane];
    this.live--;
  }

  copy(from: number, to: number): void {
    this.terms.copyWithin(to * this.stride, from * this.stride, (from + 1) * this.stride);
    this.timing.copyWithin(2 * to, 2 * from, 2 * from + 2);
    this.lastEased[to] = this.lastEased[from];
    this.slots[to] = this.slots[from];
    this.next[to] = this.next[from];
    this.curves[to] = this.curves[from];
  }

  /** Puts the lanes in a new order, which lists the old index of each. */
  reorder(order: Int32Array): void {
    this.slots = reordered(this.slots, order, 1);
    this.next = reordered(this.next, order, 1);
    this.lastEased = reordered(this.lastEased, order, 1);
    this.timing = reordered(this.timing, order, 2);
    this.terms = reordered(this.terms, order, this.stride);
    const curves = this.curves.slice();
    for (let lane = 0; lane < order.length; lane++) this.curves[lane] = curves[order[lane]];
    this.strays = 0;
  }

  truncate(count: number): void {
    this.strays = Math.min(this.strays, count);
    this.count = this.curves.length = count;
  }

  /** Writes each live lane's values at the clock in `now[0]`, and wakes nodes whose lanes end. */
  tick(now: Float64Array, writer: FrameWriter, nodes: NodeWaker): void {
    const { count, channels, key } = this;
    const words = headWords(channels) + channels;
    if (channels) writer.reserve(this.live * words + 2 * Math.ceil(count / CHUNK));
    for (let lane = 0; lane < count; lane += CHUNK) {
      const end = Math.min(lane + CHUNK, count);
      this.wakeEnded(lane, this.findProgress(now, lane, end), nodes);
      if (!channels) continue;
      this.ease(lane, end);
      const frame = writer.beginSection(key, 0);
      const write = this.cubic ? writeCubic : channels === 3 ? writeThree : writeRecords;
      writer.countRecords(
        frame,
        (write(this, frame, writer.at, lane, end) - writer.at) / words,
        words,
      );
    }
  }

  /** Puts a chunk's progress, not yet eased, in `eased`. Returns the count of its `pastEnds`. */
  private findProgress(now: Float64Array, first: number, end: number): number {
    const { timing } = this;
    const clock = now[0];
    let found = 0;
    for (let lane = first; lane < end; lane++) {
      const t = (clock - timing[2 * lane]) * timing[2 * lane + 1];
      eased[lane - first] = t;
      if (t < LANE_START || t > LANE_END) pastEnds[found++] = lane;
    }
    return found;
  }

  private wakeEnded(first: number, found: number, nodes: NodeWaker): void {
    const { slots } = this;
    for (let index = 0; index < found; index++) {
      const lane = pastEnds[index];
      // A lane that only waits begins at progress 0, so being below LANE_START does not end it.
      if (slots[lane] >= 0 && (this.channels || eased[lane - first] > LANE_END))
        nodes.wake(slots[lane]);
    }
  }

  /** Eases neighbours with the same curve in one call, since they nearly always have the same. */
  private ease(first: number, end: number): void {
    const { curves } = this;
    for (let lane = first; lane < end;) {
      const curve = curves[lane];
      const start = lane;
      while (++lane < end && curves[lane] === curve);
      curve?.applyAll(eased, start - first, lane - first);
    }
  }
}
