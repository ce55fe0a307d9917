import type { Amount } from '../../actions/per-row.js';
import { VISIBLE, X, Z } from '../../channels.js';
import type { CommandReader } from '../../protocol/commands.js';
import { REMOVED } from '../../protocol/events.js';
import { CALLBACKS, SERIAL } from '../../protocol/frame.js';
import type { NewRows } from '../../protocol/messages.js';
import * as word from '../../protocol/pool.js';
import type { Emission } from '../cursor.js';
import { Emissions } from '../emissions.js';
import type { FrameSink } from '../frame-writer.js';
import { Program, type ProgramContext } from '../program.js';
import type { Births, Stage, TracklessRows } from '../stage.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run } from '../tracks.js';
import { beginGroup, dateGroup, startRows, takeRows, type Newborn } from './births.js';
import { firstFrameOf } from './first-frame.js';
import type { Group, RowEvents } from './group.js';
import { Groups } from './groups.js';
import { Members } from './members.js';
import { addShifts } from './pool-chase.js';
import { PoolColumn } from './pool-column.js';
import { PoolPublisher } from './pool-publisher.js';
import { PoolReports } from './pool-reports.js';
import { PoolRows } from './pool-rows.js';
import { PoolRuns } from './pool-runs.js';
import { RowAction } from './row-action.js';
import { Stepper } from './stepped-group.js';

/** A message that starts more rows than this is answered by the next tick. */
const MOST_ANSWERED = 4096;

/** What a pool needs of its engine. */
export interface PoolContext extends ProgramContext {
  readonly runner: TrackRunner;
  reportError(error: unknown): void;
}

/** Rows that come and go, each with an action of its own. None has a track, a cell or a run. */
export class Pool implements TracklessRows, RowEvents {
  readonly publisher: PoolPublisher;
  private readonly rows: PoolRows;
  private readonly runs: PoolRuns;
  private readonly groups: Groups;
  private readonly stepper: Stepper;
  private readonly actions = new Map<number, RowAction>();
  /** The rows that the page has started since the last tick. */
  private readonly newborn: Newborn[] = [];
  /** What emitters have started since then. */
  private births: [RowAction, Births][] = [];
  /** The actions whose rows are to be freed. */
  private readonly killedActions = new Set<RowAction | undefined>();
  /** The pool's time at the latest tick. */
  private readonly time = new Float64Array(1);
  private readonly reports: PoolReports;
  private readonly failed = new WeakSet<RowAction>();

  constructor(
    private readonly context: PoolContext,
    private readonly stage: Stage,
    sink: FrameSink,
    { capacity, initial }: word.PoolOpening,
  ) {
    const { runner } = context;
    const columns = new Map(
      initial.map(([id, values]) => [
        id,
        new PoolColumn(id, capacity, id === VISIBLE ? 0 : values),
      ]),
    );
    this.rows = new PoolRows(capacity, columns);
    this.stepper = new Stepper(runner, this);
    this.groups = new Groups(this.rows, this.stepper);
    this.publisher = new PoolPublisher(this.rows, sink, () => stage.cells.serial);
    this.runs = new PoolRuns(
      runner,
      stage,
      () => this.publisher.resend(),
      () => this.clear(),
    );
    this.reports = new PoolReports(runner, this.runs);
  }

  get bytes(): number {
    let bytes = this.rows.bytes + this.groups.bytes;
    for (const column of this.rows.columns.values()) bytes += column.bytes;
    return bytes;
  }

  get hasNews(): boolean {
    return this.publisher.isTouched || this.births.length > 0;
  }

  get busy(): boolean {
    const { clock, awaitsEnd } = this.runs;
    const isPlaying = !!clock && !clock.paused && !!clock.speed;
    return this.hasNews || awaitsEnd || (isPlaying && this.rows.size > 0);
  }

  // No row is ever a node of its own, and the rows move in `tick`, after every track.
  isSingled = (): boolean => false;
  track(): void {}
  eachTracked(): void {}
  advance(): void {}
  writePatch(): void {}
  endPatch(): void {}

