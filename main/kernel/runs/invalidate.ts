import { overlap, type ChannelSet } from '../targets/channel-set.js';
import { controlRef, eachClaim, type Store } from './claims.js';
import type { Kernel } from './kernel.js';
import { resendJump, rewind } from './resend.js';
import type { Run } from './run.js';

/**
 * Shuts out what was computed earlier for some channels of a target. Other runs on them go back to the
 * time shown and are computed again, so that they lose nothing, their endings included. The `cause` is
 * the run that was controlled. Without one the channels are being set, which overrides a seek or finish.
 */
export function invalidate(
  kernel: Kernel,
  store: Store,
  slot: number,
  channels: ChannelSet,
  cause?: Run,
): void {
  for (const invalidated of kernel.observers.invalidated) invalidated(store, slot, channels);
  for (const claim of store.claimsOn(slot)) {
    const { run } = claim;
    if (run === cause || !overlap(claim.channels, channels)) continue;
    if (!cause || !resendJump(kernel, run)) rewind(kernel, run, controlRef(store, slot, claim));
  }
  store.gate?.fence(slot, channels);
}

/** Opens or shuts a run's channels after a control. If the run has `moved`, what was computed before is shut out. */
export function updateGates(kernel: Kernel, run: Run, onlyRef: number, moved: boolean): void {
  // A setter may be calling in the middle of a frame, and what the frame has queued must not land afterwards.
  kernel.stores.objects.flush();
  eachClaim(kernel, run, onlyRef, (store, slot, { channels }) => {
    store.gate?.update(slot);
    if (moved) invalidate(kernel, store, slot, channels, run);
  });
}
