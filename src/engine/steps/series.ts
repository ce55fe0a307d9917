import { VISIBLE } from '../../channels.js';
import { OWN_TARGET } from '../../protocol/commands.js';
import { BEFORE, EPSILON, PRIMED, type Cursor } from '../cursor.js';
import { ONCE, type Planner } from '../planner.js';
import { cycleOf } from './cycles.js';
import { Step, usesOf, type Parts, type Use } from './step.js';

/** In and out of `locate`. */
const moment = /* @__PURE__ */ new Float64Array(1);

/** Turns that follow one another: the children of a sequence, or the laps of a repeat. */
abstract class Series extends Step {
  /** The turn that the time in `moment` falls in. Leaves there the time since that turn began. */
  protected abstract turnAt(): number;
  protected abstract childOf(turn: number): Step;
  protected abstract startOf(turn: number): number;

  /** Called before time goes forward into a turn. */
  protected enter(_cursor: Cursor, _turn: number): void {}
  /** Called before time goes back into a turn. */
  protected reenter(_cursor: Cursor, _turn: number): void {}

  private locate(): number {
    const time = moment[0];
    if (time <= PRIMED) return 0;
    const turn = this.turnAt();
    const { duration } = this.childOf(turn);
    if (Math.abs(moment[0] - duration) <= EPSILON || time === this.duration) moment[0] = duration;
    else if (moment[0] < 0 && time > 0) moment[0] = 0;
    return turn;
  }

  advance(cursor: Cursor): void {
    const forward = cursor.to >= cursor.from;
    if (cursor.from === BEFORE) this.enter(cursor, 0);
    moment[0] = cursor.to;
    const last = this.locate();
    const to = moment[0];
    moment[0] = cursor.from;
    let turn = this.locate();
    cursor.from = moment[0];
    while (turn !== last) {
      if (forward) {
        this.childOf(turn).complete(cursor);
        this.enter(cursor, ++turn);
        cursor.from = BEFORE;
      } else {
        cursor.to = BEFORE;
        this.childOf(turn).advance(cursor);
        this.reenter(cursor, --turn);
        cursor.from = this.childOf(turn).duration;
      }
    }
    cursor.to = to;
    this.childOf(turn).advance(cursor);
  }

  override plan(planner: Planner): boolean {
    if (planner.curve) return false;
    moment[0] = planner.time;
    const turn = this.locate();
    planner.time = moment[0];
    return this.childOf(turn).plan(planner);
  }

  override findStarts(low: number, high: number, starts: number[]): void {
    moment[0] = high;
    const last = this.locate();
    moment[0] = low;
    const first = this.locate();
    // Past this many the move is refused anyway.
    for (let turn = first; turn <= last && turn - first < 2e6; turn++) {
      const child = this.childOf(turn);
      if (!child.owns) continue;
      const start = this.startOf(turn);
      if (turn > first) starts.push(start);
      const found = starts.length;
      child.findStarts(Math.max(low - start, 0), Math.min(high - start, child.duration), starts);
      for (let index = found; index < starts.length; index++) starts[index] += start;
    }
  }
}

export class Sequence extends Series {
  private readonly starts: number[] = [];

  constructor(parts: Parts) {
    super(parts);
    this.measure();
  }

  private measure(): void {
    let start = 0;
    for (let turn = 0; turn < this.children.length; turn++) {
      this.starts[turn] = start;
      start += this.children[turn].duration;
    }
  }

  override remeasure(): void {
    super.remeasure();
    this.measure();
  }

  /** A `from` still leads after labels, callbacks and `show`. */
  override preview(cursor: Cursor): void {
    for (const child of this.children) {
      child.preview(cursor);
      if (child.duration || child.children.length || child.writes & ~(1 << VISIBLE)) return;
    }
  }

  protected turnAt(): number {
    const { starts } = this;
    const time = Math.max(moment[0], 0) + EPSILON;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= time) low = middle;
      else high = middle - 1;
    }
    moment[0] -= starts[low];
    return low;
  }

  protected childOf(turn: number): Step {
    return this.children[turn];
  }

  protected startOf(turn: number): number {
    return this.starts[turn];
  }
}

/** Laps replayed to find where a lap began, when they do not settle into a pattern sooner. */
const MOST_REPLAYED = 64;

/**
 * All laps share one lap's state, so memory does not grow with time. To go back into an earlier lap,
 * its state is found again by replaying from the values and owners that the first lap found.
 */
export class Repeat extends Series {
  private readonly uses: readonly Use[];
  private readonly entries: readonly Use[];

  constructor(parts: Parts) {
    super(parts);
    this.uses = usesOf(parts.children[0], OWN_TARGET);
    this.entries = this.uses.filter((use) => use.readsStart);
    this.rivals ||= !!this.owns;
  }

  /** A word for the tick of its latest lap, then a value and an owner for each entry. */
  protected override stateSize(): number {
    return 1 + 2 * this.entries.length;
  }

