import { isAngle, lowestChannel } from '../../channels.js';
import { COARSE_DEGREES, DROPPED_DEGREES, withoutLongTurns } from '../../math/long-turns.js';
import {
  HEADER_WORDS,
  batchFrameWords,
  channelsPerRecord,
  headWords,
  isOtherChannel,
  type Frame,
} from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { Column, type RowValues } from '../formula/quantity.js';
import { SINGLES_REGISTER, addressOf, work, type Operand } from '../formula/workspace.js';
import { LatestFrame, type FrameSink, type FrameWriter } from '../frame-writer.js';
import type { Rows } from './rows.js';

/** Takes the records of a batch's tracked rows, which go into its real frames from here. */
export class RecordSink extends LatestFrame {
  constructor(private readonly frames: FrameSink) {
    super();
  }

  override get bytes(): number {
    return super.bytes + this.frames.bytes;
  }

  override acked(): number {
    return this.frames.acked();
  }
}

const VALUES = 2 * addressOf(SINGLES_REGISTER);
/** Views of the float32 register, by their length. */
const views = /* @__PURE__ */ new Map<number, Float32Array>();

function viewOfValues({ f32, count } = work): Float32Array {
  if (views.get(count)?.buffer !== f32.buffer)
    views.set(count, f32.subarray(VALUES, VALUES + count));
  return views.get(count) as Float32Array;
}

/** One channel of a batch as its readers are given it, a chunk to a section. */
export class ChannelFeed {
  /** The latest values of the rows that have no tracks. NaN marks a jump, until the next value is known. */
  readonly latest: Column<Float32Array>;
  /** For each chunk, the serial of the last frame in which it changed. */
  private readonly changedAt: Uint32Array;
  /** For each chunk, the float32 index of its values in the frame being written, or 0. */
  private readonly sectionAt: Int32Array;
  /** The latest values of the tracked rows. It is empty until there are any. */
  private tracked = new Float32Array(0);
  /** Once there is a reader in shared memory: the values that frames no longer hold. */
  private resting: Float32Array | undefined;
  /** For each chunk, its `changedAt` when it was last put there. */
  private restedAt = new Uint32Array(0);

  constructor(
    readonly channel: number,
    private readonly rows: Rows,
  ) {
    this.latest = new Column(new Float32Array(rows.count));
    this.changedAt = new Uint32Array(rows.chunks);
    this.sectionAt = new Int32Array(rows.chunks);
  }

  get bytes(): number {
    return this.latest.values.byteLength + this.tracked.byteLength;
  }

  /** Sets the rows that have no tracks. A `serial` of 0 is for the values that readers begin with. */
  fill(values: number | RowValues, serial: number): void {
    if (typeof values === 'number') this.latest.values.fill(values);
    else this.latest.values.set(values);
    this.resend(serial);
  }

  resend(serial: number): void {
    this.changedAt.fill(serial);
  }

  setTracked(row: number, value: number): void {
    if (!this.tracked.length) this.tracked = new Float32Array(this.rows.count);
    this.tracked[row] = withoutLongTurns(this.channel, value);
  }

  /** A row has lost its cells, which may have had a value to send. */
  setUntracked(row: number, value: number, serial: number): void {
    this.latest.values[row] = withoutLongTurns(this.channel, value);
    this.changedAt[Math.floor(row / CHUNK_ROWS)] = serial;
  }

  /** How far a value is from a row's latest, or 0 after a jump. */
  changeTo(row: number, value: number): number {
    return Math.fround(withoutLongTurns(this.channel, value)) - this.latest.values[row] || 0;
  }

  beginFrame(): void {
    this.sectionAt.fill(0);
  }

  /** Takes the new values of the workspace's chunk as a sum of two, and writes them if any has changed. */
  take(a: Operand, b: Operand, serial: number, writer: FrameWriter | undefined): void {
    const { count, first, loops } = work;
    const aBytes = work.bytesOf(a);
    const bBytes = work.bytesOf(b);
    const coarse = 8 * work.loadInteger(COARSE_DEGREES);
    const isLarge = loops.narrowSum(4 * VALUES, 8 * count, aBytes, bBytes, coarse);
    if (isLarge && isAngle(this.channel)) this.dropLongTurns(aBytes >> 3, bBytes >> 3);
    const values = viewOfValues();
    const latest = this.latest.chunkAt(first);
    let same = 0;
    while (same < count && values[same] === latest[same]) same++;
    if (same === count) return;
    this.changedAt[first / CHUNK_ROWS] = serial;
    if (writer) this.addSection(first / CHUNK_ROWS, writer, values, latest);
    latest.set(values);
  }