  start(run: Run, programId: number): void {
    this.runs.start(run, programId);
  }

  /** Applies a command of `src/protocol/pool.ts`. */
  apply(code: number, object: unknown, reader: CommandReader): void {
    const { rows, actions } = this;
    rows.serial = this.stage.cells.serial;
    this.publisher.isTouched = true;
    this.reports.noteUse();
    if (code === word.DEFINE_ROW_ACTION) {
      const id = reader.number();
      const program = new Program(reader, this.context);
      actions.set(id, new RowAction(id, program, object as word.RowActionNotes));
    } else if (code === word.FORGET_ROW_ACTION) actions.delete(reader.number());
    else if (code === word.EMIT_ROWS) this.emitChosen(reader);
    else if (code === word.KILL_ROWS) {
      const serial = reader.number();
      for (let left = reader.integer(); left--;) rows.kill(reader.integer(), serial);
    } else if (code === word.KILL_ROWS_OF) this.killedActions.add(actions.get(reader.number()));
    else this.reports.noteQuestion();
  }

  private emitChosen(reader: CommandReader): void {
    const { rows } = this;
    const readNumbers = <List extends Int32Array | Float64Array>(list: List): List => {
      for (let index = 0; index < list.length; index++) list[index] = reader.number();
      return list;
    };
    const action = this.actions.get(reader.number()) as RowAction;
    const first = reader.number();
    const chosen = readNumbers(new Int32Array(reader.integer()));
    const starts = new Map<number, Amount>();
    for (let left = reader.integer(); left--;) {
      const channel = reader.integer();
      const count = reader.integer();
      starts.set(channel, count === 1 ? reader.number() : readNumbers(new Float64Array(count)));
    }
    const moved = rows.takeChosen(chosen);
    if (moved.size)
      for (const group of this.groups.all()) if (moved.has(group.members)) group.findChunks();
    const members = new Members(
      action,
      chosen,
      action.draw(this.stage.index, first, chosen.length, 0),
    );
    rows.seat(members);
    this.newborn.push({ members, starts, clocks: this.context.runner.date });
    this.reports.noteUse(action);
  }

  addBirths(births: Births): void {
    const action = this.actions.get(births.action);
    if (action && this.runs.clock) this.births.push([action, births]);
  }

  private freeRows(isMeant: (action: RowAction) => boolean): void {
    const { rows } = this;
    rows.serial = this.stage.cells.serial;
    for (const { members } of [...this.groups.all(), ...this.newborn])
      if (isMeant(members.action)) rows.freeAll(members);
    this.births = this.births.filter(([action]) => !isMeant(action));
  }

  private clear(): void {
    this.freeRows(() => true);
    this.reports.noteClockStopped();
    this.publisher.resend();
  }

  /** Gives the readers a last frame, in which no row is left. `header` is that of the latest tick. */
  close(header: Float64Array): void {
    this.clear();
    this.rows.beginTick();
    this.publish(header.with(SERIAL, this.rows.serial));
  }

  signal(row: number, kind: number, callback: number, overrun: number): void {
    if (kind === REMOVED) this.rows.endSoon(row);
    else this.reports.sendCallback(row, callback, overrun);
  }

  emit(row: number, emission: Emission, seconds: number): void {
    const { runner } = this.context;
    const { speed } = this.runs.clock as Run;
    const births = Emissions.date(emission, runner.clock, runner.tickRate / speed);
    for (let axis = X; axis <= Z; axis++) {
      const column = this.rows.columns.get(axis);
      if (!column) continue;
      const place = (births.place[axis] = column.own[row] + (column.shifts?.[row] ?? 0));
      births.pace[axis] =
        ((place - column.earlier[row]) * this.runs.secondsPerClock) / seconds || 0;
    }
    runner.stages[births.stage]?.rows?.addBirths?.(births);
  }

