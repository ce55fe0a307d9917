import { labels } from '../../src/actions/labels.js';
import { checkNumber, refuse } from '../../src/check.js';
import { FINISH, SEEK } from '../../src/protocol/commands.js';
import { RunClock } from './run-clock.js';
import type { Run } from './run.js';

// The controls that take a run to another time at once. The engine answers them with a patch.

export function seek(run: Run, timeOrLabel: number | string): void {
  if (typeof timeOrLabel !== 'string' && timeOrLabel !== run.duration)
    checkNumber('seek', 'time', timeOrLabel);
  if (run.outcome) return;
  const [{ labelled }] = run.surveys;
  const asked =
    typeof timeOrLabel === 'string'
      ? labelled && labels.search?.(labelled, timeOrLabel)
      : timeOrLabel;
  if (asked === undefined || asked === Infinity)
    refuse('seek', 'timeOrLabel', 'a time or the name of a label() in the action', timeOrLabel);
  const time = Math.min(Math.max(asked, 0), run.duration);
  const { core, more } = run;
  if (more.finishing && more.awaitedPatch === core.outbox.seq) {
    more.undoneFinishes = more.undoneSeq === more.awaitedPatch ? more.undoneFinishes + 1 : 1;
    more.undoneSeq = more.awaitedPatch;
  }
  more.timeBeforePatch = run.timeOnScreen;
  more.finishing = false;
  more.seekSeq = core.outbox.seq;
  core.events.forget(run);
  core.outbox.commands.push(SEEK, run.id, time);
  run.restart(time, time > 0 || run.begun);
  awaitPatch(run);
  run.retime();
}

export function finish(run: Run): void {
  if (run.outcome || run.extras?.finishing) return;
  const time = run.rate < 0 ? 0 : run.duration;
  if (time === Infinity)
    throw new RangeError('finish: an endless run has no end to go to. Use stop().');
  const { core, more } = run;
  more.timeBeforePatch = run.timeOnScreen;
  more.finishing = true;
  more.heldAt = undefined;
  run.controlSeq = core.outbox.seq;
  run.clock = new RunClock(time, 0, core.outbox.landing, true);
  core.outbox.commands.push(FINISH, run.id);
  core.runs.noteChange(run);
  awaitPatch(run);
}

function awaitPatch(run: Run): void {
  run.more.scrubbed = true;
  run.more.awaitedPatch = run.core.outbox.seq;
  run.core.runs.patched.add(run);
  run.reopen(true);
}
