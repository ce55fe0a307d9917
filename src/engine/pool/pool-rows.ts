import { ROTATION, VISIBLE } from '../../channels.js';
import { WHOLE_TICK } from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import type { Members } from './members.js';
import { PoolColumn } from './pool-column.js';

/** Knows which of a pool's rows are taken, and by whom. */
export class PoolRows {
  size = 0;
  /** The serial of the frame that will carry the changes being made. */
  serial = 0;
  /** By row: 0 if it is free, and otherwise for how much of the latest tick it has lived, up to WHOLE_TICK. */
  readonly lives: Uint8Array;
  /** By row, the pool's time when it was taken. */
  readonly bornAt: Float64Array;
  /** For each chunk, how many rows are taken, and whether any was taken within the latest tick. */
  readonly takenIn: Int32Array;
  readonly hasBirths: Uint8Array;
  /** A free row has 0 here, and this column's changes stand for those of `lives` too. */
  readonly visible: PoolColumn;
  /** By row, the first frame that had its present life, or 0 if the page began that life, and so knows of it. */
  private readonly bornIn: Uint32Array;
  private readonly holders: (Members | undefined)[];
  private readonly places: Int32Array;
  /** The search for free rows goes on from here, so that new rows are neighbours and a row stays free for long. */
  private cursor = 0;

  /** `columns` is by channel id. */
  constructor(
    readonly capacity: number,
    readonly columns: Map<number, PoolColumn>,
  ) {
    const chunks = Math.ceil(capacity / CHUNK_ROWS);
    this.lives = new Uint8Array(capacity + 1);
    this.bornAt = new Float64Array(capacity + 1);
    this.takenIn = new Int32Array(chunks);
    this.hasBirths = new Uint8Array(chunks);
    this.visible = columns.get(VISIBLE) as PoolColumn;
    this.bornIn = new Uint32Array(capacity);
    this.holders = Array<Members | undefined>(capacity).fill(undefined);
    this.places = new Int32Array(capacity);
  }

  get bytes(): number {
    return 25 * this.capacity;
  }

  /** A pool that has no rotation gets one for its rows' headings, which no reader is given. */
  get rotation(): PoolColumn {
    const { columns, capacity } = this;
    if (!columns.has(ROTATION)) columns.set(ROTATION, new PoolColumn(ROTATION, capacity, 0));
    return columns.get(ROTATION) as PoolColumn;
  }

  isKnownToPage(row: number): boolean {
    return !this.bornIn[row];
  }

  private mark(row: number, isByPage: boolean): void {
    const chunk = (row / CHUNK_ROWS) | 0;
    this.lives[row] = WHOLE_TICK;
    this.bornIn[row] = isByPage ? 0 : this.serial;
    this.takenIn[chunk]++;
    this.size++;
  }

  /** Takes as many free rows as there are, up to `count`. */
  takeFree(count: number): Int32Array {
    const { lives, capacity } = this;
    const rows = new Int32Array(Math.min(count, capacity - this.size));
    let row = this.cursor;
    for (let index = 0; index < rows.length; index++) {
      row = lives.indexOf(0, row);
      if (row === capacity) row = lives.indexOf(0);
      this.mark((rows[index] = row), false);
    }
    this.cursor = row;
    return rows;
  }

  /**
   * Takes rows that the page has chosen. Any that an emitter has taken meanwhile were taken after the page's date,
   * so those move to other rows, or are dropped as if they had found the pool full. It lists who has moved.
   */
  takeChosen(rows: Int32Array): Set<Members> {
    const moved = new Set<Members>();
    for (const row of rows) if (!this.lives[row]) this.mark(row, true);
    for (const row of rows) {
      const holder = this.holders[row];
      if (!holder) continue;
      const [other] = this.takeFree(1);
      if (other === undefined) this.free(row);
      else this.move(row, other, holder);
      if (other === undefined) this.mark(row, true);
      else moved.add(holder);
      this.bornIn[row] = 0;
    }
    return moved;
  }

  private move(from: number, to: number, holder: Members): void {
    for (const column of this.columns.values()) {
      column.copyRow(from, to);
      column.touch((to / CHUNK_ROWS) | 0, this.serial);
    }
    this.bornAt[to] = this.bornAt[from];
    this.holders[to] = holder;
    this.holders[from] = undefined;
    holder.rows[(this.places[to] = this.places[from])] = to;
  }

  /** Notes where some rows are kept from now on. */
  seat(members: Members): void {
    const { rows } = members;
    for (let member = 0; member < rows.length; member++) {
      if (rows[member] === this.capacity) continue;
      this.holders[rows[member]] = members;
      this.places[rows[member]] = member;
    }
  }

  /** Frees a row, unless its life began after the frame that the page had on screen. */
  kill(row: number, shownSerial: number): void {
    if (this.bornIn[row] <= shownSerial) this.free(row);
    // The page has hidden the row in either case, and must be told how it stands.
    this.visible.touch((row / CHUNK_ROWS) | 0, this.serial);
  }

  free(row: number): void {
    const holder = this.holders[row];
    if (!holder) return;
    const { visible } = this;
    const chunk = (row / CHUNK_ROWS) | 0;
    holder.rows[this.places[row]] = this.capacity;
    holder.alive--;
    holder.onFree?.(this.places[row]);
    this.holders[row] = undefined;
    this.lives[row] = visible.values[row] = 0;
    visible.changedAt[chunk] = this.serial;
    this.takenIn[chunk]--;
    this.size--;
  }

  freeAll({ rows }: Members): void {
    for (const row of rows) if (row !== this.capacity) this.free(row);
  }

  /** The rows that began within the last tick have now lived through one. */
  beginTick(): void {
    const { lives, hasBirths } = this;
    for (let chunk = 0; chunk < hasBirths.length; chunk++) {
      if (!hasBirths[chunk]) continue;
      const end = Math.min((chunk + 1) * CHUNK_ROWS, this.capacity);
      for (let row = chunk * CHUNK_ROWS; row < end; row++) if (lives[row]) lives[row] = WHOLE_TICK;
      hasBirths[chunk] = 0;
      this.visible.changedAt[chunk] = this.serial;
    }
  }
}
