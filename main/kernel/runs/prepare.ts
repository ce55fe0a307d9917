// The first half of starting a run: it reads and checks, and changes nothing.

import { FOR_ALL, recipeOf, type Recipe, type Translator } from '../../../src/actions/action.js';
import { amountAt } from '../../../src/actions/per-row.js';
import { checkNumber, refuse, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import type { ChannelSet } from '../targets/channel-set.js';
import { STYLED } from '../targets/object-store.js';
import { StartValues } from '../targets/store.js';
import { UNLIMITED_ROWS, infoOf } from './action-info.js';
import type { Kernel } from './kernel.js';
import { beginsAction, recipeAt, type PreparedRun, type RunRequest } from './prepared-run.js';
import { translateRecipe } from './translate.js';

/** Finds a run's targets and each one's action, and throws if the run could not start. */
export function prepare({ stores }: Kernel, request: RunRequest): PreparedRun {
  const { where, action, stagger, targets: given = {} } = request;
  const wholeStore = stores.wholeStoreOf(where, given);
  const targets = wholeStore ? undefined : stores.listOf(where, given);
  const count = targets?.length ?? wholeStore?.size ?? 0;
  if (targets && stores.objects.size + count > LIMITS.nodes) refuseLimit(where, 'nodes');
  const common = typeof action === 'function' ? undefined : recipeOf(where, action);
  const translatorFor = (target: object): Translator =>
    stores.storeOf(where, target).translatorFor(where, target);
  const delays = stagger ? new Float64Array(count) : undefined;
  const recipes: Recipe[] = [];
  let duration = 0;
  let previous: Recipe | undefined;
  for (let index = 0; index < count; index++) {
    const target = targets?.[index] ?? given;
    let recipe = common ?? recipeOf(where, (action as (index: number) => unknown)(index));
    const { translatedFor } = recipe;
    if (wholeStore && common && previous) recipe = previous;
    else if (
      translatedFor === FOR_ALL ||
      (translatedFor && stores.objects.kindOf(target) === STYLED)
    )
      recipe = translateRecipe(recipe, target, translatorFor);
    const { rows, namedTargets } = infoOf(recipe);
    if (rows <= index || (common && rows !== count && rows !== UNLIMITED_ROWS))
      refuse(where, 'perRow', `${count} numbers long, one for each target`, rows);
    if (recipe !== previous) {
      for (const named of namedTargets?.keys() ?? []) {
        stores.wholeStoreOf(where, named)?.refuseWhole(where);
        stores.checkNotList(where, named);
      }
      // The list has one entry for as long as all the targets have the same action.
      while (previous && recipes.length < index) recipes.push(previous);
      recipes.push((previous = recipe));
    }
    if (delays) {
      delays[index] =
        typeof stagger === 'number'
          ? stagger * index
          : checkNumber(where, 'stagger()', stagger?.(index), 0);
    }
    duration = Math.max(duration, amountAt(recipe.duration, index) + (delays ? delays[index] : 0));
  }
  // prettier-ignore
  return { request, count, targets, wholeStore, recipes, delays, duration, handOvers: [], takesOver: false };
}

/** Visits each target that a run will claim, in the order in which `launch` claims them. */
export function eachTarget(
  prepared: PreparedRun,
  visit: (target: object, channels: ChannelSet) => void,
): void {
  const { targets, wholeStore, recipes } = prepared;
  for (let index = 0; index < (targets ?? recipes).length; index++) {
    const info = infoOf(recipeAt(prepared, index));
    const isNew = beginsAction(prepared, index);
    if (isNew) info.namedTargets?.forEach((channels, target) => visit(target, channels));
    if (targets) visit(targets[index], info);
    else if (wholeStore && isNew) visit(wholeStore.whole, info);
  }
}

/** Reads the values that a run starts from, and throws if a target lacks one. It may call users' getters. */
export function readStarts({ stores }: Kernel, prepared: PreparedRun): StartValues {
  const { where } = prepared.request;
  const starts = new StartValues();
  eachTarget(prepared, (target, channels) =>
    stores.storeOf(where, target).readStart(where, target, channels, starts),
  );
  return starts;
}
