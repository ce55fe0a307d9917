import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { TargetStore } from '../targets/store.js';
import { slotOf } from '../targets/stores.js';
import type { Kernel } from './kernel.js';
import type { Run, RunClaim } from './run.js';

export type Store = TargetStore<RunClaim>;

/** Visits a run's claims on one ref, or with ALL_TARGETS on its own and its named targets. */
export function eachClaim(
  { stores }: Kernel,
  run: Run,
  onlyRef: number,
  visit: (store: Store, slot: number, claim: RunClaim) => void,
): void {
  for (const refs of onlyRef === ALL_TARGETS
    ? [run.refs, run.group?.namedRefs ?? []]
    : [[onlyRef]]) {
    for (const ref of refs) {
      const store = stores.at(ref);
      if (!store) continue;
      for (const claim of store.claimsOf(slotOf(ref), run)) visit(store, slotOf(ref), claim);
    }
  }
}

/** Whether no other run claims any of a claim's channels. */
export function isAlone(store: Store, slot: number, { run, channels }: RunClaim): boolean {
  return !store.someClaim(slot, channels, (other) => other.run !== run);
}

/** The ref by which a claim's run is controlled. A named target is controlled only with all the others. */
export function controlRef(store: Store, slot: number, { named }: RunClaim): number {
  return named ? ALL_TARGETS : store.refOf(slot);
}

/**
 * Whether a scope has paused one of a run's own targets. Pausing a whole store pauses each of its targets,
 * unless the run is on the whole store, and so is paused as one.
 */
export function isTargetPaused({ scope, group }: Run, store: Store, slot: number): boolean {
  return (
    scope.isTargetPaused(store.knownTargetAt(slot)) ||
    (!group?.whole && scope.isTargetPaused(store.whole))
  );
}
