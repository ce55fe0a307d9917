// The controls that reach many runs: those of a scope, or those on a target.

import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { StoredTarget } from '../targets/stored-target.js';
import { isWhole, slotOf } from '../targets/stores.js';
import { isTargetPaused, type Store } from './claims.js';
import { changeRate, retime, setTargetPaused } from './controls.js';
import type { Kernel } from './kernel.js';
import { dropTarget } from './release.js';
import type { RunScope } from './run-scope.js';
import type { Run } from './run.js';

/** Which of a scope's runs a control is for. Without targets it is for all, and without a tag for any. */
export interface Selection {
  readonly scope: RunScope;
  readonly targets?: readonly object[] | undefined;
  readonly tag?: string | undefined;
}

/** Visits the selected runs: each with the ref of a target that is its own, or with ALL_TARGETS. */
export function eachRun(
  { stores, runs }: Kernel,
  { scope, targets, tag }: Selection,
  visit: (run: Run, ref: number) => void,
): void {
  const matches = (run: Run): boolean =>
    (tag === undefined || run.settings.tag === tag) && scope.contains(run.scope);
  for (const run of targets ? [] : runs.inScope(scope)) if (matches(run)) visit(run, ALL_TARGETS);
  for (const target of targets ?? []) {
    const store = stores.find(target);
    if (!store) continue;
    const whole = isWhole(target) ? store.whole : undefined;
    for (const run of whole ? runs.onWhole(whole) : []) if (matches(run)) visit(run, ALL_TARGETS);
    for (const slot of whole ? store.slots : [store.find(target)]) {
      for (const { run, named } of store.claimsOn(slot)) {
        const wasVisited = whole && run.group?.whole === whole;
        if (!named && !wasVisited && matches(run)) visit(run, store.refOf(slot as number));
      }
    }
  }
}

export function stopRuns(kernel: Kernel, selection: Selection): void {
  if (!selection.targets && selection.tag === undefined)
    for (const stopping of kernel.observers.stopping) stopping(selection.scope);
  eachRun(kernel, selection, (run, ref) => dropTarget(kernel, run, ref));
}

/** Ends a nested scope for good. It is marked first, so that no code that is called on the way can start anything in it. */
export function disposeScope(kernel: Kernel, scope: RunScope): void {
  scope.disposed = true;
  stopRuns(kernel, { scope });
  scope.tellDisposed(kernel);
}

/** Call it after a scope's pause or time scale has changed. */
export function retimeScope(kernel: Kernel, scope: RunScope): void {
  for (const run of kernel.runs.inScope(scope)) retime(kernel, run);
}

/** A tick that was computed at a time scale above this covers too much to be shown slowly. */
const COARSE_SCALE = 2;

export function setTimeScale(kernel: Kernel, scope: RunScope, scale: number): void {
  const before = scope.timeScale;
  if (scale === before) return;
  scope.timeScale = scale;
  if (scope.parent) return retimeScope(kernel, scope);
  const { connection, clock } = kernel;
  clock.setPace(undefined, scale);
  connection.commands.setTimeScale(scale);
  if (!kernel.manual && before > COARSE_SCALE && scale < before / 2) {
    // The engine is ahead by ticks of the old length, so it is taken back to the date.
    for (const run of kernel.runs.byId)
      if (run?.activity && !run.controls.isFinishing) changeRate(kernel, run, run.rate);
    connection.commands.restartClock();
  }
  for (const retimed of kernel.observers.retimed) retimed(undefined, ALL_TARGETS);
}

export function setPaused(kernel: Kernel, { scope, targets }: Selection, paused: boolean): void {
  if (!targets) {
    scope.paused = paused;
    return retimeScope(kernel, scope);
  }
  for (const target of targets) {
    scope.setTargetPaused(StoredTarget.identityOf(target), paused);
    eachRun(kernel, { scope, targets: [target] }, (run, ref) => {
      // Another scope around the run may have paused the target too.
      if (ref !== ALL_TARGETS) {
        const store = kernel.stores.at(ref) as Store;
        setTargetPaused(kernel, run, ref, isTargetPaused(run, store, slotOf(ref)));
      }
      retime(kernel, run);
    });
  }
}
