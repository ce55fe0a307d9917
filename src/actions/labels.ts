import { DELAY, REVERSE_TIME, SEQUENCE, SPEED } from '../protocol/ops.js';
import type { Recipe } from './action.js';
import { amountAt, longest, openRowsOf } from './per-row.js';

/** The subject of a label's step. It carries the search, so that an app with no labels does not ship it. */
export interface Label {
  readonly name: string;
  readonly find: typeof findLabel;
}

/** Adds the labels that `times` lacks, each with when it is first reached. `timeOf` turns the step's seconds into those. */
export function collectLabels(
  { op, children, params, duration, subject }: Recipe,
  timeOf: (own: number) => number,
  times: Map<string, number>,
): void {
  const name = op === DELAY ? (subject as Label | undefined)?.name : undefined;
  if (name !== undefined && !times.has(name)) times.set(name, timeOf(0));
  let start = 0;
  const timeOfChild = (time: number): number => {
    if (op === SPEED) return timeOf(time && time / amountAt(params[0], 0));
    return timeOf(op === REVERSE_TIME ? amountAt(duration, 0) - time : start + time);
  };
  for (const child of children) {
    collectLabels(child, timeOfChild, times);
    if (op === SEQUENCE)
      start += openRowsOf(child.duration) ? longest(child.duration) : amountAt(child.duration, 0);
  }
}

const timesByAction = /* @__PURE__ */ new WeakMap<Recipe, Map<string, number>>();

/** When a label is first reached, for the first target. Easings around it are not counted. */
export function findLabel(recipe: Recipe, name: string): number | undefined {
  let times = timesByAction.get(recipe);
  if (!times) collectLabels(recipe, (time) => time, (times = new Map()));
  timesByAction.set(recipe, times);
  return times.get(name);
}
