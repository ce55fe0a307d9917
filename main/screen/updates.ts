// What follows the writing of values: `onUpdate` calls, and the end of the wait for a seek's values.

import type { Kernel } from '../kernel/runs/kernel.js';
import { clockOf, clockOfTarget, hasBegun, timeOf } from '../kernel/runs/run-time.js';
import type { Run } from '../kernel/runs/run.js';
import { slotOf } from '../kernel/targets/stores.js';

/**
 * A number that changes whenever a run's values may have. On the real clock the run's time would not do: it
 * reaches the end before the values of its last tick do, and stands still while only one channel is held.
 */
function progressOf(kernel: Kernel, run: Run): number {
  if (kernel.manual || !run.rate) return timeOf(kernel, run);
  return clockOf(kernel, run) + clockOfTarget(kernel, run);
}

export function callOnUpdate(kernel: Kernel, run: Run): void {
  const { onUpdate } = run.settings;
  if (!onUpdate) return;
  kernel.runs.updating.set(run, progressOf(kernel, run));
  for (const ref of run.refs) {
    if (run.outcome || run.hasDropped(ref)) continue;
    try {
      onUpdate(kernel.stores.at(ref)?.targetAt(slotOf(ref)) as never);
    } catch (error) {
      kernel.report(error);
    }
  }
}

/** A frame has been written. */
export function updateRuns(kernel: Kernel): void {
  for (const [run, updatedAt] of kernel.runs.updating) {
    const isLive = run.activity && !run.controls.awaitsValues && hasBegun(kernel, run);
    if (isLive && progressOf(kernel, run) !== updatedAt) callOnUpdate(kernel, run);
  }
}

/** The values of the seeks and finishes up to message `seq` have been written. */
export function noteValuesShown(kernel: Kernel, seq: number): void {
  const { awaitingValues } = kernel.runs;
  if (!awaitingValues.size) return;
  for (const run of awaitingValues) {
    if (run.controls.valuesSeq > seq) continue;
    awaitingValues.delete(run);
    run.changeControls().showValues();
    callOnUpdate(kernel, run);
  }
}
