import type { AnyDefinition } from '../actions/custom.js';
import { lowestChannel } from '../channels.js';
import * as command from '../protocol/commands.js';
import { CommandReader, STAGE_SIZE, type CommandMessage } from '../protocol/commands.js';
import { EVENT_SEQ } from '../protocol/events.js';
import * as frame from '../protocol/frame.js';
import type { NewRows } from '../protocol/messages.js';
import { OPEN_POOL, type PoolOpening } from '../protocol/pool.js';
import { ActionManager } from './action-manager.js';
import { Batch } from './batch/batch.js';
import { RecordSink } from './batch/batch-frames.js';
import { CommandTimes } from './command-times.js';
import type { FrameSink } from './frame-writer.js';
import type { RowValues } from './formula/quantity.js';
import { work } from './formula/workspace.js';
import { Patcher } from './patcher.js';
import { Pool, type PoolContext } from './pool/pool.js';
import type { Program } from './program.js';
import { RunControls } from './run-controls.js';
import { RunStarter } from './run-starter.js';
import { ScheduledUpdates } from './scheduler.js';
import { sendCells } from './send-cells.js';
import { NAMED_TARGET_UNIT, type Stage } from './stage.js';
import { TrackRunner } from './track-runner.js';

/** What the engine needs from the thread it runs on. */
export interface EngineHost {
  readonly definitions: ReadonlyMap<string, AnyDefinition>;
  /** `ring` is a batch's shared buffer, if it has one. Stage 0 is opened once, without one. */
  openSink(stage: number, ring: unknown): FrameSink;
  closeSink(stage: number): void;
  /** Applies a command that the engine does not know. The host must read its operands. */
  handleCommand(code: number, reader: CommandReader): void;
  /** Called just before an engine that may be idle gets work other than by a command. */
  requestTick(): void;
  reportError(error: unknown): void;
}

/** Frees what an id stood for. The page does not use the id again until it has redefined it. */
function freeId(byId: unknown[], id: number): void {
  byId[id] = undefined;
}

/** Applies commands between ticks, and turns each tick into frames and events. */
export class Engine implements PoolContext {
  readonly runner: TrackRunner;
  readonly manager: ActionManager;
  readonly controls: RunControls;
  readonly patcher: Patcher;
  readonly updates: ScheduledUpdates;
  readonly definitions: ReadonlyMap<string, AnyDefinition>;
  /** The next frame's header. The host fills in the fields that concern real time. */
  readonly header = new Float64Array(frame.HEADER_WORDS);
  timeScale = 1;
  /** The open stages, stage 0 first. */
  private stages: Stage[];
  private readonly starter: RunStarter;
  private readonly commandTimes = new CommandTimes();
  /** Whether a command message has come that no frame has told of. */
  private needsFrame = false;
  private readonly batches = new Map<Stage, Batch | Pool>();

  constructor(
    tickRate: number,
    private readonly host: EngineHost,
  ) {
    this.definitions = host.definitions;
    this.runner = new TrackRunner(tickRate);
    this.manager = new ActionManager(this.runner);
    this.patcher = new Patcher(this.runner, this.manager);
    this.starter = new RunStarter(this.runner, this.manager, this.patcher);
    this.controls = new RunControls(this.runner, this.manager, this.patcher);
    this.updates = new ScheduledUpdates(
      () => host.requestTick(),
      (error) => host.reportError(error),
    );
    this.stages = [this.manager.addStage(0, host.openSink(0, undefined))];
  }

  /** Whether another tick would do anything. */
  get busy(): boolean {
    return this.needsFrame || !this.idle;
  }

  /** Whether a tick has something to do even if no track does anything. */
  get hasWorkBesidesTracks(): boolean {
    const hasUnsent = this.stages.some(({ cells, rows }) => cells.touched || rows?.busy);
    return this.needsFrame || this.updates.any || hasUnsent;
  }

  /** Whether time could pass without anything changing. */
  get idle(): boolean {
    for (const stage of this.stages) if (stage.busy) return false;
    return !this.updates.any;
  }

  /** Whether a tick that takes no time would do anything that a patch does not. Patches reach only the page. */
  get busyWhileHeld(): boolean {
    return (
      this.updates.any ||
      [...this.batches].some(([{ cells }, batch]) => cells.touched || batch.hasNews)
    );
  }

  reportError(error: unknown): void {
    this.host.reportError(error);
  }

  isElement(ref: number): boolean {
    return !!(this.runner.stageOf(ref).flags[ref % STAGE_SIZE] & command.ELEMENT);
  }

