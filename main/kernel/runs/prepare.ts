// The first half of starting a run: it reads and checks, and changes nothing.

import { FOR_ALL, recipeOf, type Recipe, type Translator } from '../../../src/actions/action.js';
import {
  amountAt,
  checkRowCount,
  longest,
  settlerFor,
  type Amount,
  type RowValues,
} from '../../../src/actions/per-row.js';
import { checkNumber, refuse, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import type { ChannelSet } from '../targets/channel-set.js';
import { StartValues } from '../targets/store.js';
import { UNLIMITED_ROWS, infoOf } from './action-info.js';
import type { Kernel } from './kernel.js';
import { beginsAction, recipeAt, type PreparedRun, type RunRequest } from './prepared-run.js';
import { translateRecipe } from './translate.js';

function delaysOf(
  { where, stagger }: RunRequest,
  count: number,
  owner: object,
): RowValues | undefined {
  if (!stagger) return undefined;
  const delays =
    typeof stagger === 'object' ? settlerFor(owner, count)(stagger) : new Float64Array(count);
  checkRowCount(where, 'stagger', delays, count);
  if (typeof stagger === 'number')
    for (let index = 0; index < count; index++) delays[index] = stagger * index;
  else if (typeof stagger === 'function')
    for (let index = 0; index < count; index++)
      delays[index] = checkNumber(where, 'stagger()', stagger(index), 0);
  return delays.some((delay) => delay > 0) ? delays : undefined;
}

function lastEnd(durations: Amount, delays: Amount = 0): number {
  if (typeof durations === 'number' || typeof delays === 'number')
    return longest(durations) + longest(delays);
  let last = 0;
  for (let index = 0; index < delays.length; index++)
    if (durations[index] + delays[index] > last) last = durations[index] + delays[index];
  return last;
}

/** Finds a run's targets and each one's action, and throws if the run could not start. */
export function prepare({ stores }: Kernel, request: RunRequest): PreparedRun {
  const { where, action, targets: given = {} } = request;
  const wholeStore = stores.wholeStoreOf(where, given);
  const targets = wholeStore ? undefined : stores.listOf(where, given);
  const count = targets?.length ?? wholeStore?.size ?? 0;
  if (targets && stores.objects.size + count > LIMITS.nodes) refuseLimit(where, 'nodes');
  const settled = (given: unknown, rows: number): Recipe => {
    const recipe = recipeOf(where, given);
    return infoOf(recipe).open?.settleAction(recipe, stores, rows) ?? recipe;
  };
  const common = typeof action === 'function' ? undefined : settled(action, count);
  const delays = delaysOf(request, count, stores);
  const recipes: Recipe[] = [];
  let duration = 0;
  let previous: Recipe | undefined;
  // One action on a whole store is the same for all its nodes.
  const distinct = wholeStore && common ? 1 : count;
  for (let index = 0; index < distinct; index++) {
    const target = targets?.[index] ?? given;
    let recipe = common ?? settled((action as (index: number) => unknown)(index), 1);
    const { rows } = infoOf(recipe);
    if (rows <= index || (common && rows !== count && rows !== UNLIMITED_ROWS))
      refuse(where, 'perRow', `${count} numbers long, one for each target`, rows);
    const { translatedFor } = recipe;
    if (
      translatedFor === FOR_ALL ||
      (translatedFor && stores.objects.holdsText(target, infoOf(recipe)))
    ) {
      const translatorFor = (aim: object): Translator =>
        stores.storeOf(where, aim).translatorFor(where, aim, index);
      recipe = translateRecipe(recipe, target, translatorFor);
    }
    const { namedTargets } = infoOf(recipe);
    if (recipe !== previous) {
      for (const named of namedTargets?.keys() ?? []) {
        stores.wholeStoreOf(where, named)?.refuseWhole(where);
        stores.checkNotList(where, named);
      }
      // The list has one entry for as long as all the targets have the same action.
      while (previous && recipes.length < index) recipes.push(previous);
      recipes.push((previous = recipe));
    }
    duration = Math.max(duration, amountAt(recipe.duration, index) + (delays ? delays[index] : 0));
  }
  if (distinct < count) duration = lastEnd(recipes[0].duration, delays);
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

/** Tells a whole store which of its nodes a run must be able to tell apart. It says whether that is all of them. */
export function coverWhole({ wholeStore, recipes, delays, request }: PreparedRun): boolean {
  const { ops, namedTargets } = infoOf(recipes[0]);
  const needsEach = recipes.length > 1 || !!(namedTargets ?? request.settings.onUpdate);
  return !!wholeStore?.cover({ needsEach, ops, delays, scope: request.scope });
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
