import { BEFORE, EPSILON, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step } from './step.js';

/**
 * The search for To steps stops after this many turns, since a move that long is refused anyway.
 */
const MOST_TURNS = 2e6;

/**
 * The time for `locate`, and its result. It is in an array because a fractional argument is boxed.
 */
const timeIo = /* @__PURE__ */ new Float64Array(1);

/** Turns that follow one another: the children of a sequence, or the laps of a repeat. */
export abstract class Series extends Step {
  /**
   * Returns the turn that `timeIo[0]` falls in, and leaves there the time since that turn began.
   */
  protected abstract turnAt(timeIo: Float64Array): number;
  abstract childOf(turn: number): Step;
  abstract startOf(turn: number): number;

  turnOf(time: number): number {
    timeIo[0] = time;
    return this.turnAt(timeIo);
  }

  /** Called before time goes forward into a turn. */
  protected enterForward(_cursor: Cursor, _turn: number): void {}
  /** Called before time goes back into a turn. */
  protected enterBackward(_cursor: Cursor, _turn: number): void {}

  /** As `turnAt`, but a time within rounding of the turn's start or end becomes exactly that. */
  private locate(): number {
    const time = timeIo[0];
    if (time <= PRIMED) return 0;
    const turn = this.turnAt(timeIo);
    const { duration } = this.childOf(turn);
    if (Math.abs(timeIo[0] - duration) <= EPSILON || time === this.duration) timeIo[0] = duration;
    else if (timeIo[0] < 0 && time > 0) timeIo[0] = 0;
    return turn;
  }

  advance(cursor: Cursor): void {
    const { to: destination, overrun } = cursor;
    const forward = destination >= cursor.from;
    if (cursor.from === BEFORE) this.enterForward(cursor, 0);
    timeIo[0] = cursor.to;
    const last = this.locate();
    const to = timeIo[0];
    timeIo[0] = cursor.from;
    let turn = this.locate();
    cursor.from = timeIo[0];
    while (turn !== last) {
      if (forward) {
        if (this.hasInstants)
          cursor.overrun = overrun + (destination - this.startOf(turn + 1)) * cursor.secondsPerOwn;
        this.childOf(turn).advanceToEnd(cursor);
        this.enterForward(cursor, ++turn);
        cursor.from = BEFORE;
      } else {
        cursor.to = BEFORE;
        this.childOf(turn).advance(cursor);
        this.enterBackward(cursor, --turn);
        cursor.from = this.childOf(turn).duration;
      }
    }
    cursor.to = to;
    cursor.overrun = overrun;
    this.childOf(turn).advance(cursor);
  }

  override describeLanes(builder: LaneBuilder): boolean {
    if (builder.curve) return false;
    timeIo[0] = builder.time;
    const turn = this.locate();
    builder.time = timeIo[0];
    return this.childOf(turn).describeLanes(builder);
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    timeIo[0] = high;
    const last = this.locate();
    timeIo[0] = low;
    const first = this.locate();
    for (let turn = first; turn <= last && turn - first < MOST_TURNS; turn++) {
      const child = this.childOf(turn);
      if (!child.owns) continue;
      const start = this.startOf(turn);
      if (turn > first) starts.push(start);
      const found = starts.length;
      child.findToStepStarts(
        Math.max(low - start, 0),
        Math.min(high - start, child.duration),
        starts,
      );
      for (let index = found; index < starts.length; index++) starts[index] += start;
    }
  }
}
