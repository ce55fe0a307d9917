import { Action, recipeOf } from '../../../src/actions/action.js';
import { CHANNELS, lowestChannel } from '../../../src/channels.js';
import { isNumber } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { StoredTarget } from '../targets/stored-target.js';
import { STYLED, nodeFlagsOf } from '../targets/object-store.js';
import { infoOf, isSimple } from './action-info.js';
import type { Kernel } from './kernel.js';
import type { RunScope } from './run-scope.js';
import { setClock } from './run-time.js';
import { DEFAULT_SETTINGS, type Run } from './run.js';

const starts = /* @__PURE__ */ new Float64Array(CHANNELS.length);

/** Counts the uses of `starts`, which tells whether a getter started another run meanwhile. */
let readings = 0;

/**
 * A shorter `startRun` for the run that programs start by the thousand: a simple action, with no options,
 * on one object that nothing is moving. Anything else, bad input too, it leaves for `startRun`.
 */
export function quickStart(
  kernel: Kernel,
  scope: RunScope,
  target: unknown,
  action: unknown,
): Run | undefined {
  if (typeof target !== 'object' || !target || !(action instanceof Action)) return undefined;
  if (scope.isDisposed) return undefined;
  const { connection, stores, runs, observers } = kernel;
  const { objects, revision } = stores;
  const recipe = recipeOf('run', action);
  if (recipe.translatedFor || Symbol.iterator in target || target instanceof StoredTarget)
    return undefined;
  const info = infoOf(recipe);
  const kind = objects.kindOf(target);
  const adapter = objects.adapters[kind];
  if (kind === STYLED || !isSimple(info) || adapter.destroyed?.(target)) return undefined;
  const { mask } = info;
  const reading = ++readings;
  for (let left = mask, count = 0; left; left &= left - 1) {
    const value = adapter.read(target, CHANNELS[lowestChannel(left)]);
    if (!isNumber(value)) return undefined;
    starts[count++] = value;
  }
  if (connection.closed) return undefined;
  // These loops count, because an iterator is slow until the code is compiled, and most starts come before that.
  const { willChange, launched, started } = observers;
  for (let index = 0; index < willChange.length; index++) willChange[index](scope, target, info);
  // No user code runs from here on, so these checks stay true.
  if (
    reading !== readings ||
    revision !== stores.revision ||
    scope.rate !== 1 ||
    scope.isDisposed ||
    scope.isPaused ||
    scope.pausesTargets ||
    objects.size >= LIMITS.nodes ||
    objects.find(target) !== undefined
  )
    return undefined;

  const run = runs.create(scope, DEFAULT_SETTINGS, recipe.duration as number);
  run.channels = info;
  run.program = connection.programs.use(recipe);
  run.ref = objects.claimIdle(target, kind, run);
  setClock(kernel, run, 0, false);
  runs.add(run);
  connection.commands.startOne(run.id, run.program, run.ref, nodeFlagsOf(kind), mask, starts);
  runs.recount(run);
  for (let index = 0; index < launched.length; index++) launched[index](run, recipe);
  for (let index = 0; index < started.length; index++) started[index](run);
  return run;
}
