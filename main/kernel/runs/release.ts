// Ending runs, and setting values. They are in one file because each may cause the other: a stopped blink
// sets its target's visibility, and a target that throws when it is set has its runs stopped.

import { VISIBLE, channelName, visibleAtRest } from '../../../src/channels.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { BLINK } from '../../../src/protocol/ops.js';
import { channelSetOf, writtenChannels } from '../targets/channel-set.js';
import type { ChannelValues } from '../targets/store.js';
import { slotOf } from '../targets/stores.js';
import { NO_ACTION } from './action-info.js';
import { eachClaim } from './claims.js';
import { retime } from './controls.js';
import { invalidate } from './invalidate.js';
import type { Kernel } from './kernel.js';
import type { Departure } from './observers.js';
import { dateFromScreen, timeOnScreen } from './run-time.js';
import type { Run } from './run.js';

/**
 * Gives up a run's claims on one of its own targets, or with ALL_TARGETS all its claims. Where the run is
 * `'stopped'`, the targets keep the values shown, and other runs carry on from those. It returns the
 * targets that were left in a blink, each with the visibility to go back to.
 */
function releaseClaims(kernel: Kernel, run: Run, ref: number, how: Departure): Map<object, number> {
  const { connection, observers } = kernel;
  kernel.stores.revision++;
  // The engine's values matter afterwards only to other runs, and to a store whose values it keeps.
  let valuesMatter = false;
  if (how === 'stopped') {
    dateFromScreen(kernel, run);
    eachClaim(kernel, run, ref, (store, slot) => {
      valuesMatter ||= !!store.whole || store.claimCount(slot) > 1;
    });
  }
  if (valuesMatter && (!run.paused || run.controls.awaitsValues))
    connection.commands.rewind(run.id, ref, timeOnScreen(kernel, run, ref));
  if (ref === ALL_TARGETS) connection.commands.release(run.id);
  else connection.commands.dropTarget(run.id, ref);

  const leftBlinking = new Map<object, number>();
  let blinks: boolean | undefined;
  eachClaim(kernel, run, ref, (store, slot, claim) => {
    if (ref !== ALL_TARGETS && claim.named) return;
    const { channels } = claim;
    // A finished run may be in a blink too: one that is played backwards ends on its first, hidden moment.
    if (how !== 'handedOver' && channels.mask & (1 << VISIBLE) && (blinks ??= run.hasOp(BLINK))) {
      const value = store.blinking.get(slot);
      if (value) leftBlinking.set(store.targetAt(slot), visibleAtRest(value));
    }
    for (const releasing of observers.releasing) releasing(store, slot, claim);
    store.removeClaim(slot, claim);
    for (const released of observers.released) released(store, slot, claim, how);
    if (valuesMatter) invalidate(kernel, store, slot, channels, run);
  });
  return leftBlinking;
}

function endBlinks(kernel: Kernel, leftBlinking: Map<object, number>): void {
  for (const [target, value] of leftBlinking)
    if (kernel.stores.find(target)) setValues(kernel, target, new Map([[VISIBLE, value]]));
}

export function endRun(kernel: Kernel, run: Run, how: Departure = 'stopped'): void {
  // A setter may be calling in the middle of a frame, and what the frame has queued must not land afterwards.
  kernel.stores.objects.flush();
  if (run.outcome) return;
  const { connection, runs } = kernel;
  for (const ending of kernel.observers.ending) ending(run, how);
  const finished = how === 'finished';
  const time = finished ? run.endTime : timeOnScreen(kernel, run);
  const leftBlinking = releaseClaims(kernel, run, ALL_TARGETS, how);
  run.outcome = finished ? how : 'stopped';
  run.clock = runs.stoppedClock(time);
  for (const program of [run.program, ...(run.group?.programs ?? [])])
    connection.programs.release(program);
  runs.leaveGroups(run);
  // A playback that the user keeps must not keep its targets alive.
  run.channels = NO_ACTION;
  run.group = undefined;
  endBlinks(kernel, leftBlinking);
  runs.remove(run);
}

