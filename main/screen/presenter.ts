import { EACH_TICK, EVENTS, VALUES } from '../../src/protocol/commands.js';
import {
  BYTES,
  CLOCK,
  DROPPED,
  Frame,
  IDLE,
  SEQ,
  SERIAL,
  TICKS,
  TICK_MS,
} from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import type { Kernel, Screen, ScreenStats } from '../kernel/runs/kernel.js';
import { stopLostTargets } from '../kernel/runs/release.js';
import { resolveReady } from '../kernel/runs/run-time.js';
import { EventQueue } from './event-queue.js';
import { FrameLoop } from './frame-loop.js';
import type { FrameReader } from './frame-reader.js';
import { ScreenClock } from './screen-clock.js';
import { Stages } from './stages.js';
import { StandIn } from './stand-in.js';
import { Stillness } from './stillness.js';
import { noteValuesShown, updateRuns } from './updates.js';
import { sendWatched } from './watched.js';

/** The applier: it takes in what the engine sends, and shows values and then events at the right time. */
export class Presenter implements Screen {
  showing = false;
  /** The last command message that the engine has answered. */
  private answeredSeq = 0;
  // It starts as a fraction so that it is stored as one, and writing it allocates nothing.
  private applyMs = NaN;
  private readonly stages: Stages;
  private readonly reader: FrameReader;
  private readonly clock: ScreenClock;
  private readonly events: EventQueue;
  private readonly loop: FrameLoop;
  private readonly standIn: StandIn | undefined;
  private readonly stillness: Stillness;
  /** The last command message that the engine has dealt with in full. */
  private confirmedSeq = 0;
  /** What `confirmedSeq` was when values were last shown. */
  private shownSeq = 0;
  /** The message with which frames last came to be needed. Until it is answered, the newest frame may be of any age. */
  private streamingSeq = 0;
  private streaming = false;
  /** Whether the engine has been asked to report after every tick. */
  private reportsTicks = false;
  /** What the engine has been told that the page needs. */
  private demand = EACH_TICK;

  /** Unless `autoApply`, the frames are the user's calls of `apply`. */
  constructor(
    private readonly kernel: Kernel,
    private readonly autoApply: boolean,
  ) {
    this.applyMs = 0;
    this.stages = new Stages(kernel);
    this.reader = this.stages.first.reader;
    this.clock = new ScreenClock(kernel);
    this.stages.first.onFrame = (frame) => {
      // A setter that controls a run must find the time that it is being given.
      kernel.clock.shown = Math.max(kernel.clock.shown, this.reader.shown);
      this.clock.noteFrame(frame);
    };
    this.events = new EventQueue(kernel, this.stages);
    this.loop = new FrameLoop(this, autoApply);
    this.standIn = kernel.manual ? undefined : new StandIn(kernel);
    this.stillness = new Stillness(kernel, this.stages.first);
    kernel.screen = this;

    // A page that is hidden gets no more frames, so what was waiting for one is shown without.
    const page = kernel.manual ? undefined : (globalThis.document as Document | undefined);
    kernel.connection.lifeline.listen(page, 'visibilitychange', this.loop.ensureShown);
    kernel.observe({
      changesDone: () => {
        // A run that an event of this frame has started is dated before the frame, and belongs in it.
        if (!this.showing) this.showStandIns();
        this.keepGoing();
      },
      engineLost: () => {
        this.reportsTicks = false;
        this.demand = EACH_TICK;
      },
    });
  }

  get needsEachTick(): boolean {
    return this.events.needsEachTick;
  }

  get nextEventAt(): number {
    const { line, shown } = this.kernel.clock;
    let { nextDue } = this.events;
    // With no frames on this thread, only a later report would show the rest of the engine's last tick.
    const header = this.loop.frameless && this.streaming ? this.reader.newest?.f64 : undefined;
    if (header?.[IDLE] && header[CLOCK] > shown) nextDue = Math.min(nextDue, header[CLOCK]);
    if (header) nextDue = Math.min(nextDue, this.stillness.beginsAt);
    if (line.scale) return line.timeOf(nextDue);
    return nextDue <= line.at(0) ? -Infinity : Infinity;
  }

