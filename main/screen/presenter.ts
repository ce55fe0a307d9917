import { BYTES, DROPPED, Frame, SEQ, TICKS, TICK_MS } from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import type { Kernel, Screen, ScreenStats } from '../kernel/runs/kernel.js';
import { stopLostTargets } from '../kernel/runs/release.js';
import { resolveReady } from '../kernel/runs/run-time.js';
import { EventQueue } from './event-queue.js';
import { FrameLoop } from './frame-loop.js';
import type { FrameReader } from './frame-reader.js';
import { ScreenClock } from './screen-clock.js';
import { Stages } from './stages.js';
import { noteValuesShown, updateRuns } from './updates.js';
import { sendWatched } from './watched.js';

/** The applier: it takes in what the engine sends, and shows values and then events at the right time. */
export class Presenter implements Screen {
  showing = false;
  // It starts as a fraction so that it is stored as one, and writing it allocates nothing.
  private applyMs = NaN;
  private readonly stages: Stages;
  private readonly reader: FrameReader;
  private readonly clock: ScreenClock;
  private readonly events: EventQueue;
  private readonly loop: FrameLoop;
  /** The last command message that the engine has dealt with in full. */
  private confirmedSeq = 0;
  /** Whether the engine has been asked to report after every tick. */
  private reportsTicks = false;

  /** Unless `autoApply`, the frames are the user's calls of `apply`. */
  constructor(
    private readonly kernel: Kernel,
    private readonly autoApply: boolean,
  ) {
    this.applyMs = 0;
    this.stages = new Stages(kernel);
    this.reader = this.stages.first.reader;
    this.clock = new ScreenClock(kernel, this.reader);
    this.stages.first.onFrame = (frame) => this.clock.noteFrame(frame);
    this.events = new EventQueue(kernel);
    this.loop = new FrameLoop(this, autoApply);
    kernel.screen = this;
    // A page that is hidden gets no more frames, so what was waiting for one is shown without.
    const page = kernel.manual ? undefined : (globalThis.document as Document | undefined);
    page?.addEventListener('visibilitychange', this.loop.ensureShown);
    kernel.observe({
      changesDone: () => this.keepGoing(),
      closed: () => page?.removeEventListener('visibilitychange', this.loop.ensureShown),
    });
  }

  get needsEachTick(): boolean {
    return this.events.needsEachTick;
  }

  get hasEvents(): boolean {
    return this.events.any;
  }

  get mustShow(): boolean {
    if (this.events.any || this.needsEachTick || this.loop.frameless) return true;
    // With `autoApply` off, values wait for the user. Runs that have none still need a frame to learn their time.
    const { activeCount, streamingCount } = this.kernel.runs;
    const mayShow = this.autoApply || (activeCount > 0 && !streamingCount);
    return mayShow && this.clock.shownSeq < this.confirmedSeq;
  }

  get shownTime(): number {
    return this.reader.shown;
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

  engineTime(now: number): number {
    return this.reader.engineTime(now);
  }

  clockAt(engineTime: number): number {
    return this.clock.at(engineTime);
  }

  clockFor(needsFrames: boolean): number {
    return this.clock.for(needsFrames);
  }

  hasShown(seq: number): boolean {
    return seq <= (this.kernel.manual ? this.confirmedSeq : this.clock.shownSeq);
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
    const { loop, clock } = this;
    const { connection, runs, closed, manual, rootScope } = this.kernel;
    const { link } = connection;
    if (!manual) {
      const streaming = runs.streamingCount > 0 && (rootScope.timeScale > 0 || clock.shownStep > 0);
      const mustShow = !closed && !loop.frameless && this.mustShow;
      clock.framesFlow &&= streaming;
      if (streaming || !mustShow) loop.setWanted(streaming);
      if (!mustShow) loop.cancelTimer();
      const reportsTicks =
        this.needsEachTick || (streaming && (link?.transport !== 'shared' || loop.frameless));
      if (link && reportsTicks !== this.reportsTicks)
        connection.commands.reportTicks((this.reportsTicks = reportsTicks));
    }
    const isUnanswered = !connection.empty || this.confirmedSeq < connection.seq - 1;
    link?.setWaiting(isUnanswered || (runs.activeCount > 0 && !manual));
  }

  receive(report: Report): void {
    const { kernel } = this;
    const { patches } = report;
    // A setter that calls `apply` must not start on a frame in the middle of a patch.
    this.showing = true;
    try {
      this.stages.receive(report);
    } finally {
      this.showing = false;
    }
    for (const received of kernel.observers.received) received(report);
    this.confirmedSeq = report.seq;
    if (!kernel.closed) this.events.add(report.events, report.errors);
    stopLostTargets(kernel);
    // A run that moves nothing gets no patch.
    noteValuesShown(kernel, patches.length ? new Frame(patches[0][1]).f64[SEQ] : report.seq);
    for (const problem of report.problems) kernel.report(problem);
    if (kernel.manual) this.show();
    else this.loop.ensureShown();
    kernel.noteChangesDone();
  }

  /** Shows the values for a frame's timestamp, or with none the newest that there are. */
  show(now?: number): void {
    const { kernel, reader } = this;
    if (this.showing || kernel.closed) return;
    const { runs, stores, observers } = kernel;
    this.showing = true;
    try {
      const start = performance.now();
      this.clock.framesFlow = runs.streamingCount > 0;
      if (this.stages.show(now === undefined ? Infinity : reader.displayTime(now)))
        this.applyMs = performance.now() - start;
      stopLostTargets(kernel);
      if (runs.updating.size) updateRuns(kernel);
      if (runs.awaitingReady.size) resolveReady(kernel);
      let dueTime = reader.shown;
      if (this.events.any)
        for (const eventLimit of observers.eventLimit) dueTime = Math.min(dueTime, eventLimit());
      this.events.deliver(dueTime);
      if (stores.objects.watched.size) this.sendWatched();
      stopLostTargets(kernel);
    } finally {
      this.showing = false;
    }
    kernel.noteChangesDone();
  }
}
