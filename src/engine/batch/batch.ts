import { amountAt } from '../../actions/per-row.js';
import { STAGE_SIZE } from '../../protocol/commands.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { BEFORE, EPSILON, NO_TICK, PLAYING, PROBE_SECONDS, type RequestedMode } from '../cursor.js';
import { SPARE_REGISTERS } from '../formula/compiler.js';
import type { Outputs } from '../formula/part.js';
import type { RowValues } from '../formula/quantity.js';
import type { FrameSink, FrameWriter } from '../frame-writer.js';
import type { Stage, TracklessRows } from '../stage.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run, TracklessPart } from '../tracks.js';
import { BatchPublisher } from './batch-publisher.js';
import { isInert } from './mix.js';
import { RowChannel } from './row-channel.js';
import { RowRun } from './row-run.js';
import { RowTracker, type RowPatcher, type RunToTrack } from './row-tracker.js';
import { Rows } from './rows.js';

/** A mix keeps two registers while a chunk is worked out, and a few more are needed to take rows and to feed them. */
const MOST_MIXES = SPARE_REGISTERS / 2 - 4;

/** A run as the batch and the engine's controls have it. */
interface Entry extends TracklessPart, RunToTrack {
  isDone: boolean;
  isAtStart: boolean;
  awaited: RunToTrack['awaited'];
}

/**
 * Plays runs on a batch's rows by formulas, a column at a time. A row has no cells or tracks
 * until something needs them, so starting, stopping or seeking a run costs about as much as a tick.
 */
export class Batch implements TracklessRows {
  readonly rows: Rows;
  private readonly channels = new Map<number, RowChannel>();
  /** Oldest first. The list is replaced rather than changed. */
  private entries: Entry[] = [];
  readonly publisher: BatchPublisher;
  private readonly tracker: RowTracker;
  /** The chunks that have lost rows to tracks, and so may end sooner. */
  private readonly shrunk = new Set<number>();

  constructor(
    private readonly runner: TrackRunner,
    private readonly stage: Stage,
    sink: FrameSink,
    private readonly patcher: RowPatcher,
  ) {
    this.rows = new Rows(stage.index, stage.slotCount);
    this.publisher = new BatchPublisher(stage, this.rows, runner.tickRate, sink);
    this.tracker = new RowTracker(runner, stage, this.rows, this.channels, patcher);
  }

  get bytes(): number {
    let bytes = 0;
    for (const channel of this.channels.values()) bytes += channel.bytes;
    return bytes;
  }

  get hasNews(): boolean {
    return this.publisher.isTouched || this.entries.some(({ rowRun }) => !rowRun.isWorkedOut);
  }

  get busy(): boolean {
    const isPlaying = ({ isDone, rowRun: { run } }: Entry): boolean =>
      !isDone && !run.paused && (!!run.speed || run.fresh || !run.duration);
    return this.hasNews || this.entries.some(isPlaying);
  }

  isSingled(row: number): boolean {
    return this.rows.isSingled(row);
  }

  eachTracked(visit: (row: number) => void): void {
    this.rows.eachTracked(visit);
  }

  singleOut(row: number, singled: boolean): void {
    this.stage.wake(row);
    this.rows.setSingled(row, singled);
  }

  /** Sets one channel of every row, or of the crowd. The first fill is not sent, since readers begin with it. */
  fill(id: number, values: number | RowValues, onlyCrowd: boolean): void {
    const { stage, rows } = this;
    const isKnown = this.channels.has(id);
    if (isKnown) this.mix([this.channels.get(id) as RowChannel]);
    else this.channels.set(id, new RowChannel(this.publisher.addFeed(id), rows));
    const channel = this.channels.get(id) as RowChannel;
    channel.fill(values);
    channel.feed.fill(values, isKnown ? stage.cells.serial : 0);
    this.publisher.isTouched ||= isKnown;
    rows.eachTracked((row) => {
      if (onlyCrowd && rows.isSingled(row)) return;
      stage.wake(row);
      stage.cells.set(row, id, amountAt(values, row), true);
      channel.feed.setTracked(row, amountAt(values, row));
    });
  }

