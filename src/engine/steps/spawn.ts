import { BEFORE, EPSILON, PRIMED, PROBE_SECONDS, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step, type StepParts } from './step.js';

/** A spawn with this many children is wide. With fewer, visiting them all costs less than choosing among them. */
export const FEWEST_WIDE = 16;

/** Runs its children at the same time. */
export class Spawn extends Step {
  /** Whether one child's To step may begin on a channel that another child is moving. */
  contested = false;

  constructor(parts: StepParts) {
    super(parts);
    let writes = 0;
    let owns = 0;
    for (const child of parts.children) {
      this.contested ||= !!((child.owns & writes) | (child.writes & owns));
      writes |= child.writes;
      owns |= child.owns;
    }
    this.overlaps ||= this.contested;
  }

  /** The children that may do something between two times, in their order. */
  childrenIn(_low: number, _high: number): readonly Step[] {
    return this.children;
  }

  override prime(cursor: Cursor): void {
    for (const child of this.children) child.prime(cursor);
  }

  override preview(cursor: Cursor): void {
    for (const child of this.children) child.preview(cursor);
  }

  advance(cursor: Cursor): void {
    if (cursor.from === BEFORE) {
      this.prime(cursor);
      cursor.from = PRIMED;
    }
    if (this.contested) this.advanceInOrder(cursor);
    else this.advanceAll(cursor);
  }

  /** Moves each child the whole way, one after another, and in reverse order when going back. */
  private advanceAll(cursor: Cursor): void {
    const { from, to, overrun } = cursor;
    // Asking a narrow spawn would box the two times on every move.
    const children =
      this.children.length < FEWEST_WIDE
        ? this.children
        : this.childrenIn(Math.min(from, to), Math.max(from, to));
    for (let turn = 0; turn < children.length; turn++) {
      const child = children[to < from ? children.length - 1 - turn : turn];
      const { duration } = child;
      // Only the longest children follow an overshoot past the end.
      const overshootFrom =
        duration && duration >= this.duration - EPSILON ? duration + EPSILON : Infinity;
      const start = from >= duration - EPSILON && from <= overshootFrom ? duration : from;
      const end = to >= duration - EPSILON && to <= overshootFrom ? duration : to;
      if (start === duration && end === duration) continue;
      cursor.from = start;
      cursor.to = end;
      if (child.hasInstants && to > end) cursor.overrun += (to - end) * cursor.secondsPerOwn;
      child.advance(cursor);
      cursor.overrun = overrun;
    }
  }

  /**
   * Stops all the children at each moment when a To step begins. The step then reads the same start
   * value, and the others have added the same amounts, wherever the ticks fall.
   */
  private advanceInOrder(cursor: Cursor): void {
    const { to } = cursor;
    let { from } = cursor;
    const low = Math.max(Math.min(from, to), 0);
    const high = Math.max(from, to);
    const starts: number[] = [];
    if (high > low) this.findToStepStarts(low, high, starts);
    const forward = to >= from;
    const stops = starts.flatMap((start) =>
      (cursor.needsVelocities ? [start - PROBE_SECONDS - 2 * EPSILON] : []).concat(
        start - 2 * EPSILON,
        start,
      ),
    );
    stops.push(0);
    stops.sort((a, b) => (forward ? a - b : b - a));
    const { probeSeconds } = cursor;
    for (const stop of stops) {
      if (stop < 0 || !(forward ? stop > from && stop < to : stop < from && stop > to)) continue;
      const probe =
        cursor.needsVelocities && !probeSeconds && Math.abs(stop - from - PROBE_SECONDS) < EPSILON;
      if (probe) cursor.velocities.clear();
      cursor.probeSeconds = probe ? PROBE_SECONDS / cursor.rate : probeSeconds;
      cursor.from = from;
      cursor.to = from = stop;
      this.advanceAll(cursor);
    }
    cursor.probeSeconds = probeSeconds;
    cursor.from = from;
    cursor.to = to;
    this.advanceAll(cursor);
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    for (const child of this.childrenIn(low, high)) {
      if (child.owns && low < child.duration)
        child.findToStepStarts(low, Math.min(high, child.duration), starts);
    }
  }

  override describeLanes(builder: LaneBuilder): boolean {
    const { time, secondsPerUnit, curve } = builder;
    // At its end no child is left to ask for the node to be woken.
    if (!curve && time >= this.duration - EPSILON) return false;
    for (const child of this.children) {
      builder.time = time;
      builder.secondsPerUnit = secondsPerUnit;
      builder.curve = curve;
      if (curve && child.duration !== this.duration) return false;
      const over = !curve && time >= child.duration - EPSILON;
      if (
        !(over
          ? secondsPerUnit >= 0 || builder.wakeAfter(child.duration - time)
          : child.describeLanes(builder))
      )
        return false;
    }
    return true;
  }
}
