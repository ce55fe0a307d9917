import { VISIBLE } from '../src/channels.js';
import { refuse, toError } from '../src/check.js';
import { ANY, REPORT_TICKS, SET, STAGE_SIZE, TIME_SCALE } from '../src/protocol/commands.js';
import { CLOCK, CLOCK_STEP, Frame, SEQ } from '../src/protocol/frame.js';
import type { Report } from '../src/protocol/messages.js';
import { Ring } from '../src/protocol/ring.js';
import { BatchHandle, Row } from './batch/handles.js';
import { Compositor } from './compositor/compositor.js';
import { FrameLoop, type Display } from './frames/frame-loop.js';
import { FrameReader, type Screen } from './frames/frame-reader.js';
import type { Link, Listener } from './link/link.js';
import { Outbox } from './link/outbox.js';
import { EventQueue } from './runs/event-queue.js';
import { Programs } from './runs/programs.js';
import { Restarts } from './runs/restarts.js';
import { RunClock } from './runs/run-clock.js';
import type { Run } from './runs/run.js';
import { footprintOf, type Footprint } from './runs/survey.js';
import { ObjectSlots } from './targets/object-slots.js';
import { overlap, type Slots } from './targets/slots.js';
import type { RuntimeOptions } from './types.js';

// What a run counts as.
/** Time passes for it. */
const ACTIVE = 1;
/** It needs a frame to be shown at each refresh. */
const STREAMING = 2;

/** The page's side of a runtime: what runs on which targets, and what the engine has said of them. */
export class Core implements Listener, Display, Screen {
  readonly tickRate: number;
  readonly manual: boolean;
  readonly outbox = new Outbox(() => this.review());
  readonly objects: ObjectSlots;
  /** By stage: `objects`, then the batches. */
  readonly stages: (Slots | undefined)[];
  readonly programs = new Programs(this.outbox, (target) => {
    const slots = this.storeOf('run', target);
    return slots.refOf(slots.acquire(target));
  });
  readonly events = new EventQueue(this);
  readonly compositor = new Compositor(this);
  readonly restarts = new Restarts(this);
  readonly loop: FrameLoop;
  /** By id. */
  readonly runs: (Run | undefined)[] = [];
  /** Runs whose values after a seek are on their way. */
  readonly patched = new Set<Run>();
  /** Runs with an `onUpdate`. */
  readonly updated = new Set<Run>();
  latestClock = new RunClock(0, 0, this.outbox.landing, true);
  runsMade = 0;
  timeScale = 1;
  closed = false;
  /** Every run is paused, because the page is hidden. */
  suspended = false;
  applyMs = NaN;
  /** The engine's clock as it is on screen. */
  shownClock = NaN;
  /** Hears each report after it is dealt with, and nothing when there will be no more. */
  onReport: ((report?: Report) => void) | undefined;
  private shownStep = 0;
  private shownSeq = 0;
  private settledSeq = 0;
  private readonly freeIds: number[] = [];
  private readonly unshown = new Map<Run, () => void>();
  private active = 0;
  private streaming = 0;
  private reportsTicks = false;
  private showing = false;

  constructor(readonly options: RuntimeOptions) {
    this.tickRate = options.tickRate ?? 60;
    this.manual = options.clock === 'manual';
    this.objects = new ObjectSlots(this.newReader(0), this.outbox, options);
    this.stages = [this.objects];
    this.loop = new FrameLoop(this, options.autoApply ?? true);
    this.applyMs = this.shownClock = 0;
  }

  get tickMs(): number {
    return this.manual ? 0 : 1000 / this.tickRate;
  }

  newReader(stage: number): FrameReader {
    return new FrameReader(this.tickMs, (ack, buffers) =>
      this.outbox.link?.acknowledge({ stage, ack, buffers }),
    );
  }

  attach(link: Link): void {
    if (this.closed) return link.close();
    this.outbox.link = link;
    this.outbox.flush();
  }

  slotsOf(ref: number): Slots {
    return this.stages[Math.floor(ref / STAGE_SIZE)] as Slots;
  }

  /** The stage that a target belongs to. */
  storeOf(where: string, target: object): Slots {
    const batch = target instanceof Row ? target.batch : target;
    if (!(batch instanceof BatchHandle)) return this.objects;
    return (
      batch.slotsIn(this) ??
      refuse(where, 'target', 'a batch of this runtime that is not disposed', target)
    );
  }

  /** The engine's clock as the screen shows it for a run. */
  clockOf(run: Run): number {
    const { compositor, shownStep } = this;
    if (!shownStep || !compositor.handed.has(run)) return this.shownClock;
    const ticks = (compositor.now() - this.objects.reader.shown) / this.tickMs;
    return this.shownClock + ticks * shownStep;
  }