  /** Starts a run on the rows that have no tracks. If it cannot, all rows have tracks afterwards. */
  start(run: Run, programId: number, delays: RowValues | undefined, takeover: boolean): void {
    const { rows } = this;
    if (!this.entries.length && this.tracker.takeBackIdleRows()) this.publisher.isTouched = true;
    if (rows.trackedCount === rows.count) return;
    if (takeover) this.mixNewRuns();
    const rowRun = new RowRun(run, programId, this.runner, delays, rows);
    rowRun.takesOver = takeover && rowRun.delays.is(0);
    const later = this.lookAhead();
    for (const { channel: id } of rowRun.program.uses) {
      const channel = this.channels.get(id);
      if (!channel) continue;
      rowRun.startFrom(id, channel.values);
      if (rowRun.takesOver) rowRun.velocities.set(id, channel.measureVelocities(later));
    }
    for (const entry of this.entries) entry.rowRun.forgetSample();
    if (rows.trackedCount === rows.count || !rowRun.compile()) return this.trackAll();
    for (let chunk = 0; chunk < rows.chunks; chunk++) rowRun.measure(chunk);
    const entry = this.enter(rowRun);
    this.entries = [...this.entries, entry];
    run.trackless = entry;
    run.remaining++;
    entry.patch(false);
  }

  /** Returns what gives each playing run's sample a moment on from its time. */
  private lookAhead(): (rowRun: RowRun) => Outputs | undefined {
    const samples = new Map<RowRun, Outputs>();
    return (rowRun) => {
      const { run, timeOfSteps: time } = rowRun;
      if (run.paused || time === BEFORE || run.trackless?.isDone) return undefined;
      if (!samples.has(rowRun))
        samples.set(rowRun, rowRun.sampleAt(time + PROBE_SECONDS * run.speed));
      return samples.get(rowRun);
    };
  }

  private enter(rowRun: RowRun): Entry {
    const { run } = rowRun;
    // A uniform scale moves scaleZ even where the batch has no such channel.
    const writers = rowRun.formula.channels.flatMap(
      (output) => this.channels.get(output.channel)?.add(rowRun, output) ?? [],
    );
    const feeds = writers.map(({ channel }) => channel.feed);
    const entry: Entry = {
      rowRun,
      writers,
      ref: this.stage.index * STAGE_SIZE + this.rows.count,
      isDone: false,
      isAtStart: false,
      awaited: undefined,
      get hasMoved() {
        return rowRun.hasMoved;
      },
      moveTo: (time, mode) => {
        // A mix depends on the order of its moves, so it cannot wait for the next frame.
        if (this.setTime(entry, time, mode) && writers.some(({ share }) => share)) this.workOut();
      },
      reopen: () => {
        if (entry.isDone) run.remaining++;
        entry.isDone = false;
        // The page discards the values that were on their way.
        this.publisher.resend(feeds);
      },
      markDone: () => {
        if (!entry.isDone) this.runner.countDone(run);
        entry.isDone = true;
      },
      patch: (isJump) => {
        const { patched } = this.publisher;
        const added = feeds.filter((feed) => !patched.has(feed));
        const values = Math.max(this.rows.count * (isJump ? feeds : added).length, 1);
        if (!this.patcher.addRows(this.stage, values, isJump)) return;
        for (const feed of added) patched.add(feed);
        if (entry.awaited !== 'jump') entry.awaited = isJump ? 'jump' : 'motion';
      },
      remove: () => this.remove(entry),
    };
    return entry;
  }

  private remove(entry: Entry): void {
    const { rowRun, writers } = entry;
    // A run that has only just started has taken channels from the older ones all the same.
    if (writers.some((writer) => !writer.share && writer.channel.writers[0] !== writer))
      this.mixNewRuns();
    if (!rowRun.run.trackless) return;
    // The last move may be all that a reader on another thread has to go by.
    if (!rowRun.isWorkedOut && rowRun.hasMoved) this.workOut();
    for (const writer of writers) writer.channel.remove(writer);
    this.entries = this.entries.filter((other) => other !== entry);
    rowRun.run.trackless = undefined;
  }

