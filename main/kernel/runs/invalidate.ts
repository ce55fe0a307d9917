import { ALL_TARGETS, MOST_PATCHED } from '../../../src/protocol/commands.js';
import { overlap, type ChannelSet } from '../targets/channel-set.js';
import { controlRef, eachClaim, type Store } from './claims.js';
import { holdValues, isAheadOfEngine } from './holds.js';
import type { Kernel } from './kernel.js';
import { resendJump, rewind, rewindToScreen } from './resend.js';
import { dateFromScreen } from './run-time.js';
import type { Run, RunClaim } from './run.js';

type FenceKind = 'fence' | 'fenceWhenAnswered';

/**
 * The other runs' claims on some channels of a target, which are about to be taken back. Where there are many,
 * it leaves out those that this message has taken back to the same moment, for the same `purpose`.
 */
function rivalsOf(
  { connection, clock }: Kernel,
  store: Store,
  slot: number,
  channels: ChannelSet,
  cause: Run | undefined,
  purpose: string,
): RunClaim[] {
  const pile = store.pileOn(slot);
  if (!pile) {
    return store
      .claimsOn(slot)
      .filter((claim) => claim.run !== cause && overlap(claim.channels, channels));
  }
  const occasion = `${connection.seq} ${clock.shown} ${connection.commandTime.before}`;
  const rivals = pile.take(channels, purpose, occasion).filter(({ run }) => run !== cause);
  // The cause is not taken back now, so the next call must find it.
  for (const claim of cause ? pile.ofRun(cause) : []) store.gate?.update(slot, claim);
  return rivals;
}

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
  for (const invalidated of kernel.observers.invalidated) invalidated(store, slot, channels, cause);
  for (const claim of rivalsOf(kernel, store, slot, channels, cause, cause ? 'control' : 'set')) {
    const { run } = claim;
    if (!cause || !resendJump(kernel, run))
      rewindToScreen(kernel, run, controlRef(store, slot, claim));
  }
  store.gate?.fence(slot, channels);
}

/**
 * A run is about to start, or to move differently, from the date. Other runs on its channels go back to the date
 * and are computed again with it. Their frames are still good to show until the engine's answer comes.
 * `ownFence` is for a run whose own frames are outdated too.
 */
export function recomputeOverlap(kernel: Kernel, cause: Run, ownFence?: FenceKind): void {
  const { clock } = kernel;
  if (!clock.dated || cause.refs.length > MOST_PATCHED) return;
  if (ownFence) noteFence(kernel, cause, ALL_TARGETS, ownFence);
  eachClaim(kernel, cause, ALL_TARGETS, (store, slot, { channels }) => {
    if (!ownFence && store.claimCount(slot) < 2) return;
    const others = rivalsOf(kernel, store, slot, channels, cause, ownFence ?? 'overlap');
    // Values that the page has computed itself would be taken back by the frames that are on their way.
    const isAhead = others.some(({ run }) => isAheadOfEngine(kernel, run));
    const fence = isAhead ? 'fence' : (ownFence ?? 'fenceWhenAnswered');
    for (const claim of others) {
      const { run } = claim;
      const ref = controlRef(store, slot, claim);
      // The compositor has gone on since the last frame, and must not be taken back to it.
      if (run.route.timeSource && !clock.isHandlingEvent) dateFromScreen(kernel, run);
      noteFence(kernel, run, ref, fence);
      rewind(kernel, run, ref, run.clock.peek(clock.date.before, run.lastTime));
    }
    if (ownFence || others.length) store.gate?.[fence](slot, channels);
  });
}

function noteFence(kernel: Kernel, run: Run, ref: number, fence: FenceKind): void {
  if (fence === 'fence') holdValues(kernel, run, ref);
  else run.changeControls().recomputedSeq = kernel.connection.seq;
}

/** Opens or shuts a run's channels after a control. If the run has `moved`, what was computed before is shut out. */
export function updateGates(kernel: Kernel, run: Run, onlyRef: number, moved: boolean): void {
  // A setter may be calling in the middle of a frame, and what the frame has queued must not land afterwards.
  kernel.stores.objects.flush();
  eachClaim(kernel, run, onlyRef, (store, slot, claim) => {
    store.gate?.update(slot, claim);
    if (moved) invalidate(kernel, store, slot, claim.channels, run);
  });
}