  /** The value that a target shows. */
  read(target: object, channel: number): number {
    return this.storeOf('get', target).read('get', target, channel);
  }

  setTimeScale(scale: number): void {
    this.outbox.commands.push(TIME_SCALE, (this.timeScale = scale));
    this.compositor.retime();
  }

  enlist(run: Run): void {
    run.id = this.freeIds.pop() ?? this.runs.length;
    this.runs[run.id] = run;
    if (run.extras?.onUpdate) this.updated.add(run);
  }

  /** A run has claimed its targets. */
  noteStart(run: Run): void {
    this.compositor.start(run);
    this.noteChange(run);
    this.restarts.noteStart(run);
    if (this.objects.lost.length && !this.showing) this.evictLost();
  }

  /** Something about a run's timing or targets has changed. */
  noteChange(run: Run): void {
    const { extras } = run;
    const active =
      !run.outcome && !run.paused && !extras?.resting && (run.rate !== 0 || !run.duration);
    const streams = active && (!!extras?.onUpdate || (run.moves && run.route === 'stream'));
    const activity = (active ? ACTIVE : 0) | (streams ? STREAMING : 0);
    this.active += (activity & ACTIVE) - (run.activity & ACTIVE);
    this.streaming += +streams - +(run.activity > ACTIVE);
    run.activity = activity;
  }

  retire(run: Run): void {
    this.runs[run.id] = undefined;
    this.freeIds.push(run.id);
    this.compositor.pending.delete(run);
    this.noteChange(run);
    if (!run.extras) return;
    this.events.forget(run);
    this.patched.delete(run);
    this.updated.delete(run);
    this.unshown.get(run)?.();
    this.unshown.delete(run);
  }

  get playbackCount(): number {
    return this.runs.reduce((count, run) => count + +(!!run && !run.extras?.onTimer), 0);
  }

  private isShown(run: Run): boolean {
    return (
      !this.compositor.pending.has(run) &&
      run.firstSeq <= (this.manual ? this.settledSeq : this.shownSeq)
    );
  }

  whenShown(run: Run, resolve: () => void): void {
    if (run.outcome || this.isShown(run)) resolve();
    else this.unshown.set(run, resolve);
  }

  /**
   * Shuts out what was computed earlier for some channels of a target. Other runs on them go back to
   * the time shown and are computed again, so that they lose nothing, their endings included.
   */
  disturb(slots: Slots, slot: number, footprint: Footprint, cause?: Run): void {
    this.compositor.cut(slots, slot, footprint.mask);
    for (const { run, footprint: claimed, program } of slots.claimsOn(slot)) {
      if (run !== cause && overlap(claimed, footprint))
        run.rewind(program < 0 ? ANY : slots.refOf(slot));
    }
    slots.fence(slot, footprint);
  }

  /** A To step of no length, shown at once. The values have been checked. */
  set(target: object, values: ReadonlyMap<number, number>): void {
    const slots = this.storeOf('set', target);
    const slot = slots.find(target);
    if (slot !== undefined) {
      this.disturb(slots, slot, footprintOf(values.keys()));
      if (values.has(VISIBLE)) slots.blinking.delete(slot);
      for (const [channel, value] of values) {
        if (slots.stage || slots.isClaimed(slot, channel))
          this.outbox.commands.push(SET, slots.refOf(slot), channel, value);
      }
    }
    this.writeNow(slots, target, values);
  }

  writeNow(slots: Slots, target: object, values: ReadonlyMap<number, number>): void {
    try {
      slots.writeNow(target, values);
    } catch (error) {
      this.evict(target);
      this.report(error);
    }
  }

  /** Stops what runs on a target that is gone, and what follows it. Timelines that only reach it go on. */
  evict(target: object): void {
    if (target instanceof Row && !(target.batch as BatchHandle).slotsIn(this)) return;
    const slots = this.storeOf('stop', target);
    const slot = slots.find(target);
    for (const { run, footprint, program } of slot === undefined ? [] : slots.claimsOn(slot)) {
      if (program >= 0) run.drop(slots.refOf(slot as number));
      else if (footprint.watches) run.stop();
    }
  }

  private evictLost(): void {
    for (const { target, errors } of this.objects.lost.splice(0)) {
      this.evict(target);
      for (const error of errors) this.report(error);
    }
  }

  report(error: unknown): void {
    const fallback = globalThis.reportError ?? console.error;
    try {
      (this.options.onError ?? fallback)(toError(error));
    } catch (thrown) {
      fallback(thrown);
    }
  }

  fail(error: unknown): void {
    if (this.closed) return;
    this.close();
    this.report(error);
  }

