import { VISIBLE, countChannels, lowestChannel } from '../channels.js';
import type { Curve } from '../easing/curve.js';
import { withRoom } from '../grow.js';
import { DENSE, headWords } from '../protocol/frame.js';
import type { FrameWriter } from './frame-writer.js';
import { CHUNK, eased, writeCurved, writeDense, writeRecords, writeThree } from './lane-loops.js';
import { LANE_END, LANE_START, MIRROR, SWAP, TERMS, type Draft } from './planner.js';

/** A lane that has more legs than this to go round in one tick leaves it to the steps. */
const MOST_LEGS = 16;

// What is known of a chunk of rows, until one of them changes.
const UNKNOWN = 0;
/** All are live, with one curve, on neighbouring slots. */
const UNIFORM = 1;
const MIXED = 2;

/** The rows of the present chunk that are past either end of their lanes. */
const outside = /* @__PURE__ */ new Int32Array(CHUNK);

interface Sleepers {
  wake(slot: number): void;
}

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
  /** Each channel's terms: two, or all if curved. */
  terms = new Float64Array(0);
  /** The last eased progress. It is all that a tick changes, so it is kept apart from what it only reads. */
  last = new Float64Array(0);
  count = 0;
  live = 0;
  readonly channels: number;
  private readonly stride: number;
  /** Begin and rate. */
  private timing = new Float64Array(0);
  private cycles = new Uint8Array(0);
  private chunks = new Uint8Array(0);
  private readonly curves: (Curve | undefined)[] = [];
  private readonly mayBeDense: boolean;

  /** The key is a frame section's, or 0 for lanes that only wait. */
  constructor(
    readonly key: number,
    readonly curved: boolean,
    inBatch: boolean,
  ) {
    this.mayBeDense = inBatch && !curved && key > 0 && key < 1 << VISIBLE;
    this.channels = key < 0 ? 1 : countChannels(key);
    this.stride = (curved ? TERMS : 2) * this.channels;
  }

  get bytes(): number {
    return this.terms.byteLength + this.slots.length * 33;
  }

  /** Adds a row. If it must grow, it makes room for `expected` more. */
  append(expected: number): number {
    if (this.count === this.slots.length) {
      this.slots = withRoom(this.slots, this.count + expected);
      const { length } = this.slots;
      this.next = withRoom(this.next, length);
      this.cycles = withRoom(this.cycles, length);
      this.last = withRoom(this.last, length);
      this.timing = withRoom(this.timing, 2 * length);
      this.terms = withRoom(this.terms, length * this.stride);
      this.chunks = withRoom(this.chunks, Math.ceil(length / CHUNK));
    }
    return this.count++;
  }

  fill(row: number, slot: number, draft: Draft): void {
    const { terms } = this;
    let at = row * this.stride;
    for (let mask = this.key < 0 ? 1 : this.key; mask; mask &= mask - 1) {
      for (let term = 0; term < (this.curved ? TERMS : 2); term++)
        terms[at++] = draft.terms[lowestChannel(mask) * TERMS + term];
    }
    this.timing[2 * row] = draft.begin;
    this.timing[2 * row + 1] = draft.rate;
    this.last[row] = draft.eased;
    this.curves[row] = draft.curve;
    this.cycles[row] = draft.cycle;
    this.slots[row] = slot;
    this.chunks[(row / CHUNK) | 0] = UNKNOWN;
    this.live++;
  }

  end(row: number): void {
    this.slots[row] = ~this.slots[row];
    this.chunks[(row / CHUNK) | 0] = UNKNOWN;
    this.live--;
  }

  copy(from: number, to: number): void {
    this.terms.copyWithin(to * this.stride, from * this.stride, (from + 1) * this.stride);
    this.timing.copyWithin(2 * to, 2 * from, 2 * from + 2);
    this.last[to] = this.last[from];
    this.slots[to] = this.slots[from];
    this.next[to] = this.next[from];
    this.cycles[to] = this.cycles[from];
    this.curves[to] = this.curves[from];
  }

  truncate(count: number): void {
    this.count = this.curves.length = count;
    this.chunks.fill(UNKNOWN);
  }

  /** Writes each live lane's values at the clock in `now[0]`, and wakes the nodes whose lanes ran out. */
  step(now: Float64Array, writer: FrameWriter, nodes: Sleepers): void {
    const { count, channels, key } = this;
    const words = headWords(channels) + channels;
    if (channels) writer.reserve(this.live * words + 2 * Math.ceil(count / CHUNK));
    for (let row = 0; row < count; row += CHUNK) {
      const end = Math.min(row + CHUNK, count);
      this.runOut(row, this.findProgress(now, row, end), nodes);
      if (!channels) continue;
      const uniform = (this.chunks[row / CHUNK] ||= this.survey(row, end)) === UNIFORM;
      if (uniform) this.curves[row]?.applyAll(eased, 0, end - row);
      else this.easeMixed(row, end);
      if (uniform && this.mayBeDense) {
        const start = writer.whole(key | DENSE, end - row, 1 + (end - row) * channels);
        writeDense(this, writer.reserve(0), start, row, end);
        continue;
      }
      const frame = writer.begin(key, 0);
      const write = this.curved ? writeCurved : channels === 3 ? writeThree : writeRecords;
      writer.wrote(frame, (write(this, frame, writer.at, row, end) - writer.at) / words, words);
    }
  }

  /** Puts some rows' progress in `eased`, and returns how many of them it put in `outside`. */
  private findProgress(now: Float64Array, first: number, end: number): number {
    const { timing } = this;
    const clock = now[0];
    let found = 0;
    for (let row = first; row < end; row++) {
      const t = (clock - timing[2 * row]) * timing[2 * row + 1];
      eased[row - first] = t;
      if (t < LANE_START || t > LANE_END) outside[found++] = row;
    }
    return found;
  }

  private runOut(first: number, found: number, nodes: Sleepers): void {
    const { slots } = this;
    for (let index = 0; index < found; index++) {
      const row = outside[index];
      const t = eased[row - first];
      if (slots[row] < 0) continue;
      if (this.cycles[row] && Math.abs(t) < MOST_LEGS) this.goRound(row, row - first);
      // A wait begins at 0, and has not run out for being there still.
      else if (this.channels || t > LANE_END) nodes.wake(slots[row]);
    }
  }

  /** Takes a lane on to the leg that its progress, in `eased[index]`, has run into. */
  private goRound(row: number, index: number): void {
    const { timing, terms, last, stride } = this;
    const cycle = this.cycles[row];
    for (let t = eased[index]; t > 1 || (t < 0 && cycle === MIRROR); t = eased[index]) {
      if (cycle === MIRROR) {
        eased[index] = t > 1 ? 2 - t : -t;
        if (t > 1) timing[2 * row] += 2 / timing[2 * row + 1];
        timing[2 * row + 1] *= -1;
        continue;
      }
      eased[index] = t - 1;
      timing[2 * row] += 1 / timing[2 * row + 1];
      last[row] = cycle === SWAP ? 1 - last[row] : last[row] - 1;
      for (let term = row * stride; term < (row + 1) * stride; term += 2) {
        terms[term] += terms[term + 1];
        if (cycle === SWAP) terms[term + 1] *= -1;
      }
    }
  }

  private survey(first: number, end: number): number {
    const { slots, curves } = this;
    for (let row = first; row < end; row++) {
      if (
        slots[row] < 0 ||
        slots[row] - row !== slots[first] - first ||
        curves[row] !== curves[first]
      )
        return MIXED;
    }
    return UNIFORM;
  }

  /** Neighbours nearly always have the same curve, and one call eases them all. */
  private easeMixed(first: number, end: number): void {
    const { curves } = this;
    for (let row = first; row < end;) {
      const curve = curves[row];
      const start = row;
      while (++row < end && curves[row] === curve);
      curve?.applyAll(eased, start - first, row - first);
    }
  }
}
