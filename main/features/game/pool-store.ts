import { Action, leaf, recipeOf } from '../../../src/actions/action.js';
import type { Amount } from '../../../src/actions/per-row.js';
import { settler } from '../../../src/actions/random.js';
import { VISIBLE } from '../../../src/channels.js';
import { checkCount, checkObject, refuse } from '../../../src/check.js';
import { CHASE, DELAY } from '../../../src/protocol/ops.js';
import { CALLBACK_UNIT, HAS_NO_ROWS, IS_EMPTY, pickFromTable } from '../../../src/protocol/pool.js';
import {
  UNLIMITED_ROWS,
  endRun,
  startRun,
  type ActionInfo,
  type FrameWriter,
  type Kernel,
  type Run,
  type RunScope,
  type WholeRun,
  type WriteGate,
} from '../../kernel/seams.js';
import { ColumnStore } from '../batch/column-store.js';
import { checkColumns, type Columns } from '../batch/columns.js';
import { PoolCommands } from './pool-commands.js';
import { PoolHandle, RowOfPool } from './pool-handle.js';
import { prepareRowAction, type RowAction } from './row-action.js';
import { HIDDEN_SETTINGS, RowActions, type Defined } from './row-actions.js';
import { AwaitedCallbacks } from './awaited-callbacks.js';
import { ShownRows } from './shown-rows.js';

/** The action of a pool's clock. It names `visible`, so that it asks for frames and has a gate. */
const TICKING = /* @__PURE__ */ new Action(
  /* @__PURE__ */ leaf('pool', DELAY, Infinity, [VISIBLE], []),
);
const NO_STARTS: Columns = /* @__PURE__ */ new Map();
const USE_EMIT = 'A row gets its values and its action from emit(), and is read in "values".';

/** The page's side of one pool. */
export class PoolStore extends ColumnStore {
  readonly whole: PoolHandle;
  readonly shown: ShownRows;
  readonly actions: RowActions;
  protected readonly noun = 'pool';
  /**
   * The hidden run whose time is the rows'. It lasts for as long as there are rows or emitters, so the pool is
   * paused, slowed and stopped with its scope as any run is, and an empty one costs nothing.
   */
  clock: Run | undefined;
  private readonly leaveScope: () => void;
  private readonly commands: PoolCommands;
  private emitterCount = 0;
  /** How many rows the page has asked for, which is the next one's place in the pool's random stream. */
  private emitted = 0;
  private readonly awaited: AwaitedCallbacks;

  constructor(
    kernel: Kernel,
    private readonly scope: RunScope,
    capacity: number,
    private readonly initial: Columns,
  ) {
    super(kernel, capacity, [...initial.keys()]);
    this.whole = new PoolHandle(this, Object.freeze(this.columnsByName()));
    this.shown = new ShownRows(this, initial);
    this.awaited = new AwaitedCallbacks(capacity);
    this.commands = new PoolCommands(kernel.connection, this.stage);
    this.actions = new RowActions(kernel, scope, this.commands);
    kernel.stores.add(this);
    this.open();
    this.fetchSimd();
    this.leaveScope = scope.onDispose(() => this.dispose());
  }

  private open(): void {
    this.commands.open({ capacity: this.size, ring: this.ring, initial: [...this.initial] });
  }

  override joinNewEngine(): void {
    this.open();
    this.shown.unheard.reset();
    this.actions.forgetUnused(true);
    super.joinNewEngine();
  }

  private get isOpen(): boolean {
    return !this.kernel.closed && !!this.kernel.stores.find(this.whole);
  }

  /** Throws if the pool itself has been disposed. One that has gone with its scope only has no room. */
  checkOpen(where: string, kernel = this.kernel): void {
    if (kernel !== this.kernel || !this.scope.isDisposed) kernel.stores.storeOf(where, this.whole);
  }

  /** Says whether the clock is there, which it cannot be in a scope that has been disposed. */
  keepClock(): boolean {
    const { kernel, scope, whole } = this;
    if (this.clock || !this.isOpen) return !!this.clock;
    const request = {
      where: 'emit',
      scope,
      targets: whole,
      action: TICKING,
      settings: HIDDEN_SETTINGS,
    };
    const run = startRun(kernel, request);
    if (run.outcome) return false;
    this.clock = run;
    kernel.runs.whenEnded(run, () => {
      this.clock = undefined;
      this.shown.clear();
      this.awaited.clear();
      this.actions.forgetUnused(false);
    });
    return true;
  }

  /** Call it after each round of changes. */
  keepUp(): void {
    // An emitter goes on when the pool's rows are stopped, so it needs another clock.
    if (this.emitterCount) this.keepClock();
    if (!this.clock?.paused) this.shown.keepUp();
  }

  /** Has the clock run and the engine know an action, unless no row can have it. Only an emitter brings its `id`. */
  private getReady(key: object, action: RowAction, id?: number): Defined | undefined {
    const { actions } = this;
    if (!this.keepClock()) return undefined;
    const defined =
      actions.get(key) ?? actions.define(key, id ?? actions.newId(), action, id !== undefined);
    // The clock may have been started for this action alone, and ends when the engine says that the pool is empty.
    if (!defined && this.clock) this.commands.askIfEmpty();
    return defined;
  }

