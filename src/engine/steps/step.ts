import { PRIMED, PROBE_SECONDS, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';

/** A cell that an action writes. */
export interface CellUse {
  /** OWN_TARGET for the run's own target. */
  readonly ref: number;
  readonly channel: number;
  /** Whether the step's effect depends on the value it starts from. */
  readonly readsStart: boolean;
}

/** What every step is made from. */
export interface StepParts {
  readonly duration: number;
  readonly channels: readonly number[];
  readonly params: number[];
  readonly children: readonly Step[];
}

/**
 * One part of an action, shared by all its runs. Where a step is follows from the time alone, so it
 * can be taken from any time to any other; all it stores is what it read when its turn came.
 */
export abstract class Step {
  duration = NaN;
  readonly params: number[];
  readonly children: readonly Step[];
  /** Where its state begins, from the cursor's base. */
  protected offset = 0;
  /** Where its state and its children's end. */
  protected stateEnd = 0;

  // Masks of known channels, with OTHERS standing for any other channel or target.
  writes = 0;
  /** What its To steps write. */
  owns = 0;
  /** Whether two of its To steps may take turns on one channel. */
  changesOwner = false;
  /** Whether, anywhere in it, a To step and another step may move one channel at the same time. */
  overlaps = false;
  hasInstants = false;
  hasSprings = false;

  constructor({ duration, params, children }: StepParts) {
    this.duration = duration;
    this.params = params;
    this.children = children;
    for (const child of children) {
      this.changesOwner ||= child.changesOwner || !!(this.owns & child.owns);
      this.overlaps ||= child.overlaps;
      this.writes |= child.writes;
      this.owns |= child.owns;
      this.hasInstants ||= child.hasInstants;
      this.hasSprings ||= child.hasSprings;
    }
  }

  /** Goes from `cursor.from` to `cursor.to`, in either direction. It may change both fields. */
  abstract advance(cursor: Cursor): void;

  /** Lets the steps at its very start read their start values and take their channels. */
  prime(cursor: Cursor): void {
    this.children[0]?.prime(cursor);
  }

  /** Shows the start values of the `from` steps at its very start. */
  preview(cursor: Cursor): void {
    this.children[0]?.preview(cursor);
  }

  /** Describes the motion around `planner.time` as lanes, or says that it cannot. */
  describeLanes(_builder: LaneBuilder): boolean {
    return false;
  }

  /** Adds the times within (`low`, `high`] at which a To step begins. */
  findToStepStarts(_low: number, _high: number, _starts: number[]): void {}

  /** The words of state it needs for itself. */
  protected stateSize(_changesOwner: boolean): number {
    return 0;
  }

  /** Places its state and its children's from `offset` on, and returns where they end. */
  layOut(offset: number, changesOwner: boolean): number {
    this.offset = offset;
    let stateEnd = offset + this.stateSize(changesOwner);
    for (const child of this.children) stateEnd = child.layOut(stateEnd, changesOwner);
    return (this.stateEnd = stateEnd);
  }

  /** Forgets all that it read, for a new lap. */
  reset(cursor: Cursor): void {
    const { heap, base } = cursor;
    for (let at = base + this.offset; at < base + this.stateEnd; at++) heap[at] = NaN;
  }

  /** Called after its durations were changed for another row. */
  remeasure(): void {
    for (const child of this.children) child.remeasure();
  }

  collectUses(uses: CellUse[], ref: number): void {
    for (const child of this.children) child.collectUses(uses, ref);
  }

  /** Goes from `cursor.from` to its end, measuring its last velocity if a spring may want it. */
  advanceToEnd(cursor: Cursor): void {
    const lastMoment = this.duration - PROBE_SECONDS;
    if (
      cursor.needsVelocities &&
      !cursor.probeSeconds &&
      lastMoment > 0 &&
      (cursor.from <= PRIMED || cursor.from < lastMoment)
    ) {
      cursor.to = lastMoment;
      this.advance(cursor);
      cursor.velocities.clear();
      cursor.from = lastMoment;
      cursor.to = this.duration;
      cursor.probeSeconds = PROBE_SECONDS;
      this.advance(cursor);
      cursor.probeSeconds = 0;
    } else {
      cursor.to = this.duration;
      this.advance(cursor);
    }
  }
}

/** Each cell that a step writes, once. */
export function usesOf(step: Step, ref: number): CellUse[] {
  const all: CellUse[] = [];
  step.collectUses(all, ref);
  const distinct = new Map<string, CellUse>();
  for (const use of all) {
    const id = `${use.ref} ${use.channel}`;
    if (use.readsStart || !distinct.has(id)) distinct.set(id, use);
  }
  return [...distinct.values()];
}
