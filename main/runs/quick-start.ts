import { Action, recipeOf } from '../../src/actions/action.js';
import { CHANNELS, lowestChannel } from '../../src/channels.js';
import { isNumber } from '../../src/check.js';
import { LIMITS } from '../../src/limits.js';
import { START_ONE, ADAPTED } from '../../src/protocol/commands.js';
import { BatchHandle, Row } from '../batch/handles.js';
import type { Group } from '../scope.js';
import { ELEMENT } from '../targets/object-slots.js';
import { Run } from './run.js';
import { isSimple, surveyOf } from './survey.js';

const starts = /* @__PURE__ */ new Float64Array(CHANNELS.length);

/** Tells whether a getter started another run, and so used `starts`. */
let readings = 0;

/**
 * Starts the run that programs start by the thousand: a simple action, with no options, on one
 * object that nothing is moving. Anything else, bad input too, it leaves untouched for `startRun`.
 */
export function quickStart(scope: Group, target: unknown, action: unknown): Run | undefined {
  const { core } = scope;
  const { objects } = core;
  if (typeof target !== 'object' || !target || !(action instanceof Action)) return undefined;
  const recipe = recipeOf('run', action);
  if (
    recipe.translatedFor ||
    Symbol.iterator in target ||
    target instanceof Row ||
    target instanceof BatchHandle
  )
    return undefined;
  const survey = surveyOf(recipe);
  const kind = objects.kindOf(target);
  const adapter = objects.adapters[kind];
  if (kind === ELEMENT || !isSimple(survey) || adapter.destroyed?.(target)) return undefined;
  const { mask } = survey;
  const reading = ++readings;
  let count = 0;
  for (let left = mask; left; left &= left - 1) {
    const value = adapter.read(target, CHANNELS[lowestChannel(left)]);
    if (!isNumber(value)) return undefined;
    starts[count++] = value;
  }
  if (
    reading !== readings ||
    core.closed ||
    scope.rate !== 1 ||
    scope.frozen ||
    scope.pausesTargets ||
    objects.size >= LIMITS.nodes ||
    objects.find(target) !== undefined
  )
    return undefined;

  scope.remember(target, survey);
  const run = new Run(core, scope, undefined, false);
  run.duration = recipe.duration as number;
  run.alive = 1;
  run.moves = mask !== 0;
  run.footprint = survey;
  run.program = core.programs.use(recipe, survey);
  run.ref = objects.occupy(target, kind);
  run.setClock(0, false);
  core.runs.enlist(run);
  objects.claimFirst(run.ref, run, mask);
  const out = core.outbox.commands;
  out.reserve(6 + count);
  const { numbers } = out;
  let at = out.length;
  numbers[at++] = START_ONE;
  numbers[at++] = run.id;
  numbers[at++] = run.program;
  numbers[at++] = run.ref;
  numbers[at++] = kind && ADAPTED;
  numbers[at++] = mask;
  for (let index = 0; index < count; index++) numbers[at++] = starts[index];
  out.length = at;
  core.runs.noteChange(run);
  core.restarts.noteStart(run);
  return run;
}
