import { infoOf } from './action-info.js';
import type { ActionFeature, Kernel, StartHooks } from './kernel.js';
import { launch } from './launch.js';
import { coverWhole, eachTarget, prepare, readStarts } from './prepare.js';
import type { PreparedRun, RunRequest } from './prepared-run.js';
import { dropTarget, endRun, stopLostTargets } from './release.js';
import { replaceTaggedRuns } from './replace.js';
import type { Run } from './run.js';

function hooksFor(kernel: Kernel, { recipes }: PreparedRun): Set<StartHooks> {
  const hooks = new Set<StartHooks>();
  for (const recipe of recipes)
    infoOf(recipe).features?.forEach((feature) =>
      hooks.add(kernel.hooksOf(feature as ActionFeature)),
    );
  return hooks;
}

function stopOnAbort(kernel: Kernel, run: Run, signal: AbortSignal): void {
  const stop = (): void => endRun(kernel, run);
  signal.addEventListener('abort', stop);
  kernel.runs.whenEnded(run, () => signal.removeEventListener('abort', stop));
}

function start(kernel: Kernel, request: RunRequest): Run {
  const { stores, runs, observers } = kernel;
  const { scope, settings, signal } = request;
  // A disposed scope's targets may have been destroyed, so they are not even read.
  const { isInert } = scope;
  const prepared = prepare(kernel, isInert ? { ...request, targets: [], stagger: 0 } : request);
  const { revision } = stores;
  let starts = readStarts(kernel, prepared);
  // Users' code runs until the launch, and it may abort the signal or dispose of the scope.
  const canStart = (): boolean => prepared.count > 0 && !signal?.aborted && !scope.isDisposed;

  const hooks = hooksFor(kernel, prepared);
  if (canStart()) {
    coverWhole(prepared);
    if (request.replace) replaceTaggedRuns(kernel, prepared);
    for (const hook of hooks) hook.beforeLaunch(prepared);
    for (const willChange of observers.willChange)
      eachTarget(prepared, (target, channels) => willChange(scope, target, channels));
    if (stores.revision !== revision) starts = readStarts(kernel, prepared);
  }

  const run = runs.create(scope, settings, prepared.duration);
  if (!canStart()) {
    run.outcome = prepared.count || isInert ? 'stopped' : 'finished';
    run.clock = runs.stoppedClock(0);
    return run;
  }
  launch(kernel, run, prepared, starts);
  if (signal) stopOnAbort(kernel, run, signal);
  for (const [older, ref] of prepared.handOvers) dropTarget(kernel, older, ref, 'handedOver');
  for (const launched of observers.launched) launched(run, prepared.recipes[0], prepared);
  for (const hook of hooks) hook.afterLaunch?.(run, prepared);
  for (const started of observers.started) started(run);
  if (!kernel.screen?.showing) stopLostTargets(kernel);
  return run;
}

/** Starts a run, or throws and changes nothing. A run that has no target, or cannot start, has ended already. */
export function startRun(kernel: Kernel, request: RunRequest): Run {
  return kernel.stores.objects.styled.inOnePass(() => start(kernel, request));
}
