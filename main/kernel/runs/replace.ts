import { BLINK, SPRING } from '../../../src/protocol/ops.js';
import { writesAny } from '../targets/channel-set.js';
import { infoOf } from './action-info.js';
import { controlRef } from './claims.js';
import type { Kernel } from './kernel.js';
import { indicesOf, recipeAt, startsAtOnce, type PreparedRun } from './prepared-run.js';
import { dropTarget } from './release.js';
import type { Run, RunClaim } from './run.js';

/**
 * Visits the claims of the older runs that a new run could take the place of. `index` is that of the new
 * run's target, and `target` is the one that is claimed: for a played run, one that its action moves.
 */
export function eachOlderClaim(
  { stores }: Kernel,
  prepared: PreparedRun,
  visit: (claim: RunClaim, ref: number, index: number, target: object | undefined) => void,
): void {
  const played = !prepared.request.targets;
  // A timeline claims many targets, and is visited once.
  const timelines = new Set<Run>();
  for (const index of indicesOf(prepared)) {
    const info = infoOf(recipeAt(prepared, index));
    const own = prepared.targets?.[index];
    for (const [target, channels] of played ? (info.namedTargets ?? []) : [[own, info] as const]) {
      const store = target ? stores.find(target) : prepared.wholeStore;
      const slot = target ? store?.find(target) : index;
      if (!store || slot === undefined || (played && !writesAny(channels))) continue;
      for (const claim of store.claimsOn(slot)) {
        const { run, named } = claim;
        if (run.outcome || run.controls.isFinishing || timelines.has(run)) continue;
        // A run that only names the target gives way only to a played run, and only if it is a timeline itself.
        if (named && (!played || run.group?.refs)) continue;
        if (named) timelines.add(run);
        visit(claim, controlRef(store, slot, claim), index, target);
      }
    }
  }
}

/** Stops the runs that a new one replaces by its tag, or has them hand over to it once it is launched. */
export function replaceTaggedRuns(kernel: Kernel, prepared: PreparedRun): void {
  const { scope, settings } = prepared.request;
  eachOlderClaim(kernel, prepared, ({ run }, ref, index) => {
    if (run.settings.tag !== settings.tag || !scope.contains(run.scope)) return;
    const { relative, ops } = infoOf(recipeAt(prepared, index));
    // A spring needs the older run's velocity. On an undated clock, any To step starts from the engine's own
    // value, which a target may have rounded or clamped.
    const needsOlder = !relative && (ops.has(SPRING) || !kernel.clock.dated);
    const carriesOn = needsOlder && startsAtOnce(prepared, index) && !run.hasOp(BLINK);
    if (carriesOn) prepared.handOvers.push([run, ref]);
    else dropTarget(kernel, run, ref);
  });
}
