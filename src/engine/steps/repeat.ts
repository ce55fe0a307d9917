import { refuseLimit } from '../../check.js';
import { LIMITS } from '../../limits.js';
import { OWN_TARGET } from '../../protocol/commands.js';
import {
  BEFORE,
  EPSILON,
  NO_TICK,
  PLAYING,
  PRIMED,
  REDOING,
  REWINDING,
  SEEKING_BACK,
  isWritten,
  type Cursor,
} from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { LapHistory } from './lap-history.js';
import { nearlyEqual } from './leaf.js';
import { Series } from './series.js';
import { stepsIn, usesOf, type CellUse, type Step, type StepParts } from './step.js';

/** An endless repeat's replay stops after this many laps, if their start values have not begun to repeat by then. */
const MOST_REPLAYED = 64;
/** A repeat has a formula only if its laps begin to recur within this many. */
export const LAPS_TO_SETTLE = 8;

/**
 * Runs its child `params[0]` times. All laps share one lap's state, so memory does not grow with
 * time. To go back into an earlier lap, it finds that lap's state again by replaying from the
 * values and owners that the first lap found. No replay knows what other steps did meanwhile, so a
 * finite repeat that shares its target keeps a history of its laps.
 */
export class Repeat extends Series {
  private readonly uses: readonly CellUse[];
  /** The cells whose values at the start of a lap affect what the lap does. */
  private readonly startReads: readonly CellUse[];
  readonly history: LapHistory | undefined;
  /** What `findLapStarts` has found in the move that is being made. */
  private replayedStarts: number[] | undefined = undefined;

  constructor(parts: StepParts) {
    super(parts);
    this.uses = usesOf(parts.children[0], OWN_TARGET);
    this.startReads = this.uses.filter((use) => use.readsStart);
    this.changesOwner ||= !!this.owns;
    this.needsEachTick ||= parts.params[0] > 1000 && parts.children[0].duration < 0.001;
    const hasHistory = this.startReads.length > 0 && parts.params[0] < Infinity;
    this.history = hasHistory ? new LapHistory(this, historiesIn(parts.children[0])) : undefined;
  }

  /** The last tick of an `everyTick` repeat or the id of a history, then a value and an owner for each start read. */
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

  childOf(): Step {
    return this.children[0];
  }

  startOf(lap: number): number {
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
    // Counting up to the limit would hold the engine up, and once more for each run that is as wrong.
    else if (lapsPassed > LIMITS.lapsPerTick + 1 && lapsPassed < Infinity)
      refuseLimit('repeat', 'lapsPerTick');
    if (!this.everyTick) {
      const forget = this.startReads.length && cursor.mode === REWINDING && cursor.to === BEFORE;
      this.replayedStarts = undefined;
      super.advance(cursor);
      this.replayedStarts = undefined;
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

  override ownerWords(): number[] {
    const own = this.startReads.map((_, index) => this.offset + 2 + 2 * index);
    return [...own, ...super.ownerWords()];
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
    // A later step's entrance may yet change the values that the first lap will find.
    if (!this.hasFroms) return;
    this.enterForward(cursor, 0);
    super.preview(cursor);
  }

  protected override enterForward(cursor: Cursor, lap: number): void {
    if (lap) cursor.countLap();
    // Only an easing or a yoyo goes forward in a seek back, over laps that keep the starts that they read.
    if (cursor.mode === SEEKING_BACK && this.history?.restore(cursor, lap)) return;
    if (lap) {
      this.history?.save(cursor, lap - 1);
      return this.children[0].reset(cursor);
    }
    const { heap, cells, slot, ref } = cursor;
    let at = cursor.base + this.offset + 1;
    // The first values read are kept: since then, a preview or an earlier pass may have changed the
    // cells.
    if (!this.startReads.length || isWritten(heap, at)) return;
    for (const use of this.startReads) {
      const cell = cursor.goToCell(use, ref);
      heap[at++] = cursor.cells.values[cell];
      heap[at++] = cursor.cells.owners[cell];
    }
    cursor.cells = cells;
    cursor.slot = slot;
  }

  /** Gives the child the state that it had at the end of `lap`, and leaves the cells as they were. */
  protected override enterBackward(cursor: Cursor, lap: number): void {
    cursor.countLap();
    if (cursor.warpEnd) this.history?.saveIfNew(cursor, lap + 1);
    if (this.history?.restore(cursor, lap)) return;
    const { ref, mode, laps, probeSeconds } = cursor;
    const restorers = this.uses.map((use) => {
      const cell = cursor.goToCell(use, ref);
      return cursor.cells.snapshot(cell);
    });
    cursor.mode = REDOING;
    cursor.probeSeconds = 0;
    const starts = (this.replayedStarts ??= this.findLapStarts(cursor, ref, lap));
    const size = 2 * this.startReads.length;
    // A spring at the head of a lap takes its velocity from the lap before, so that one is played too.
    const last = Math.min(lap, size && starts.length / size - 1);
    const first = Math.max(last - +this.hasSprings, 0);
    this.startReads.forEach((use, index) => {
      const cell = cursor.goToCell(use, ref);
      cursor.cells.values[cell] = starts[first * size + 2 * index];
      cursor.cells.owners[cell] = starts[first * size + 2 * index + 1];
    });
    for (let replayed = first; replayed <= last; replayed++) this.replayLap(cursor, ref);
    for (const restore of restorers) restore();
    cursor.setTarget(ref);
    cursor.mode = mode;
    cursor.laps = laps;
    cursor.probeSeconds = probeSeconds;
  }

  private replayLap(cursor: Cursor, ref: number): void {
    const [child] = this.children;
    cursor.setTarget(ref);
    child.reset(cursor);
    cursor.from = BEFORE;
    cursor.laps = 0;
    child.advanceToEnd(cursor);
  }

  /**
   * Replays from the first lap, and lists for each a value and an owner for each start read. The list ends at
   * `lastLap`, or at the lap that all later ones are like. The caller restores the cells.
   */
  private findLapStarts(cursor: Cursor, ref: number, lastLap: number): number[] {
    const at = cursor.base + this.offset + 1;
    const size = 2 * this.startReads.length;
    const starts = Array.from(cursor.heap.subarray(at, at + size));
    this.startReads.forEach((use, index) => {
      const cell = cursor.goToCell(use, ref);
      cursor.cells.values[cell] = starts[2 * index];
      cursor.cells.owners[cell] = starts[2 * index + 1];
    });
    const most = this.duration < Infinity ? lastLap : Math.min(lastLap, MOST_REPLAYED);
    for (let lap = 1, hasSettled = !size; lap <= most && !hasSettled; lap++) {
      this.replayLap(cursor, ref);
      hasSettled = lap > (this.hasSprings ? LAPS_TO_SETTLE : 0);
      for (const use of this.startReads) {
        const cell = cursor.goToCell(use, ref);
        hasSettled &&= cursor.cells.values[cell] === starts[starts.length - size];
        starts.push(cursor.cells.values[cell], cursor.cells.owners[cell]);
      }
    }
    return starts;
  }
}

/** The histories of the repeats in a step. */
export function historiesIn(step: Step): LapHistory[] {
  return stepsIn(step, Repeat).flatMap(({ history }) => history ?? []);
}
