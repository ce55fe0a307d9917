import { FOR_ALL, recipeOf, type Recipe } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { checkNumber, checkObject, refuse } from '../../src/check.js';
import { BatchHandle } from '../batch/handles.js';
import type { Core } from '../core.js';
import { checkSingle, listOf } from '../targets/lists.js';
import { ELEMENT } from '../targets/object-slots.js';
import type { RunOptions } from '../types.js';
import { ANY_ROWS, fit, surveyOf, type Footprint } from './survey.js';

/** A run that has passed every check, and has changed nothing yet. */
export interface Plan {
  readonly count: number;
  /** Unless the run is on a whole batch. */
  readonly targets: readonly object[] | undefined;
  readonly batch: BatchHandle | undefined;
  /** One for each target, or one for all. */
  readonly recipes: readonly Recipe[];
  /** The kinds of step in any of them. */
  readonly ops: number;
  readonly delays: Float64Array | undefined;
  readonly duration: number;
}

function checkGuests(core: Core, where: string, guests: Map<object, Footprint>): void {
  for (const [guest, footprint] of guests) {
    if (guest instanceof BatchHandle)
      refuse(where, 'target', 'one row, not a whole batch', guest, 'Use batch.at().');
    checkSingle(core.objects, where, guest);
    core.storeOf(where, guest).check(where, guest, footprint);
  }
}

/** Checks a run's targets and actions, and throws if it could not start. */
export function plan(
  core: Core,
  where: string,
  given: object,
  action: unknown,
  stagger: RunOptions['stagger'],
): Plan {
  const batch = given instanceof BatchHandle ? given : undefined;
  const targets = batch
    ? undefined
    : listOf(core.objects, where, checkObject(where, 'targets', given));
  const count = targets?.length ?? (batch as BatchHandle).count;
  if (targets) core.objects.checkRoom(where, count);
  const common = typeof action === 'function' ? undefined : recipeOf(where, action);
  const delays = stagger ? new Float64Array(count) : undefined;
  let recipes: Recipe[] = [];
  let ops = 0;
  let duration = 0;
  let previous: Recipe | undefined;
  for (let index = 0; index < count; index++) {
    const target = targets?.[index] ?? given;
    let recipe: Recipe = common ?? recipeOf(where, (action as (index: number) => unknown)(index));
    if (batch && common && previous) recipe = previous;
    else if (
      recipe.translatedFor === FOR_ALL ||
      (recipe.translatedFor && core.objects.kindOf(target) === ELEMENT)
    ) {
      recipe = fit(recipe, target, (aim) => core.storeOf(where, aim).translatorOf(where, aim));
    }
    const survey = surveyOf(recipe);
    if (survey.rows <= index || (common && survey.rows !== count && survey.rows < ANY_ROWS))
      refuse(where, 'perRow', `${count} numbers long, one for each target`, survey.rows);
    if (targets || recipe !== previous) core.storeOf(where, target).check(where, target, survey);
    if (recipe !== previous) {
      if (survey.guests) checkGuests(core, where, survey.guests);
      ops |= survey.ops;
      // The list stays at one entry for as long as all are the same.
      if (previous) {
        while (recipes.length < index) recipes.push(previous);
        recipes.push(recipe);
      } else recipes = [recipe];
      previous = recipe;
    }
    if (delays)
      delays[index] =
        typeof stagger === 'number'
          ? stagger * index
          : checkNumber(where, `stagger()`, stagger?.(index), 0);
    duration = Math.max(duration, amountAt(recipe.duration, index) + (delays ? delays[index] : 0));
  }
  return { count, targets, batch, recipes, ops, delays, duration };
}

export function recipeAt({ recipes }: Plan, index: number): Recipe {
  return recipes[Math.min(index, recipes.length - 1)];
}
