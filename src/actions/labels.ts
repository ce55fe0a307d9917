import { DELAY, REVERSE_TIME, SEQUENCE, SPEED } from '../protocol/ops.js';
import type { Recipe } from './action.js';
import { amountAt } from './per-row.js';

/** The subject of a label's step. It carries the search, so that an app with no labels does not ship it. */
export interface Label {
  readonly name: string;
  readonly find: typeof findLabel;
}

/** When a label is first reached, for the first target. Easings around it are not counted. */
export function findLabel(recipe: Recipe, name: string): number | undefined {
  const { op, children, params, duration } = recipe;
  if (op === DELAY && (recipe.subject as Label | undefined)?.name === name) return 0;
  let start = 0;
  for (const child of children) {
    const time = findLabel(child, name);
    if (time !== undefined) {
      if (op === SPEED) return time && time / amountAt(params[0], 0);
      return op === REVERSE_TIME ? amountAt(duration, 0) - time : start + time;
    }
    if (op === SEQUENCE) start += amountAt(child.duration, 0);
  }
  return undefined;
}
