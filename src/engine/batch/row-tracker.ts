import { IN_UNSENT } from '../cells.js';
import { BEFORE, EPSILON, PRIMED, SEEKING } from '../cursor.js';
import { Column, Quantity, writableCopy } from '../formula/quantity.js';
import { isNamedTarget, type Stage } from '../stage.js';
import type { TrackRunner } from '../track-runner.js';
import { AT_START, DELAY, DONE, FLAGS, NEXT_IN_RUN, TIME } from '../tracks.js';
import type { RowChannel, RunOnChannels } from './row-channel.js';
import type { Rows } from './rows.js';

/** What a batch needs of the `Patcher`. */
export interface RowPatcher {
  addRows(stage: Stage, values: number, isJump: boolean): boolean;
  addTrack(track: number): void;
  addJump(track: number): void;
}

/** A run that a row is given a track for. */
export interface RunToTrack extends RunOnChannels {
  readonly isDone: boolean;
  readonly isAtStart: boolean;
  /** What the answer to the message being applied must hold of the run. */
  readonly awaited: 'motion' | 'jump' | undefined;
}

/** Moves a batch's rows from its formulas to cells and tracks of their own, and back. */
export class RowTracker {
  constructor(
    private readonly runner: TrackRunner,
    private readonly stage: Stage,
    private readonly rows: Rows,
    private readonly channels: ReadonlyMap<number, RowChannel>,
    private readonly patcher: RowPatcher,
  ) {}

  /** Gives a row its cells, and a track for each run. No channel may be waiting to be mixed, unless all rows follow. */
  track(row: number, runs: readonly RunToTrack[]): void {
    const { stage, rows, channels } = this;
    const { cells } = stage;
    stage.reserveSlots(rows.count);
    rows.setTracked(row, true);
    stage.wake(row);
    for (const [id, { resting, mix }] of channels)
      cells.set(row, id, mix ? mix.offsetAt(row) : resting.at(row), false);
    // The formulas have sent this motion already, so catching up is dated to the previous frame.
    cells.serial--;
    for (const run of runs) {
      const track = this.addTrack(row, run);
      this.catchUp(track, row, run);
      if (run.awaited === 'jump') this.patcher.addJump(track);
      else if (run.awaited) this.patcher.addTrack(track);
    }
    cells.serial++;
    for (const [id, { feed, writers }] of channels) {
      const cell = cells.find(row, id);
      feed.setTracked(row, cells.values[cell]);
      if (writers.length) cells.touch(row, id, cell);
    }
  }

  private addTrack(row: number, { rowRun, isDone, isAtStart }: RunToTrack): number {
    const { run } = rowRun;
    const track = this.runner.addTrack(run, this.stage, row, rowRun.programId, row);
    const { words, integers } = this.runner.heap;
    words[track + DELAY] = rowRun.delays.at(row);
    integers[2 * track + NEXT_IN_RUN] = run.firstTrack;
    run.firstTrack = track;
    if (isDone) integers[2 * track + FLAGS] = DONE;
    else run.remaining++;
    if (isAtStart && !words[track + DELAY]) integers[2 * track + FLAGS] |= AT_START;
    return track;
  }

  /** Takes a new track to where its run's formula is, by playing the steps alone from the same start values. */
  private catchUp(track: number, row: number, { rowRun, writers }: RunOnChannels): void {
    const { runner } = this;
    const { cells } = this.stage;
    const found = writers.map(({ output: { channel, isAbsolute }, share }) => {
      const cell = cells.find(row, channel);
      const before = { cell, value: cells.values[cell], owner: cells.owners[cell] };
      // In a mix, a run that only adds goes on from the sum so far.
      if (isAbsolute || !share) cells.values[cell] = rowRun.starts.get(channel)?.at(row) ?? 0;
      return before;
    });
    this.playAlone(track, row, { rowRun, writers });
    rowRun.signals?.handOver(track, runner.heap);

    writers.forEach(({ share, channel: { mix } }, index) => {
      if (!share?.ownedIn || !mix) return;
      const { cell, value, owner } = found[index];
      if (mix.moves(share, row)) return void (cells.values[cell] += value);
      cells.values[cell] = value;
      cells.owners[cell] = owner;
    });
  }

  private playAlone(track: number, row: number, { rowRun, writers }: RunOnChannels): void {
    const { runner } = this;
    const { cursor } = runner;
    const root = runner.select(track);
    const delay = rowRun.delays.at(row);
    const giveVelocities = (): void => {
      for (const [channel, velocities] of rowRun.velocities)
        cursor.velocities.set(cursor.cellId(cursor.cells.find(row, channel)), velocities.at(row));
    };
    const goTo = (time: number): void => {
      runner.time = time;
      runner.goTo(root, SEEKING);
    };
    cursor.changeToVelocity = 0;
    giveVelocities();
    runner.preview(root);
    if (rowRun.isPrimed && !delay) {
      root.prime(cursor);
      runner.heap.words[track + TIME] = PRIMED;
    }
    if (rowRun.timeOfSteps !== BEFORE) {
      cursor.catchingUp = true;
      // A To step in a mix must read what it read there, even if a seek has since gone back past it.
      const turns = writers.flatMap(({ share, output }) =>
        share?.takes?.hasRead[row] ? (output.takenAt?.at(row) ?? []) : [],
      );
      for (const turn of new Set(turns.sort((a, b) => a - b))) {
        if (turn) goTo(turn - 2 * EPSILON);
        giveVelocities();
        goTo(turn);
      }
      if (rowRun.readUpTo > rowRun.time && !writers.some(({ share }) => share))
        goTo(rowRun.readUpTo - delay);
      goTo(rowRun.timeOfSteps - delay);
      cursor.catchingUp = false;
    }
    cursor.velocities.clear();
  }

  /** Takes back the rows that nothing is moving or naming, and says whether there were any. No run may have the others. */
  takeBackIdleRows(): boolean {
    const { rows, stage } = this;
    const { cells } = stage;
    const idle: number[] = [];
    rows.eachTracked((row) => {
      if (!rows.isSingled(row) && !stage.firstTrack[row] && !isNamedTarget(stage.flags[row]))
        idle.push(row);
    });
    if (!idle.length) return false;
    for (const [id, channel] of this.channels) {
      const { values } = writableCopy(channel.resting, rows.count);
      for (const row of idle) {
        const cell = cells.find(row, id);
        channel.feed.setUntracked(row, (values[row] = cells.values[cell]), cells.serial);
      }
      channel.resting = new Quantity(0, new Column(values));
    }
    for (const row of idle) {
      rows.setTracked(row, false);
      cells.pending[row] &= IN_UNSENT;
      cells.pendingOthers.delete(row);
    }
    return true;
  }
}
