import { FOR_ALL, recipeOf, type Recipe } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { checkNumber, checkObject, checkType, isObject, refuse } from '../../src/check.js';
import { FRESH, PAUSED, RUN, TAKEOVER } from '../../src/protocol/commands.js';
import { SPRING } from '../../src/protocol/ops.js';
import { BatchHandle, Row } from '../batch/handles.js';
import type { Core } from '../core.js';
import type { Group } from '../scope.js';
import { ELEMENT } from '../targets/object-slots.js';
import { overlap, type Claim } from '../targets/slots.js';
import type { RunOptions } from '../types.js';
import { Run } from './run.js';
import { channelsOf, fit, footprintOf, surveyOf, type Survey } from './survey.js';

/** A run that has passed every check, and has changed nothing yet. */
interface Plan {
  readonly count: number;
  /** Unless the run is on a whole batch. */
  readonly targets: readonly object[] | undefined;
  readonly batch: BatchHandle | undefined;
  /** One for each target, or one for all. */
  readonly surveys: readonly Survey[];
  readonly delays: Float64Array | undefined;
  readonly duration: number;
}

/** An iterable is a list of targets, unless an adapter takes it or it holds numbers, as a vector does. */
function listOf(core: Core, where: string, given: object): readonly object[] {
  if (!(Symbol.iterator in given) || core.objects.kindOf(given)) return [given];
  const items: unknown[] = Array.from(given as Iterable<unknown>);
  if (typeof items[0] === 'number') return [given];
  for (const item of items)
    if (!isObject(item) || item instanceof BatchHandle)
      refuse(where, 'targets', 'objects, elements or rows', item);
  return items as object[];
}

function checkOptions(where: string, options: RunOptions<never>): void {
  const { tag, stagger, onUpdate, signal, replace } = checkObject(where, 'options', options);
  checkType(where, 'tag', tag, 'string');
  checkType(where, 'onUpdate', onUpdate, 'function');
  if (stagger !== undefined && typeof stagger !== 'function')
    checkNumber(where, 'stagger', stagger, 0);
  if (signal !== undefined && !signal?.addEventListener)
    refuse(where, 'signal', 'an AbortSignal', signal);
  if (replace && tag === undefined)
    refuse(where, 'tag', 'given with "replace"', tag, 'It says which runs to replace.');
}

function plan(
  core: Core,
  where: string,
  given: object,
  action: unknown,
  stagger: RunOptions['stagger'],
): Plan {
  const batch = given instanceof BatchHandle ? given : undefined;
  const targets = batch ? undefined : listOf(core, where, checkObject(where, 'targets', given));
  const count = targets?.length ?? (batch as BatchHandle).count;
  if (targets) core.objects.checkRoom(where, count);
  const common = typeof action === 'function' ? undefined : recipeOf(where, action);
  const delays = stagger ? new Float64Array(count) : undefined;
  const surveys: Survey[] = [];
  let duration = 0;
  let previous: Survey | undefined;
  for (let index = 0; index < count; index++) {
    const target = targets?.[index] ?? given;
    let recipe: Recipe = common ?? recipeOf(where, (action as (index: number) => unknown)(index));
    if (batch && common && previous) recipe = previous.recipe;
    else if (
      recipe.fitting === FOR_ALL ||
      (recipe.fitting && core.objects.kindOf(target) === ELEMENT)
    ) {
      recipe = fit(recipe, target, (aim) => core.storeOf(where, aim).fitterOf(where, aim));
    }
    const survey = surveyOf(recipe);
    if (survey.rows <= index)
      refuse(where, 'perRow', `${count} numbers long, one for each target`, survey.rows);
    if (targets || survey !== previous) core.storeOf(where, target).check(where, target, survey);
    if (survey !== previous) {
      for (const [guest, footprint] of survey.guests ?? []) {
        if (guest instanceof BatchHandle)
          refuse(where, 'target', 'one row, not a whole batch', guest, 'Use batch.at().');
        core.storeOf(where, guest).check(where, guest, footprint);
      }
      // The list stays at one entry for as long as all are the same.
      if (previous) while (surveys.length < index) surveys.push(previous);
      surveys.push((previous = survey));
    }
    if (delays)
      delays[index] =
        typeof stagger === 'number'
          ? stagger * index
          : checkNumber(where, `stagger()`, stagger?.(index), 0);
    duration = Math.max(duration, amountAt(recipe.duration, index) + (delays ? delays[index] : 0));
  }
  return { count, targets, batch, surveys, delays, duration };
}

function surveyAt({ surveys }: Plan, index: number): Survey {
  return surveys[Math.min(index, surveys.length - 1)];
}

function isSpring({ recipe }: Survey): boolean {
  return recipe.op === SPRING;
}

/** The older runs, and their targets, that a new run ends: by its tag, or as a spring that takes all of theirs. */
function displaced(
  core: Core,
  planned: Plan,
  scope: Group,
  tag: string | undefined,
): [Run, number][] {
  const found: [Run, number][] = [];
  for (let index = 0; index < planned.count; index++) {
    const target = planned.targets?.[index];
    const slots = core.storeOf('run', target ?? (planned.batch as object));
    const slot = target ? slots.find(target) : index;
    const survey = surveyAt(planned, index);
    for (const { run, program } of slot === undefined ? [] : slots.claimsOn(slot)) {
      const older = core.programs.surveys[program];
      if (!older) continue;
      const superseded =
        isSpring(survey) &&
        isSpring(older) &&
        !run.extras?.keep &&
        channelsOf(older).every((id) => channelsOf(survey).includes(id));
      if (tag === undefined ? superseded : run.tag === tag && scope.contains(run.scope))
        found.push([run, slots.refOf(slot as number)]);
    }
  }
  return found;
}

