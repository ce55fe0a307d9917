import { VISIBLE, visibleAtRest } from '../../src/channels.js';
import { ALL_TARGETS, DROP_TARGET, RELEASE, REWIND } from '../../src/protocol/commands.js';
import type { Outcome } from './extras.js';
import type { Run } from './run.js';
import { channelsOf } from './survey.js';

/**
 * Gives up a run's claims on one of its own targets, or with ALL_TARGETS all its claims. Where it is
 * `'stopped'`, the targets keep the values shown, and other runs carry on from those.
 */
export function releaseClaims(run: Run, ref: number, how: Outcome | 'handedOver'): void {
  const { core } = run;
  const out = core.outbox.commands;
  let blinks: boolean | undefined;
  const restores: (() => void)[] = [];
  // The engine's values matter afterwards only to other runs, and to a batch, whose values they are.
  let shared = false;
  if (how === 'stopped')
    run.eachClaim(
      (slots, slot) => void (shared ||= slots.stage > 0 || slots.claimsOn(slot).length > 1),
      ref,
    );
  if (shared && (!run.paused || run.extras?.awaitedPatch))
    out.push(REWIND, run.id, ref, run.timeOnScreen);
  if (ref === ALL_TARGETS) out.push(RELEASE, run.id);
  else out.push(DROP_TARGET, run.id, ref);
  run.eachClaim((slots, slot, claim) => {
    const { footprint, program } = claim;
    if (ref !== ALL_TARGETS && program < 0) return;
    // A blink that ends by going backwards ends on its first moment, which is hidden.
    const blinking =
      how !== 'handedOver' && footprint.mask & (1 << VISIBLE) && (blinks ??= run.blinks)
        ? slots.blinking.get(slot)
        : undefined;
    const target = blinking && slots.targetAt(slot);
    if (target)
      restores.push(() => core.set(target, new Map([[VISIBLE, visibleAtRest(blinking)]])));
    if (core.entrances && !slots.stage && slots.claimsOn(slot).length > 1)
      for (const channel of channelsOf(footprint))
        core.entrances.forget(slots.targetAt(slot), channel, run);
    slots.unclaim(slot, claim);
    core.compositor.leave(slots, slot, footprint.mask, how === 'finished');
    if (shared) core.disturb(slots, slot, footprint, run);
  }, ref);
  for (const restore of restores) restore();
}
