// The controls that change how a run's time passes.

import { ALL_TARGETS, MOST_PATCHED } from '../../../src/protocol/commands.js';
import { recomputeOverlap, updateGates } from './invalidate.js';
import type { Kernel } from './kernel.js';
import { restartClock, sendClock } from './resend.js';
import { dateFromScreen, hasBegun, timeOf } from './run-time.js';
import type { Route, Run, RunSettings } from './run.js';

/** Tells the engine of any change in whether a run is paused, or in its rate. */
export function retime(kernel: Kernel, run: Run): void {
  if (run.outcome || run.controls.isFinishing) return;
  run.settings.driver?.reconsider();
  const { connection } = kernel;
  const paused = run.wantsPause;
  const rate = run.settings.speed * run.scope.rate;
  if (paused === run.paused && rate === run.rate) return;
  if (!paused && !run.paused) return changeRate(kernel, run, rate);
  dateFromScreen(kernel, run);
  const time = timeOf(kernel, run);
  const begun = hasBegun(kernel, run);
  const pausing = paused && !run.paused;
  if (pausing) {
    connection.commands.rewind(run.id, ALL_TARGETS, time);
    run.changeControls().pause(connection.seq);
  }
  run.paused = paused;
  run.rate = rate;
  restartClock(kernel, run, time, begun);
  updateGates(kernel, run, ALL_TARGETS, pausing);
  if (!paused) recomputeOverlap(kernel, run);
}

/** Has a run that is not paused go on at a rate. */
export function changeRate(kernel: Kernel, run: Run, rate: number): void {
  const { connection, clock, tickRate } = kernel;
  // Reading the time drops the changes of rate that the screen has passed.
  timeOf(kernel, run);
  // An ending that is on its way stands, unless the run no longer heads for it.
  if (Math.sign(rate) !== Math.sign(run.rate)) run.changeControls().discardEnding(connection.seq);
  if (!clock.dated) {
    run.rate = rate;
    run.clock = run.clock.withRate(rate / tickRate, connection.commandTime);
    return sendClock(kernel, run);
  }
  // The date is final from here on, since the compositor does not wait for the end of a long task.
  const date = run.route.timeSource?.() ?? clock.date.before;
  // What the engine has sent beyond the date is no longer due when it said.
  if (run.clock.peek(date, run.duration) !== run.endTime || run.group?.overruns)
    run.changeControls().postpone(connection.seq);
  // A frame at the old rate would go further than the next at a much lower one.
  const brakes = rate / run.rate < 0.5 && !run.route.timeSource && run.refs.length <= MOST_PATCHED;
  run.rate = rate;
  run.clock = run.clock.withRate(rate / tickRate, { before: date, start: date });
  sendClock(kernel, run, undefined, false, date);
  recomputeOverlap(kernel, run, brakes ? 'fence' : 'fenceWhenAnswered');
}

export function changeSettings(kernel: Kernel, run: Run, change: Partial<RunSettings>): void {
  if (run.outcome) return;
  run.settings = { ...run.settings, ...change };
  retime(kernel, run);
}

/** Pauses or resumes one of a run's own targets. The caller then calls `retime`. */
export function setTargetPaused(kernel: Kernel, run: Run, ref: number, paused: boolean): void {
  const since = run.group?.pausedAt?.get(ref);
  if (run.outcome || run.controls.isFinishing || paused === (since !== undefined)) return;
  const { connection } = kernel;
  const group = run.changeGroup();
  dateFromScreen(kernel, run);
  const time = timeOf(kernel, run);
  if (paused) (group.pausedAt ??= new Map()).set(ref, time);
  else group.pausedAt?.delete(ref);
  // A run with one target is simply paused by `retime`.
  if (!group.refs) return;
  group.overruns = true;
  run.changeControls().postpone(connection.seq);
  connection.commands.pauseTarget(run.id, ref, paused ? time : undefined);
  // A target that was paused for a while has its events that much later in the run.
  if (since !== undefined) (group.lags ??= new Map()).set(ref, run.lagOf(ref) + time - since);
  kernel.runs.recount(run);
  for (const retimed of kernel.observers.retimed) retimed(run, ref);
  updateGates(kernel, run, ref, paused);
}

export function setRoute(kernel: Kernel, run: Run, route: Route): void {
  run.route = route;
  kernel.runs.recount(run);
}
