import { countChannels, lowestChannel } from '../channels.js';
import type { Curve } from '../easing/curve.js';
import { withRoom } from '../grow.js';
import { headWords, type Frame } from '../protocol/frame.js';
import type { FrameWriter } from './frame-writer.js';
import { LANE_END, LANE_START, MIRROR, SWAP, TERMS, type Draft } from './planner.js';

/** A row is: begin, rate, the last eased progress, then each channel's terms: two, or all if curved. */
const TIMING = 3;
/** Rows are eased this many at a time, and are still in the cache when they are written. */
const CHUNK = 128;
/** A lane that has more legs than this to go round in one tick leaves it to the steps. */
const MOST_LEGS = 16;
const eased = /* @__PURE__ */ new Float64Array(CHUNK);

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
  count = 0;
  live = 0;
  private cycles = new Uint8Array(0);
  private rows = new Float64Array(0);
  private readonly curves: (Curve | undefined)[] = [];
  private readonly channels: number;
  private readonly stride: number;

  /** The key is a frame section's, or 0 for lanes that only wait. */
  constructor(
    readonly key: number,
    readonly curved: boolean,
  ) {
    this.channels = key < 0 ? 1 : countChannels(key);
    this.stride = TIMING + (curved ? TERMS : 2) * this.channels;
  }

  get bytes(): number {
    return this.rows.byteLength + this.slots.length * 9;
  }

  /** Adds a row. If it must grow, it makes room for `expected` more. */
  append(expected: number): number {
    if (this.count === this.slots.length) {
      this.slots = withRoom(this.slots, this.count + expected);
      this.next = withRoom(this.next, this.slots.length);
      this.cycles = withRoom(this.cycles, this.slots.length);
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
      for (let term = 0; term < (this.curved ? TERMS : 2); term++)
        rows[at++] = draft.terms[lowestChannel(mask) * TERMS + term];
    }
    this.curves[row] = draft.curve;
    this.cycles[row] = draft.cycle;
    this.slots[row] = slot;
    this.live++;
  }

  copy(from: number, to: number): void {
    this.rows.copyWithin(to * this.stride, from * this.stride, (from + 1) * this.stride);
    this.slots[to] = this.slots[from];
    this.next[to] = this.next[from];
    this.cycles[to] = this.cycles[from];
    this.curves[to] = this.curves[from];
  }

  truncate(count: number): void {
    this.count = this.curves.length = count;
  }

  /** Writes each live lane's values at the clock in `now[0]`, and wakes the nodes whose lanes ran out. */
  step(now: Float64Array, writer: FrameWriter, nodes: Sleepers): void {
    const { rows, slots, count, channels } = this;
    const clock = now[0];
    if (!channels) {
      for (let row = 0; row < count; row++) {
        if (slots[row] >= 0 && (clock - rows[row * TIMING]) * rows[row * TIMING + 1] > LANE_END)
          nodes.wake(slots[row]);
      }
      return;
    }
    const words = headWords(channels) + channels;
    const frame = writer.begin(this.key, this.live * words);
    const first = writer.at;
    let out = first;
    for (let row = 0; row < count; row += CHUNK) {
      const end = Math.min(row + CHUNK, count);
      this.ease(now, row, end, nodes);
      if (this.curved) out = this.writeCurved(frame, out, row, end);
      else if (channels === 3) out = this.writeThree(frame, out, row, end);
      else out = this.write(frame, out, row, end);
    }
    writer.wrote(frame, (out - first) / words, words);
  }

  /** Puts some rows' eased progress in `eased`, and wakes the nodes whose lanes ran out. */
  private ease(now: Float64Array, first: number, end: number, nodes: Sleepers): void {
    const { rows, slots, curves, stride } = this;
    const clock = now[0];
    for (let row = first, at = first * stride; row < end; row++, at += stride) {
      const t = (clock - rows[at]) * rows[at + 1];
      eased[row - first] = t;
      if ((t >= LANE_START && t <= LANE_END) || slots[row] < 0) continue;
      if (this.cycles[row] && Math.abs(t) < MOST_LEGS) this.goRound(row, row - first);
      else nodes.wake(slots[row]);
    }
    // Neighbours nearly always have the same curve, and one call eases them all.
    for (let row = first; row < end;) {
      const curve = curves[row];
      const start = row;
      while (++row < end && curves[row] === curve);
      curve?.applyAll(eased, start - first, row - first);
    }
  }

  /** Takes a lane on to the leg that its progress, in `eased[index]`, has run into. */
  private goRound(row: number, index: number): void {
    const { rows, stride } = this;
    const cycle = this.cycles[row];
    const at = row * stride;
    for (let t = eased[index]; t > 1 || (t < 0 && cycle === MIRROR); t = eased[index]) {
      if (cycle === MIRROR) {
        eased[index] = t > 1 ? 2 - t : -t;
        if (t > 1) rows[at] += 2 / rows[at + 1];
        rows[at + 1] *= -1;
        continue;
      }
      eased[index] = t - 1;
      rows[at] += 1 / rows[at + 1];
      rows[at + 2] = cycle === SWAP ? 1 - rows[at + 2] : rows[at + 2] - 1;
      for (let term = at + TIMING; term < at + stride; term += 2) {
        rows[term] += rows[term + 1];
        if (cycle === SWAP) rows[term + 1] *= -1;
      }
    }
  }

  /** `write` for three channels, the commonest number. With its sizes constant, it measures a quarter faster. */
  private writeThree({ f64, f32, i32 }: Frame, out: number, first: number, end: number): number {
    const { rows, slots } = this;
    for (let row = first, at = first * 9; row < end; row++, at += 9) {
      const slot = slots[row];
      if (slot < 0) continue;
      const now = eased[row - first];
      const gained = now - rows[at + 2];
      const spanA = rows[at + 4];
      const spanB = rows[at + 6];
      const spanC = rows[at + 8];
      const half = 2 * out;
      f64[out + 2] = rows[at + 3] + spanA * now;
      f64[out + 3] = rows[at + 5] + spanB * now;
      f64[out + 4] = rows[at + 7] + spanC * now;
      rows[at + 2] = now;
      i32[half] = slot;
      f32[half + 1] = spanA * gained;
      f32[half + 2] = spanB * gained;
      f32[half + 3] = spanC * gained;
      out += 5;
    }
    return out;
  }

  /** Has no calls in it, which would have the arrays' addresses read again for each row. */
  private write({ f64, f32, i32 }: Frame, out: number, first: number, end: number): number {
    const { rows, slots, channels, stride } = this;
    const head = headWords(channels);
    for (let row = first, at = first * stride; row < end; row++, at += stride) {
      const slot = slots[row];
      if (slot < 0) continue;
      const now = eased[row - first];
      const gained = now - rows[at + 2];
      const change = 2 * out + 1;
      const value = out + head;
      rows[at + 2] = now;
      i32[2 * out] = slot;
      out = value + channels;
      for (let channel = 0; channel < channels; channel++) {
        const span = rows[at + 4 + 2 * channel];
        f32[change + channel] = span * gained;
        f64[value + channel] = rows[at + 3 + 2 * channel] + span * now;
      }
    }
    return out;
  }

  private writeCurved({ f64, f32, i32 }: Frame, out: number, first: number, end: number): number {
    const { rows, slots, channels, stride } = this;
    const head = headWords(channels);
    for (let row = first; row < end; row++) {
      if (slots[row] < 0) continue;
      const now = eased[row - first];
      const then = rows[row * stride + 2];
      rows[row * stride + 2] = now;
      i32[2 * out] = slots[row];
      for (
        let channel = 0, at = row * stride + TIMING;
        channel < channels;
        channel++, at += TERMS
      ) {
        const moved = ((rows[at + 3] * now + rows[at + 2]) * now + rows[at + 1]) * now;
        f32[2 * out + 1 + channel] =
          moved - ((rows[at + 3] * then + rows[at + 2]) * then + rows[at + 1]) * then;
        f64[out + head + channel] = rows[at] + moved;
      }
      out += head + channels;
    }
    return out;
  }
}
