import type { AnyDefinition } from '../src/actions/custom.js';
import { toError } from '../src/check.js';
import { Engine, type EngineHost } from '../src/engine/engine.js';
import type { FrameSink } from '../src/engine/frame-writer.js';
import { clone } from '../src/platform.js';
import { toWallTime } from '../src/protocol/clock-line.js';
import {
  BAKE,
  DEMAND,
  FORECAST,
  KEEP_CLOCK,
  REPORT_TICKS,
  SHARE_STAGE,
  VALUES,
  type CommandMessage,
  type CommandReader,
} from '../src/protocol/commands.js';
import * as frame from '../src/protocol/frame.js';
import type {
  BakedRun,
  Mail,
  NewRows,
  Port,
  Receipt,
  Report,
  Resumption,
  Settings,
  StageBuffer,
} from '../src/protocol/messages.js';
import { bake } from './baker.js';
import { FixedClock, type Ticker } from './clock.js';
import { Forecaster } from './forecaster.js';
import { MessageSink, RingSink } from './frame-sinks.js';
import { RestPlanner } from './rest.js';

/** A long manual step reports this often, so that the page can tell it from a hang. */
const MANUAL_SLICE_MS = 250;
/** Runs that take an idle engine longer than this to start would leap, so the clock waits for them. */
const SLOW_START_MS = 100;

/** An error that can be posted. A cause that cannot be cloned, such as a function, is left out. */
function portable(error: Error): Error {
  try {
    return clone(error);
  } catch {
    return Object.assign(new Error(error.message), { stack: error.stack });
  }
}

/** Runs an engine on this thread: takes its commands, drives its clock, and reports to the page. */
export class Host implements EngineHost, Ticker {
  readonly engine: Engine;
  readonly clock: FixedClock | undefined;
  private readonly tickMs: number;
  private readonly forecaster: Forecaster;
  private readonly restPlanner: RestPlanner;
  /** The end of the stillness that the page has been told of, or 0. */
  private reportedStill = 0;
  private readonly baked: BakedRun[] = [];
  private readonly newRows: NewRows[] = [];
  /** The page's clock when it sent the latest message. No command is dated later. */
  private latestDate = 0;
  /** The slips of the clock that the page has been told of. */
  private reportedSlips = 0;
  /** The clock at which the events that were sent are all due, or NaN once the page has been woken for them. */
  private eventsDue = NaN;
  /** The last command message whose values are all in patches or frames. */
  private answeredSeq = 0;
  private readonly sinks = new Map<number, RingSink | MessageSink>();
  private reportsTicks = false;
  /** Whether the message being applied has a KEEP_CLOCK command. */
  private keepsClock = false;
  /** Whether a report must go even if there are no events, patches or new ring to send. */
  private reportNeeded = false;
  /** The last command message that reports may say has been dealt with in full. */
  private confirmedSeq = 0;
  /** Whether there has been a tick since the last flush. */
  private hasTicked = false;
  private stepped: number | undefined;
  private problems: Error[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly port: Port<Receipt, Report>,
    readonly definitions: ReadonlyMap<string, AnyDefinition> = new Map(),
  ) {
    const tickMs = (this.tickMs = 1000 / settings.tickRate);
    this.engine = new Engine(settings.tickRate, this);
    this.forecaster = new Forecaster(this.engine);
    this.restPlanner = new RestPlanner(this.engine);
    this.clock = settings.manual ? undefined : new FixedClock(tickMs, this);
    if (settings.resume) this.resume(settings.resume);
    port.onmessage = ({ data }) => {
      const sink = this.sinks.get(data.stage);
      if (sink instanceof MessageSink) sink.page.accept(data);
      this.flush();
    };
  }

  private resume({ seq, serial, clock, slips, ticks, droppedTicks }: Resumption): void {
    const { runner, header } = this.engine;
    this.answeredSeq = this.confirmedSeq = header[frame.SEQ] = seq;
    runner.stages[0].cells.serial = serial;
    runner.clock = clock;
    header[frame.TICKS] = ticks;
    if (!this.clock) return;
    this.clock.line.slips = this.reportedSlips = slips;
    this.clock.dropped = droppedTicks;
  }

  get busy(): boolean {
    return this.engine.busy || this.forecaster.isBusy || !Number.isNaN(this.eventsDue);
  }

  get busyWhileHeld(): boolean {
    const { engine, forecaster } = this;
    const isUnanswered = this.answeredSeq < engine.header[frame.SEQ];
    return engine.busyWhileHeld || forecaster.isBusy || isUnanswered;
  }

  get reached(): number {
    return this.engine.runner.clock;
  }

