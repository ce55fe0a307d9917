import { FIRED } from '../../protocol/events.js';
import { CALLBACK_UNIT, HAS_NO_ROWS, IS_EMPTY } from '../../protocol/pool.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run } from '../tracks.js';
import type { PoolRuns } from './pool-runs.js';
import type { RowAction } from './row-action.js';

/** Tells the page of a pool's callbacks, and of when it may let go of an action or of the pool's clock. */
export class PoolReports {
  callbackCount = 0;
  private owesEmpty = false;
  /** Whether the page has asked about every action. */
  private owesAll = false;
  private readonly owed = new Set<RowAction>();
  /** The furthest time that an event of the present clock has had. */
  private furthest = 0;

  constructor(
    private readonly runner: TrackRunner,
    private readonly runs: PoolRuns,
  ) {}

  /** The pool has been given a command, or rows of an action. */
  noteUse(action?: RowAction): void {
    this.owesEmpty = true;
    if (action?.notes.isReported) this.owed.add(action);
  }

  noteQuestion(): void {
    this.owesAll = true;
  }

  noteClockStopped(): void {
    this.furthest = 0;
  }

  sendCallback(row: number, callback: number, overrun: number): void {
    this.send(callback * CALLBACK_UNIT + row, overrun);
    // One that is over the tick's limit has thrown, and the page must not wait for it.
    this.callbackCount++;
  }

  /** Call it after a tick. `keys` has those of the actions that still have rows. */
  sendEmptiness(actions: Iterable<RowAction>, keys: ReadonlyMap<string, unknown>): void {
    if (this.owesAll) for (const action of actions) this.noteUse(action);
    this.owesAll = false;
    for (const action of this.owed)
      if (!keys.has(action.key) && this.owed.delete(action)) this.send(HAS_NO_ROWS - action.id);
    if (keys.size || !this.owesEmpty) return;
    this.owesEmpty = false;
    this.send(IS_EMPTY);
  }

  private send(value: number, overrun = 0): void {
    const { runner, runs } = this;
    const { present } = runs;
    // The page holds callbacks back when time is set back, and word that their rows have gone must come after them.
    this.furthest = Math.max(this.furthest, present);
    runner.runTime = value < 0 ? this.furthest : present;
    runner.emitFor(runs.clock as Run, runs.ref, 0, { kind: FIRED, callback: value }, overrun);
  }
}
