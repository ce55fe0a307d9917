// The controls that take a run to another time at once. The engine answers them with a patch.

import { ALL_TARGETS, DRIVE_BACK, DRIVE_FORWARD } from '../../../src/protocol/commands.js';
import { retime } from './controls.js';
import { updateGates } from './invalidate.js';
import type { Kernel } from './kernel.js';
import { sendFinish, sendSeek } from './resend.js';
import { timeOf } from './run-time.js';
import type { Run } from './run.js';

/** The run must not have ended. */
export function seek(kernel: Kernel, run: Run, time: number): void {
  run.changeControls().keepsCallbacks = false;
  sendSeek(kernel, run, Math.min(Math.max(time, 0), run.duration));
  updateGates(kernel, run, ALL_TARGETS, true);
  retime(kernel, run);
  for (const sought of kernel.observers.sought) sought(run);
}

/** A driver's seek. Going forward, it fires the callbacks on the way, and no later one takes those back. */
export function driveTo(
  kernel: Kernel,
  run: Run,
  time: number,
  way = time > timeOf(kernel, run) ? DRIVE_FORWARD : DRIVE_BACK,
): void {
  run.changeControls().keepsCallbacks = true;
  sendSeek(kernel, run, time, way);
  updateGates(kernel, run, ALL_TARGETS, true);
  if (way >= DRIVE_BACK) for (const sought of kernel.observers.sought) sought(run);
}

export function finish(kernel: Kernel, run: Run): void {
  if (run.outcome || run.controls.isFinishing) return;
  if (run.endTime === Infinity)
    throw new RangeError('finish: an endless run has no end to go to. Use stop().');
  if (run.group) run.group.pausedAt = undefined;
  sendFinish(kernel, run, run.endTime);
  updateGates(kernel, run, ALL_TARGETS, true);
}
