import { LIMITS } from '../limits.js';
import { Frame, SERIAL } from './frame.js';

/** A lock's value while the engine writes; otherwise it counts the readers. */
const WRITING = -1;
const MOST_FRAMES = 62;
const LOCKS = 2;
const ACKS = LOCKS + MOST_FRAMES;
const CONTROL_WORDS = (ACKS + LIMITS.batchReaders) / 2;

/**
 * Frames in shared memory, for one writer and any number of readers. Nobody waits: the engine takes
 * the oldest frame that no reader has locked, and a reader takes any that is not being written.
 *
 *   i32      | frames | unused | a lock for each frame | an ack for each reader | the frames
 *   writer     maker             everyone, atomically    that reader
 *
 * An ack is 1 + the serial that its reader has shown in full, or 0 where there is no reader.
 */
export class Ring {
  readonly frames: Frame[] = [];
  private readonly control: Int32Array;

  static create(frames: number, words: number): Ring {
    const count = Math.min(frames, MOST_FRAMES);
    const buffer = new SharedArrayBuffer((CONTROL_WORDS + count * words) * 8);
    // Reader 0 is the page, and is there from the start.
    Object.assign(new Int32Array(buffer), { 0: count, [ACKS]: 1 });
    return new Ring(buffer);
  }

  constructor(readonly buffer: SharedArrayBuffer) {
    this.control = new Int32Array(buffer, 0, CONTROL_WORDS * 2);
    const count = this.control[0];
    const words = (buffer.byteLength / 8 - CONTROL_WORDS) / count;
    for (let index = 0; index < count; index++)
      this.frames.push(new Frame(buffer, CONTROL_WORDS + index * words, words));
  }

  /** Locks a frame for reading, and says whether it could: not while the frame is written, or before it ever was. */
  beginRead(index: number): boolean {
    for (;;) {
      const readers = Atomics.load(this.control, LOCKS + index);
      if (readers === WRITING || !this.frames[index].f64[SERIAL]) return false;
      if (Atomics.compareExchange(this.control, LOCKS + index, readers, readers + 1) === readers)
        return true;
    }
  }

  endRead(index: number): void {
    Atomics.sub(this.control, LOCKS + index, 1);
  }

  /** Locks the oldest frame that no reader has locked, and gives its index, or -1. */
  beginWrite(): number {
    const { frames, control } = this;
    let oldest = -1;
    for (let index = 0; index < frames.length; index++) {
      if (Atomics.load(control, LOCKS + index)) continue;
      if (oldest < 0 || frames[index].f64[SERIAL] < frames[oldest].f64[SERIAL]) oldest = index;
    }
    if (oldest < 0) return oldest;
    if (Atomics.compareExchange(control, LOCKS + oldest, 0, WRITING)) return this.beginWrite();
    frames[oldest].f64[SERIAL] = 0;
    return oldest;
  }

  endWrite(index: number): void {
    Atomics.store(this.control, LOCKS + index, 0);
  }

  /** A free reader's number, or -1. */
  addReader(): number {
    for (let reader = 0; reader < LIMITS.batchReaders; reader++) {
      if (!Atomics.compareExchange(this.control, ACKS + reader, 0, 1)) return reader;
    }
    return -1;
  }

  /** With a serial of -1, the reader leaves. */
  ack(reader: number, serial: number): void {
    Atomics.store(this.control, ACKS + reader, serial + 1);
  }

  /** The serial that every reader has shown in full. */
  acked(): number {
    let least = 0;
    for (let reader = 0; reader < LIMITS.batchReaders; reader++) {
      const ack = this.control[ACKS + reader] >>> 0;
      if (ack && (!least || ack < least)) least = ack;
    }
    return least - 1;
  }
}