  /** Says whether the run is at the time. If its formula cannot take it there, all rows have tracks instead. */
  private setTime(entry: Entry, time: number, mode: RequestedMode): boolean {
    const { rowRun, writers } = entry;
    const moves = time !== rowRun.time;
    if (moves) {
      this.mixNewRuns();
      if (!rowRun.run.trackless) return false;
      const goesBack = time < rowRun.time;
      const keepsSwitches = goesBack && mode !== PLAYING && rowRun.formula.hasSwitches;
      const hasInertShare = writers.some(({ share }) => share && isInert(share));
      if (keepsSwitches || (hasInertShare && time < rowRun.endTime)) {
        this.trackAll();
        return false;
      }
      rowRun.isRewinding = goesBack && mode === PLAYING;
      rowRun.setTime(time);
    }
    if (entry.isAtStart && mode === PLAYING && (moves || this.runner.cursor.tick !== NO_TICK)) {
      // What a seek to 0 has passed acts again, unless a command is only leaving the run there.
      entry.isAtStart = false;
      rowRun.startAgain();
      for (const { share } of writers) share?.takes?.startAgain();
    }
    if (mode === PLAYING) rowRun.signals?.playTo(time);
    else rowRun.signals?.seekTo(time);
    return true;
  }

  advance(onlyFresh: boolean, onlyBehind: boolean): void {
    const { runner, entries } = this;
    if (this.shrunk.size) {
      for (const chunk of this.shrunk) for (const { rowRun } of entries) rowRun.measure(chunk);
      this.shrunk.clear();
    }
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      const { rowRun } = entry;
      const { run } = rowRun;
      if (entry.isDone || run.paused || runner.isEarlyFor(run) || (onlyFresh && !run.fresh))
        continue;
      runner.readClock(run);
      const time = runner.runTime;
      const isAtEnd =
        run.speed < 0
          ? time <= EPSILON
          : time >= rowRun.endTime - EPSILON && (run.speed > 0 || !run.duration);
      const isAhead = run.speed < 0 ? time > rowRun.time && rowRun.hasMoved : time < rowRun.time;
      if (onlyBehind && (isAhead || (time === rowRun.time && !isAtEnd))) continue;
      if (!this.setTime(entry, time, run.mode)) return;
      runner.runTime = time;
      if (isAtEnd && !run.paused) entry.markDone();
    }
  }

  /** Call it at the end of a command message too, while any tracks that it makes can still join the answer. */
  mixNewRuns(): void {
    for (const channel of this.channels.values()) if (channel.needsMixing) return this.mix([]);
  }

  /** Makes mixes of some channels, and of all that need it. If one cannot be made, all rows get tracks. */
  private mix(wanted: readonly RowChannel[]): void {
    const channels = [...this.channels.values()].filter(
      (channel) => channel.mix ?? (channel.needsMixing || wanted.includes(channel)),
    );
    const mixes = channels.filter(({ writers }) => writers.length);
    if (mixes.length > MOST_MIXES || !mixes.every(({ canMix }) => canMix)) return this.trackAll();
    const changed = new Set(mixes.flatMap((channel) => channel.mixWriters()));
    for (const { rowRun, writers } of this.entries) {
      rowRun.forgetSample();
      if (!changed.has(rowRun)) continue;
      if (!rowRun.compile()) return this.trackAll();
      for (const writer of writers) writer.output = rowRun.outputFor(writer.output.channel);
    }
  }

  track(row: number): void {
    if (this.rows.isTracked(row)) return;
    this.mixNewRuns();
    if (!this.rows.isTracked(row)) this.makeTracks(row);
  }

  private makeTracks(row: number): void {
    this.shrunk.add(Math.floor(row / CHUNK_ROWS));
    this.tracker.track(row, this.entries);
  }

  private trackAll(): void {
    const { rows, entries } = this;
    for (let row = 0; row < rows.count; row++) if (!rows.isTracked(row)) this.makeTracks(row);
    this.entries = [];
    for (const entry of entries) {
      entry.markDone();
      entry.rowRun.run.trackless = undefined;
    }
    for (const [id, { feed }] of this.channels) this.channels.set(id, new RowChannel(feed, rows));
    this.publisher.patched.clear();
  }

  private workOut(): void {
    this.mixNewRuns();
    this.publisher.workOut(this.entries);
  }

  writePatch(writer: FrameWriter | undefined): void {
    this.publisher.writePatch(this.entries, writer);
  }

  endPatch(): void {
    for (const entry of this.entries) entry.awaited = undefined;
    this.publisher.patched.clear();
  }

  publish(header: Float64Array): void {
    this.publisher.publish(this.entries, header);
  }
}
