// The commands that make the engine compute a run's values anew. None of them touches another run.

import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { holdValues } from './holds.js';
import type { Kernel } from './kernel.js';
import {
  clockOfTarget,
  dateFromScreen,
  hasBegun,
  setClock,
  timeOf,
  timeOnScreen,
} from './run-time.js';
import type { Run } from './run.js';

/** Tells the engine and the observers a run's rate and pause. With a `time`, the run goes on from there. */
export function sendClock(
  kernel: Kernel,
  run: Run,
  time?: number,
  fresh?: boolean,
  date?: number,
): void {
  if (run.controls.phase === 'resting') run.changeControls().retime();
  run.changeControls().rewound = undefined;
  for (const retimed of kernel.observers.retimed) retimed(run, ALL_TARGETS);
  kernel.connection.commands.setClock(run, time, fresh, date);
  kernel.runs.recount(run);
}

/** Has a run's time go on from `time`, on the page and in the engine. */
export function restartClock(kernel: Kernel, run: Run, time: number, begun: boolean): void {
  // The new clock stands at `time` until its date, and so must the run until its new values come.
  run.changeControls().hold = { seq: kernel.connection.seq, clock: 0 };
  setClock(kernel, run, time, begun);
  run.changeControls().discardEnding(kernel.connection.seq);
  sendClock(kernel, run, time, !begun);
}

export function sendSeek(kernel: Kernel, run: Run, time: number, way = 0): void {
  const { connection } = kernel;
  run.changeControls().seek(connection.seq, timeOnScreen(kernel, run));
  connection.commands.seek(run.id, time, way);
  restartClock(kernel, run, time, time > 0 || hasBegun(kernel, run));
  kernel.runs.awaitingValues.add(run);
}

export function sendFinish(kernel: Kernel, run: Run, endTime: number): void {
  const { connection, runs } = kernel;
  run.changeControls().finish(connection.seq, timeOnScreen(kernel, run));
  run.clock = runs.stoppedClock(endTime);
  connection.commands.finish(run.id);
  runs.recount(run);
  runs.awaitingValues.add(run);
}

/**
 * Asks again for the values of a seek or finish that an earlier message asked for, if they are not on
 * screen yet. A new fence is about to shut out the answer that is on its way. It says whether it asked.
 */
export function resendJump(kernel: Kernel, run: Run): boolean {
  const { awaitsValues, isFinishing, valuesSeq } = run.controls;
  if (!awaitsValues || valuesSeq === kernel.connection.seq || kernel.screen?.hasShown(valuesSeq))
    return false;
  (isFinishing ? sendFinish : sendSeek)(kernel, run, timeOf(kernel, run));
  return true;
}

/** Has the engine take back what it computed for a run beyond a time, and compute it again. */
export function rewind(kernel: Kernel, run: Run, ref: number, time: number): void {
  if (run.paused || run.controls.isFinishing) return;
  const { commands, seq } = kernel.connection;
  // A timeline is taken back as a whole, and a call may ask for that once for each of its targets.
  const controls = run.changeControls();
  if (controls.rewound?.[0] === seq && controls.rewound[1] === time) return;
  controls.rewound = ref === ALL_TARGETS ? [seq, time] : undefined;
  if (run.rate < 0 ? time <= 0 : time >= run.duration && !run.group?.overruns) {
    // A late engine has some of the run left, which must not land on top of what comes next.
    if (kernel.clock.dated && run.activity) commands.reachEnd(run.id, ref);
    return;
  }
  controls.discardEnding(seq);
  commands.rewind(run.id, ref, time);
}

/** Rewinds a run to the time that its target shows, for a fence that is about to keep later values off. */
export function rewindToScreen(kernel: Kernel, run: Run, ref: number): void {
  const time = timeOf(kernel, run, clockOfTarget(kernel, run, ref));
  dateFromScreen(kernel, run);
  holdValues(kernel, run, ref);
  rewind(kernel, run, ref, time);
}
