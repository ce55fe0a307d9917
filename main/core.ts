import { VISIBLE } from '../src/channels.js';
import { refuse, toError } from '../src/check.js';
import { ALL_TARGETS, SET, STAGE_SIZE, TIME_SCALE } from '../src/protocol/commands.js';
import type { Report } from '../src/protocol/messages.js';
import { BatchHandle, Row } from './batch/handles.js';
import { Compositor } from './compositor/compositor.js';
import { FrameReader } from './frames/frame-reader.js';
import { Presenter } from './frames/presenter.js';
import type { Link, Listener } from './link/link.js';
import { Outbox } from './link/outbox.js';
import type { Entrances } from './runs/entrances.js';
import { EventQueue } from './runs/event-queue.js';
import { Programs } from './runs/programs.js';
import { Restarts } from './runs/restarts.js';
import { Roster } from './runs/roster.js';
import { RunClock } from './runs/run-clock.js';
import type { Run } from './runs/run.js';
import { footprintOf, type Footprint } from './runs/survey.js';
import { ObjectSlots } from './targets/object-slots.js';
import { overlap, type Slots } from './targets/slots.js';
import type { RuntimeOptions } from './types.js';

/** The page's side of a runtime: it joins the parts, and makes the changes to targets that concern several. */
export class Core implements Listener {
  readonly tickRate: number;
  readonly manual: boolean;
  readonly outbox = new Outbox(() => this.presenter.review());
  readonly objects: ObjectSlots;
  /** By stage: `objects`, then the batches. */
  readonly stages: (Slots | undefined)[];
  readonly programs = new Programs(this.outbox, (target) => {
    const slots = this.storeOf('run', target);
    return slots.refOf(slots.acquire(target));
  });
  readonly events = new EventQueue(this);
  readonly compositor = new Compositor(this);
  /** From the first run that has a `from` in it. */
  entrances: Entrances | undefined = undefined;
  readonly restarts = new Restarts(this);
  readonly runs = new Roster(this);
  readonly presenter: Presenter;
  /** The newest run's clock, for the next to share. */
  latestClock = new RunClock(0, 0, this.outbox.landing, true);
  timeScale = 1;
  closed = false;
  /** Every run is paused, because the page is hidden. */
  suspended = false;
  /** Hears each report after it is dealt with, and nothing when there will be no more. */
  onReport: ((report?: Report) => void) | undefined;

  constructor(readonly options: RuntimeOptions) {
    this.tickRate = options.tickRate ?? 60;
    this.manual = options.clock === 'manual';
    this.objects = new ObjectSlots(this.newReader(0), this.outbox, options);
    this.stages = [this.objects];
    this.presenter = new Presenter(this);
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

  /** The value that a target shows. */
  read(target: object, channel: number): number {
    return this.storeOf('get', target).read('get', target, channel);
  }

  setTimeScale(scale: number): void {
    this.outbox.commands.push(TIME_SCALE, (this.timeScale = scale));
    this.compositor.retime();
  }

  /** A run has claimed its targets. */
  noteStart(run: Run): void {
    this.compositor.start(run);
    this.runs.noteChange(run);
    this.restarts.noteStart(run);
    if (!this.presenter.showing) this.evictLost();
  }

  /**
   * Shuts out what was computed earlier for some channels of a target. Other runs on them go back to
   * the time shown and are computed again, so that they lose nothing, their endings included.
   */
  disturb(slots: Slots, slot: number, footprint: Footprint, cause?: Run): void {
    this.compositor.cut(slots, slot, footprint.mask);
    for (const { run, footprint: claimed, program } of slots.claimsOn(slot)) {
      if (run !== cause && overlap(claimed, footprint))
        run.rewind(program < 0 ? ALL_TARGETS : slots.refOf(slot));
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
        this.entrances?.forget(target, channel);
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
    for (const { run, footprint, program } of slots.claimsOn(slot)) {
      if (program >= 0) run.drop(slots.refOf(slot as number));
      else if (footprint.watches) run.stop();
    }
  }

  evictLost(): void {
    if (!this.objects.lost.length) return;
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
    for (const run of this.runs.byId) run?.stop();
    this.presenter.review();
    this.onReport?.();
  }

  patience(): number {
    // Starting or seeking millions of rows keeps the engine from answering for a while.
    return (
      5 + this.stages.reduce((rows, slots) => rows + (slots?.writable.length ?? 0), 0) / 100_000
    );
  }

  receive(report: Report): void {
    this.presenter.receive(report);
    this.onReport?.(report);
  }
}
