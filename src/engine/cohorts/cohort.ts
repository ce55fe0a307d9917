import { FIRST_OTHER, isAngle } from '../../channels.js';
import { headWords } from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import type { Formula } from '../formula/formula.js';
import { JumpCounts, markFlips } from '../formula/jumps.js';
import { SIGNALS, jumpsOf, valueOutput } from '../formula/part.js';
import { ZERO, type Quantity } from '../formula/quantity.js';
import { Sums } from '../formula/sums.js';
import { NOTHING, UNIT, work } from '../formula/workspace.js';
import type { FrameWriter } from '../frame-writer.js';
import type { NodeWaker } from '../lane-table.js';

/** One track of each member. Its time is (clock - startClock) × rate. */
export interface Layer {
  readonly formula: Formula;
  readonly startClock: Quantity;
  readonly rate: Quantity;
}

export interface CohortChannel {
  readonly channel: number;
  readonly output: number;
  /** What a member's value has besides the sum of the formulas. */
  base: Quantity;
  /** Each member's value at the last tick. */
  readonly latest: Float64Array;
  readonly jumpCounts: JumpCounts | undefined;
}

/** The channels of one kind of record. */
interface Section {
  readonly key: number;
  readonly channels: readonly CohortChannel[];
}

/**
 * Sleeping nodes whose tracks have actions of the same shapes, and are moved together by those actions'
 * formulas. The tracks stay where they were, and catch up when a node is woken.
 */
export class Cohort {
  readonly channels: readonly CohortChannel[];
  /** How many members are in their seats. */
  live = 0;
  /** The seats of the members that this tick has woken only for a callback, and that may come back. */
  readonly returning: number[] = [];
  /** The clock at which the first of each member's tracks ends. */
  readonly endClocks: Float64Array;
  /** For each member, the serial of the last frame in which it changed. */
  readonly changedAt: Uint32Array;
  private readonly signalCounts: Float64Array | undefined;
  private readonly sums: Sums;
  /** For each layer, the cohort's output for each of the formula's channels. */
  private readonly outputsOf: number[][];
  private readonly sections: Section[];
  /** The Euler angles, if a formula turns them in space. */
  private readonly angles: CohortChannel[];

  /**
   * `slots` has each member's slot, or ~slot while its seat is empty. An adapter must get all of a node's changes
   * together, so the records of `adapted` members are written member by member.
   */
  constructor(
    readonly slots: Int32Array,
    readonly layers: readonly Layer[],
    private readonly adapted: boolean,
  ) {
    const column = (): Float64Array => new Float64Array(slots.length);
    const written = layers.flatMap(({ formula }) => formula.channels);
    const ids = [...new Set(written.map(({ channel }) => channel))].sort((a, b) => a - b);
    this.channels = ids.map((channel, index) => {
      const jumps = written.some((each) => each.channel === channel && each.jumps !== undefined);
      const jumpCounts = jumps ? new JumpCounts(slots.length) : undefined;
      return { channel, output: valueOutput(index), base: ZERO, latest: column(), jumpCounts };
    });
    this.outputsOf = layers.map(({ formula }) =>
      formula.channels.map(({ channel }) => valueOutput(ids.indexOf(channel))),
    );
    this.signalCounts = layers.some(({ formula }) => formula.hasSignals) ? column() : undefined;
    this.sums = new Sums([
      SIGNALS,
      ...this.channels.flatMap(({ output, jumpCounts }) =>
        jumpCounts ? [output, jumpsOf(output)] : output,
      ),
    ]);
    const known = this.channels.filter(({ channel }) => channel < FIRST_OTHER);
    this.sections = this.channels
      .slice(known.length)
      .map((other) => ({ key: -other.channel, channels: [other] }));
    const key = known.reduce((mask, { channel }) => mask | (1 << channel), 0);
    if (key) this.sections.push({ key, channels: known });
    const turnsInSpace = layers.some(({ formula }) => formula.turnsInSpace);
    this.angles = known.filter(({ channel }) => turnsInSpace && isAngle(channel));
    this.endClocks = column();
    this.changedAt = new Uint32Array(slots.length);
  }

  /** The registers that the cohort takes besides a formula's. */
  get registers(): number {
    return this.sums.outputs.length + 6;
  }

  get bytes(): number {
    return this.slots.length * (16 + 8 * this.sums.outputs.length + 16 * this.layers.length);
  }

