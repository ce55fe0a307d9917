import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON, type Emission } from '../cursor.js';
import { ENDS_AT, type Members } from './members.js';
import type { PoolRows } from './pool-rows.js';

/** What the rows of a group can do besides moving. */
export interface RowEvents {
  /** A row has passed a callback or a removal, `overrun` seconds ago. */
  signal(row: number, kind: number, callback: number, overrun: number): void;
  /** A row, which has just been moved for `seconds`, is an emitter itself. */
  emit(row: number, emission: Emission, seconds: number): void;
}

/** Plays some members of a pool. */
export abstract class Group {
  /** The chunks of the pool that its rows are in. */
  private chunks: number[] = [];

  constructor(
    readonly members: Members,
    protected readonly rows: PoolRows,
  ) {
    this.findChunks();
  }

  /** Writes every channel as it is in the members' first moment. */
  abstract begin(): void;
  /** Takes the members to the pool's time in `time[0]`. A fraction passed as an argument might be boxed. */
  abstract play(time: Float64Array): void;

  get firstChunk(): number {
    return this.chunks[0] ?? 0;
  }

  /** Call it when a member has moved to another row. */
  findChunks(): void {
    const { rows } = this.members;
    const chunks = new Set<number>();
    for (let member = 0, last = -1; member < rows.length; member++) {
      const chunk = (rows[member] / CHUNK_ROWS) | 0;
      if (chunk !== last && rows[member] !== this.rows.capacity) chunks.add((last = chunk));
    }
    this.chunks = [...chunks];
  }

  /** Puts its rows' values of some channels in the next frame. */
  touch(channels: Iterable<number>): void {
    const { chunks, rows } = this;
    for (const channel of channels) {
      const column = rows.columns.get(channel);
      for (let index = 0; column && index < chunks.length; index++)
        column.touch(chunks[index], rows.serial);
    }
  }

  /** Frees the members whose actions are over, and adds their rows to `ended`. */
  freeEnded(time: Float64Array, ended?: number[]): void {
    const now = time[0] + EPSILON;
    if (now < this.members.firstEnd) return;
    const { rows } = this.members;
    const ends = this.members.columnAt(ENDS_AT);
    const spare = this.rows.capacity;
    let firstEnd = Infinity;
    for (let member = 0; member < rows.length; member++) {
      if (rows[member] === spare) continue;
      if (ends[member] <= now) {
        ended?.push(rows[member]);
        this.rows.end(rows[member]);
      } else if (ends[member] < firstEnd) firstEnd = ends[member];
    }
    this.members.firstEnd = firstEnd;
  }
}
