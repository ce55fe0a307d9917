import { VISIBLE } from '../../channels.js';
import {
  HEADER_WORDS,
  LIVES,
  LIVES_HEAD_WORDS,
  SINCE,
  batchFrameWords,
  livesWords,
  type Frame,
} from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { FrameWriter, LatestFrame, type FrameSink } from '../frame-writer.js';
import type { PoolColumn } from './pool-column.js';
import type { PoolRows } from './pool-rows.js';

/** Writes a pool's frames. Readers take them as they do a batch's. */
export class PoolPublisher {
  /** Whether anything has changed since the last frame. */
  isTouched = false;
  private readonly writer: FrameWriter;
  /** The columns that readers have, in their order. */
  private readonly columns: readonly PoolColumn[];
  /** Once there is a reader in shared memory: the values that frames no longer hold, a column after another. */
  private resting: Float32Array | undefined;
  /** The serial up to which every change that has not been followed by another is there. */
  private restedUpTo = -1;

  /** `nextSerial` gives the serial of the coming frame. */
  constructor(
    private readonly rows: PoolRows,
    sink: FrameSink,
    private readonly nextSerial: () => number,
  ) {
    this.writer = new FrameWriter(sink);
    this.columns = [...rows.columns.values()];
  }

  /** Puts all the values in the next frames. */
  resend(): void {
    for (const { changedAt } of this.columns) changedAt.fill(this.nextSerial());
    this.isTouched = true;
  }

  /** Has the values that frames leave out kept in shared memory, for readers that have lapsed. */
  keepResting(memory: SharedArrayBuffer): void {
    this.resting ??= new Float32Array(memory);
  }

  /** A frame of all the values, for one reader. */
  wholeFrame(): ArrayBuffer {
    const sink = new LatestFrame();
    const writer = new FrameWriter(sink);
    this.write(writer, -1);
    writer.close(new Float64Array(HEADER_WORDS));
    return sink.frame.f64.buffer as ArrayBuffer;
  }

  publish(header: Float64Array): void {
    const { writer } = this;
    const acked = (header[SINCE] = writer.sink.acked());
    if (this.resting) this.rest(this.resting, acked);
    this.write(writer, Math.max(acked, 0));
    writer.close(header);
    this.isTouched = false;
  }

  private rest(resting: Float32Array, acked: number): void {
    const { capacity } = this.rows;
    this.columns.forEach(({ changedAt, values }, index) => {
      changedAt.forEach((serial, chunk) => {
        if (serial > acked || serial <= this.restedUpTo) return;
        const first = chunk * CHUNK_ROWS;
        const end = Math.min(first + CHUNK_ROWS, capacity);
        resting.set(values.subarray(first, end), index * capacity + first);
      });
    });
    this.restedUpTo = Math.max(acked, this.restedUpTo);
  }

  /** Writes the chunks that have changed since frame `acked`. */
  private write(writer: FrameWriter, acked: number): void {
    const { capacity, takenIn } = this.rows;
    writer.reserve(batchFrameWords(capacity, this.columns.length) - HEADER_WORDS);
    for (let chunk = 0; chunk < takenIn.length; chunk++) {
      const first = chunk * CHUNK_ROWS;
      const end = Math.min(first + CHUNK_ROWS, capacity);
      for (const { changedAt, channel, values, earlier } of this.columns) {
        if (changedAt[chunk] <= acked) continue;
        if (channel === VISIBLE) this.writeLives(writer, first, end);
        else
          writer.addDense(
            channel,
            first,
            values.subarray(first, end),
            earlier.subarray(first, end),
          );
      }
    }
  }

  private writeLives(writer: FrameWriter, first: number, end: number): void {
    const { visible, lives, takenIn, changedIn } = this.rows;
    const count = end - first;
    const changed = changedIn[first / CHUNK_ROWS];
    const head = 2 * writer.addClosedSection(LIVES, count, livesWords(count, changed.length) - 1);
    const { i32, f32, bytes } = writer.frame as Frame;
    i32[head] = first;
    i32[head + 1] = takenIn[first / CHUNK_ROWS];
    i32[head + 2] = changed.length;
    const values = head + 2 * (LIVES_HEAD_WORDS - 1);
    const states = 4 * (values + count);
    f32.set(visible.values.subarray(first, end), values);
    bytes.set(lives.subarray(first, end), states);
    for (let index = 0, at = states + count; index < changed.length; index++) {
      bytes[at++] = changed[index] - first;
      bytes[at++] = (changed[index] - first) >> 8;
    }
  }
}