  /** Adds up the formulas for the workspace's chunk, at the clock in `now[0]`. */
  private evaluate(now: Float64Array): void {
    const { sums, layers, channels } = this;
    const { addSpan, addProduct } = work.loops;
    sums.open();
    for (let index = 0, { used } = work; index < layers.length; index++, work.used = used) {
      const { formula, startClock, rate } = layers[index];
      const register = work.take();
      const clock = work.loadNumber(now, 0);
      const time = work.apply(
        addSpan,
        register,
        NOTHING,
        work.load(rate),
        work.load(startClock),
        clock,
      );
      work.used = register + 1;
      const { operands } = formula.evaluate(time);
      if (formula.hasSignals) sums.apply(addProduct, SIGNALS, operands[SIGNALS], UNIT);
      for (let each = 0; each < formula.channels.length; each++) {
        const { output, jumps } = formula.channels[each];
        const own = this.outputsOf[index][each];
        sums.apply(addProduct, own, operands[output], UNIT);
        if (jumps !== undefined) sums.apply(addProduct, jumpsOf(own), operands[jumps], UNIT);
      }
    }
    for (let index = 0; index < channels.length; index++) {
      const { output, base, latest, jumpCounts } = channels[index];
      sums.add(output, base);
      sums.spread(output);
      jumpCounts?.mark(sums.operands[jumpsOf(output)], latest);
    }
    if (this.angles.length) this.markFlips();
  }

  private markFlips(): void {
    const { operands } = this.sums;
    markFlips(
      this.angles.map(({ output, latest }) => ({ operand: operands[output], previous: latest })),
    );
  }

  /** Fills each channel's `latest` with what the formulas give at a clock. */
  begin(now: Float64Array): void {
    const { sums, slots } = this;
    for (let first = 0; first < slots.length; first += CHUNK_ROWS) {
      work.beginChunk(first, slots.length);
      this.evaluate(now);
      const resultOf = (output: number): Float64Array =>
        work.f64.subarray(sums.spread(output), sums.spread(output) + work.count);
      for (const { output, latest } of this.channels) latest.set(resultOf(output), first);
      this.signalCounts?.set(resultOf(SIGNALS), first);
    }
  }

  /** Writes the members that move at the clock in `now[0]`, and wakes those that pass a callback or an end. */
  tick(now: Float64Array, serial: number, writer: FrameWriter, nodes: NodeWaker): void {
    const { slots, sections } = this;
    const acked = writer.sink.acked();
    for (let first = 0; first < slots.length; first += CHUNK_ROWS) {
      work.beginChunk(first, slots.length);
      this.evaluate(now);
      this.wakeDue(now, nodes);
      const end = first + work.count;
      const stride = this.adapted && sections.length > 1 ? 1 : work.count;
      for (let from = first; from < end; from += stride)
        for (let index = 0; index < sections.length; index++)
          this.write(sections[index], from, from + stride, serial, acked, writer);
    }
  }

  private wakeDue(now: Float64Array, nodes: NodeWaker): void {
    const { slots, endClocks, signalCounts } = this;
    const { f64, first, count } = work;
    const clock = now[0];
    for (let seat = first; seat < first + count; seat++)
      if (endClocks[seat] <= clock && slots[seat] >= 0) nodes.wake(slots[seat]);
    if (!signalCounts) return;
    const signals = this.sums.spread(SIGNALS) - first;
    for (let seat = first; seat < first + count; seat++) {
      if (signalCounts[seat] === f64[signals + seat] || slots[seat] < 0) continue;
      signalCounts[seat] = f64[signals + seat];
      nodes.wake(slots[seat]);
      this.returning.push(seat);
    }
  }

  /** A member that stands still is left out, once every reader has its values. */
  private write(
    { key, channels }: Section,
    from: number,
    to: number,
    serial: number,
    acked: number,
    writer: FrameWriter,
  ): void {
    const { slots, changedAt } = this;
    const head = headWords(channels.length);
    const words = head + channels.length;
    const results = work.f64;
    let records = 0;
    for (let index = 0; index < channels.length; index++) {
      const { output, latest } = channels[index];
      const at = this.sums.operands[output] - work.first;
      for (let seat = from; seat < to; seat++)
        if (results[at + seat] !== latest[seat]) changedAt[seat] = serial;
    }
    for (let seat = from; seat < to; seat++)
      if (changedAt[seat] > acked && slots[seat] >= 0) written[records++] = seat;
    if (!records) return;
    const frame = writer.beginSection(key, records * words);
    const { f64, f32, i32 } = frame;
    for (let record = 0; record < records; record++)
      i32[2 * (writer.at + record * words)] = slots[written[record]];
    for (let index = 0; index < channels.length; index++) {
      const { output, latest } = channels[index];
      const at = this.sums.operands[output] - work.first;
      for (let record = 0, out = writer.at; record < records; record++, out += words) {
        const seat = written[record];
        const value = results[at + seat];
        f32[2 * out + 1 + index] = value - latest[seat] || 0;
        f64[out + head + index] = latest[seat] = value;
      }
    }
    writer.countRecords(frame, records, words);
  }
}

/** The seats that a section has records for. */
const written = /* @__PURE__ */ new Int32Array(CHUNK_ROWS);
