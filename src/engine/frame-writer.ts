import { DENSE, DENSE_HEAD_WORDS, END, Frame, HEADER_WORDS } from '../protocol/frame.js';

/** Where one stage's frames go. */
export interface FrameSink {
  readonly bytes: number;
  /** The serial that every reader has shown in full. */
  acked(): number;
  open(): Frame;
  /** Swaps the open frame for an empty one of at least `words`. */
  grow(words: number): Frame;
  close(): void;
}

/** A sink that keeps only the latest frame, in ordinary memory. */
export class LatestFrame implements FrameSink {
  frame = new Frame(new ArrayBuffer(8 * 64));

  get bytes(): number {
    return this.frame.f64.byteLength;
  }

  acked(): number {
    return 0;
  }

  open(): Frame {
    return this.frame;
  }

  grow(words: number): Frame {
    return (this.frame = new Frame(new ArrayBuffer(8 * words)));
  }

  close(): void {}
}

/** Fills one frame after another. A frame is opened when the first thing is put in it. */
export class FrameWriter {
  frame: Frame | undefined;
  /** The next free word. */
  at = 0;
  /** The word that heads the last section. */
  private section = 0;

  constructor(readonly sink: FrameSink) {}

  /** Makes room for `words` more. Growing replaces the frame, so use the one that is returned. */
  reserve(words: number): Frame {
    if (!this.frame) {
      this.frame = this.sink.open();
      this.at = HEADER_WORDS;
      this.section = 0;
    }
    const needed = this.at + words;
    const { f64, i32 } = this.frame;
    if (needed <= f64.length) return this.frame;
    this.frame = this.sink.grow(Math.max(needed + 64, f64.length + (f64.length >> 2)));
    this.frame.i32.set(i32.subarray(0, 2 * this.at));
    return this.frame;
  }

  /**
   * Begins a section with this key, or continues the last one if it has the same key, and makes
   * room for `words`. Write records at `at`, and then call `countRecords`.
   */
  beginSection(key: number, words: number): Frame {
    const frame = this.reserve(words + 1);
    if (!this.section || frame.i32[2 * this.section] !== key) {
      this.section = this.at++;
      frame.i32[2 * this.section] = key;
      frame.i32[2 * this.section + 1] = 0;
    }
    return frame;
  }

  /** Adds records of `stride` words each, already written, to the last section. */
  countRecords(frame: Frame, records: number, stride: number): void {
    frame.i32[2 * this.section + 1] += records;
    this.at += records * stride;
  }

  /** Adds a section that no later record may join, and returns the first of its `words` to fill. */
  addClosedSection(key: number, count: number, words: number): number {
    this.section = 0;
    this.beginSection(key, words).i32[2 * this.section + 1] = count;
    this.section = 0;
    this.at += words;
    return this.at - words;
  }

  /** Adds a DENSE section for the rows from `first`, and returns the float32 index of its values. */
  addDense(channel: number, first: number, values: Float32Array, earlier: Float32Array): number {
    const { length } = values;
    const at = 2 * this.addClosedSection(DENSE, length, DENSE_HEAD_WORDS - 1 + length) + 2;
    const { i32, f32 } = this.frame as Frame;
    i32[at - 2] = first;
    i32[at - 1] = channel;
    f32.set(values, at);
    f32.set(earlier, at + length);
    return at;
  }

  /** Empties the frame, which stays open. */
  discard(): void {
    this.at = HEADER_WORDS;
    this.section = 0;
  }

  /** Publishes the frame, if one was opened. */
  close(header: Float64Array): void {
    if (!this.frame) return;
    this.frame.f64.set(header);
    this.frame.f64[END] = this.at;
    this.frame = undefined;
    this.sink.close();
  }
}