  get timeScale(): number {
    return this.engine.timeScale;
  }

  ticksToRest(): number {
    const { engine, forecaster, eventsDue } = this;
    const isNeeded = forecaster.isBusy || engine.runner.log.any || !Number.isNaN(eventsDue);
    return isNeeded || engine.idle ? 0 : this.restPlanner.ticksToRest();
  }

  openSink(stage: number, ring: unknown): FrameSink {
    const shared = stage ? ring : this.settings.shared;
    const sink = shared
      ? new RingSink(this.tickMs, ring as SharedArrayBuffer | undefined)
      : new MessageSink(this.tickMs);
    this.sinks.set(stage, sink);
    return sink;
  }

  closeSink(stage: number): void {
    const sink = this.sinks.get(stage);
    if (sink instanceof MessageSink) sink.dispose();
    this.sinks.delete(stage);
  }

  handleCommand(code: number, reader: CommandReader): void {
    if (code === REPORT_TICKS) this.reportsTicks = !!reader.integer();
    else if (code === FORECAST) this.forecaster.addRequest(reader);
    else if (code === DEMAND) this.restPlanner.demand = reader.integer();
    else if (code === KEEP_CLOCK) this.keepsClock = true;
    else if (code === BAKE) this.bakeOnce(reader.integer());
    else if (code === SHARE_STAGE) {
      const stage = reader.integer();
      const sink = this.sinks.get(stage);
      const { publisher } = this.engine.rowsOf(this.engine.runner.stages[stage]);
      if (sink instanceof MessageSink)
        sink.addReader(reader.object() as Port<Receipt, Mail>, () => publisher.wholeFrame());
      else publisher.keepResting(reader.object() as SharedArrayBuffer);
      publisher.resend();
    }
  }

  /** Two features may ask for one run's bake, one straight after the other. */
  private bakeOnce(run: number): void {
    const last = this.baked.at(-1);
    if (last?.run !== run || last.seq !== this.engine.header[frame.SEQ])
      this.baked.push(bake(this.engine, run));
  }

  requestTick(): void {
    // The clock starts in a microtask, because a tick may be in progress.
    const { clock } = this;
    clock?.endRest();
    if (clock && this.engine.idle) this.skipIdleTime(clock);
    queueMicrotask(() => clock?.start());
  }

  reportError(error: unknown): void {
    this.problems.push(portable(toError(error)));
    this.reportNeeded = true;
  }

  command(commands: CommandMessage): void {
    const { clock, engine } = this;
    const { reading, step, seq } = commands;
    if (clock && reading) {
      clock.follow(reading);
      clock.endRest(reading.clock);
      if (!engine.idle) clock.catchUpWith(reading);
      const wasIdle = engine.idle;
      this.latestDate = reading.clock;
      if (wasIdle) this.skipIdleTime(clock);
      const began = clock.now();
      this.keepsClock = false;
      if (engine.apply(commands) && this.answeredSeq === seq - 1) this.answeredSeq = seq;
      this.newRows.push(...engine.answerPools());
      if (reading.slips < clock.line.slips) this.dateNoLaterThan(clock.present);
      const took = clock.now() - began;
      if (wasIdle && took > SLOW_START_MS && !this.keepsClock) clock.slip(took);
      this.confirmCommands();
      // An engine that was idle has only these runs to tick, so their first frame goes with the answer.
      if (wasIdle) return clock.run();
      this.flush();
      return clock.start();
    }
    engine.apply(commands);
    if (step) this.runManualTicks(step.ticks, step.startFirst);
    this.answeredSeq = seq;
    this.confirmCommands();
    this.flush();
  }

  dateNoLaterThan(clock: number): void {
    const { runner } = this.engine;
    const latest = Math.max(clock, runner.clock);
    for (const run of runner.runs) if (run) run.clock = Math.min(run.clock, latest);
  }

  /** An idle engine has no ticks to make up. */
  private skipIdleTime({ goal }: FixedClock): void {
    const { runner } = this.engine;
    runner.clock = Math.max(runner.clock, goal);
  }

  private runManualTicks(ticks: number, startFirst: boolean): void {
    // The page has shown all it was sent. Not waiting for its receipts keeps results repeatable.
    for (const sink of this.sinks.values())
      if (sink instanceof MessageSink) sink.page.acked = sink.page.sent;
    const { log } = this.engine.runner;
    const start = performance.now();
    if (startFirst) this.tick(0, true);
    this.stepped = 0;
    for (let isLast = !ticks; !isLast && !log.any;) {
      isLast = ++this.stepped === ticks || performance.now() - start > MANUAL_SLICE_MS;
      // The first tick's frame drops what the page has seen, which decides whether a node may have lanes.
      this.tick(this.timeScale, false, !isLast && this.stepped > 1);
    }
  }

