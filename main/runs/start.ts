import { checkNumber, checkObject, checkType, refuse } from '../../src/check.js';
import { FRESH, PAUSED, START, TAKEOVER } from '../../src/protocol/commands.js';
import { FROM, SPRING } from '../../src/protocol/ops.js';
import type { BatchHandle } from '../batch/handles.js';
import type { Core } from '../core.js';
import { optional } from '../optional.js';
import type { Group } from '../scope.js';
import type { Claim } from '../targets/slots.js';
import type { RunOptions } from '../types.js';
import { makeWay } from './make-way.js';
import { plan, recipeAt, type Plan } from './plan.js';
import { Run } from './run.js';
import { surveyOf, type Footprint } from './survey.js';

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

function claimGuests(core: Core, run: Run, guests: Map<object, Footprint>): void {
  for (const [guest, footprint] of guests) {
    const slots = core.storeOf('run', guest);
    const slot = slots.acquire(guest);
    run.scope.remember(guest, footprint);
    slots.claim(slot, { run, footprint, program: -1 });
    run.more.guests.push(slots.refOf(slot));
  }
}

/** Claims the targets, and writes the run's command. */
function launch(core: Core, run: Run, planned: Plan): void {
  const { count, targets, batch, delays } = planned;
  const { scope } = run;
  const batchSlots = batch && core.storeOf('run', batch);
  const refs = count > 1 ? (run.more.refs = Array<number>(count)) : undefined;
  const programs = planned.recipes.length > 1 ? new Int32Array(count) : undefined;
  let claim: Claim | undefined;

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

    if (refs) refs[index] = slots.refOf(slot);
    else run.ref = slots.refOf(slot);
    slots.claim(slot, claim);
    if (programs) programs[index] = claim.program;
  }
  const takeover = !!(planned.ops & (1 << SPRING) && optional.springs?.takesOver(run, planned));
  run.setClock(0, takeover);
  const out = core.outbox.commands;
  out.push(
    START,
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
  const entrances =
    planned.ops & (1 << FROM) ? (core.entrances ??= new optional.Entrances!(core)) : undefined;

  const leaving =
    options.replace || planned.ops & (1 << SPRING)
      ? makeWay(scope, planned, options, where === 'play')
      : undefined;
  entrances?.cutShort(planned);
  run.alive = planned.count;

  if (planned.batch) run.more.batch = planned.batch;
  if (options.keep) run.more.keep = true;
  if (onUpdate) run.more.onUpdate = onUpdate;
  if (scope.pausesTargets) holdPausedTargets(core, run, planned);
  run.paused = run.wantsPause;
  core.runs.enlist(run);
  launch(core, run, planned);
  if (leaving) for (const [older, ref] of leaving) older.drop(ref, true);
  entrances?.begin(run, planned);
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