  protected turnAt(): number {
    const { duration } = this.children[0];
    if (duration === Infinity) return 0;
    const last = this.params[0] - 1;
    const lap = duration
      ? Math.min(Math.floor((Math.max(moment[0], 0) + EPSILON) / duration), last)
      : last;
    moment[0] -= lap * duration;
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
    if (
      cursor.catchingUp &&
      cursor.to - cursor.from > 4 * this.children[0].duration &&
      cursor.from >= 0
    )
      this.skipLaps(cursor);
    if (!this.everyTick) {
      const forget = this.entries.length && cursor.rewinding && cursor.to === BEFORE;
      super.advance(cursor);
      if (forget) cursor.heap[cursor.base + this.offset + 1] = NaN;
      return;
    }
    const [child] = this.children;
    const latest = cursor.base + this.offset;
    const due = cursor.tick && cursor.heap[latest] !== cursor.tick && !cursor.quiet;
    if (cursor.to === BEFORE || (cursor.from > PRIMED && !due)) return;
    cursor.heap[latest] = cursor.tick;
    if (cursor.from !== PRIMED) {
      child.reset(cursor);
      cursor.from = BEFORE;
    }
    cursor.to = 0;
    child.advance(cursor);
  }

  /**
   * After lanes have gone round by themselves: runs two laps, and adds what the second added once
   * for each of the rest but the last. Leaves `cursor.from` after the laps it skipped.
   */
  private skipLaps(cursor: Cursor): void {
    const { from, to, cells, slot } = cursor;
    const { duration } = this.children[0];
    const skipped = Math.floor((to - from) / duration) - 3;
    const used = this.uses.map(({ channel }) => cells.find(slot, channel));
    let before: number[] = [];
    for (let lap = 0; lap < 2; lap++) {
      before = used.map((cell) => cells.values[cell]);
      cursor.from = from + lap * duration;
      cursor.to = from + (lap + 1) * duration;
      super.advance(cursor);
    }
    if (!this.owns)
      used.forEach(
        (cell, index) => (cells.values[cell] += (cells.values[cell] - before[index]) * skipped),
      );
    cursor.from = from + (2 + skipped) * duration;
    cursor.to = to;
  }

  override plan(planner: Planner): boolean {
    if (this.everyTick) return false;
    const { cursor, count } = planner;
    const [lap] = this.children;
    if (cursor.cells.stage && this.params[0] === Infinity && planner.slope > 0 && !planner.curve) {
      const twoLegs = lap instanceof Sequence && lap.children.length === 2;
      planner.cycle = cycleOf(lap, twoLegs, (planner.time + EPSILON) % lap.duration, cursor);
    }
    const { cycle } = planner;
    const planned = super.plan(planner);
    planner.cycle = ONCE;
    // With no lane of its own, nothing would keep the clock going for it.
    return planned && (!cycle || planner.count > count || planner.wait(lap.duration * 64));
  }

  override findStarts(low: number, high: number, starts: number[]): void {
    if (!this.everyTick) super.findStarts(low, high, starts);
  }

  override prime(cursor: Cursor): void {
    this.enter(cursor, 0);
    super.prime(cursor);
  }

  override preview(cursor: Cursor): void {
    this.enter(cursor, 0);
    super.preview(cursor);
  }

  /** Aims the cursor at a use's target, and finds the cell. */
  private cellOf(cursor: Cursor, own: number, use: Use): number {
    cursor.aim(use.ref === OWN_TARGET ? own : use.ref);
    return cursor.cells.find(cursor.slot, use.channel);
  }

  protected override enter(cursor: Cursor, lap: number): void {
    if (lap) {
      cursor.countLap();
      return this.children[0].reset(cursor);
    }
    const { heap, cells, slot, ref } = cursor;
    let at = cursor.base + this.offset + 1;
    // Values that a preview hid, or that an earlier pass read, stand.
    if (!this.entries.length || heap[at] === heap[at]) return;
    for (const use of this.entries) {
      const cell = this.cellOf(cursor, ref, use);
      heap[at++] = cursor.cells.values[cell];
      heap[at++] = cursor.cells.owners[cell];
    }
    cursor.cells = cells;
    cursor.slot = slot;
  }

  protected override reenter(cursor: Cursor, lap: number): void {
    cursor.countLap();
    const { heap, ref, quiet, redoing, laps, probing } = cursor;
    const [child] = this.children;
    const restorers = this.uses.map((use) => {
      const cell = this.cellOf(cursor, ref, use);
      return cursor.cells.remember(cell);
    });
    const entryValues = (): string =>
      this.entries
        .map((use) => {
          const cell = this.cellOf(cursor, ref, use);
          return cursor.cells.values[cell];
        })
        .join();
    let at = cursor.base + this.offset + 1;
    for (const use of this.entries) {
      const cell = this.cellOf(cursor, ref, use);
      cursor.cells.values[cell] = heap[at++];
      cursor.cells.owners[cell] = heap[at++];
    }
    cursor.quiet = cursor.redoing = true;
    cursor.probing = 0;
    const { rewinding, rearming } = cursor;
    cursor.rewinding = cursor.rearming = false;
    for (
      let replayed = 0, began = entryValues();
      replayed <= Math.min(lap, MOST_REPLAYED);
      replayed++
    ) {
      cursor.aim(ref);
      child.reset(cursor);
      cursor.from = BEFORE;
      cursor.laps = laps;
      child.complete(cursor);
      const ended = entryValues();
      if (ended === began && (replayed || !this.owns)) break;
      began = ended;
    }
    for (const restore of restorers) restore();
    cursor.aim(ref);
    Object.assign(cursor, { quiet, redoing, laps, probing, rewinding, rearming });
  }
}
