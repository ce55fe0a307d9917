import { withRoom } from '../../../src/grow.js';

/** Keeps account, by row, of the callbacks that the engine has sent and that have yet to be called. */
export class AwaitedCallbacks {
  // These two are empty until the pool has callbacks.
  private counts = new Int32Array(0);
  /** The message that last killed the row. */
  private killedIn = new Float64Array(0);

  constructor(private readonly capacity: number) {}

  /** A callback may read a row that has ended, so the row must not be used again before that. */
  readonly has = (row: number): boolean => row < this.counts.length && this.counts[row] > 0;

  private isVoid(row: number, seq: number): boolean {
    return row < this.killedIn.length && seq < this.killedIn[row];
  }

  /** The engine had applied message `seq` when it sent the callback. */
  add(row: number, seq: number): void {
    if (!this.isVoid(row, seq)) (this.counts = withRoom(this.counts, this.capacity))[row]++;
  }

  /** Says whether the callback is still to be called. */
  take(row: number, seq: number): boolean {
    if (this.isVoid(row, seq)) return false;
    this.counts[row]--;
    return true;
  }

  /** Voids the callbacks of a row that message `seq` kills. */
  cancel(row: number, seq: number): void {
    (this.killedIn = withRoom(this.killedIn, this.capacity))[row] = seq;
    this.counts[row] = 0;
  }

  clear(): void {
    this.counts.fill(0);
  }
}
