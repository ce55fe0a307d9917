import type { Recipe } from '../../../src/actions/action.js';
import { VISIBLE } from '../../../src/channels.js';
import {
  DELAY,
  FROM,
  MIX_FROM,
  SEQUENCE,
  TARGETED,
  isEntrance,
} from '../../../src/protocol/ops.js';

/** A `from` or an `enter` in an action. */
export interface FromStep {
  readonly step: Recipe;
  /** The target that the step is aimed at, unless that is the run's own. */
  readonly namedTarget: object | undefined;
  /** Whether the step shows its start values before `run` returns. */
  readonly leading: boolean;
  /** The channels on which an earlier step shows its start values, so that this one does not. */
  readonly hidden: readonly number[];
  /** How many of the action's steps write each channel of that target. */
  readonly writers: ReadonlyMap<number, number>;
}

/** Whether the step that follows a child of a sequence still leads. The engine's Sequence agrees. */
export function leadsOn(
  sequence: Recipe,
  { op, params, duration, children, channels }: Recipe,
): boolean {
  // The builder of a yoyo puts instants before it, but not before one that has a `from`.
  if (sequence.name === 'yoyo' || (op === DELAY && params.length)) return true;
  return !duration && !children.length && channels.every((channel) => channel === VISIBLE);
}

export function fromStepsOf(action: Recipe): FromStep[] {
  const found: FromStep[] = [];
  const byTarget = new Map<
    object | undefined,
    [writers: Map<number, number>, shown: Set<number>]
  >();
  function visit(step: Recipe, namedTarget: object | undefined, isAtHead: boolean): void {
    const { op, channels } = step;
    if (!byTarget.has(namedTarget)) byTarget.set(namedTarget, [new Map(), new Set()]);
    const [writers, shown] = byTarget.get(namedTarget)!;
    for (const channel of channels) writers.set(channel, (writers.get(channel) ?? 0) + 1);
    if (op === FROM || op === MIX_FROM) {
      const enters = isEntrance(op, step);
      const hidden = enters ? channels.filter((channel) => shown.has(channel)) : [];
      found.push({ step, namedTarget, leading: isAtHead || enters, hidden, writers });
      if (isAtHead || enters) for (const channel of channels) shown.add(channel);
    }
    for (const child of step.children) {
      visit(child, op === TARGETED ? (step.subject as object) : namedTarget, isAtHead);
      if (op === SEQUENCE) isAtHead &&= leadsOn(step, child);
    }
  }
  visit(action, undefined, true);
  return found;
}
