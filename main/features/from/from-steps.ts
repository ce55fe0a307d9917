import type { Recipe } from '../../../src/actions/action.js';
import { VISIBLE } from '../../../src/channels.js';
import { FROM, SEQUENCE, TARGETED } from '../../../src/protocol/ops.js';

/** A `from` in an action. */
export interface FromStep {
  readonly step: Recipe;
  /** The target that the step is aimed at, unless that is the run's own. */
  readonly namedTarget: object | undefined;
  /** Whether the step shows its start values before `run` returns. */
  readonly leading: boolean;
  /** How many of the action's steps write each channel of that target. */
  readonly writers: ReadonlyMap<number, number>;
}

/** Whether the step that follows this one in a sequence still leads. The engine's Sequence agrees. */
export function isPreamble({ duration, children, channels }: Recipe): boolean {
  return !duration && !children.length && channels.every((channel) => channel === VISIBLE);
}

export function fromStepsOf(action: Recipe): FromStep[] {
  const found: FromStep[] = [];
  const writersOf = new Map<object | undefined, Map<number, number>>();
  function visit(step: Recipe, namedTarget: object | undefined, leading: boolean): void {
    const writers = writersOf.get(namedTarget) ?? new Map<number, number>();
    writersOf.set(namedTarget, writers);
    for (const channel of step.channels) writers.set(channel, (writers.get(channel) ?? 0) + 1);
    if (step.op === FROM) found.push({ step, namedTarget, leading, writers });
    for (const child of step.children) {
      visit(child, step.op === TARGETED ? (step.subject as object) : namedTarget, leading);
      if (step.op === SEQUENCE) leading &&= isPreamble(child);
    }
  }
  visit(action, undefined, true);
  return found;
}
