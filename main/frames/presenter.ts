import { REPORT_TICKS } from '../../src/protocol/commands.js';
import { CLOCK, CLOCK_STEP, Frame, SEQ } from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import { Ring } from '../../src/protocol/ring.js';
import type { Core } from '../core.js';
import type { Run } from '../runs/run.js';
import { FrameLoop, type Display } from './frame-loop.js';
import type { FrameReader, Screen } from './frame-reader.js';

/** The applier: takes in what the engine sends, and shows values and then events at the right time. */
export class Presenter implements Display, Screen {
  readonly loop: FrameLoop;
  applyMs = NaN;
  showing = false;
  /** The engine's clock as it is on screen. */
  private shownClock = NaN;
  private shownStep = 0;
  private shownSeq = 0;
  /** The commands that the engine has dealt with in full. */
  private settledSeq = 0;
  private reportsTicks = false;

  constructor(private readonly core: Core) {
    this.loop = new FrameLoop(this, core.options.autoApply ?? true);
    this.applyMs = this.shownClock = 0;
  }

  hasShown(seq: number): boolean {
    return seq <= (this.core.manual ? this.settledSeq : this.shownSeq);
  }

  /** The engine's clock as the screen shows it for a run. */
  clockOf(run: Run): number {
    const { compositor, objects, tickMs } = this.core;
    if (!this.shownStep || !compositor.handed.has(run)) return this.shownClock;
    return this.shownClock + ((compositor.now() - objects.reader.shown) / tickMs) * this.shownStep;
  }

  get behind(): boolean {
    return this.core.events.any;
  }

  get owed(): boolean {
    const { events, options } = this.core;
    if (events.any || events.needsEachTick || this.loop.frameless) return true;
    return this.shownSeq < this.settledSeq && options.autoApply !== false;
  }

  /** Keeps frames, reports and the process going for as long as something needs them, and no longer. */
  review(): void {
    const { loop } = this;
    const { outbox, compositor, runs, events, closed, manual, timeScale } = this.core;
    const { link } = outbox;
    compositor.ask();
    if (closed) outbox.discard();
    if (!manual) {
      const streaming = runs.streaming > 0 && (timeScale > 0 || this.shownStep > 0);
      const owed = !closed && !loop.frameless && this.owed;
      if (streaming || !owed) loop.want(streaming);
      if (!owed) loop.relax();
      const reportsTicks =
        events.needsEachTick || (streaming && (link?.transport !== 'shared' || loop.frameless));
      if (link && reportsTicks !== this.reportsTicks)
        outbox.commands.push(REPORT_TICKS, +(this.reportsTicks = reportsTicks));
    }
    link?.expect((runs.active > 0 && !manual) || !outbox.empty || this.settledSeq < outbox.seq - 1);
  }

  receive(report: Report): void {
    const { core } = this;
    const { stages } = core;
    if (report.ring) core.objects.reader.ring = new Ring(report.ring);
    for (const [stage, buffer] of report.frames) stages[stage]?.reader.receive(buffer);
    for (const [stage, buffer] of report.patches) stages[stage]?.patch(new Frame(buffer));
    core.compositor.receive(report);
    this.settledSeq = report.seq;
    core.events.add(report.events, report.errors);
    // A run that moves nothing gets no patch.
    core.runs.afterPatch(
      report.patches.length ? new Frame(report.patches[0][1]).f64[SEQ] : report.seq,
    );
    for (const problem of report.problems) core.report(problem);
    if (core.manual) this.show();
    else this.loop.insist();
    this.review();
  }

  /** Shows a frame of stage 0, which also says what time it is. */
  showFrame(frame: Frame, reader: FrameReader): void {
    this.core.outbox.land(frame);
    this.shownClock = frame.f64[CLOCK] - frame.f64[CLOCK_STEP] * reader.rest;
    this.shownStep = frame.f64[CLOCK_STEP];
    this.shownSeq = frame.f64[SEQ];
    this.core.objects.showFrame(frame, reader);
  }

  show(now?: number): void {
    const { core } = this;
    if (this.showing || core.closed) return;
    this.showing = true;
    try {
      const start = performance.now();
      const { stages, objects } = core;
      const { reader } = objects;
      let news = reader.read(now === undefined ? Infinity : reader.displayTime(now), this);
      for (let stage = 1; stage < stages.length; stage++) {
        const slots = stages[stage];
        if (slots?.reader.read(reader.shown, slots)) news = true;
      }
      if (news) this.applyMs = performance.now() - start;
      core.evictLost();
      core.runs.afterFrame();
      core.events.deliver(Math.min(reader.shown, core.compositor.styledTime));
      if (objects.watched.size) objects.poll();
      core.evictLost();
    } finally {
      this.showing = false;
    }
    this.review();
  }
}