/** Claims the targets, and writes the run's command. */
function launch(core: Core, run: Run, planned: Plan): void {
  const { count, targets, batch, delays } = planned;
  const { scope, refs } = run;
  const batchSlots = batch && core.storeOf('run', batch);
  const programs = planned.surveys.length > 1 ? new Int32Array(count) : undefined;
  let claim: Claim | undefined;
  let takeover = false;
  for (let index = 0; index < count; index++) {
    const survey = surveyAt(planned, index);
    if (claim?.footprint !== survey) {
      claim = { run, footprint: survey, program: core.programs.use(survey) };
      if (index) run.programs.push(claim.program);
      else run.programs = [claim.program];
      run.moves ||= !!(survey.mask || survey.others.length || survey.guests);
      for (const [guest, footprint] of survey.guests ?? []) {
        const slots = core.storeOf('run', guest);
        const slot = slots.acquire(guest);
        scope.remember(guest, footprint);
        slots.claim(slot, { run, footprint, program: -1 });
        run.more.guests.push(slots.refOf(slot));
      }
      if (batch) scope.remember(batch, survey);
    }
    const target = targets?.[index];
    const slots = batchSlots ?? core.storeOf('run', target as object);
    const slot = target ? slots.acquire(target) : index;
    if (target) scope.remember(target, survey);
    takeover ||=
      survey.springsFirst &&
      slots.claimsOn(slot).some((other) => !other.run.paused && overlap(other.footprint, survey));
    refs[index] = slots.refOf(slot);
    slots.claim(slot, claim);
    if (programs) programs[index] = claim.program;
  }
  takeover &&= !run.paused && !delays;
  run.setClock(0, takeover);
  const out = core.outbox.commands;
  out.push(
    RUN,
    run.id,
    run.rate,
    (run.paused ? PAUSED : 0) | (takeover ? TAKEOVER : FRESH),
    run.duration,
  );
  out.push(count);
  out.reserve(4 * count);
  const { numbers } = out;
  const held = count > 1 ? run.heldAt : undefined;
  for (let index = 0; index < count; index++) {
    numbers[out.length++] = refs[index];
    numbers[out.length++] = programs ? programs[index] : run.programs[0];
    numbers[out.length++] = delays ? delays[index] : 0;
    numbers[out.length++] = held?.has(refs[index]) ? 1 : 0;
  }
}

/** Shows the start values of leading `from` steps. The engine has been given the values they go to. */
function preview(core: Core, run: Run, planned: Plan): void {
  for (let index = 0; index < planned.count; index++) {
    for (const [{ channels, params }, guest] of surveyAt(planned, index).previews ?? []) {
      const target =
        guest ?? planned.targets?.[index] ?? new Row(planned.batch as BatchHandle, index);
      const slots = core.storeOf('run', target);
      core.disturb(slots, slots.acquire(target), footprintOf(channels), run);
      core.writeNow(
        slots,
        target,
        new Map(channels.map((channel, at) => [channel, amountAt(params[at], index)])),
      );
    }
  }
}

export function startRun(
  scope: Group,
  where: string,
  given: object,
  action: unknown,
  options: RunOptions<never>,
): Run {
  const { core } = scope;
  checkOptions(where, options);
  const planned = plan(core, where, given, action, options.stagger);
  const { tag, signal, onUpdate } = options;
  const run = new Run(core, scope, tag, !!options.paused);
  run.duration = planned.duration;
  if (!planned.count || signal?.aborted || core.closed) {
    run.outcome = planned.count ? 'stopped' : 'finished';
    return run;
  }
  const atOnce = !planned.delays && !options.paused;
  // Where the new run ends in the same place either way, it carries on from the motion that is on
  // its way. Going back to the time shown on every pointer move would never get anywhere.
  const handOver = atOnce && !planned.surveys.some((survey) => survey.relative);
  let leaving = options.replace ? displaced(core, planned, scope, tag) : [];
  for (const [older, ref] of leaving) if (!handOver || older.blinks) older.drop(ref);
  if (atOnce && planned.surveys.some(isSpring))
    leaving = leaving.concat(displaced(core, planned, scope, undefined));

  run.alive = planned.count;
  run.refs = planned.count > 1 ? Array<number>(planned.count).fill(0) : [0];
  if (planned.batch) run.more.batch = planned.batch;
  if (options.keep) run.more.keep = true;
  if (onUpdate) run.more.onUpdate = onUpdate;
  if (scope.pausesTargets) holdPausedTargets(core, run, planned);
  run.paused = run.wantsPause;
  core.enlist(run);
  launch(core, run, planned);
  for (const [older, ref] of leaving) older.drop(ref, true);
  if (planned.surveys.some(({ previews }) => previews)) preview(core, run, planned);
  if (signal) {
    const stop = (): void => run.stop();
    signal.addEventListener('abort', stop);
    run.more.onEnd.push(() => signal.removeEventListener('abort', stop));
  }
  core.noteStart(run);
  return run;
}

function holdPausedTargets(core: Core, run: Run, { count, targets, batch }: Plan): void {
  for (let index = 0; index < count; index++) {
    const target = targets?.[index] ?? (batch as BatchHandle).known(index);
    if (target === batch || !run.scope.holds(target, !batch)) continue;
    const slots = core.storeOf('run', target);
    (run.more.heldAt ??= new Map()).set(slots.refOf(targets ? slots.acquire(target) : index), 0);
    run.more.shifted = count > 1;
  }
}