  get mustShow(): boolean {
    if (this.needsEachTick || this.loop.frameless) return true;
    if (this.events.any && this.nextEventAt < Infinity) return true;
    // With `autoApply` off, values wait for the user. Runs that have none are ready without that.
    const { activeCount, streamingCount } = this.kernel.runs;
    const mayShow = this.autoApply || (activeCount > 0 && !streamingCount);
    return mayShow && this.shownSeq < this.confirmedSeq;
  }

  get newestSerial(): number {
    return this.reader.newest?.f64[SERIAL] ?? 0;
  }

  stats(): ScreenStats {
    const header = this.reader.newest?.f64;
    return {
      ticks: header?.[TICKS] ?? 0,
      droppedTicks: header?.[DROPPED] ?? 0,
      tickMs: header?.[TICK_MS] ?? 0,
      applyMs: this.applyMs,
      bytes: header?.[BYTES] ?? 0,
    };
  }

  velocityOf(stage: number, slot: number, channel: number): number {
    const { clock, tickRate, rootScope } = this.kernel;
    const perClock = this.stages.viewOf(stage)?.velocityOf(slot, channel, clock.shown) ?? 0;
    return perClock * tickRate * rootScope.timeScale;
  }

  hasShown(seq: number): boolean {
    return seq <= (this.kernel.manual ? this.confirmedSeq : this.shownSeq);
  }

  clockWritten(seq: number, recomputedSeq: number): number {
    const { stages } = this;
    const { frameSeq, frameClock } = stages.first;
    const { shown } = this.kernel.clock;
    const lastSeq = Math.max(seq, recomputedSeq);
    const patched = frameSeq < lastSeq && stages.clockPatched(Math.max(seq, frameSeq + 1), lastSeq);
    if (patched) return patched;
    if (frameSeq < seq) return 0;
    // A run that was not streamed until now has not been showing the frames.
    return frameSeq < this.streamingSeq ? shown : Math.min(shown, frameClock);
  }

  sendWatched(): void {
    sendWatched(this.kernel);
  }

  apply(now: number): void {
    this.loop.noteFrame();
    this.show(now);
  }

  /** Keeps frames, reports and the process going for as long as something needs them, and no longer. */
  private keepGoing(): void {
    const { loop } = this;
    const { connection, runs, closed, manual, clock } = this.kernel;
    const { link } = connection;
    if (!manual) {
      const streaming =
        runs.streamingCount > 0 && (clock.line.scale > 0 || clock.shown < clock.line.at(0));
      if (streaming && !this.streaming) this.streamingSeq = connection.seq;
      this.streaming = streaming;
      this.tellNeeds();
      const wantsFrames = !this.stillness.update() && streaming;
      const mustShow = !closed && !loop.frameless && this.mustShow;
      clock.framesFlow &&= wantsFrames;
      if (wantsFrames || !mustShow) loop.setWanted(wantsFrames);
      const awaitsEvent = !closed && loop.frameless && this.nextEventAt < Infinity;
      if (!mustShow && !awaitsEvent) loop.cancelTimer();
    }
    const isUnanswered = !connection.empty || this.confirmedSeq < connection.seq - 1;
    link?.setWaiting(isUnanswered || (runs.activeCount > 0 && !manual));
  }

  /** Tells the engine when it may rest, and whether to report each tick. */
  private tellNeeds(): void {
    const { streaming, needsEachTick } = this;
    const { connection, runs } = this.kernel;
    const { link } = connection;
    const reportsTicks =
      needsEachTick || (streaming && (link?.transport !== 'shared' || this.loop.frameless));
    if (link && reportsTicks !== this.reportsTicks)
      connection.commands.reportTicks((this.reportsTicks = reportsTicks));
    const streamed = runs.updating.size ? EACH_TICK : VALUES;
    const demand = needsEachTick ? EACH_TICK : runs.streamingCount ? streamed : EVENTS;
    // An idle engine has no ticks to spare, and a message would wake it.
    if (runs.activeCount && demand !== this.demand)
      connection.commands.demand((this.demand = demand));
  }

