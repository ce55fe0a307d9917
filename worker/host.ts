import type { AnyDefinition } from '../src/actions/custom.js';
import { toError } from '../src/check.js';
import { Engine, type Home } from '../src/engine/engine.js';
import type { Outlet } from '../src/engine/frame-writer.js';
import {
  FORECAST,
  REPORT_TICKS,
  SHARE_STAGE,
  type CommandReader,
  type CommandMessage,
} from '../src/protocol/commands.js';
import * as frame from '../src/protocol/frame.js';
import type { Port, Receipt, Report, Settings, StageBuffer } from '../src/protocol/messages.js';
import { FixedClock, type Ticker } from './clock.js';
import { Forecaster } from './forecaster.js';
import { PostOutlet, RingOutlet } from './outlets.js';

/** A long step answers this often, so that the page can tell it from a hang. */
const STEP_SLICE_MS = 250;

/** Runs an engine on this thread: takes its commands, drives its clock, and reports to the page. */
export class Host implements Home, Ticker {
  readonly engine: Engine;
  private readonly clock: FixedClock | undefined;
  private readonly reach: number;
  private readonly forecaster: Forecaster;
  /** No commands have come since the last tick, so the engine can be run ahead. */
  private ticked = false;
  private late = false;
  private readonly outlets = new Map<number, RingOutlet | PostOutlet>();
  private reportsTicks = false;
  /** Whether the page is waiting to hear something, whatever else there is to say. */
  private due = false;
  private settledSeq = 0;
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
    this.reach = frame.framesInReach(tickMs);
    this.engine = new Engine(settings.tickRate, this);
    this.forecaster = new Forecaster(this.engine);
    this.clock = settings.manual ? undefined : new FixedClock(tickMs, this);
    port.onmessage = ({ data }) => {
      const outlet = this.outlets.get(data.stage);
      if (outlet instanceof PostOutlet) outlet.page.accept(data);
      this.flush();
    };
  }

  get busy(): boolean {
    return this.engine.busy || this.forecaster.requests.size > 0;
  }

  openOutlet(stage: number, ring: unknown): Outlet {
    const shared = stage ? ring : this.settings.shared;
    const outlet = shared
      ? new RingOutlet(this.reach, ring as SharedArrayBuffer | undefined)
      : new PostOutlet(this.reach);
    this.outlets.set(stage, outlet);
    return outlet;
  }

  closeOutlet(stage: number): void {
    const outlet = this.outlets.get(stage);
    if (outlet instanceof PostOutlet) outlet.dispose();
    this.outlets.delete(stage);
  }

  handle(code: number, reader: CommandReader): void {
    if (code === REPORT_TICKS) this.reportsTicks = !!reader.integer();
    else if (code === FORECAST) this.forecaster.ask(reader);
    else if (code === SHARE_STAGE) {
      const stage = reader.integer();
      const outlet = this.outlets.get(stage);
      const port = reader.object() as Port<Receipt, ArrayBuffer>;
      if (outlet instanceof PostOutlet) outlet.share(port);
      this.engine.resend(stage);
    }
  }

  wake(): void {
    // Later, because a tick may be in progress.
    queueMicrotask(() => this.clock?.wake());
  }

  report(error: unknown): void {
    this.problems.push(toError(error));
    this.due = true;
  }

  command(commands: CommandMessage): void {
    const { clock, engine } = this;
    clock?.catchUp();
    this.ticked = false;
    engine.apply(commands, clock?.lead ?? 0);
    if (commands.step) this.step(commands.step.ticks, commands.step.startFirst);
    if (!clock) this.settle();
    clock?.wake();
    this.flush();
  }

  private step(ticks: number, startFirst: boolean): void {
    // The page has shown all it was sent. Not waiting for its receipts keeps results repeatable.
    for (const outlet of this.outlets.values())
      if (outlet instanceof PostOutlet) outlet.page.acked = outlet.page.sent;
    const { log } = this.engine.mover;
    const start = performance.now();
    if (startFirst) this.tick(true);
    for (this.stepped = 0; this.stepped < ticks && !log.any;) {
      this.tick();
      this.stepped++;
      if (performance.now() - start > STEP_SLICE_MS) break;
    }
  }

  private settle(): void {
    const seq = this.engine.header[frame.SEQ];
    this.due ||= seq > this.settledSeq;
    this.settledSeq = seq;
  }

  tick(startOnly = false): void {
    const { clock, engine } = this;
    const { header } = engine;
    const start = performance.now();
    // Events wait for the screen to reach their time, so it must not go back when the system's does.
    const setBack = clock ? header[frame.TIME] - (this.epoch + clock.due) : 0;
    if (setBack > 0) this.epoch += setBack + 1000 / this.settings.tickRate;
    header[frame.TIME] = clock ? this.epoch + clock.due : header[frame.SERIAL] + 1;
    header[frame.WRITTEN] = this.epoch + start;
    this.late ||= !!clock && clock.dropped > header[frame.DROPPED];
    header[frame.DROPPED] = clock?.dropped ?? 0;
    header[frame.TICKS] += +!startOnly;
    engine.tick(startOnly);
    // A frame cannot hold the time it took to write, so the next one does.
    header[frame.TICK_MS] = performance.now() - start;
    this.due ||= this.reportsTicks || this.late;
    this.ticked = true;
    // Told of commands before their plans, the page would write styles that it is about to cover.
    if (!this.forecaster.requests.size) this.settle();
  }

  /** Sends what there is to send. Events never go ahead of the frames they belong to. */
  flush(): void {
    const { engine, forecaster } = this;
    if (this.ticked && forecaster.requests.size) {
      forecaster.work();
      this.due ||= forecaster.plans.length > 0;
      if (this.due) this.settle();
    }
    this.ticked = false;
    let ring: SharedArrayBuffer | undefined;
    let blocked = false;
    for (const [stage, outlet] of this.outlets) {
      if (outlet instanceof PostOutlet) {
        outlet.postToOthers();
        blocked ||= outlet.page.full && outlet.owes(outlet.page);
      } else {
        ring ??= outlet.unsent;
        engine.mover.stages[stage].cells.touched ||= outlet.missed;
      }
    }
    if (blocked || !(this.due || ring || engine.mover.log.any || engine.controls.sought.size))
      return;
    const frames: StageBuffer[] = [];
    for (const [stage, outlet] of this.outlets) {
      if (outlet instanceof RingOutlet) outlet.unsent = undefined;
      else if (outlet.owes(outlet.page)) frames.push([stage, outlet.page.copy(outlet.frame)]);
    }
    const { settledSeq: seq, stepped, problems, late } = this;
    const plans = forecaster.plans.splice(0);
    const patches = engine.takePatches();
    const { events, errors } = engine.mover.log.take();
    this.due = this.late = false;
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
    for (const stage of this.outlets.keys()) this.closeOutlet(stage);
  }
}