  /** Applies a command message, and says whether `patcher` has the whole answer. If not, the next tick gives it. */
  apply(commands: CommandMessage): boolean {
    const { runner, header } = this;
    header[frame.SEQ] = runner.log.next[EVENT_SEQ] = commands.seq;
    const [stage] = this.stages;
    runner.heap.expectedTracks = commands.slots - stage.slotCount;
    stage.reserveSlots((stage.slotCount = commands.slots));
    this.needsFrame = true;
    if (!commands.dates.length) this.commandTimes.add(commands.seq);
    for (const reader = new CommandReader(commands); reader.more;)
      this.applyCommand(reader.integer(), reader);
    for (const batch of this.batches.values()) if (batch instanceof Batch) batch.mixNewRuns();
    runner.emissions.locate(0);
    runner.date = NaN;
    runner.log.endTick();
    runner.heap.trim();
    // The cursor would keep a trimmed heap in memory.
    runner.cursor.heap = runner.heap.words;
    return this.patcher.answer(header, this.timeScale);
  }

  /** The frames of the rows that the last message has started in pools. Only the real clock needs them. */
  answerPools(): NewRows[] {
    return [...this.batches.values()].flatMap((pool) => {
      const answer = pool instanceof Pool && pool.answer(this.header);
      return answer ? [answer] : [];
    });
  }

  private applyCommand(code: number, reader: CommandReader): void {
    const { runner, controls } = this;
    switch (code) {
      case command.DEFINE:
        return this.countNamedTargets(
          runner.programs.define(reader.integer(), reader, this),
          NAMED_TARGET_UNIT,
        );
      case command.FORGET: {
        const id = reader.integer();
        this.countNamedTargets(runner.programs.get(id), -NAMED_TARGET_UNIT);
        return runner.programs.forget(id);
      }
      case command.INIT_NODE:
        return this.initNode(reader.integer(), reader.integer());
      case command.LOAD:
        return this.load(reader.integer(), reader);
      case command.START_ONE: {
        const id = reader.integer();
        const program = reader.integer();
        const slot = reader.integer();
        this.initNode(slot, reader.integer());
        this.load(slot, reader);
        return this.starter.startOne(id, program, slot);
      }
      case command.SET: {
        const ref = reader.number();
        const stage = runner.stageOf(ref);
        const slot = ref % STAGE_SIZE;
        stage.wake(slot);
        // Only a batch has other readers, which do not know the value yet.
        return stage.cells.set(slot, reader.integer(), reader.number(), stage.index > 0);
      }
      case command.START:
        return this.starter.start(reader);
      case command.START_ROWS:
        return this.starter.startRows(reader, (stage) => this.rowsOf(runner.stages[stage]));
      case command.SINGLE_OUT: {
        const ref = reader.number();
        return this.batchOf(runner.stageOf(ref)).singleOut(ref % STAGE_SIZE, !!reader.integer());
      }
      case command.USE_SIMD:
        return work.useSimd(reader.object() as string);
      case command.SET_CLOCK:
        return controls.setClock(
          runner.runs[reader.integer()],
          reader.number(),
          reader.integer(),
          reader.number(),
          reader.number(),
        );
      case command.DATE:
        runner.date = reader.date();
        return;
      case command.RESTART_CLOCK:
        runner.clock = Math.min(runner.clock, runner.date);
        return;
      case command.REWIND:
        return controls.rewind(runner.runs[reader.integer()], reader.number(), reader.number());
      case command.REACH_END:
        return controls.reachEnd(runner.runs[reader.integer()], reader.number());
      case command.SEEK:
        return controls.seek(runner.runs[reader.integer()], reader.number(), reader.number());
      case command.FINISH:
        return controls.finish(runner.runs[reader.integer()]);
      case command.PAUSE_TARGET:
        return controls.setTargetPaused(
          runner.runs[reader.integer()],
          reader.number(),
          reader.number(),
        );
      case command.DROP_TARGET:
        return controls.drop(runner.runs[reader.integer()], reader.number());
      case command.RELEASE:
        return controls.release(runner.runs[reader.integer()]);
      case command.TIME_SCALE:
        this.timeScale = reader.number();
        return;
      case command.OPEN_STAGE:
        return this.openRows(
          reader.integer(),
          reader.integer(),
          reader.object(),
          (stage, sink) => new Batch(runner, stage, sink, this.patcher),
        );
      case command.TELL_STAGE:
        return this.tellPool(reader.integer(), reader.integer(), reader.object(), reader);
      case command.FILL:
        return this.batchOf(runner.stages[reader.integer()]).fill(
          reader.integer(),
          reader.object() as number | RowValues,
          !!reader.integer(),
        );
      case command.CLOSE_STAGE:
        return this.closeBatch(runner.stages[reader.integer()]);
      default:
        return this.host.handleCommand(code, reader);
    }
  }