/** Stops a run on one of its own targets, or with ALL_TARGETS on all. */
export function dropTarget(
  kernel: Kernel,
  run: Run,
  ref: number,
  how: Departure = 'stopped',
): void {
  kernel.stores.objects.flush();
  if (run.outcome || ref === ALL_TARGETS) return endRun(kernel, run, how);
  // A target that is in a list twice has two claims.
  const claims = kernel.stores.at(ref)?.claimsOf(slotOf(ref), run) ?? [];
  const count = claims.filter(({ named }) => !named).length;
  if (count === (run.group?.remaining ?? 1)) return endRun(kernel, run, how);
  if (!count) return;
  const group = run.changeGroup();
  group.remaining -= count;
  (group.dropped ??= new Set()).add(ref);
  group.pausedAt?.delete(ref);
  endBlinks(kernel, releaseClaims(kernel, run, ref, how));
  retime(kernel, run);
}

/** Stops what runs on a target that is gone, and what follows it. Timelines that only name it go on. */
export function stopRunsOn(kernel: Kernel, target: object): void {
  const store = kernel.stores.find(target);
  const slot = store?.find(target);
  if (!store || slot === undefined) return;
  for (const { run, channels, named } of store.claimsOn(slot)) {
    if (!named) dropTarget(kernel, run, store.refOf(slot));
    else if (channels.reads) endRun(kernel, run);
  }
}

/** Stops the runs that write the channels on which a target has refused a value, and says whether there were any. */
function stopRefusedRuns(
  kernel: Kernel,
  target: object,
  isRefused: (channel: string) => boolean,
): boolean {
  const { objects } = kernel.stores;
  const slot = objects.find(target);
  const refused = objects
    .claimsOn(slot)
    .filter(({ channels }) => writtenChannels(channels).map(channelName).some(isRefused));
  for (const { run, named } of refused) dropTarget(kernel, run, named ? ALL_TARGETS : slot!);
  return refused.length > 0;
}

/** Stops the runs on the targets that were found destroyed or that threw, and reports the errors. */
export function stopLostTargets(kernel: Kernel): void {
  const { lost } = kernel.stores.objects;
  if (!lost.length) return;
  const refusing = new Set<object>();
  for (const { target, errors, isRefused } of lost.splice(0)) {
    if (!isRefused) stopRunsOn(kernel, target);
    // A run that has had several values refused at once is reported once.
    else if (!stopRefusedRuns(kernel, target, isRefused) && refusing.has(target)) continue;
    refusing.add(target);
    for (const error of errors) kernel.report(error);
  }
}

/** Writes values to a target, and tells the engine nothing. */
export function showValues(kernel: Kernel, target: object, values: ChannelValues): void {
  kernel.stores.revision++;
  try {
    kernel.stores.find(target)?.writeNow(target, values);
  } catch (error) {
    stopRunsOn(kernel, target);
    kernel.report(error);
  }
}

/** A To step of no length, shown at once. The values have been checked. */
export function setValues(kernel: Kernel, target: object, values: ChannelValues): void {
  const store = kernel.stores.storeOf('set', target);
  const channels = channelSetOf(values.keys());
  for (const willSet of kernel.observers.willSet) willSet(target, channels, values);
  const slot = store.find(target);
  if (slot !== undefined) {
    invalidate(kernel, store, slot, channels);
    if (values.has(VISIBLE)) store.blinking.delete(slot);
    for (const [channel, value] of values) {
      if (store.whole || store.isClaimed(slot, channel))
        kernel.connection.commands.set(store.refOf(slot), channel, value);
    }
  }
  showValues(kernel, target, values);
  for (const didSet of kernel.observers.didSet) didSet(target);
}

/** Ends every run, and the engine. */
export function closeKernel(kernel: Kernel): void {
  if (kernel.closed) return;
  kernel.connection.close();
  kernel.rootScope.disposed = true;
  for (const run of kernel.runs.byId) if (run) endRun(kernel, run);
  for (const closed of kernel.observers.closed) closed();
  kernel.rootScope.tellDisposed(kernel);
  kernel.noteChangesDone();
}

/** No engine can be had. */
export function failKernel(kernel: Kernel, error: unknown): void {
  if (kernel.closed) return;
  closeKernel(kernel);
  kernel.report(error);
}
