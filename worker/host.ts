import type { AnyDefinition } from '../src/actions/custom.js';
import { toError } from '../src/check.js';
import { Engine, type EngineHost } from '../src/engine/engine.js';
import type { FrameSink } from '../src/engine/frame-writer.js';
import {
  FORECAST,
  REPORT_TICKS,
  SHARE_STAGE,
  type CommandMessage,
  type CommandReader,
} from '../src/protocol/commands.js';
import * as frame from '../src/protocol/frame.js';
import type { Port, Receipt, Report, Settings, StageBuffer } from '../src/protocol/messages.js';
import { FixedClock, type Ticker } from './clock.js';
import { Forecaster } from './forecaster.js';
import { MessageSink, RingSink } from './frame-sinks.js';

/** A long manual step reports this often, so that the page can tell it from a hang. */
const MANUAL_SLICE_MS = 250;

/** Runs an engine on this thread: takes its commands, drives its clock, and reports to the page. */
export class Host implements EngineHost, Ticker {
  readonly engine: Engine;
  private readonly clock: FixedClock | undefined;
  /** How many recent frames a reader needs, to find its display time among them. */
  private readonly readerFrames: number;
  private readonly forecaster: Forecaster;
  /** Whether there has been a tick since the last command or flush, so that a forecast may run. */
  private justTicked = false;
  /** Whether ticks were dropped since the last report. */
  private late = false;
  private readonly sinks = new Map<number, RingSink | MessageSink>();
  private reportsTicks = false;
  /** Whether a report must go even if there are no events, patches or new ring to send. */
  private reportNeeded = false;
  /** The last command message that reports may say has been dealt with in full. */
  private confirmedSeq = 0;
  /** What turns this thread's `performance.now()` into a frame's time. */
  private epoch = performance.timeOrigin;
  private stepped: number | undefined;
  private problems: Error[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly port: Port<Receipt, Report>,
    readonly definitions: ReadonlyMap<string, AnyDefinition> = new Map(),
  ) {
    const tickMs = 1000 / settings.tickRate;
    this.readerFrames = frame.framesInReach(tickMs);
    this.engine = new Engine(settings.tickRate, this);
    this.forecaster = new Forecaster(this.engine);
    this.clock = settings.manual ? undefined : new FixedClock(tickMs, this);
    port.onmessage = ({ data }) => {
      const sink = this.sinks.get(data.stage);
      if (sink instanceof MessageSink) sink.page.accept(data);
      this.flush();
    };
  }

  get busy(): boolean {
    return this.engine.busy || this.forecaster.requests.size > 0;
  }

  openSink(stage: number, ring: unknown): FrameSink {
    const shared = stage ? ring : this.settings.shared;
    const sink = shared
      ? new RingSink(this.readerFrames, ring as SharedArrayBuffer | undefined)
      : new MessageSink(this.readerFrames);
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
    else if (code === SHARE_STAGE) {
      const stage = reader.integer();
      const sink = this.sinks.get(stage);
      const port = reader.object() as Port<Receipt, ArrayBuffer>;
      if (sink instanceof MessageSink) sink.addReader(port);
      this.engine.resendBatch(stage);
    }
  }

  requestTick(): void {
    // The clock starts in a microtask, because a tick may be in progress.
    queueMicrotask(() => this.clock?.start());
  }

  reportError(error: unknown): void {
    this.problems.push(toError(error));
    this.reportNeeded = true;
  }

  command(commands: CommandMessage): void {
    const { clock, engine } = this;
    clock?.runDueTicks();
    this.justTicked = false;
    engine.apply(commands, clock?.untilNextTick ?? 0);
    if (commands.step) this.runManualTicks(commands.step.ticks, commands.step.startFirst);
    if (!clock) this.confirmCommands();
    clock?.start();
    this.flush();
  }

  private runManualTicks(ticks: number, startFirst: boolean): void {
    // The page has shown all it was sent. Not waiting for its receipts keeps results repeatable.
    for (const sink of this.sinks.values())
      if (sink instanceof MessageSink) sink.page.acked = sink.page.sent;
    const { log } = this.engine.runner;
    const start = performance.now();
    if (startFirst) this.tick(true);
    for (this.stepped = 0; this.stepped < ticks && !log.any;) {
      this.tick();
      this.stepped++;
      if (performance.now() - start > MANUAL_SLICE_MS) break;
    }
  }

  private confirmCommands(): void {
    const seq = this.engine.header[frame.SEQ];
    this.reportNeeded ||= seq > this.confirmedSeq;
    this.confirmedSeq = seq;
  }

  tick(startOnly = false): void {
    const { clock, engine } = this;
    const { header } = engine;
    const start = performance.now();
    // Events wait for the screen to reach their time, so frame times must not go back when the
    // system clock does.
    const setBack = clock ? header[frame.TIME] - (this.epoch + clock.nextTickAt) : 0;
    if (setBack > 0) this.epoch += setBack + 1000 / this.settings.tickRate;
    header[frame.TIME] = clock ? this.epoch + clock.nextTickAt : header[frame.SERIAL] + 1;
    header[frame.WRITTEN] = this.epoch + start;
    this.late ||= !!clock && clock.dropped > header[frame.DROPPED];
    header[frame.DROPPED] = clock?.dropped ?? 0;
    header[frame.TICKS] += +!startOnly;
    engine.tick(startOnly);
    // A frame cannot say how long it took to write, so the next one does.
    header[frame.TICK_MS] = performance.now() - start;
    this.reportNeeded ||= this.reportsTicks || this.late;
    this.justTicked = true;
    // Commands are not confirmed before their plans are ready. Otherwise the page would write
    // styles that the plans' animations are about to override.
    if (!this.forecaster.requests.size) this.confirmCommands();
  }

  /** Sends what there is to send. Events never go ahead of the frames they belong to. */
  flush(): void {
    const { engine, forecaster } = this;
    if (this.justTicked && forecaster.requests.size) {
      forecaster.answerRequests();
      this.reportNeeded ||= forecaster.plans.length > 0;
      if (this.reportNeeded) this.confirmCommands();
    }
    this.justTicked = false;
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
    if (
      blocked ||
      !(this.reportNeeded || ring || engine.runner.log.any || engine.controls.patchSlots.size)
    )
      return;
    const frames: StageBuffer[] = [];
    for (const [stage, sink] of this.sinks) {
      if (sink instanceof RingSink) sink.unsentRing = undefined;
      else if (sink.hasUnsentFrame(sink.page)) frames.push([stage, sink.page.copy(sink.frame)]);
    }
    const { confirmedSeq: seq, stepped, problems, late } = this;
    const plans = forecaster.plans.splice(0);
    const patches = engine.takePatches();
    const { events, errors } = engine.runner.log.take();
    this.reportNeeded = this.late = false;
    this.stepped = undefined;
    this.problems = [];
    const buffers = [...frames, ...patches].map(([, buffer]) => buffer);
    this.port.postMessage(
      { seq, ring, frames, patches, plans, late, events, errors, problems, stepped },
      [...buffers, events.buffer],
    );
  }

  dispose(): void {
    this.clock?.stop();
    for (const stage of this.sinks.keys()) this.closeSink(stage);
  }
}