  /** Narrows the sum of two registers again. Each row's latest value follows it, so that the way from there is short. */
  private dropLongTurns(a: number, b: number): void {
    const { f64, f32, first, count } = work;
    const latest = this.latest.values;
    for (let index = 0; index < count; index++) {
      const angle = f64[a + index] + f64[b + index];
      if (Math.abs(angle) < COARSE_DEGREES) continue;
      f32[VALUES + index] = withoutLongTurns(this.channel, angle);
      const gap = f32[VALUES + index] - latest[first + index];
      if (Math.abs(gap) > DROPPED_DEGREES / 2)
        latest[first + index] += Math.round(gap / DROPPED_DEGREES) * DROPPED_DEGREES;
    }
  }

  /** Writes the chunks that stand still, and have changed since frame `acked`. */
  writeStill(acked: number, writer: FrameWriter): void {
    for (let chunk = 0; chunk < this.rows.chunks; chunk++) {
      if (this.changedAt[chunk] > acked) this.sectionOf(chunk, writer);
      else if (this.resting && this.changedAt[chunk] > this.restedAt[chunk]) this.rest(chunk);
    }
  }

  keepResting(column: Float32Array): void {
    if (this.resting) return;
    this.resting = column;
    this.restedAt = new Uint32Array(this.rows.chunks);
    for (let chunk = 0; chunk < this.rows.chunks; chunk++) this.rest(chunk);
    // A chunk may change again before the next frame, under the same serial.
    this.restedAt.fill(0);
  }

  private rest(chunk: number): void {
    const { rows, resting, tracked, latest } = this;
    const first = chunk * CHUNK_ROWS;
    this.restedAt[chunk] = this.changedAt[chunk];
    if (!rows.trackedIn[chunk]) return resting!.set(latest.chunkAt(first), first);
    for (let row = first; row < first + rows.sizeOf(chunk); row++)
      resting![row] = rows.isTracked(row) ? tracked[row] : latest.values[row];
  }

  private sectionOf(chunk: number, writer: FrameWriter): number {
    if (!this.sectionAt[chunk])
      this.addSection(chunk, writer, this.latest.chunkAt(chunk * CHUNK_ROWS));
    return this.sectionAt[chunk];
  }

  private addSection(
    chunk: number,
    writer: FrameWriter,
    values: Float32Array,
    earlier = values,
  ): void {
    const { length } = values;
    const first = chunk * CHUNK_ROWS;
    const at = (this.sectionAt[chunk] = writer.addDense(this.channel, first, values, earlier));
    const { f32 } = writer.frame as Frame;
    for (let index = 0, left = this.rows.trackedIn[chunk]; left; index++) {
      if (!this.rows.isTracked(first + index)) continue;
      f32[at + index] = f32[at + length + index] = this.tracked[first + index];
      left--;
    }
  }

  /** Notes one channel of a section's records. With a writer, it puts them in the DENSE sections too. */
  takeRecords(
    { f64, f32, i32 }: Frame,
    first: number,
    end: number,
    channels: number,
    index: number,
    writer: FrameWriter | undefined,
  ): void {
    const { tracked, resting, rows } = this;
    const head = headWords(channels);
    for (let record = first; record < end; record += head + channels) {
      const row = i32[2 * record];
      tracked[row] = withoutLongTurns(this.channel, f64[record + head + index]);
      if (resting) resting[row] = tracked[row];
      if (!writer) continue;
      const chunk = (row / CHUNK_ROWS) | 0;
      const at = this.sectionOf(chunk, writer) + row - chunk * CHUNK_ROWS;
      const out = (writer.frame as Frame).f32;
      out[at] = tracked[row];
      out[at + rows.sizeOf(chunk)] = tracked[row] - f32[2 * record + 1 + index];
    }
  }
}

/**
 * Adds the tracked rows' records to a frame that has its DENSE sections. A batch's ring cannot grow, so records
 * that would not fit are turned into such sections, which always do.
 */
export function addRecords(
  records: FrameWriter,
  feeds: ReadonlyMap<number, ChannelFeed>,
  rows: Rows,
  writer: FrameWriter,
): void {
  const { frame, at: end } = records;
  if (!frame) return;
  const words = end - HEADER_WORDS;
  writer.reserve(0);
  const fits = writer.at + words <= batchFrameWords(rows.count, feeds.size);
  for (let at = HEADER_WORDS; at < end;) {
    const key = frame.i32[2 * at];
    const channels = channelsPerRecord(key);
    const first = at + 1;
    at = first + frame.i32[2 * at + 1] * (headWords(channels) + channels);
    for (let index = 0, mask = key; index < channels; index++, mask &= mask - 1) {
      const feed = feeds.get(isOtherChannel(key) ? -key : lowestChannel(mask));
      feed?.takeRecords(frame, first, at, channels, index, fits ? undefined : writer);
    }
  }
  if (!fits) return;
  writer.reserve(words).i32.set(frame.i32.subarray(2 * HEADER_WORDS, 2 * end), 2 * writer.at);
  writer.at += words;
}
