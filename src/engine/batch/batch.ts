import { STAGE_SIZE } from '../../protocol/commands.js';
import { batchFrameWords } from '../../protocol/frame.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { IN_UNSENT } from '../cells.js';
import { EPSILON, PLAYING, PROBE_SECONDS, type RequestedMode } from '../cursor.js';
import type { Outputs } from '../formula/part.js';
import { Column, Quantity, writableCopy, type RowValues } from '../formula/quantity.js';
import { FrameWriter, type FrameSink } from '../frame-writer.js';
import { isNamedTarget, type Stage, type TracklessRows } from '../stage.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run, TracklessPart } from '../tracks.js';
import { ChannelFeed, addRecords } from './batch-frames.js';
import { RowChannel, type Writer } from './row-channel.js';
import { RowRun } from './row-run.js';
import { Rows } from './rows.js';
import { makeTrack } from './to-tracks.js';
import { workOut } from './work-out.js';

/** What a batch needs of the `Patcher`. */
interface RowPatcher {
  addRows(stage: Stage, values: number, isJump: boolean): boolean;
  addTrack(track: number): void;
  addJump(track: number): void;
}

/** A run as the batch and the engine's controls have it. */
interface Entry extends TracklessPart {
  readonly rowRun: RowRun;
  readonly writers: readonly Writer[];
  isDone: boolean;
  /** What the answer to the message being applied must hold of the run. */
  awaited: 'motion' | 'jump' | undefined;
}

/**
 * Moves a batch's rows by formulas, a column at a time, and publishes its frames. A row has no cells or tracks
 * until something needs them, so starting, stopping or seeking a run costs about as much as a tick.
 */
export class Batch implements TracklessRows {
  readonly rows: Rows;
  private readonly channels = new Map<number, RowChannel>();
  private readonly feeds = new Map<number, ChannelFeed>();
  /** Oldest first. The list is replaced rather than changed. */
  private entries: Entry[] = [];
  private readonly writer: FrameWriter;
  /** The chunks that have lost rows to tracks, and so may end sooner. */
  private readonly shrunk = new Set<number>();
  /** The channels that the answer to the message being applied must hold. */
  private readonly patched = new Set<RowChannel>();
  /** Whether any feed has changed since the last frame. */
  private touched = false;

  constructor(
    private readonly runner: TrackRunner,
    private readonly stage: Stage,
    sink: FrameSink,
    private readonly patcher: RowPatcher,
  ) {
    this.rows = new Rows(stage.slotCount);
    this.writer = new FrameWriter(sink);
  }

  get bytes(): number {
    let bytes = 0;
    for (const channel of this.channels.values()) bytes += channel.bytes;
    return bytes;
  }

  get hasNews(): boolean {
    return this.touched || this.entries.some(({ rowRun }) => !rowRun.isWorkedOut);
  }

  get busy(): boolean {
    const isPlaying = ({ isDone, rowRun: { run } }: Entry): boolean =>
      !isDone && !run.paused && (!!run.speed || run.fresh || !run.duration);
    return this.hasNews || this.entries.some(isPlaying);
  }

  isSingled(row: number): boolean {
    return this.rows.isSingled(row);
  }

  singleOut(row: number, singled: boolean): void {
    this.stage.wake(row);
    this.rows.setSingled(row, singled);
  }

  /** Sets one channel of every row. The first fill is not sent, since readers begin with it. */
  fill(id: number, values: number | RowValues): void {
    const { stage, rows } = this;
    const known = this.channels.get(id);
    const channel = known ?? new RowChannel(new ChannelFeed(id, rows), rows.count);
    this.channels.set(id, channel);
    this.feeds.set(id, channel.feed);
    this.mix([channel]);
    channel.fill(values);
    channel.feed.fill(values, known ? stage.cells.serial : 0);
    this.touched ||= !!known;
    rows.eachTracked((row) => {
      stage.wake(row);
      stage.cells.set(row, id, typeof values === 'number' ? values : values[row], true);
    });
  }

  /** Puts all the values in the next frames, for a new reader. */
  resend(): void {
    for (const feed of this.feeds.values()) feed.resend(this.stage.cells.serial);
    this.touched = true;
  }

