import type { AnyDefinition } from '../actions/custom.js';
import { lowestChannel } from '../channels.js';
import * as command from '../protocol/commands.js';
import { CommandReader, STAGE_SIZE, type CommandMessage } from '../protocol/commands.js';
import { EVENT_SEQ, FRAME_TIME } from '../protocol/events.js';
import * as frame from '../protocol/frame.js';
import { ActionManager } from './action-manager.js';
import { Controls } from './controls.js';
import { FrameWriter, LatestFrame, type Outlet } from './frame-writer.js';
import { Mover } from './mover.js';
import { Program, type ProgramContext } from './program.js';
import { Updates } from './scheduler.js';
import { sendCells, sendNode } from './send-cells.js';
import { GUEST, type Stage } from './stage.js';

/** What the engine needs from the thread it runs on. */
export interface Home {
  readonly definitions: ReadonlyMap<string, AnyDefinition>;
  /** Stage 0 is asked for once, with nothing. */
  openOutlet(stage: number, ring: unknown): Outlet;
  closeOutlet(stage: number): void;
  /** A command that concerns the transport. Its operands are still to be read. */
  handle(code: number, reader: CommandReader): void;
  /** There is something to do. */
  wake(): void;
  report(error: unknown): void;
}

interface Landing {
  readonly seq: number;
  readonly lead: number;
  /** These are set by the tick that follows. */
  serial: number;
  before: number;
  start: number;
}

/** Lets go of what an id stood for. The page does not name that id again until it is given anew. */
function vacate(byId: unknown[], id: number): void {
  byId[id] = undefined;
}

/** The Scheduler: takes commands between ticks, and turns each tick into frames and events. */
export class Engine implements ProgramContext {
  readonly mover: Mover;
  readonly manager: ActionManager;
  readonly controls: Controls;
  readonly updates: Updates;
  readonly definitions: ReadonlyMap<string, AnyDefinition>;
  /** The next frame's header. The thread fills in what only it knows. */
  readonly header = new Float64Array(frame.HEADER_WORDS);
  timeScale = 1;
  /** The open stages, stage 0 first. */
  private stages: Stage[];
  /** The commands that the page may not know the landing of. */
  private readonly landings: Landing[] = [];
  /** The channels of each batch. */
  private readonly columns = new Map<Stage, Set<number>>();

  constructor(
    tickRate: number,
    private readonly home: Home,
  ) {
    this.definitions = home.definitions;
    this.mover = new Mover(tickRate);
    this.manager = new ActionManager(this.mover);
    this.controls = new Controls(this.mover, this.manager);
    this.updates = new Updates(
      () => home.wake(),
      (error) => home.report(error),
    );
    this.stages = [this.manager.addStage(0, home.openOutlet(0, undefined))];
  }

  /** Whether another tick would do anything. */
  get busy(): boolean {
    if (this.updates.any || this.landings.at(-1)?.serial === Infinity) return true;
    for (const stage of this.stages) if (stage.isBusy(this.timeScale > 0)) return true;
    return false;
  }

  isReduced(ref: number): boolean {
    return !!(this.mover.stageOf(ref).flags[ref % STAGE_SIZE] & command.REDUCED);
  }

  /** Applies one task's commands. `lead` is the part of a tick from now to the next. */
  apply(commands: CommandMessage, lead: number): void {
    const { log } = this.mover;
    this.header[frame.SEQ] = log.next[EVENT_SEQ] = commands.seq;
    this.controls.lead = lead;
    const [stage] = this.stages;
    this.mover.heap.coming = commands.slots - stage.rows;
    stage.reserveSlots((stage.rows = commands.slots));
    this.landings.push({ seq: commands.seq, lead, serial: Infinity, before: 0, start: 0 });
    for (const reader = new CommandReader(commands); reader.more;)
      this.obey(reader.integer(), reader);
    log.endTick();
  }

  private obey(code: number, reader: CommandReader): void {
    const { mover, controls } = this;
    switch (code) {
      case command.DEFINE: {
        const id = reader.integer();
        mover.programs[id] = new Program(reader, this);
        return this.invite(mover.programs[id], GUEST);
      }
      case command.FORGET: {
        const id = reader.integer();
        this.invite(mover.programs[id], -GUEST);
        return vacate(mover.programs, id);
      }
      case command.INIT_NODE:
        return this.renew(reader.integer(), reader.integer());
      case command.LOAD:
        return this.load(reader.integer(), reader);
      case command.START_ONE: {
        const id = reader.integer();
        const program = reader.integer();
        const slot = reader.integer();
        this.renew(slot, reader.integer());
        this.load(slot, reader);
        return controls.startOne(id, program, slot);
      }
      case command.SET: {
        const ref = reader.number();
        const stage = mover.stageOf(ref);
        const slot = ref % STAGE_SIZE;
        stage.wake(slot);
        // Only a batch has other readers, which do not know the value yet.
        return stage.cells.set(slot, reader.integer(), reader.number(), stage.index > 0);
      }
      case command.START:
        return controls.start(reader);
      case command.SET_CLOCK:
        return controls.anchor(
          mover.runs[reader.integer()],
          reader.number(),
          reader.integer(),
          reader.number(),
        );
      case command.REWIND:
        return controls.rewind(mover.runs[reader.integer()], reader.number(), reader.number());
      case command.SEEK:
        return controls.seek(mover.runs[reader.integer()], reader.number());
      case command.FINISH:
        return controls.finish(mover.runs[reader.integer()]);
      case command.PAUSE_TARGET:
        return controls.hold(mover.runs[reader.integer()], reader.number(), reader.number());
      case command.DROP_TARGET:
        return controls.drop(mover.runs[reader.integer()], reader.number());
      case command.RELEASE:
        return controls.release(mover.runs[reader.integer()]);
      case command.TIME_SCALE:
        this.timeScale = reader.number();
        return;
      case command.OPEN_STAGE:
        return this.openBatch(reader.integer(), reader.integer(), reader.object());
      case command.FILL:
        return this.fill(
          mover.stages[reader.integer()],
          reader.integer(),
          reader.object() as number | Float32Array,
        );
      case command.CLOSE_STAGE:
        return this.closeBatch(mover.stages[reader.integer()]);
      default:
        return this.home.handle(code, reader);
    }
  }

