import { PRIMED, PROBE_SECONDS, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';

/** A cell that an action writes. */
export interface CellUse {
  /** The node, or OWN_TARGET for the run's own target. */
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
  /** Where the step's state begins, from the cursor's base. */
  offset = 0;
  /** Where the state of the step and its children ends, from the cursor's base. */
  stateEnd = 0;

  // The channels that the step writes, as a mask. OTHER_CHANNELS stands for any other channel or
  // target.
  writes = 0;
  /** The part of `writes` that its To steps write. */
  owns = 0;
  /** The part of `writes` that its `scaleBy` steps write. */
  multiplies = 0;
  /** Whether a channel may pass from one of its To steps to another. */
  changesOwner = false;
  /** Whether, anywhere in it, a To step and another step may move one channel at the same time. */
  overlaps = false;
  hasInstants = false;
  /** Whether any of its instants is a callback or a removal. */
  hasSignals = false;
  /** Whether it has laps so short that one long tick would not do for many. */
  needsEachTick = false;
  hasSprings = false;
  hasFroms = false;
  /** Whether any of its `from` steps is an `enter`, which is previewed wherever it stands. */
  hasEntrances = false;

  constructor({ duration, params, children }: StepParts) {
    this.duration = duration;
    this.params = params;
    this.children = children;
    for (const child of children) {
      this.changesOwner ||= child.changesOwner || !!(this.owns & child.owns);
      this.overlaps ||= child.overlaps;
      this.writes |= child.writes;
      this.owns |= child.owns;
      this.multiplies |= child.multiplies;
      this.hasInstants ||= child.hasInstants;
      this.hasSignals ||= child.hasSignals;
      this.needsEachTick ||= child.needsEachTick;
      this.hasSprings ||= child.hasSprings;
      this.hasFroms ||= child.hasFroms;
      this.hasEntrances ||= child.hasEntrances;
    }
  }

  /** Moves from `cursor.from` to `cursor.to`, in either direction. It may change both fields. */
  abstract advance(cursor: Cursor): void;

  /** Lets the steps at its very start read their start values and take their channels. */
  prime(cursor: Cursor): void {
    this.children[0]?.prime(cursor);
  }

  /** Shows the start values of the `from` steps at its very start, and of its entrances. */
  preview(cursor: Cursor): void {
    this.children[0]?.preview(cursor);
  }

  /** Describes the motion around `builder.time` as lanes. Returns false if lanes cannot do it. */
  describeLanes(_builder: LaneBuilder): boolean {
    return false;
  }

  /** Adds the times within (`low`, `high`] at which a To step begins. */
  findToStepStarts(_low: number, _high: number, _starts: number[]): void {}

  /** The words of state that the step needs, without its children's. */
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

  /** Forgets all the state of the step and its children, for a new lap. */
  reset(cursor: Cursor): void {
    const { heap, base } = cursor;
    for (let at = base + this.offset; at < base + this.stateEnd; at++) heap[at] = NaN;
  }

  /** Called after the program has given the steps another row's durations. */
  remeasure(): void {
    for (const child of this.children) child.remeasure();
  }

  /**
   * Where, from the cursor's base, the step keeps the value that a channel had before the step first moved it. It
   * is -1 if the step does not write the channel.
   */
  startAddressOf(channel: number): number {
    for (const child of this.children) {
      const address = child.startAddressOf(channel);
      if (address >= 0) return address;
    }
    return -1;
  }

  /** Where, from the cursor's base, the step and its children keep owners of cells. */
  ownerWords(): number[] {
    return this.children.flatMap((child) => child.ownerWords());
  }

  /** Adds the cells that the step writes when it runs on the node `ref`. */
  collectUses(uses: CellUse[], ref: number): void {
    for (const child of this.children) child.collectUses(uses, ref);
  }

  /**
   * Moves from `cursor.from` to the end, and measures the final velocity if a spring may want it.
   */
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
      cursor.probeSeconds = PROBE_SECONDS / cursor.rate;
      this.advance(cursor);
      cursor.probeSeconds = 0;
    } else {
      cursor.to = this.duration;
      this.advance(cursor);
    }
  }
}

/** Whether a step, or any step inside it, passes a test. */
export function hasAny(step: Step, test: (step: Step) => boolean): boolean {
  return test(step) || step.children.some((child) => hasAny(child, test));
}

/** The steps of one kind in a tree. */
export function stepsIn<Kind extends Step>(
  root: Step,
  kind: abstract new (...args: never[]) => Kind,
): Kind[] {
  const found: Kind[] = [];
  const visit = (step: Step): void => {
    if (step instanceof kind) found.push(step);
    step.children.forEach(visit);
  };
  visit(root);
  return found;
}

/** The channels that any of some steps writes, as a mask. */
export function writtenBy(steps: readonly Step[]): number {
  return steps.reduce((channels, { writes }) => channels | writes, 0);
}

/** A map whose keys are the cells of uses. */
export class ByCell<Value> {
  private readonly byChannel = new Map<number, Map<number, Value>>();

  get({ ref, channel }: CellUse): Value | undefined {
    return this.byChannel.get(channel)?.get(ref);
  }

  set({ ref, channel }: CellUse, value: Value): void {
    const byRef = this.byChannel.get(channel) ?? new Map<number, Value>();
    this.byChannel.set(channel, byRef.set(ref, value));
  }
}

/** Each cell that a step writes, once. */
export function usesOf(step: Step, ref: number): CellUse[] {
  const all: CellUse[] = [];
  step.collectUses(all, ref);
  const distinct: CellUse[] = [];
  const places = new ByCell<number>();
  for (const use of all) {
    const place = places.get(use);
    if (place === undefined) places.set(use, distinct.push(use) - 1);
    else if (use.readsStart) distinct[place] = use;
  }
  return distinct;
}