  /** Ends every run, and the engine. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.outbox.link?.close();
    this.outbox.link = undefined;
    this.events.clear();
    for (const run of this.runs) run?.stop();
    this.review();
    this.onReport?.();
  }

  patience(): number {
    // Starting or seeking millions of rows keeps the engine from answering for a while.
    return (
      5 + this.stages.reduce((rows, slots) => rows + (slots?.writable.length ?? 0), 0) / 100_000
    );
  }

  /** Whether the page must see every tick, and not only the latest. */
  get needsEachTick(): boolean {
    for (const run of this.events.waiting.keys()) if (run.activity) return true;
    return false;
  }

  get owed(): boolean {
    const { loop } = this;
    if (this.events.any || this.needsEachTick || loop.frameless) return true;
    return this.shownSeq < this.settledSeq && this.options.autoApply !== false;
  }

  /** Keeps frames, reports and the process going for as long as something needs them, and no longer. */
  review(): void {
    const { outbox, loop } = this;
    const { link } = outbox;
    this.compositor.ask();
    if (this.closed) outbox.discard();
    if (!this.manual) {
      const streaming = this.streaming > 0;
      const owed = !this.closed && !loop.frameless && this.owed;
      if (streaming || !owed) loop.want(streaming);
      if (!owed) loop.relax();
      const reportsTicks =
        this.needsEachTick || (streaming && (link?.transport !== 'shared' || loop.frameless));
      if (link && reportsTicks !== this.reportsTicks)
        outbox.commands.push(REPORT_TICKS, +(this.reportsTicks = reportsTicks));
    }
    link?.expect(
      (this.active > 0 && !this.manual) || !outbox.empty || this.settledSeq < outbox.seq - 1,
    );
  }

  receive(report: Report): void {
    const { stages } = this;
    if (report.ring) this.objects.reader.ring = new Ring(report.ring);
    for (const [stage, buffer] of report.frames) stages[stage]?.reader.receive(buffer);
    for (const [stage, buffer] of report.patches) stages[stage]?.patch(new Frame(buffer));
    this.compositor.receive(report);
    this.settledSeq = report.seq;
    this.events.add(report.events, report.errors);
    if (report.patches.length) this.afterPatch(new Frame(report.patches[0][1]).f64[SEQ]);
    for (const problem of report.problems) this.report(problem);
    if (this.manual) this.show();
    else this.loop.insist();
    this.review();
    this.onReport?.(report);
  }

  private afterPatch(seq: number): void {
    for (const run of this.patched) {
      if (run.more.awaitedPatch > seq) continue;
      this.patched.delete(run);
      run.more.awaitedPatch = 0;
      this.notify(run);
    }
  }

  /** Shows a frame of stage 0, which also says what time it is. */
  showFrame(frame: Frame, reader: FrameReader): void {
    this.outbox.land(frame);
    this.shownClock = frame.f64[CLOCK] - frame.f64[CLOCK_STEP] * reader.rest;
    this.shownStep = frame.f64[CLOCK_STEP];
    this.shownSeq = frame.f64[SEQ];
    this.objects.showFrame(frame, reader);
  }

  show(now?: number): void {
    if (this.showing || this.closed) return;
    this.showing = true;
    try {
      const start = performance.now();
      const { stages } = this;
      const { reader } = this.objects;
      let news = reader.read(now === undefined ? Infinity : reader.displayTime(now), this);
      for (let stage = 1; stage < stages.length; stage++) {
        const slots = stages[stage];
        if (slots?.reader.read(reader.shown, slots)) news = true;
      }
      if (news) this.applyMs = performance.now() - start;
      this.afterWrites();
    } finally {
      this.showing = false;
    }
    this.review();
  }

  resolveShown(): void {
    for (const [run, resolve] of this.unshown)
      if (this.isShown(run) && this.unshown.delete(run)) resolve();
  }

  private afterWrites(): void {
    const { objects } = this;
    if (objects.lost.length) this.evictLost();
    if (this.updated.size) {
      for (const run of this.updated) {
        if (
          !run.more.awaitedPatch &&
          run.begun &&
          run.activity &&
          run.shownTime !== run.more.updatedAt
        )
          this.notify(run);
      }
    }
    if (this.unshown.size) this.resolveShown();
    this.events.deliver(objects.reader.shown);
    if (objects.watched.size) objects.poll();
    if (objects.lost.length) this.evictLost();
  }

  private notify(run: Run): void {
    const { onUpdate } = run.more;
    if (!onUpdate) return;
    run.more.updatedAt = run.shownTime;
    for (const ref of run.refs) {
      if (run.outcome || run.more.dropped?.has(ref)) continue;
      try {
        onUpdate(this.slotsOf(ref).targetAt(ref % STAGE_SIZE) as never);
      } catch (error) {
        this.report(error);
      }
    }
  }
}
