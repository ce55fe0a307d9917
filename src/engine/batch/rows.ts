import { CHUNK_ROWS } from '../../simd/layout.js';

const TRACKED = 1;
const SINGLED = 2;

/**
 * Which rows of a batch have cells and tracks of their own. The page singles out each row that it names, and
 * the engine gives tracks to those, and to all rows if an action has no formula.
 */
export class Rows {
  readonly chunks: number;
  /** How many rows of each chunk are tracked. */
  readonly trackedIn: Uint16Array;
  trackedCount = 0;
  /** It is empty until a row is tracked. */
  private marks = new Uint8Array(0);

  constructor(
    readonly stage: number,
    readonly count: number,
  ) {
    this.chunks = Math.ceil(count / CHUNK_ROWS);
    this.trackedIn = new Uint16Array(this.chunks);
  }

  sizeOf(chunk: number): number {
    return Math.min(CHUNK_ROWS, this.count - chunk * CHUNK_ROWS);
  }

  isTracked(row: number): boolean {
    return this.trackedCount > 0 && !!(this.marks[row] & TRACKED);
  }

  isSingled(row: number): boolean {
    return this.trackedCount > 0 && !!(this.marks[row] & SINGLED);
  }

  setTracked(row: number, tracked: boolean): void {
    if (!this.marks.length) this.marks = new Uint8Array(this.count);
    this.marks[row] = tracked ? TRACKED : 0;
    this.trackedIn[Math.floor(row / CHUNK_ROWS)] += tracked ? 1 : -1;
    this.trackedCount += tracked ? 1 : -1;
  }

  /** The row must be tracked. */
  setSingled(row: number, singled: boolean): void {
    this.marks[row] = singled ? TRACKED | SINGLED : TRACKED;
  }

  eachTracked(visit: (row: number) => unknown): void {
    for (let chunk = 0; chunk < this.chunks; chunk++) {
      const first = chunk * CHUNK_ROWS;
      const end = this.trackedIn[chunk] ? first + this.sizeOf(chunk) : first;
      for (let row = first; row < end; row++) if (this.marks[row]) visit(row);
    }
  }
}
