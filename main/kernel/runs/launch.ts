// The second half of starting a run: it claims the targets and writes the commands. It calls no user
// code, so nothing can come between a claim and the command that goes with it.

import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { writesAny } from '../targets/channel-set.js';
import type { StartValues } from '../targets/store.js';
import { slotOf } from '../targets/stores.js';
import { NO_ACTION, infoOf, type ActionInfo } from './action-info.js';
import { eachClaim, isTargetPaused, type Store } from './claims.js';
import { recomputeOverlap } from './invalidate.js';
import type { Kernel } from './kernel.js';
import { coverWhole } from './prepare.js';
import { beginsAction, recipeAt, type PreparedRun } from './prepared-run.js';
import { setClock } from './run-time.js';
import type { Run, RunClaim } from './run.js';

function claimNamedTargets(kernel: Kernel, run: Run, info: ActionInfo, starts: StartValues): void {
  for (const [target, channels] of info.namedTargets ?? []) {
    const store = kernel.stores.storeOf('run', target);
    const group = run.changeGroup();
    group.namedRefs.push(store.refOf(store.claim(target, { run, channels, named: true }, starts)));
    group.moves = true;
  }
}

/** Adds an action to a run, and returns the claim for the targets that have that action. */
function addAction(run: Run, info: ActionInfo, program: number): RunClaim {
  if (run.channels === NO_ACTION) {
    run.channels = info;
    run.program = program;
    return run;
  }
  const group = run.changeGroup();
  for (const op of info.ops.list) group.ops = group.ops.with(op);
  group.programs.push(program);
  group.moves ||= writesAny(info);
  return { run, channels: info, named: false };
}

/** Starts paused those of a run's own targets that a scope has paused. */
function pauseTargets(kernel: Kernel, run: Run): void {
  for (const ref of run.refs) {
    if (!isTargetPaused(run, kernel.stores.at(ref) as Store, slotOf(ref))) continue;
    const group = run.changeGroup();
    (group.pausedAt ??= new Map()).set(ref, 0);
    group.overruns = !!group.refs;
  }
  if (!run.group?.pausedAt) return;
  run.paused = run.wantsPause;
  eachClaim(kernel, run, ALL_TARGETS, (store, slot, claim) => store.gate?.update(slot, claim));
}

export function launch(kernel: Kernel, run: Run, prepared: PreparedRun, starts: StartValues): void {
  const { connection, stores, runs } = kernel;
  const { targets, wholeStore, recipes, delays } = prepared;
  // The runs that this one replaces have left, so the store may now need fewer slots.
  const slots = wholeStore && !coverWhole(prepared) ? wholeStore.slots : undefined;
  const count = slots?.length ?? prepared.count;
  const refs = Array<number>(count);
  const programs: number[] = [];
  if (count > 1 || wholeStore) Object.assign(run.changeGroup(), { refs, remaining: count });
  if (wholeStore) runs.setWhole(run, wholeStore.whole);
  run.paused = run.wantsPause;
  runs.add(run);

  let claim: RunClaim = run;
  let program = 0;
  for (let index = 0; index < count; index++) {
    if (beginsAction(prepared, index)) {
      const recipe = recipeAt(prepared, index);
      claimNamedTargets(kernel, run, infoOf(recipe), starts);
      program = connection.programs.use(recipe);
      claim = addAction(run, infoOf(recipe), program);
    }
    if (index < recipes.length) programs.push(program);
    if (targets) {
      const store = stores.storeOf('run', targets[index]);
      refs[index] = store.refOf(store.claim(targets[index], claim, starts));
    } else if (wholeStore) {
      const slot = slots?.[index] ?? index;
      wholeStore.addClaim(slot, claim);
      refs[index] = wholeStore.refOf(slot);
    }
  }
  run.ref = refs[0];
  if (run.scope.pausesTargets) pauseTargets(kernel, run);

  const takesOver = prepared.takesOver && !run.paused;
  // A run with one target is paused as a whole, so the engine hears of no paused target.
  const pausedRefs = run.group?.refs && run.group.pausedAt;
  if (!run.paused) recomputeOverlap(kernel, run);
  setClock(kernel, run, 0, takesOver);
  const { styledCount, styled } = stores.objects;
  const isReduced = styledCount > 0 && styled.reducesMotion(run.settings.reducedMotion);
  const started = { refs, programs, delays, pausedRefs, isReduced };
  if (wholeStore && slots) connection.commands.startRows(run, takesOver, wholeStore.stage, started);
  else connection.commands.start(run, takesOver, started);
  runs.recount(run);
}
