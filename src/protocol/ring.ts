import { LIMITS } from '../limits.js';
import { Frame, SERIAL } from './frame.js';
import { ACKS, CONTROL_WORDS, LEASES, LOCKS, STAMPS, secondNow, type Seat } from './ring-layout.js';

// The parts of a lock, lowest first: a count of the readers on other threads, a count of the page's reads, a bit for
// the engine's write, and a count of the writes, by which a reader knows that its lock was broken.
const OTHER_READ = 1;
const PAGE_READ = 1 << 9;
const WRITING = 1 << 14;
const WRITE = WRITING << 1;

/** What `beginRead` gives for a frame that cannot be read. */
export const NOT_LOCKED = -1;

/**
 * Reads and writes the frames of a ring. Nobody waits: the engine takes the oldest frame that no reader has locked,
 * and a reader takes any that is not being written. A reader on another thread may be terminated with a frame locked,
 * so the engine breaks such a lock once it is old.
 */
export class Ring {
  readonly frames: Frame[] = [];
  private readonly control: Int32Array;

  constructor(
    readonly buffer: SharedArrayBuffer,
    /** The reader that this thread is. The page is 0. */
    public seat: Seat = { number: 0, lease: 0 },
  ) {
    this.control = new Int32Array(buffer, 0, CONTROL_WORDS * 2);
    const [count, words] = this.control;
    for (let index = 0; index < count; index++)
      this.frames.push(new Frame(buffer, CONTROL_WORDS + index * words, words));
  }

  private get oneRead(): number {
    return this.seat.number ? OTHER_READ : PAGE_READ;
  }

  /** Locks a frame for reading, and returns a ticket for `endRead`. It cannot while the frame is written, or before it ever was. */
  beginRead(index: number): number {
    for (;;) {
      const lock = Atomics.load(this.control, LOCKS + index);
      if (lock & WRITING || !this.frames[index].f64[SERIAL]) return NOT_LOCKED;
      if (Atomics.compareExchange(this.control, LOCKS + index, lock, lock + this.oneRead) === lock)
        return lock >>> 15;
    }
  }

  /** Says whether the frame has stayed as it was. That is always so for the page. */
  endRead(index: number, ticket: number): boolean {
    for (;;) {
      const lock = Atomics.load(this.control, LOCKS + index);
      if (lock >>> 15 !== ticket) return false;
      if (Atomics.compareExchange(this.control, LOCKS + index, lock, lock - this.oneRead) === lock)
        return true;
    }
  }

  /**
   * Locks the oldest frame that is free, and gives its index, or -1. A frame that only other threads have locked is
   * free if it is `patience` frames older than the newest, or if no other is.
   */
  beginWrite(patience: number): number {
    const { frames, control } = this;
    let newest = 0;
    for (let index = 0; index < frames.length; index++)
      newest = Math.max(newest, frames[index].f64[SERIAL]);
    let best = -1;
    let bestRank = Infinity;
    let bestLock = 0;
    for (let index = 0; index < frames.length; index++) {
      const lock = Atomics.load(control, LOCKS + index);
      const serial = frames[index].f64[SERIAL];
      const isRead = lock & (PAGE_READ - 1) && serial >= newest - patience;
      const rank = isRead ? newest + 1 + serial : serial;
      if (lock & (WRITING - PAGE_READ) || rank >= bestRank) continue;
      best = index;
      bestRank = rank;
      bestLock = lock;
    }
    if (best < 0) return best;
    // A frame that an engine died in has its WRITING bit still, and is taken as any other.
    const taken = ((bestLock & -WRITE) + WRITE) | WRITING;
    if (Atomics.compareExchange(control, LOCKS + best, bestLock, taken) !== bestLock)
      return this.beginWrite(patience);
    frames[best].f64[SERIAL] = 0;
    return best;
  }

  endWrite(index: number): void {
    Atomics.and(this.control, LOCKS + index, ~WRITING);
  }

  /** Notes that this reader is looking, and says whether it still has its seat. */
  keepSeat(): boolean {
    const { number, lease } = this.seat;
    if (Atomics.load(this.control, LEASES + number) !== lease) return false;
    this.control[STAMPS + number] = secondNow();
    return true;
  }

  /** With a serial of -1, the reader leaves. */
  ack(serial: number): void {
    Atomics.store(this.control, ACKS + this.seat.number, serial + 1);
  }

  /** The serial that every reader has shown in full, but for those that are more than `patience` frames behind the page. */
  acked(patience: number): number {
    const pageAck = this.control[ACKS] >>> 0;
    let least = pageAck;
    for (let reader = 1; reader < LIMITS.batchReaders; reader++) {
      const ack = this.control[ACKS + reader] >>> 0;
      if (ack && ack < least && ack >= pageAck - patience) least = ack;
    }
    return least - 1;
  }
}