  /** Starts a run on the rows that have no tracks. If it cannot, all rows have tracks afterwards. */
  start(run: Run, programId: number, delays: RowValues | undefined, takeover: boolean): void {
    const { rows } = this;
    if (!this.entries.length) this.untrackIdleRows();
    if (rows.trackedCount === rows.count) return;
    if (takeover) this.mixNewRuns();
    const rowRun = new RowRun(run, programId, this.runner.programs, delays, rows);
    const later = this.lookAhead();
    for (const { channel: id } of rowRun.program.uses) {
      const channel = this.channels.get(id);
      if (!channel) continue;
      rowRun.startFrom(id, channel.values);
      if (takeover && rowRun.delays.is(0))
        rowRun.velocities.set(id, channel.measureVelocities(later));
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
      const { run, time, hasMoved } = rowRun;
      if (run.paused || !hasMoved || run.trackless?.isDone) return undefined;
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
    const entry: Entry = {
      rowRun,
      writers,
      ref: this.stage.index * STAGE_SIZE + this.rows.count,
      isDone: false,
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
        for (const { channel } of writers) channel.feed.resend(this.stage.cells.serial);
        this.touched = true;
      },
      markDone: () => {
        if (!entry.isDone) this.runner.countDone(run);
        entry.isDone = true;
      },
      patch: (isJump) => {
        const added = writers.filter(({ channel }) => !this.patched.has(channel));
        const values = Math.max(this.rows.count * (isJump ? writers : added).length, 1);
        if (!this.patcher.addRows(this.stage, values, isJump)) return;
        for (const { channel } of added) this.patched.add(channel);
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
  private setTime({ rowRun, writers }: Entry, time: number, mode: RequestedMode): boolean {
    if (time === rowRun.time) return true;
    this.mixNewRuns();
    if (!rowRun.run.trackless) return false;
    const goesBack = time < rowRun.time;
    const keepsSwitches = goesBack && mode !== PLAYING && rowRun.formula.hasSwitches;
    if (keepsSwitches || (time < rowRun.endTime && writers.some(({ share }) => share?.isInert))) {
      this.trackAll();
      return false;
    }
    rowRun.isRewinding = goesBack && mode === PLAYING;
    rowRun.setTime(time);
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
      if (onlyBehind && isAhead) continue;
      if (!this.setTime(entry, time, run.mode)) return;
      runner.runTime = time;
      if (isAtEnd) entry.markDone();
    }
  }

  /** Call it at the end of a command message too, while any tracks that it makes can still join the answer. */
  mixNewRuns(): void {
    for (const channel of this.channels.values()) if (channel.needsMixing) return this.mix([]);
  }

  /** Makes mixes of some channels, and of all that need it. If one cannot be made, all rows get tracks. */
  private mix(wanted: readonly RowChannel[]): void {
    const channels = [...this.channels.values()].filter(
      (channel) => channel.needsMixing || wanted.includes(channel),
    );
    if (!channels.every((channel) => channel.canMix)) return this.trackAll();
    const changed = new Set(channels.flatMap((channel) => channel.mixWriters()));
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
    const { stage, rows } = this;
    const { cells } = stage;
    stage.reserveSlots(rows.count);
    rows.setTracked(row, true);
    this.shrunk.add(Math.floor(row / CHUNK_ROWS));
    stage.wake(row);
    for (const [id, { resting }] of this.channels) cells.set(row, id, resting.at(row), false);
    // The formulas have sent this motion already, so catching up is dated to the previous frame.
    cells.serial--;
    for (const { rowRun, writers, isDone, awaited } of this.entries) {
      const track = makeTrack(this.runner, stage, row, rowRun, writers, isDone);
      if (awaited === 'jump') this.patcher.addJump(track);
      else if (awaited) this.patcher.addTrack(track);
    }
    cells.serial++;
    for (const [id, { feed, writers }] of this.channels) {
      const cell = cells.find(row, id);
      feed.setTracked(row, cells.values[cell]);
      if (writers.length) cells.touch(row, id, cell);
    }
  }

  private trackAll(): void {
    const { rows, entries } = this;
    for (let row = 0; row < rows.count; row++) if (!rows.isTracked(row)) this.makeTracks(row);
    this.entries = [];
    for (const entry of entries) {
      entry.markDone();
      entry.rowRun.run.trackless = undefined;
    }
    for (const [id, { feed }] of this.channels)
      this.channels.set(id, new RowChannel(feed, rows.count));
    this.patched.clear();
  }

  /** Takes back the rows that nothing is moving or naming. No run may be moving the others. */
  private untrackIdleRows(): void {
    const { rows, stage } = this;
    const { cells } = stage;
    const idle: number[] = [];
    rows.eachTracked((row) => {
      if (!rows.isSingled(row) && !stage.firstTrack[row] && !isNamedTarget(stage.flags[row]))
        idle.push(row);
    });
    if (!idle.length) return;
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
    this.touched = true;
  }

  private workOut(writer?: FrameWriter): void {
    this.mixNewRuns();
    for (const feed of this.feeds.values()) feed.beginFrame();
    this.touched = true;
    workOut(this.entries, this.rows, this.stage.cells.serial, this.runner.tickRate, writer);
  }

  writePatch(writer: FrameWriter | undefined): void {
    if (!this.patched.size) return;
    writer?.reserve(batchFrameWords(this.rows.count, this.patched.size));
    this.workOut(writer);
    if (writer) for (const { feed } of this.patched) feed.writeStill(-1, writer);
  }

  endPatch(): void {
    for (const entry of this.entries) entry.awaited = undefined;
    this.patched.clear();
  }

  /** Writes a tick's frame. The stage's own writer must have the tracked rows' records. */
  publish(header: Float64Array): void {
    const { writer } = this;
    const acked = writer.sink.acked();
    this.workOut(writer);
    for (const feed of this.feeds.values()) feed.writeStill(Math.max(acked, 0), writer);
    addRecords(this.stage.writer, this.feeds, this.rows, writer);
    writer.close(header);
    this.touched = false;
  }
}
