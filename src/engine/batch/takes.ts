import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON } from '../cursor.js';
import { Quantity, ZERO, writableCopy, type Column } from '../formula/quantity.js';
import { UNIT, work } from '../formula/workspace.js';
import type { RowRun } from './row-run.js';

/** Rows are listed without a branch and then visited, since after a scattered stagger no branch could be foreseen. */
export const listedRows = /* @__PURE__ */ new Int32Array(CHUNK_ROWS + 1);

/** What `listedRows` holds. A run's channels are mostly taken together, and then one list does for all. */
const listed = { delays: ZERO, moments: ZERO, first: -1, earlier: NaN, later: NaN, count: 0 };

/** When a run's one To step on a mixed channel takes each row, and what it reads there. */
export class Takes {
  readonly starts: Column;
  readonly velocities: Column | undefined;
  /** For each row, 1 once the step has read its start. */
  readonly hasRead: Uint8Array;
  /** The rows whose turns come by this time of the run have been taken. */
  private takenBy = -Infinity;

  /** The run must be compiled again afterwards, since its starts become columns that are written row by row. */
  constructor(
    private readonly rowRun: RowRun,
    channel: number,
    private readonly moments: Quantity,
    rows: number,
  ) {
    this.starts = writableCopy(rowRun.starts.get(channel) as Quantity, rows);
    rowRun.starts.set(channel, new Quantity(0, this.starts));
    this.hasRead = new Uint8Array(rows);
    for (let row = rowRun.readUpTo > rowRun.time ? rows : 0; row--;)
      this.hasRead[row] = +(rowRun.delays.at(row) + moments.at(row) <= rowRun.readUpTo + EPSILON);
    if (!rowRun.program.root.hasSprings) return;
    this.velocities = writableCopy(rowRun.velocities.get(channel) ?? ZERO, rows);
    rowRun.velocities.set(channel, new Quantity(0, this.velocities));
  }

  get bytes(): number {
    return this.hasRead.length * (this.velocities ? 17 : 9);
  }

  /** The time by which rows should have been taken. Those with no delay are taken when the run is started. */
  private get dueBy(): number {
    const { rowRun } = this;
    return (rowRun.isPrimed && !rowRun.hasMoved ? 0 : rowRun.time) + EPSILON;
  }

  get isGoingBack(): boolean {
    return this.dueBy < this.takenBy;
  }

  /** Whether the run's time may have passed the turn of any row in a chunk, in either direction. */
  turnsIn(chunk: number): boolean {
    const { rowRun, moments, dueBy, takenBy } = this;
    return (
      dueBy !== takenBy &&
      Math.max(dueBy, takenBy) >= rowRun.firstStarts[chunk] + moments.least &&
      Math.min(dueBy, takenBy) < rowRun.lastStarts[chunk] + moments.most
    );
  }

  /** Whether the turns of all of a chunk's rows have come. */
  isOverIn(chunk: number): boolean {
    return this.dueBy >= this.rowRun.lastStarts[chunk] + this.moments.most;
  }

  /** Puts in `listedRows` the rows of the workspace's chunk whose turns have been passed, and returns their count. */
  listTurning(): number {
    const { f64, first, count, used, loops } = work;
    const { moments } = this;
    const earlier = Math.min(this.dueBy, this.takenBy);
    const later = Math.max(this.dueBy, this.takenBy);
    const isSameRows =
      first === listed.first &&
      this.rowRun.delays === listed.delays &&
      moments.matches(listed.moments);
    if (isSameRows && earlier === listed.earlier && later === listed.later) return listed.count;
    const delays = work.load(this.rowRun.delays);
    const turns = work.spread(
      work.apply(loops.addProduct, work.take(), delays, work.load(moments), UNIT),
    );
    let found = 0;
    for (let index = 0; index < count; index++) {
      listedRows[found] = first + index;
      found += +(f64[turns + index] > earlier) & +(f64[turns + index] <= later);
    }
    work.used = used;
    Object.assign(listed, {
      delays: this.rowRun.delays,
      moments,
      first,
      earlier,
      later,
      count: found,
    });
    return found;
  }

  /** Lets the step take all its rows again. */
  startAgain(): void {
    this.takenBy = -Infinity;
  }

  /** Call it once every chunk has been dealt with. */
  catchUp(): void {
    this.takenBy = this.dueBy;
    listed.delays = listed.moments = ZERO;
  }
}
