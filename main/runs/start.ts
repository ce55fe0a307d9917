import { FOR_ALL, recipeOf, type Recipe } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { checkNumber, checkObject, checkType, refuse } from '../../src/check.js';
import { FRESH, PAUSED, RUN, TAKEOVER } from '../../src/protocol/commands.js';
import { FROM, SPRING } from '../../src/protocol/ops.js';
import { BatchHandle, Row } from '../batch/handles.js';
import type { Core } from '../core.js';
import type { Group } from '../scope.js';
import { listOf } from '../targets/lists.js';
import { ELEMENT } from '../targets/object-slots.js';
import { overlap, type Claim, type Slots } from '../targets/slots.js';
import type { RunOptions } from '../types.js';
import { Run } from './run.js';
import { ANY_ROWS, channelsOf, fit, surveyOf, type Footprint, type Survey } from './survey.js';

/** A run that has passed every check, and has changed nothing yet. */
interface Plan {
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

function checkGuests(core: Core, where: string, guests: Map<object, Footprint>): void {
  for (const [guest, footprint] of guests) {
    if (guest instanceof BatchHandle)
      refuse(where, 'target', 'one row, not a whole batch', guest, 'Use batch.at().');
    if (listOf(core.objects, where, guest)[0] !== guest)
      refuse(where, 'target', 'one target, not a list', guest, 'Make a step for each.');
    core.storeOf(where, guest).check(where, guest, footprint);
  }
}

function plan(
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
      recipe.fitting === FOR_ALL ||
      (recipe.fitting && core.objects.kindOf(target) === ELEMENT)
    ) {
      recipe = fit(recipe, target, (aim) => core.storeOf(where, aim).fitterOf(where, aim));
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

function recipeAt({ recipes }: Plan, index: number): Recipe {
  return recipes[Math.min(index, recipes.length - 1)];
}

function isSpring({ ops }: Survey): boolean {
  return ops === 1 << SPRING;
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
    const survey = surveyOf(recipeAt(planned, index));
    for (const { run, program } of slot === undefined ? [] : slots.claimsOn(slot)) {
      const older = core.programs.surveys[program];
      // One that is finishing has been promised its end values and callbacks.
      if (!older || run.extras?.finishing) continue;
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

/** Stops the runs that must be gone before the new one starts, and returns those that it takes over from. */
function makeWay(
  core: Core,
  planned: Plan,
  scope: Group,
  options: RunOptions<never>,
): [Run, number][] {
  const atOnce = !planned.delays && !options.paused;
  // Where the new run ends in the same place either way, it carries on from the motion that is on
  // its way. Going back to the time shown on every pointer move would never get anywhere.
  const handOver = atOnce && !planned.recipes.some((recipe) => surveyOf(recipe).relative);
  const replaced = options.replace ? displaced(core, planned, scope, options.tag) : [];
  for (const [older, ref] of replaced) if (!handOver || older.blinks) older.drop(ref);
  return atOnce ? replaced.concat(displaced(core, planned, scope, undefined)) : replaced;
}

function claimGuests(core: Core, run: Run, guests: Map<object, Footprint>): void {
  for (const [guest, footprint] of guests) {
    const slots = core.storeOf('run', guest);
    const slot = slots.acquire(guest);
    run.scope.remember(guest, footprint);
    slots.claim(slot, { run, footprint, program: -1 });
    run.more.guests.push(slots.refOf(slot));
  }
}

function isMoving(slots: Slots, slot: number, footprint: Footprint): boolean {
  return slots
    .claimsOn(slot)
    .some((other) => !other.run.paused && overlap(other.footprint, footprint));
}

/** Claims the targets, and writes the run's command. */
function launch(core: Core, run: Run, planned: Plan): void {
  const { count, targets, batch, delays } = planned;
  const { scope } = run;
  const batchSlots = batch && core.storeOf('run', batch);
  const refs = count > 1 ? (run.more.refs = Array<number>(count)) : undefined;
  const programs = planned.recipes.length > 1 ? new Int32Array(count) : undefined;
  let claim: Claim | undefined;
  let takeover = false;
  for (let index = 0; index < count; index++) {
    const recipe = recipeAt(planned, index);
    const survey = surveyOf(recipe);
    if (!claim || recipe !== recipeAt(planned, index - 1)) {
      const program = core.programs.use(recipe, survey);
      if (index) {
        claim = { run, footprint: survey, program };
        run.more.programs.push(program);
      } else {
        claim = run;
        run.footprint = survey;
        run.program = program;
      }
      run.moves ||= !!(survey.mask || survey.others.length || survey.guests);
      if (survey.guests) claimGuests(core, run, survey.guests);
      if (batch) scope.remember(batch, survey);
    }
    const target = targets?.[index];
    const slots = batchSlots ?? core.storeOf('run', target as object);
    const slot = target ? slots.acquire(target) : index;
    if (target) scope.remember(target, survey);
    takeover ||= survey.springsFirst && isMoving(slots, slot, survey);
    if (refs) refs[index] = slots.refOf(slot);
    else run.ref = slots.refOf(slot);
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
  for (let index = 0; index < count; index++) {
    const ref = refs ? refs[index] : run.ref;
    out.push(
      ref,
      programs ? programs[index] : run.program,
      delays ? delays[index] : 0,
      refs && run.heldAt?.has(ref) ? 1 : 0,
    );
  }
}

/** Visits each leading `from` step, with the target it is aimed at. */
function eachEntrance(
  planned: Plan,
  visit: (target: object, step: Recipe, index: number) => void,
): void {
  if (!(planned.ops & (1 << FROM))) return;
  for (let index = 0; index < planned.count; index++) {
    for (const [step, guest] of surveyOf(recipeAt(planned, index)).previews ?? [])
      visit(
        guest ?? planned.targets?.[index] ?? new Row(planned.batch as BatchHandle, index),
        step,
        index,
      );
  }
}

/** For `play`, whose targets are those that its action names: stops their runs with a tag. */
function stopOnGuests(scope: Group, { recipes: [recipe] }: Plan, tag: string | undefined): void {
  for (const [guest, { mask, others }] of surveyOf(recipe).guests ?? []) {
    if (!mask && !others.length) continue;
    const slots = scope.core.storeOf('play', guest);
    const slot = slots.find(guest);
    for (const { run, program } of slot === undefined ? [] : slots.claimsOn(slot)) {
      if (run.tag !== tag || !scope.contains(run.scope) || run.extras?.finishing) continue;
      if (program < 0) run.stop();
      else run.drop(slots.refOf(slot as number));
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
  eachEntrance(planned, (target, step) => core.entrances.cutShort(target, step));
  if (options.replace && where === 'play') stopOnGuests(scope, planned, tag);
  const leaving =
    options.replace || planned.ops & (1 << SPRING)
      ? makeWay(core, planned, scope, options)
      : undefined;
  run.alive = planned.count;

  if (planned.batch) run.more.batch = planned.batch;
  if (options.keep) run.more.keep = true;
  if (onUpdate) run.more.onUpdate = onUpdate;
  if (scope.pausesTargets) holdPausedTargets(core, run, planned);
  run.paused = run.wantsPause;
  core.runs.enlist(run);
  launch(core, run, planned);
  if (leaving) for (const [older, ref] of leaving) older.drop(ref, true);
  eachEntrance(planned, (target, step, index) =>
    core.entrances.begin(run, target, step, index, planned.delays?.[index] ?? 0),
  );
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