  emit(count: number, start: unknown, given: unknown): number {
    const { actions, shown } = this;
    checkCount('emit', 'count', count);
    if (start instanceof Action)
      refuse(
        'emit',
        'start',
        'an object of values',
        start,
        'Give {} for none, and then the action.',
      );
    const key = recipeOf('emit', given);
    this.checkOpen('emit');
    const action = actions.get(key)?.action ?? prepareRowAction('emit', this, key);
    if (action.rows !== UNLIMITED_ROWS && action.rows !== count)
      refuse('emit', 'perRow', `${count} numbers long, one for each row`, action.rows);
    const starts = this.checkStarts(count, start, action);
    if (!count || shown.size === this.size) return 0;
    const defined = this.getReady(key, action);
    if (!defined) return 0;
    const rows = shown.chooseFree(count, this.emitterCount > 0, this.awaited.has);
    defined.lastSeq = this.connection.seq;
    this.commands.emit(defined.id, this.emitted, rows, starts);
    this.emitted += rows.length;
    // A row that would flash its start values stays hidden until the engine's come.
    shown.change(rows, action.startsAsGiven ? starts : new Map(starts).set(VISIBLE, 0));
    return rows.length;
  }

  private checkStarts(count: number, start: unknown, { draws, tables }: RowAction): Columns {
    if (!Object.keys(checkObject('emit', 'start', start)).length) return NO_STARTS;
    // A `random` that the action has too gives a row the same number in both.
    const { stage, emitted } = this;
    const draw = settler(stage, emitted, count, new Map(draws));
    const settle = (amount: Amount): Amount => {
      const table = tables.get(amount);
      if (!table) return draw(amount);
      return Float64Array.from({ length: count }, (_, row) =>
        pickFromTable(table, stage, emitted + row),
      );
    };
    const check = (channel: number): unknown => this.columnOf('emit', channel);
    return checkColumns('emit', this.spreadScale(start), count, settle, check);
  }

  /** Keeps the pool ready for an emitter, and returns what lets go. `key` is the same for all its runs. */
  holdFor(key: object, id: number, action: RowAction, stop: () => void): () => void {
    const { actions } = this;
    const defined = this.getReady(key, action, id);
    if (!defined) return () => {};
    defined.holders.add(stop);
    this.emitterCount++;
    return () => {
      if (!defined.holders.delete(stop)) return;
      this.emitterCount--;
      if (!this.isOpen) return;
      defined.lastSeq = this.connection.seq;
      this.commands.askIfEmpty();
      if (!defined.holders.size && !(action.notes.isReported && this.clock)) actions.forget(key);
    };
  }

  kill(indices: unknown): void {
    const { shown, size } = this;
    const isList = Symbol.iterator in Object(indices) && typeof indices !== 'string';
    const rows = (isList ? [...(indices as Iterable<unknown>)] : [indices]).filter((row) => {
      if (Number.isInteger(row) && (row as number) >= 0 && (row as number) < size)
        return shown.isAlive[row as number];
      return refuse('kill', 'indices', `whole numbers from 0 to ${size - 1}`, row);
    }) as number[];
    if (!rows.length) return;
    this.commands.kill(shown.serial, rows);
    shown.change(rows);
    if (this.actions.callbacks.size)
      for (const row of rows) this.awaited.cancel(row, this.connection.seq);
  }

  /** A report has come, which `receive` will be given when the screen reaches it. */
  expect(value: number, seq: number): void {
    if (value < 0) return;
    this.shown.unheard.hear();
    // A clock that has been stopped gets no more events, and its id may have gone to the next.
    if (this.clock && seq >= this.clock.firstSeq) this.awaited.add(value % CALLBACK_UNIT, seq);
  }

  /** Takes a report from an engine that had applied message `seq`. See `src/protocol/pool.ts`. */
  receive(value: number, seq: number): void {
    if (value >= 0) {
      // The callback may be that of a row which no frame has had yet.
      this.shown.keepUp();
      const index = value % CALLBACK_UNIT;
      const callback = this.actions.callbacks.get(Math.floor(value / CALLBACK_UNIT));
      if (this.awaited.take(index, seq)) callback?.(new RowOfPool(this.whole, index));
    } else if (value !== IS_EMPTY) this.actions.noteNoRows(HAS_NO_ROWS - value, seq);
    else if (!this.emitterCount && seq >= this.commands.lastSeq && this.clock)
      endRun(this.kernel, this.clock);
  }

  override dispose(): void {
    if (!this.kernel.stores.find(this.whole)) return;
    this.actions.forgetUnused(true);
    super.dispose();
    this.leaveScope();
  }

  override get slots(): number[] {
    return [this.crowd];
  }

  createWriter(gate: WriteGate): FrameWriter {
    return this.shown.writerFor(gate);
  }

  /** A run on the whole pool may only chase. */
  override readStart(where: string, target: object, channels: ActionInfo): void {
    if (target instanceof RowOfPool) this.refuseWhole(where);
    const { list } = channels.ops;
    const isClock = channels === recipeOf(where, TICKING).info;
    if (!isClock && !(list.length === 1 && list[0] === CHASE))
      refuse(where, 'action', 'a chase(), on a whole pool', target, 'Give any other to emit().');
    this.checkChannels(where, channels);
  }

  cover({ delays, needsEach, ops }: WholeRun): boolean {
    if (delays || (needsEach && !ops.has(CHASE))) this.refuseWhole('run');
    return false;
  }

  refuseWhole(where: string): never {
    return refuse(where, 'target', 'something else than a pool or its row', this.whole, USE_EMIT);
  }

  read(where: string): never {
    return this.refuseWhole(where);
  }

  prepareSet(): never {
    return this.refuseWhole('set');
  }

  // No row of a pool is a target, and none has a value that a scope could put back.
  find = (): undefined => undefined;
  knownTargetAt = (): undefined => undefined;
  targetAt = (): object => this.whole;
  saveAll = () => (): void => {};
  setAll(): void {}
  showAll(): void {}
  writeSlot(): void {}
}