  receive(report: Report): void {
    const { kernel } = this;
    const { patches } = report;
    // A setter that calls `apply` must not start on a frame in the middle of a patch.
    this.showing = true;
    try {
      this.clock.receive(report);
      this.stages.receive(report);
      // A target that waits behind a fence gets its values at once, so that the next command finds them there.
      const { shown, latestDate } = kernel.clock;
      if (kernel.manual) this.stages.showPatches(Infinity);
      else if (this.autoApply || shown >= latestDate || kernel.runs.awaitingValues.size)
        this.stages.showPatches(shown, this.standIn?.written);
    } finally {
      this.showing = false;
    }
    for (const received of kernel.observers.received) received(report);
    this.confirmedSeq = report.seq;
    const [, lastPatch] = patches.at(-1) ?? [];
    this.answeredSeq = Math.max(
      report.seq,
      this.answeredSeq,
      lastPatch ? new Frame(lastPatch).f64[SEQ] : 0,
    );
    if (!kernel.closed) this.events.add(report.events, report.errors);
    stopLostTargets(kernel);
    noteValuesShown(kernel, this.answeredSeq);
    for (const problem of report.problems) kernel.report(problem);
    if (kernel.manual) this.show();
    else {
      if ((this.events.any || this.needsEachTick) && this.loop.flowing) this.deliverOverdue();
      this.loop.ensureShown();
    }
    kernel.noteChangesDone();
  }

  /** Shows the values for a frame's timestamp, or with none for the present. */
  show(timestamp?: number): void {
    const { kernel } = this;
    if (this.showing) return;
    if (timestamp !== undefined) kernel.connection.link?.catchUp?.();
    if (kernel.closed) return;
    const { runs, stores } = kernel;
    this.showing = true;
    try {
      this.showValues(timestamp);
      stopLostTargets(kernel);
      if (runs.updating.size) updateRuns(kernel);
      if (runs.awaitingReady.size) resolveReady(kernel);
      this.deliverEvents();
      if (stores.objects.watched.size) this.sendWatched();
      stopLostTargets(kernel);
    } finally {
      this.showing = false;
    }
    kernel.noteChangesDone();
  }

  private showValues(timestamp: number | undefined): void {
    const { stages, reader } = this;
    const { clock, runs, manual } = this.kernel;
    const now = performance.now();
    const wanted = this.clock.clockFor(timestamp, now);
    // A clock that stands still in a gap between frames would never reach the next one.
    const isStuck = !clock.line.scale && reader.covered < wanted;
    const latest = isStuck ? Infinity : Math.max(wanted, clock.line.at(now));
    clock.settle();
    clock.framesFlow = timestamp !== undefined && runs.streamingCount > 0;
    this.shownSeq = this.confirmedSeq;
    let news = reader.read(wanted, latest, stages.first);
    // A frame from before anything was streamed holds nothing that time should wait for.
    const isStale = !manual && (!this.streaming || stages.first.frameSeq < this.streamingSeq);
    clock.shown = Math.max(isStale ? wanted : 0, reader.shown, clock.shown);
    news = stages.showBatches(manual ? Infinity : clock.shown, latest) || news;
    stages.showPatches(clock.shown);
    this.standIn?.show(this.answeredSeq, stages.first);
    if (news) this.applyMs = performance.now() - now;
  }

  private showStandIns(): void {
    this.showing = true;
    try {
      this.standIn?.show(this.answeredSeq, this.stages.first);
    } finally {
      this.showing = false;
    }
  }

  private deliverEvents(): void {
    const { clock, manual } = this.kernel;
    this.events.deliver(manual ? Infinity : Math.min(clock.shown, this.reader.covered));
  }

  /** The engine's answer may bring events that the screen has passed. They do not wait for another frame. */
  private deliverOverdue(): void {
    const { reader, stages } = this;
    const { shown } = this.kernel.clock;
    this.showing = true;
    try {
      // A late engine brings the values of those ticks only now.
      if (reader.isPastFrames) {
        reader.read(shown, shown, stages.first);
        stages.showBatches(shown, shown);
        stages.showPatches(shown);
        this.standIn?.show(this.answeredSeq, stages.first);
      }
      if (this.kernel.runs.updating.size) updateRuns(this.kernel);
      this.deliverEvents();
      stopLostTargets(this.kernel);
    } finally {
      this.showing = false;
    }
  }
}
