import { STAGE_SIZE } from '../protocol/commands.js';
import { ALL_TRACKS } from './action-manager.js';
import type { Cells } from './cells.js';
import { NO_TICK, PRIMED } from './cursor.js';
import type { Engine } from './engine.js';
import type { TrackRunner } from './track-runner.js';
import { DONE, FLAGS, STATE, TIME } from './tracks.js';

/** Lets `trial` move some awake tracks and the clock, with no events, and then restores everything. */
export function tryOut<Result>(
  runner: TrackRunner,
  tracks: readonly number[],
  trial: () => Result,
): Result {
  const { words } = runner.heap;
  const restorers = tracks.flatMap((track) =>
    runner.mapCells(track, ({ cells }, _slot, _channel, cell) => cells.snapshot(cell)),
  );
  for (const track of tracks) {
    const block = words.slice(track, track + STATE + runner.programOf(track).stateSize);
    const run = runner.runOf(track);
    const { remaining, paused } = run;
    restorers.push(() => {
      words.set(block, track);
      Object.assign(run, { remaining, paused });
    });
  }
  const { clock } = runner;
  const { muted } = runner.log;
  runner.log.muted = true;
  try {
    return trial();
  } finally {
    runner.cursor.tick = NO_TICK;
    runner.log.muted = muted;
    runner.clock = clock;
    for (const restore of restorers) restore();
  }
}

/** Lets `look` see some nodes as they were at an earlier clock, which no command is dated after. */
export function lookBack<Result>(
  runner: TrackRunner,
  refs: readonly number[],
  clock: number,
  look: () => Result,
): Result {
  const tracks = runner.wakeTracks(refs);
  return tryOut(runner, tracks, () => {
    const { words, integers } = runner.heap;
    runner.clock = Math.min(runner.clock, clock);
    for (const track of tracks.reverse()) {
      const run = runner.runOf(track);
      integers[2 * track + FLAGS] &= ~DONE;
      if (!runner.isRunning(track) || runner.isEarlyFor(run)) continue;
      if (words[track + TIME] > PRIMED || run.speed < 0)
        runner.goTo(runner.select(track), run.mode);
    }
    return look();
  });
}

/**
 * Runs some nodes' tracks ahead, and then restores everything. `refs` must include the own target of
 * every run that writes the cells of interest, in the order in which a tick takes them.
 *
 * `visit` is called at step 0 (now) and after each step. It returns how far the next step moves the
 * clock, or 0 to end. It can read `Cells.values`, `Cells.touchLog`, and `Cells.changes`, which is NaN where that step
 * made a jump.
 */
export function forecast(
  { runner, manager }: Engine,
  refs: readonly number[],
  visit: (step: number) => number,
): void {
  const tracks = runner.wakeTracks(refs);
  const used = new Set<Cells>();
  const stages = refs.map((ref) => runner.stageOf(ref));
  const slots = refs.map((ref) => (ref % STAGE_SIZE) | 0);
  tryOut(runner, tracks, () => {
    for (const track of tracks) {
      runner.mapCells(track, ({ cells }, _slot, _channel, cell) => {
        cells.changes[cell] = 0;
        used.add(cells);
      });
    }
    for (let step = 0, stride = visit(0); stride; stride = visit(step)) {
      for (const cells of used) {
        const log = (cells.touchLog ??= []);
        while (log.length) cells.changes[log.pop()!] = 0;
      }
      runner.clock += stride;
      runner.cursor.tick = -++step;
      for (let at = 0; at < slots.length; at++)
        manager.updateNode(stages[at], slots[at], ALL_TRACKS);
    }
    for (const cells of used) cells.touchLog = undefined;
  });
}
