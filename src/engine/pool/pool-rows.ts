import { ROTATION, VISIBLE } from '../../channels.js';
import { ALIVE, ENDING } from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { ENDS_AT, type Members } from './members.js';
import { PoolColumn } from './pool-column.js';

/** A row whose action has callbacks is not given to an emitter for this many ticks, in which they can still read it. */
const TICKS_FOR_CALLBACKS = 4;

/** Knows which of a pool's rows are taken, and by whom. */
export class PoolRows {
  size = 0;
  /** The serial of the frame that will carry the changes being made. */
  serial = 0;
  /** By row, its byte in a LIVES section. */
  readonly lives: Uint8Array;
  /** By row, the pool's time when it was taken. */
  readonly bornAt: Float64Array;
  /** For each chunk, how many rows are taken, and those that began or ended within the latest tick. */
  readonly takenIn: Int32Array;
  readonly changedIn: number[][];
  /** A free row has 0 here, and this column's changes stand for those of `lives` too. */
  readonly visible: PoolColumn;
  /** By row, the first frame that had its present life, or 0 if the page began that life, and so knows of it. */
  private readonly bornIn: Uint32Array;
  /** By row, the first frame in which an emitter may take it. */
  private readonly freeIn: Uint32Array;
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
    this.changedIn = Array.from({ length: chunks }, () => []);
    this.freeIn = new Uint32Array(capacity);
    this.visible = columns.get(VISIBLE) as PoolColumn;
    this.bornIn = new Uint32Array(capacity);
    this.holders = Array<Members | undefined>(capacity).fill(undefined);
    this.places = new Int32Array(capacity);
  }

  get bytes(): number {
    return 29 * this.capacity;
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
    this.lives[row] = ALIVE;
    this.bornIn[row] = isByPage ? 0 : this.serial;
    this.takenIn[chunk]++;
    this.size++;
  }

  /** Takes as many free rows as there are, up to `count`. */
  takeFree(count: number): Int32Array {
    const { lives, capacity, freeIn, serial, cursor } = this;
    const rows = new Int32Array(Math.min(count, capacity - this.size));
    let taken = 0;
    // The search goes once round. The spare row is always free, which ends its first part.
    for (const [first, end] of [
      [cursor, capacity],
      [0, cursor],
    ]) {
      for (let row = first - 1; taken < rows.length && (row = lives.indexOf(0, row + 1)) < end;)
        if (freeIn[row] <= serial) this.mark((this.cursor = rows[taken++] = row), false);
    }
    return rows.subarray(0, taken);
  }

  /**
   * Takes rows that the page has chosen. Any that an emitter has taken meanwhile were taken after the page's date,
   * so those move to other rows, or are dropped as if they had found the pool full. It lists who has moved.
   */
  takeChosen(rows: Int32Array): Set<Members> {
    const moved = new Set<Members>();
    for (const row of rows) if (!this.holders[row]) this.mark(row, true);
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

  /** Has a row end with the present tick. */
  endSoon(row: number): void {
    const holder = this.holders[row] as Members;
    holder.firstEnd = holder.columnAt(ENDS_AT)[this.places[row]] = -Infinity;
  }

  /** Frees a row whose action is over. Unless it has only just begun, readers show it until the tick ends. */
  end(row: number): void {
    const isShown = this.lives[row] === ALIVE && !!this.visible.values[row];
    if (this.holders[row]?.action.hasCallbacks)
      this.freeIn[row] = this.serial + TICKS_FOR_CALLBACKS;
    this.free(row);
    if (isShown) this.noteChange(row, ENDING);
  }

  noteChange(row: number, state: number): void {
    this.lives[row] = state;
    this.changedIn[(row / CHUNK_ROWS) | 0].push(row);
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

  /** The rows that began or ended within the last tick are now plainly alive or free. */
  beginTick(): void {
    const { lives, holders, changedIn } = this;
    for (let chunk = 0; chunk < changedIn.length; chunk++) {
      const changed = changedIn[chunk];
      if (changed.length) this.visible.changedAt[chunk] = this.serial;
      for (let index = 0; index < changed.length; index++)
        lives[changed[index]] = holders[changed[index]] ? ALIVE : 0;
      changed.length = 0;
    }
  }
}
