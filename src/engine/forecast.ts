import { STAGE_SIZE } from '../protocol/commands.js';
import { NO_TICK } from './cursor.js';
import type { Engine } from './engine.js';
import { STATE } from './tracks.js';

/**
 * Runs some nodes' tracks ahead, a tick at a time, and then restores everything. Call it just after
 * a tick. `refs` must include the own target of every run that writes the cells of interest, in the
 * order in which a tick takes them.
 *
 * `visit` is called at tick 0 (now) and after each tick, until it returns false. It can read
 * `Cells.values`, and `Cells.changes`, which is NaN where that tick made a jump. It may change
 * `engine.timeScale`, to make the next tick longer or shorter.
 */
export function forecast(
  engine: Engine,
  refs: readonly number[],
  visit: (tick: number) => boolean,
): void {
  const { runner, manager } = engine;
  const { words } = runner.heap;
  const tracks = runner.wakeTracks(refs);
  const used = tracks.flatMap((track) =>
    runner.mapCells(track, ({ cells }, _slot, _channel, cell) => ({ cells, cell })),
  );
  const restorers = used.map(({ cells, cell }) => cells.snapshot(cell));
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
  const stages = refs.map((ref) => runner.stageOf(ref));
  const slots = refs.map((ref) => (ref % STAGE_SIZE) | 0);
  runner.log.muted = true;
  try {
    for (let tick = 0; visit(tick);) {
      for (let at = 0; at < used.length; at++) used[at].cells.changes[used[at].cell] = 0;
      runner.clock += engine.timeScale;
      runner.cursor.tick = -++tick;
      for (let at = 0; at < slots.length; at++) manager.updateNode(stages[at], slots[at], false);
    }
  } finally {
    runner.cursor.tick = NO_TICK;
    runner.log.muted = false;
    runner.clock = clock;
    for (const restore of restorers) restore();
  }
}
