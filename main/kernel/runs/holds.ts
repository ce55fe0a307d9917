// A streamed run's targets may not show the screen's clock: behind a fence they stand still until the engine
// answers, and a late engine's answer may stop short of that clock. A control must go by what they do show.

import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { Kernel } from './kernel.js';
import type { Hold } from './pending-controls.js';
import type { Run } from './run.js';

function latestHold({ controls, group }: Run, ref: number): Hold | undefined {
  const [ofAll, own] = [controls.hold, group?.holds?.get(ref)];
  return own && own.seq >= (ofAll?.seq ?? 0) ? own : ofAll;
}

/** The engine's clock that a streamed run's values stand at, on one of its own targets or on ALL_TARGETS. */
export function clockOfValues({ screen, clock }: Kernel, run: Run, ref: number): number {
  if (!screen) return clock.shown;
  const hold = latestHold(run, ref);
  const seq = hold?.seq ?? run.firstSeq;
  const written = screen.clockWritten(seq, run.controls.recomputedSeq);
  // The clock may have been set back since the hold began.
  return Math.max(written, Math.min(hold?.clock ?? 0, Math.max(clock.shown, clock.latestDate)));
}

/** Whether the page has written values for a run that the engine's have yet to reach. */
export function isAheadOfEngine({ screen }: Kernel, { controls, firstSeq }: Run): boolean {
  const { hold } = controls;
  return hold?.seq === firstSeq && hold.clock > (screen?.clockWritten(firstSeq, 0) ?? 0);
}

/** Call it when a fence is about to keep frames off one of a run's own targets, or off ALL_TARGETS. */
export function holdValues(kernel: Kernel, run: Run, ref: number): void {
  if (kernel.manual || !run.needsFrames) return;
  const hold = { seq: kernel.connection.seq, clock: clockOfValues(kernel, run, ref) };
  if (ref !== ALL_TARGETS && run.group?.refs) (run.group.holds ??= new Map()).set(ref, hold);
  else run.changeControls().hold = hold;
}
