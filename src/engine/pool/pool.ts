import type { Amount } from '../../actions/per-row.js';
import { VISIBLE, X, Z } from '../../channels.js';
import { STAGE_SIZE, type CommandReader } from '../../protocol/commands.js';
import { FIRED, REMOVED } from '../../protocol/events.js';
import { SERIAL } from '../../protocol/frame.js';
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
  /** The furthest time that an event of the present clock has had. */
  private furthest = 0;
  /** The reports that the page is waiting for: of the pool, and of some actions. */
  private owesEmpty = false;
  private owesAll = false;
  private readonly owed = new Set<RowAction>();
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
    this.publisher.isTouched = this.owesEmpty = true;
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
    else this.owesAll = true;
  }

  private owe(action: RowAction): void {
    if (action.notes.isReported) this.owed.add(action);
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
    this.owe(action);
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
    this.furthest = 0;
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
    else this.report(callback * word.CALLBACK_UNIT + row, overrun);
  }

  private report(value: number, overrun = 0): void {
    const { runner } = this.context;
    // The page keeps callbacks for a time that has been set back, and word that their rows have gone must come after them.
    this.furthest = Math.max(this.furthest, this.present);
    runner.runTime = value < 0 ? this.furthest : this.present;
    const signal = { kind: FIRED, callback: value };
    const crowd = this.stage.index * STAGE_SIZE + this.rows.capacity;
    runner.emitFor(this.runs.clock as Run, crowd, 0, signal, overrun);
  }

  emit(row: number, emission: Emission, seconds: number): void {
    const { runner } = this.context;
    const { speed } = this.runs.clock as Run;
    const births = Emissions.date(emission, runner.clock, runner.tickRate / speed);
    for (let axis = X; axis <= Z; axis++) {
      const column = this.rows.columns.get(axis);
      if (!column) continue;
      const place = (births.place[axis] = column.own[row] + (column.shifts?.[row] ?? 0));
      births.pace[axis] = ((place - column.earlier[row]) * this.secondsPerClock) / seconds || 0;
    }
    runner.stages[births.stage]?.rows?.addBirths?.(births);
  }

  /** The pool's time at the engine's clock. */
  private get present(): number {
    const { runner } = this.context;
    const { clock } = this.runs;
    if (!clock || runner.isEarlyFor(clock)) return clock?.time ?? 0;
    runner.readClock(clock);
    return runner.runTime;
  }

  private get secondsPerClock(): number {
    const { clock } = this.runs;
    return clock && !clock.paused ? clock.speed / this.context.runner.tickRate : 0;
  }

  /** Plays the rows that a message on the real clock has started up to that clock, and returns a frame of them. */
  answer(header: Float64Array): ArrayBuffer | undefined {
    const { rows, newborn } = this;
    const { clock } = this.context.runner;
    const count = newborn.reduce((sum, { members }) => sum + members.alive, 0);
    if (!count || count > MOST_ANSWERED || !this.runs.clock) return undefined;
    const date = newborn.reduce((least, { clocks }) => Math.min(least, clocks as number), clock);
    const time = Float64Array.of(this.present);
    const fresh = this.beginRows(newborn.splice(0), time[0]);
    for (const group of fresh) this.guard(group, () => group.play(time));
    addShifts(rows);
    const seconds = (clock - date) * this.secondsPerClock;
    for (const group of seconds ? fresh : []) dateGroup(rows, group, time[0], seconds);
    return firstFrameOf(rows, fresh, header, date, clock);
  }

  /** Takes the rows to the engine's clock, which this tick has moved by `clockStep`. */
  tick(clockStep: number): void {
    const { rows, runs, groups, time } = this;
    const { runner } = this.context;
    const chasing = runs.advanceChases(clockStep);
    const { present } = this;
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
      this.owe(action);
      this.owesEmpty = true;
    }
    const fresh = this.beginRows(newborn, present);
    for (const group of seconds ? groups.inOrder() : fresh)
      this.guard(group, () => this.play(group));
    if (chasing?.[1] && seconds > 0 && rows.size)
      chasing[0].move(rows, (ref) => runner.cellsOf(ref), [chasing[1], seconds, present]);
    if (seconds || fresh.length) addShifts(rows);
    const tickSeconds = clockStep * this.secondsPerClock;
    for (const group of tickSeconds ? fresh : []) dateGroup(rows, group, present, tickSeconds);

    // Rows are freed last, so that none has two lives in one frame, and each is left with its end values.
    for (const group of groups.all()) group.freeEnded(time);
    groups.tidy();
    if (!rows.size && !runs.hasChases) for (const column of rows.columns.values()) column.rejoin();
    this.publisher.isTouched = true;
    if (runs.clock) this.reportEmptiness();
  }

  private beginRows(newborn: readonly Newborn[], time: number): Group[] {
    const { rows, secondsPerClock } = this;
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

  private reportEmptiness(): void {
    if (this.births.length) return;
    if (this.owesAll) for (const action of this.actions.values()) this.owe(action);
    this.owesAll = false;
    for (const action of this.owed) {
      if (this.groups.byKey.has(action.key)) continue;
      this.owed.delete(action);
      this.report(word.HAS_NO_ROWS - action.id);
    }
    if (this.rows.size || !this.owesEmpty) return;
    this.owesEmpty = false;
    this.report(word.IS_EMPTY);
  }

  publish(header: Float64Array): void {
    this.publisher.publish(header);
  }
}