  /** Plays the rows that a message on the real clock has started up to that clock, and returns a frame of them. */
  answer(header: Float64Array): NewRows | undefined {
    const { rows, newborn } = this;
    const { clock } = this.context.runner;
    const count = newborn.reduce((sum, { members }) => sum + members.alive, 0);
    if (!count || count > MOST_ANSWERED || !this.runs.clock) return undefined;
    const date = newborn.reduce((least, { clocks }) => Math.min(least, clocks as number), clock);
    const time = Float64Array.of(this.runs.present);
    const fresh = this.beginRows(newborn.splice(0), time[0]);
    for (const group of fresh) this.guard(group, () => group.play(time));
    addShifts(rows);
    const seconds = (clock - date) * this.runs.secondsPerClock;
    for (const group of seconds ? fresh : []) dateGroup(rows, group, time[0], seconds);
    const frame = firstFrameOf(rows, fresh, header, date, clock);
    // The callbacks of rows that are already over go with this answer, so word of their ends must too.
    const ended: number[] = [];
    for (const group of fresh) group.freeEnded(time, ended);
    return [this.stage.index, frame, ended];
  }

  /** Takes the rows to the engine's clock, which this tick has moved by `clockStep`. */
  tick(clockStep: number): void {
    const { rows, runs, groups, time } = this;
    const { runner } = this.context;
    const chasing = runs.advanceChases(clockStep);
    const { present } = runs;
    const seconds = present - time[0];
    time[0] = present;
    if (!this.hasNews && !(seconds && rows.size)) return;
    const { killedActions } = this;
    if (killedActions.size) this.freeRows((action) => killedActions.has(action));
    killedActions.clear();
    rows.serial = this.stage.cells.serial;
    rows.beginTick();
    for (const column of rows.columns.values()) column.beginTick();

    const newborn = this.newborn.splice(0);
    for (const [action, births] of this.births.splice(0)) {
      newborn.push(takeRows(rows, action, births));
      this.reports.noteUse(action);
    }
    const fresh = this.beginRows(newborn, present);
    for (const group of seconds ? groups.inOrder() : fresh)
      this.guard(group, () => this.play(group));
    if (chasing?.[1] && seconds > 0 && rows.size)
      chasing[0].move(rows, (ref) => runner.cellsOf(ref), [chasing[1], seconds, present]);
    if (seconds || fresh.length) addShifts(rows);
    const tickSeconds = clockStep * this.runs.secondsPerClock;
    for (const group of tickSeconds ? fresh : []) dateGroup(rows, group, present, tickSeconds);

    // Rows are freed last, so that none has two lives in one frame, and each is left with its end values.
    for (const group of groups.all()) group.freeEnded(time);
    groups.tidy();
    if (!rows.size && !runs.hasChases) for (const column of rows.columns.values()) column.rejoin();
    this.publisher.isTouched = true;
    // Rows that rows have started in this tick begin in the next.
    if (runs.clock && !this.births.length)
      this.reports.sendEmptiness(this.actions.values(), groups.byKey);
  }

  private beginRows(newborn: readonly Newborn[], time: number): Group[] {
    const { rows } = this;
    const { secondsPerClock } = this.runs;
    const { clock } = this.context.runner;
    // A step tells ticks apart by this number, and a stepped row's first moment counts as part of its first tick.
    this.stepper.cursor.tick = rows.serial;
    for (const each of newborn) startRows(rows, each, time, clock, secondsPerClock);
    const fresh = this.groups.add(newborn.map(({ members }) => members));
    for (const group of fresh) this.guard(group, () => beginGroup(rows, group));
    return fresh;
  }

  private play(group: Group): void {
    group.play(this.time);
    group.touch(group.members.action.moving);
  }

  /** An action that throws loses its own rows, and is reported once. */
  private guard({ members }: Group, move: () => void): void {
    try {
      if (members.alive) move();
    } catch (error) {
      this.rows.freeAll(members);
      if (!this.failed.has(members.action)) this.context.reportError(error);
      this.failed.add(members.action);
    }
  }

  publish(header: Float64Array): void {
    header[CALLBACKS] = this.reports.callbackCount;
    this.publisher.publish(header);
  }
}
