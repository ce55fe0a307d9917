import { BEFORE, PRIMED, SEEKING } from '../cursor.js';
import type { Stage } from '../stage.js';
import type { TrackRunner } from '../track-runner.js';
import { DELAY, DONE, FLAGS, NEXT_IN_RUN, TIME } from '../tracks.js';
import type { Writer } from './row-channel.js';
import type { RowRun } from './row-run.js';

/**
 * Gives an awake row a track that is where a run's formula has taken it, by playing the steps alone from the
 * same start values. The row's older runs must have their tracks already.
 */
export function makeTrack(
  runner: TrackRunner,
  stage: Stage,
  row: number,
  rowRun: RowRun,
  writers: readonly Writer[],
  isDone: boolean,
): number {
  const { cursor } = runner;
  const { cells } = stage;
  const { run } = rowRun;
  const track = runner.addTrack(run, stage, row, rowRun.programId, row);
  const { words, integers } = runner.heap;
  const delay = (words[track + DELAY] = rowRun.delays.at(row));
  integers[2 * track + NEXT_IN_RUN] = run.firstTrack;
  run.firstTrack = track;
  if (isDone) integers[2 * track + FLAGS] = DONE;
  else run.remaining++;

  const root = runner.select(track);
  const used = writers.map(({ output }) => cells.find(row, output.channel));
  const owners = used.map((cell) => cells.owners[cell]);
  const takeVelocities = (): void =>
    writers.forEach(({ output }, index) => {
      const velocity = rowRun.velocities.get(output.channel)?.at(row);
      if (velocity) cursor.velocities.set(cursor.cellId(used[index]), velocity);
    });
  writers.forEach(({ output }, index) => {
    // A To step that has yet to read its start reads it from the mix, when its turn comes.
    cells.values[used[index]] = rowRun.starts.get(output.channel)?.at(row) || 0;
  });
  cursor.changeToVelocity = 0;
  takeVelocities();
  root.preview(cursor);
  if (rowRun.isPrimed && !delay) {
    root.prime(cursor);
    words[track + TIME] = PRIMED;
  }
  if (rowRun.time !== BEFORE) {
    runner.time = rowRun.time - delay;
    cursor.catchingUp = true;
    runner.goTo(root, SEEKING);
    cursor.catchingUp = false;
  }
  cursor.velocities.clear();

  writers.forEach(({ share, channel: { mix } }, index) => {
    if (!share || !mix) return;
    cells.values[used[index]] = mix.values.values[row];
    if (mix.owners[row] !== share.id) cells.owners[used[index]] = owners[index];
  });
  return track;
}
