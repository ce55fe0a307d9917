import { LIMITS } from '../limits.js';
import { Frame, SERIAL } from './frame.js';
import { ACKS, CONTROL_WORDS, LOCKS } from './ring-layout.js';

/** A lock's value while the engine writes; otherwise it counts the readers. */
const WRITING = -1;

/**
 * Reads and writes the frames of a ring. Nobody waits: the engine takes the oldest frame that no reader
 * has locked, and a reader takes any that is not being written.
 */
export class Ring {
  readonly frames: Frame[] = [];
  private readonly control: Int32Array;

  constructor(readonly buffer: SharedArrayBuffer) {
    this.control = new Int32Array(buffer, 0, CONTROL_WORDS * 2);
    const [count, words] = this.control;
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
