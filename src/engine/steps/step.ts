import { PRIMED, PROBE, type Cursor } from '../cursor.js';
import type { Planner } from '../planner.js';

/** A cell that an action writes. */
export interface Use {
  /** OWN_TARGET for the run's own target. */
  readonly ref: number;
  readonly channel: number;
  /** Whether the step's effect depends on the value it starts from. */
  readonly readsStart: boolean;
}

/** What every step is made from. */
export interface Parts {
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
  protected limit = 0;

  // Masks of known channels, with OTHERS standing for any other channel or target.
  writes = 0;
  /** What its To steps write. */
  owns = 0;
  /** Whether two of its To steps may take turns on one channel. */
  rivals = false;
  /** Whether, anywhere in it, a To step and another step may move one channel at the same time. */
  overlaps = false;
  hasInstants = false;
  hasSprings = false;

  constructor({ duration, params, children }: Parts) {
    this.duration = duration;
    this.params = params;
    this.children = children;
    for (const child of children) {
      this.rivals ||= child.rivals || !!(this.owns & child.owns);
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
  plan(_planner: Planner): boolean {
    return false;
  }

  /** Adds the times within (`low`, `high`] at which a To step begins. */
  findStarts(_low: number, _high: number, _starts: number[]): void {}

  /** The words of state it needs for itself. */
  protected stateSize(_rivals: boolean): number {
    return 0;
  }

  /** Places its state and its children's from `offset` on, and returns where they end. */
  layOut(offset: number, rivals: boolean): number {
    this.offset = offset;
    let limit = offset + this.stateSize(rivals);
    for (const child of this.children) limit = child.layOut(limit, rivals);
    return (this.limit = limit);
  }

  /** Forgets all that it read, for a new lap. */
  reset(cursor: Cursor): void {
    const { heap, base } = cursor;
    for (let at = base + this.offset; at < base + this.limit; at++) heap[at] = NaN;
  }

  /** Called after its durations were changed for another row. */
  remeasure(): void {
    for (const child of this.children) child.remeasure();
  }

  collect(uses: Use[], ref: number): void {
    for (const child of this.children) child.collect(uses, ref);
  }

  /** Goes from `cursor.from` to its end, measuring its last velocity if a spring may want it. */
  complete(cursor: Cursor): void {
    const lastMoment = this.duration - PROBE;
    if (
      cursor.springs &&
      !cursor.probing &&
      lastMoment > 0 &&
      (cursor.from <= PRIMED || cursor.from < lastMoment)
    ) {
      cursor.to = lastMoment;
      this.advance(cursor);
      cursor.velocities.clear();
      cursor.from = lastMoment;
      cursor.to = this.duration;
      cursor.probing = PROBE;
      this.advance(cursor);
      cursor.probing = 0;
    } else {
      cursor.to = this.duration;
      this.advance(cursor);
    }
  }
}

/** Each cell that a step writes, once. */
export function usesOf(step: Step, ref: number): Use[] {
  const all: Use[] = [];
  step.collect(all, ref);
  const distinct = new Map<string, Use>();
  for (const use of all) {
    const key = `${use.ref} ${use.channel}`;
    if (use.readsStart || !distinct.has(key)) distinct.set(key, use);
  }
  return [...distinct.values()];
}
