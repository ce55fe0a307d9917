import { OWN_TARGET } from '../../protocol/commands.js';
import {
  BEFORE,
  EPSILON,
  NO_TICK,
  PLAYING,
  PRIMED,
  REDOING,
  REWINDING,
  isWritten,
  type Cursor,
} from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { nearlyEqual } from './leaf.js';
import { Series } from './series.js';
import { usesOf, type CellUse, type Step, type StepParts } from './step.js';

/** A replay stops after this many laps, if their start values have not begun to repeat by then. */
const MOST_REPLAYED = 64;
/** A repeat has a formula only if its laps begin to recur within this many. */
export const LAPS_TO_SETTLE = 8;

/**
 * Runs its child `params[0]` times. All laps share one lap's state, so memory does not grow with
 * time. To go back into an earlier lap, it finds that lap's state again by replaying from the
 * values and owners that the first lap found.
 */
export class Repeat extends Series {
  private readonly uses: readonly CellUse[];
  /** The cells whose values at the start of a lap affect what the lap does. */
  private readonly startReads: readonly CellUse[];

  constructor(parts: StepParts) {
    super(parts);
    this.uses = usesOf(parts.children[0], OWN_TARGET);
    this.startReads = this.uses.filter((use) => use.readsStart);
    this.changesOwner ||= !!this.owns;
  }

  /** The last tick of an `everyTick` repeat, then a value and an owner for each start read. */
  protected override stateSize(): number {
    return 1 + 2 * this.startReads.length;
  }

  protected turnAt(timeIo: Float64Array): number {
    const { duration } = this.children[0];
    if (duration === Infinity) return 0;
    const last = this.params[0] - 1;
    const lap = duration
      ? Math.min(Math.floor((Math.max(timeIo[0], 0) + EPSILON) / duration), last)
      : last;
    timeIo[0] -= lap * duration;
    return lap;
  }

  protected childOf(): Step {
    return this.children[0];
  }

  protected startOf(lap: number): number {
    return lap && lap * this.children[0].duration;
  }

  /** An endless repeat of an action of no length has no laps to count: it runs once a tick. */
  private get everyTick(): boolean {
    return this.params[0] === Infinity && !this.children[0].duration;
  }

  override advance(cursor: Cursor): void {
    const lapsPassed = (cursor.to - Math.max(cursor.from, 0)) / this.children[0].duration;
    if (cursor.catchingUp && !this.everyTick && lapsPassed > 3 * LAPS_TO_SETTLE)
      this.skipLaps(cursor);
    if (!this.everyTick) {
      const forget = this.startReads.length && cursor.mode === REWINDING && cursor.to === BEFORE;
      super.advance(cursor);
      if (forget) cursor.heap[cursor.base + this.offset + 1] = NaN;
      return;
    }
    const [child] = this.children;
    const latest = cursor.base + this.offset;
    const newTick =
      cursor.tick !== NO_TICK && cursor.heap[latest] !== cursor.tick && cursor.mode === PLAYING;
    if (cursor.to === BEFORE || (cursor.from > PRIMED && !newTick)) return;
    cursor.heap[latest] = cursor.tick;
    if (cursor.from !== PRIMED) {
      child.reset(cursor);
      cursor.from = BEFORE;
    }
    cursor.to = 0;
    child.advance(cursor);
  }