  private initNode(slot: number, nodeFlags: number): void {
    const { flags } = this.stages[0];
    flags[slot] = (flags[slot] & ~(command.ADAPTED | command.ELEMENT)) | nodeFlags;
  }

  private load(slot: number, reader: CommandReader): void {
    const stage = this.stages[0];
    stage.wake(slot);
    for (let mask = reader.integer(); mask; mask &= mask - 1)
      stage.cells.set(slot, lowestChannel(mask), reader.number(), false);
  }

  /**
   * Adds `change` to the count in the flags of each target that a program names. Such a node takes
   * no lanes, because the program's steps need its cells to be up to date.
   */
  private countNamedTargets({ namedTargets }: Program, change: number): void {
    for (const ref of namedTargets) {
      const stage = this.runner.stageOf(ref);
      stage.wake(ref % STAGE_SIZE);
      stage.flags[ref % STAGE_SIZE] += change;
    }
  }

  private tellPool(index: number, code: number, object: unknown, reader: CommandReader): void {
    if (code !== OPEN_POOL)
      return (this.rowsOf(this.runner.stages[index]) as Pool).apply(code, object, reader);
    const opening = object as PoolOpening;
    const makePool = (stage: Stage, sink: FrameSink): Pool => new Pool(this, stage, sink, opening);
    this.openRows(index, opening.capacity, opening.ring, makePool);
  }

  private openRows(
    index: number,
    rows: number,
    ring: unknown,
    make: (stage: Stage, sink: FrameSink) => Batch | Pool,
  ): void {
    const sink = this.host.openSink(index, ring);
    const stage = this.manager.addStage(index, new RecordSink(sink));
    stage.slotCount = rows;
    stage.cells.serial = this.stages[0].cells.serial;
    this.stages = [...this.stages, stage];
    this.batches.set(stage, (stage.rows = make(stage, sink)));
  }

  rowsOf(stage: Stage): Batch | Pool {
    return this.batches.get(stage) as Batch | Pool;
  }

  private batchOf(stage: Stage): Batch {
    return this.batches.get(stage) as Batch;
  }

  private closeBatch(stage: Stage): void {
    if (stage.rows instanceof Pool) stage.rows.close(this.header);
    this.stages = this.stages.filter((other) => other !== stage);
    freeId(this.runner.stages, stage.index);
    this.batches.delete(stage);
    this.patcher.forgetStage(stage);
    // The cursor may still point at the closed stage's cells, and would keep them in memory.
    this.runner.cursor.cells = this.stages[0].cells;
    this.host.closeSink(stage.index);
  }

  /**
   * Runs one tick. With `startOnly`, it takes no time, and only fresh runs take part. If it `isFollowed` at once by
   * another, as it is unless it has events, the page gets no frame of it.
   */
  tick(startOnly = false, clockStep = startOnly ? 0 : this.timeScale, isFollowed = false): void {
    const { runner, header, stages } = this;
    this.needsFrame = false;
    header[frame.SERIAL] = stages[0].cells.serial;
    this.commandTimes.send(stages[0].writer, stages[0].cells.serial, runner, clockStep);
    this.manager.update(clockStep, stages, startOnly);
    if (!startOnly && this.updates.any) this.updates.run(clockStep / runner.tickRate);
    if (stages.length > 1)
      for (const pool of this.batches.values()) if (pool instanceof Pool) pool.tick(clockStep);
    runner.log.endTick();
    runner.offsets.sum();
    header[frame.CLOCK] = runner.clock;
    header[frame.CLOCK_STEP] = clockStep;
    header[frame.BYTES] = runner.heap.words.byteLength;
    // Stage 0 is published last, so a reader that has its frame has the batches' too.
    for (let index = stages.length - 1; index >= 0; index--) {
      const stage = stages[index];
      const batch = index ? this.rowsOf(stage) : undefined;
      const hasNews = stage.cells.touched || !!stage.writer.frame || !!batch?.hasNews;
      const isSkipped = !index && isFollowed && !runner.log.any;
      if (isSkipped) stage.writer.discard();
      else if (hasNews) sendCells(stage.cells, stage.writer);
      this.manager.sleepNodes(stage);
      header[frame.BYTES] += stage.bytes;
      if (!index) header[frame.IDLE] = +this.idle;
      if (hasNews) batch?.publish(header);
      if (!isSkipped) stage.writer.close(header);
      stage.cells.serial++;
    }
  }
}