  private renew(slot: number, nodeFlags: number): void {
    const { flags } = this.stages[0];
    flags[slot] = (flags[slot] & ~(command.ADAPTED | command.REDUCED)) | nodeFlags;
  }

  private load(slot: number, reader: CommandReader): void {
    const stage = this.stages[0];
    stage.wake(slot);
    for (let mask = reader.integer(); mask; mask &= mask - 1)
      stage.cells.set(slot, lowestChannel(mask), reader.number(), false);
  }

  /** A node that other targets' steps reach must keep its cells up to date, so it takes no lanes. */
  private invite({ guests }: Program, change: number): void {
    for (const ref of guests) {
      const stage = this.mover.stageOf(ref);
      stage.wake(ref % STAGE_SIZE);
      stage.flags[ref % STAGE_SIZE] += change;
    }
  }

  private openBatch(index: number, rows: number, ring: unknown): void {
    const stage = this.manager.addStage(index, this.home.openOutlet(index, ring));
    stage.reserveSlots(rows);
    stage.rows = rows;
    stage.cells.serial = this.stages[0].cells.serial;
    this.stages = [...this.stages, stage];
    this.columns.set(stage, new Set());
  }

  private closeBatch(stage: Stage): void {
    this.stages = this.stages.filter((other) => other !== stage);
    vacate(this.mover.stages, stage.index);
    this.columns.delete(stage);
    this.controls.sought.delete(stage);
    this.mover.cursor.cells = this.stages[0].cells;
    this.home.closeOutlet(stage.index);
  }

  /** Sets one channel of every row. The first time, every reader knows the values already. */
  private fill(stage: Stage, channel: number, values: number | Float32Array): void {
    const columns = this.columns.get(stage);
    const known = !!columns?.has(channel);
    columns?.add(channel);
    if (!known) stage.cells.reserveCells(stage.rows + 64);
    for (let slot = 0; slot < stage.rows; slot++) {
      if (known) stage.wake(slot);
      stage.cells.set(slot, channel, typeof values === 'number' ? values : values[slot], known);
    }
  }

  /** Puts all of a batch's values in its next frames, for a new reader. */
  resend(index: number): void {
    const stage = this.mover.stages[index];
    for (const channel of this.columns.get(stage) ?? []) {
      for (let slot = 0; slot < stage.rows; slot++) {
        stage.wake(slot);
        stage.cells.touch(slot, channel, stage.cells.find(slot, channel));
      }
    }
  }

  /** The values of the nodes that were sought since the last call, as a frame for each stage. */
  takePatches(): [stage: number, buffer: ArrayBuffer][] {
    const patches = Array.from(this.controls.sought, ([stage, slots]): [number, ArrayBuffer] => {
      const outlet = new LatestFrame();
      const writer = new FrameWriter(outlet);
      writer.reserve(0);
      for (const slot of slots) sendNode(stage.cells, slot, writer);
      writer.close(this.header);
      return [stage.index, outlet.frame.f64.buffer as ArrayBuffer];
    });
    this.controls.sought.clear();
    return patches;
  }

  /** Runs one tick. With `startOnly`, it takes no time, and only fresh runs take part. */
  tick(startOnly = false): void {
    const { mover, header, stages } = this;
    const units = startOnly ? 0 : this.timeScale;
    header[frame.SERIAL] = stages[0].cells.serial;
    mover.log.next[FRAME_TIME] = header[frame.TIME];
    this.sendLandings(stages[0].writer, units);
    this.manager.update(units, stages, startOnly);
    if (!startOnly && this.updates.any) this.updates.run(units / mover.tickRate);
    mover.log.endTick();
    header[frame.CLOCK] = mover.clock;
    header[frame.CLOCK_STEP] = units;
    header[frame.BYTES] = mover.heap.words.byteLength;
    // Stage 0 is published last, so a reader that has its frame has the batches' too.
    for (let index = stages.length - 1; index >= 0; index--) {
      const stage = stages[index];
      if (stage.cells.touched || stage.writer.frame) sendCells(stage.cells, stage.writer);
      this.manager.rest(stage);
      header[frame.BYTES] += stage.bytes;
      stage.writer.close(header);
      stage.cells.serial++;
    }
  }

  private sendLandings(writer: FrameWriter, units: number): void {
    const { landings } = this;
    const acked = writer.outlet.acked();
    while (landings.length && landings[0].serial <= acked) landings.shift();
    const open = writer.begin(frame.COMMAND_TIMES, landings.length * frame.COMMAND_TIME_WORDS);
    for (const landing of landings) {
      if (landing.serial === Infinity) {
        landing.serial = this.header[frame.SERIAL];
        landing.before = this.mover.clock;
        landing.start = this.mover.clock + units - landing.lead * units;
      }
      open.f64[writer.at] = landing.seq;
      open.f64[writer.at + 1] = landing.before;
      open.f64[writer.at + 2] = landing.start;
      writer.wrote(open, 1, frame.COMMAND_TIME_WORDS);
    }
  }
}