  /** Makes some of the plans that were asked for, and notes which commands have been dealt with in full. */
  private confirmCommands(): void {
    const { forecaster, answeredSeq } = this;
    const wasWaiting = forecaster.isBusy;
    if (wasWaiting) forecaster.answerRequests(this.latestDate);
    // Commands are not confirmed before their plans are ready. Otherwise the page would write
    // styles that the plans' animations are about to override.
    if (forecaster.isBusy && !forecaster.plans.length) return;
    this.reportNeeded ||= wasWaiting || answeredSeq > this.confirmedSeq;
    this.confirmedSeq = answeredSeq;
  }

  tick(clockStep: number, startOnly = false, isFollowed = false): void {
    const { clock, engine } = this;
    const { header } = engine;
    const start = performance.now();
    if (clock) {
      const { line, dropped } = clock;
      const untilShown = line.scale && line.timeOf(this.reached + clockStep) - start;
      header[frame.TIME] = toWallTime(start) + untilShown;
      header[frame.DROPPED] = dropped;
    }
    header[frame.TICKS] += +!startOnly;
    engine.tick(startOnly, clockStep, isFollowed);
    // A frame cannot say how long it took to write, so the next one does.
    header[frame.TICK_MS] = performance.now() - start;
    this.reportNeeded ||= this.reportsTicks;
    this.answeredSeq = header[frame.SEQ];
    this.hasTicked = true;
  }

  /** Sends what there is to send. Events never go ahead of the frames they belong to. */
  flush(): void {
    const { engine, forecaster, clock } = this;
    const { patches: unsentPatches } = engine.patcher;
    const { log } = engine.runner;
    const stillUntil = clock && this.restPlanner.demand === VALUES ? clock.restUntil : 0;
    if (clock) {
      this.reportNeeded ||= stillUntil !== this.reportedStill;
      if (this.hasTicked) this.confirmCommands();
      // Events are sent ahead of their time. The page's timers may be throttled, so a report wakes it for them.
      // That report must bring a frame that has reached them, or the page would go on waiting for one.
      const areEventsDue = Math.min(clock.present, this.reached) >= this.eventsDue;
      this.reportNeeded ||= areEventsDue || clock.line.slips > this.reportedSlips;
      if (areEventsDue) this.eventsDue = NaN;
    }
    this.hasTicked = false;
    let ring: SharedArrayBuffer | undefined;
    let blocked = false;
    for (const [stage, sink] of this.sinks) {
      if (sink instanceof MessageSink) {
        sink.postToOthers();
        blocked ||= sink.page.full && sink.hasUnsentFrame(sink.page);
      } else {
        ring ??= sink.unsentRing;
        engine.runner.stages[stage].cells.touched ||= sink.missed;
      }
    }
    if (blocked || !(this.reportNeeded || ring || log.any || unsentPatches.length)) return;
    const frames: StageBuffer[] = [];
    for (const [stage, sink] of this.sinks) {
      if (sink instanceof RingSink) sink.unsentRing = undefined;
      else if (sink.hasUnsentFrame(sink.page)) frames.push([stage, sink.page.copy(sink.frame)]);
    }
    const { confirmedSeq: seq, stepped, problems } = this;
    const plans = forecaster.plans.splice(0);
    const baked = this.baked.splice(0);
    const patches = unsentPatches.splice(0);
    const newRows = this.newRows.splice(0);
    const reading = clock?.line.read(clock.now());
    // A command's own events have its date, which a late engine has yet to reach.
    if (reading && log.any)
      this.eventsDue = Math.max(this.reached, Math.min(this.latestDate, reading.clock));
    const { events, errors } = log.take();
    this.reportedSlips = reading?.slips ?? 0;
    this.reportedStill = stillUntil;
    const still = stillUntil ? ([this.reached, stillUntil] as const) : undefined;
    this.reportNeeded = false;
    this.stepped = undefined;
    this.problems = [];
    const buffers = [...frames, ...patches, ...newRows].map(([, buffer]) => buffer);
    this.port.postMessage(
      {
        seq,
        ring,
        frames,
        patches,
        newRows,
        plans,
        baked,
        reading,
        still,
        events,
        errors,
        problems,
        stepped,
      },
      [...buffers, events.buffer],
    );
  }

  dispose(): void {
    this.clock?.stop();
    for (const stage of this.sinks.keys()) this.closeSink(stage);
  }
}