  /**
   * Catches up with a formula that has gone round many times. It plays laps until they have settled into a
   * round that recurs, and then adds that round's change once for each that it skips.
   */
  private skipLaps(cursor: Cursor): void {
    const { to, cells, slot } = cursor;
    const { duration } = this.children[0];
    const used = this.uses.map(({ channel }) => cells.find(slot, channel));
    const valuesNow = (): number[] => used.map((cell) => cells.values[cell]);
    const playTo = (laps: number): void => {
      cursor.to = laps * duration;
      super.advance(cursor);
      cursor.from = laps * duration;
    };
    let lap = Math.floor(Math.max(cursor.from, 0) / duration) + LAPS_TO_SETTLE;
    playTo(lap);
    const began = valuesNow();
    const recurs = ({ readsStart }: CellUse, index: number): boolean =>
      !readsStart || nearlyEqual(cells.values[used[index]], began[index]);
    let round = 0;
    do playTo(lap + ++round);
    while (round < LAPS_TO_SETTLE && !this.uses.every(recurs));
    lap += round;
    const skipped = Math.max(Math.floor((to / duration - lap) / round) - 1, 0);
    valuesNow().forEach((value, index) => {
      if (!this.uses[index].readsStart)
        cells.values[used[index]] += (value - began[index]) * skipped;
    });
    cursor.from = (lap + skipped * round) * duration;
    cursor.to = to;
  }

  /** The child's own state is that of the present lap, which will do only where no step reads it. */
  override startAddressOf(channel: number): number {
    const index = this.startReads.findIndex((use) => use.channel === channel);
    return index < 0 ? super.startAddressOf(channel) : this.offset + 1 + 2 * index;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    return !this.everyTick && super.describeLanes(builder);
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    if (!this.everyTick) super.findToStepStarts(low, high, starts);
  }

  override prime(cursor: Cursor): void {
    this.enterForward(cursor, 0);
    super.prime(cursor);
  }

  override preview(cursor: Cursor): void {
    this.enterForward(cursor, 0);
    super.preview(cursor);
  }

  /** Points the cursor at a use's target, and finds the cell. `own` is the repeat's own target. */
  private cellOf(cursor: Cursor, own: number, use: CellUse): number {
    cursor.setTarget(use.ref === OWN_TARGET ? own : use.ref);
    return cursor.cells.find(cursor.slot, use.channel);
  }

  protected override enterForward(cursor: Cursor, lap: number): void {
    if (lap) {
      cursor.countLap();
      return this.children[0].reset(cursor);
    }
    const { heap, cells, slot, ref } = cursor;
    let at = cursor.base + this.offset + 1;
    // The first values read are kept: since then, a preview or an earlier pass may have changed the
    // cells.
    if (!this.startReads.length || isWritten(heap, at)) return;
    for (const use of this.startReads) {
      const cell = this.cellOf(cursor, ref, use);
      heap[at++] = cursor.cells.values[cell];
      heap[at++] = cursor.cells.owners[cell];
    }
    cursor.cells = cells;
    cursor.slot = slot;
  }

  /** Rebuilds the child's state for `lap` by replaying, and leaves the cells as they were. */
  protected override enterBackward(cursor: Cursor, lap: number): void {
    cursor.countLap();
    const { heap, ref, mode, laps, probeSeconds } = cursor;
    const [child] = this.children;
    const restorers = this.uses.map((use) => {
      const cell = this.cellOf(cursor, ref, use);
      return cursor.cells.snapshot(cell);
    });
    const startValues = (): string =>
      this.startReads
        .map((use) => {
          const cell = this.cellOf(cursor, ref, use);
          return cursor.cells.values[cell];
        })
        .join();
    let at = cursor.base + this.offset + 1;
    for (const use of this.startReads) {
      const cell = this.cellOf(cursor, ref, use);
      cursor.cells.values[cell] = heap[at++];
      cursor.cells.owners[cell] = heap[at++];
    }
    cursor.mode = REDOING;
    cursor.probeSeconds = 0;
    for (
      let replayed = 0, began = startValues();
      replayed <= Math.min(lap, MOST_REPLAYED);
      replayed++
    ) {
      cursor.setTarget(ref);
      child.reset(cursor);
      cursor.from = BEFORE;
      cursor.laps = laps;
      child.advanceToEnd(cursor);
      const ended = startValues();
      if (ended === began && (replayed || !this.owns)) break;
      began = ended;
    }
    for (const restore of restorers) restore();
    cursor.setTarget(ref);
    Object.assign(cursor, { mode, laps, probeSeconds });
  }
}
