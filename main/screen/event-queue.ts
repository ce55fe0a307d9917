import { ALL_TARGETS } from '../../src/protocol/commands.js';
import * as event from '../../src/protocol/events.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { DeferredEvent } from '../kernel/runs/pending-controls.js';
import { endRun, stopLostTargets, stopRunsOn } from '../kernel/runs/release.js';
import { timeOf } from '../kernel/runs/run-time.js';
import type { Run } from '../kernel/runs/run.js';
import { slotOf } from '../kernel/targets/stores.js';
import { noteValuesShown } from './updates.js';

const EPSILON = 1e-9;

/** Delivers the engine's events in order, each once the screen has reached its tick. */
export class EventQueue {
  /** The reports that have events left, oldest first. `at` is where the next one begins. */
  private readonly reports: {
    readonly events: Float64Array;
    readonly errors: Error[];
    at: number;
  }[] = [];
  /** The runs that may have deferred events. */
  private readonly deferring = new Set<Run>();
  /** The targets that removed themselves in the tick being delivered. Their runs stop after the tick's other events. */
  private readonly removed: object[] = [];

  constructor(private readonly kernel: Kernel) {
    kernel.observe({
      ending: (run) => void this.deferring.delete(run),
      closed: () => void (this.reports.length = 0),
    });
  }

  get any(): boolean {
    return this.reports.length > 0;
  }

  /** Whether an event is waiting for a run's time to come, which only frames can tell. */
  get needsEachTick(): boolean {
    if (this.deferring.size)
      for (const run of this.deferring) if (run.activity && run.controls.deferred) return true;
    return false;
  }

  add(events: Float64Array, errors: readonly Error[]): void {
    if (events.length) this.reports.push({ events, errors: [...errors], at: 0 });
  }

  /** Delivers what is due at the engine's time `shown`. */
  deliver(shown: number): void {
    if (this.deferring.size) for (const run of this.deferring) this.fireDeferred(run);
    for (let tick = NaN; this.reports.length;) {
      const [report] = this.reports;
      const { events, at } = report;
      if (events[at + event.FRAME_TIME] !== tick) this.stopRemoved();
      tick = events[at + event.FRAME_TIME];
      if (tick > shown) break;
      report.at += event.EVENT_SIZE;
      if (report.at === events.length) this.reports.shift();
      const failed = events[at + event.KIND] === event.FAILED;
      this.dispatch(events, at, failed ? report.errors.shift() : undefined);
    }
    this.stopRemoved();
  }

  private stopRemoved(): void {
    while (this.removed.length) stopRunsOn(this.kernel, this.removed.pop() as object);
  }

  private dispatch(events: Float64Array, at: number, error: Error | undefined): void {
    const { kernel } = this;
    const run = kernel.runs.byId[events[at + event.EVENT_RUN]];
    const seq = events[at + event.EVENT_SEQ];
    if (!run || seq < run.firstSeq) return;
    // Values come no later than the events of the same message, and a run that moves nothing has none.
    if (run.controls.awaitsValues && seq >= run.controls.valuesSeq) {
      noteValuesShown(kernel, seq);
      this.fireDeferred(run);
    }
    const isEnding = events[at + event.KIND] === event.ENDED;
    if (error) {
      endRun(kernel, run);
      kernel.report(error);
    } else if (run.controls.isCancelled(seq)) {
      if (isEnding) run.changeControls().passCancelledEnding();
    } else if (isEnding) this.end(run, seq);
    else this.call(run, seq, events, at);
  }

  private end(run: Run, seq: number): void {
    const { kernel } = this;
    if (run.controls.acceptsEnding(seq)) this.fireDeferred(run, Infinity);
    stopLostTargets(kernel);
    // One of the deferred callbacks may have controlled the run.
    if (!run.controls.acceptsEnding(seq) || run.outcome) return;
    if (!run.settings.keep || run.controls.isFinishing) return endRun(kernel, run, 'finished');
    run.changeControls().rest();
    for (const retimed of kernel.observers.retimed) retimed(run, ALL_TARGETS);
    kernel.runs.recount(run);
  }

  private call(run: Run, seq: number, events: Float64Array, at: number): void {
    const fate = run.controls.fateOfCallback(seq);
    if (fate === 'fire') return this.fire(run, events, at);
    if (fate === 'discard' || run.outcome) return;
    const time = events[at + event.RUN_TIME];
    const ownRef = events[at + event.EVENT_OWN_REF];
    const record = events.slice(at, at + event.EVENT_SIZE);
    (run.changeControls().deferred ??= []).push({ time, ownRef, record });
    this.deferring.add(run);
    this.fireDeferred(run, fate === 'queue' ? time : undefined);
  }

  /** Fires a run's deferred events, up to a time or to the run's own, for as long as nothing pauses or seeks it. */
  private fireDeferred(run: Run, until?: number): void {
    const { controls } = run;
    const { deferred } = controls;
    if (!deferred) return void this.deferring.delete(run);
    // A finish has shut out the frames that the events belong to, so they wait for its own values.
    if (controls.isFinishing ? controls.awaitsValues : run.paused) return;
    until ??= timeOf(this.kernel, run);
    const kept: DeferredEvent[] = [];
    for (const entry of deferred) {
      const waits =
        !controls.isFinishing &&
        (run.paused || entry.time > until + EPSILON || run.group?.pausedAt?.has(entry.ownRef));
      if (waits) kept.push(entry);
      else this.fire(run, entry.record, 0);
      // A seek or a stop in the callback voids the rest.
      if (controls.deferred !== deferred || run.outcome) return;
    }
    run.changeControls().deferred = kept.length ? kept : undefined;
  }

  private fire(run: Run, events: Float64Array, at: number): void {
    const { kernel } = this;
    const { stores, connection } = kernel;
    const ref = events[at + event.EVENT_REF];
    const value = events[at + event.EVENT_VALUE];
    const kind = events[at + event.KIND];
    const store = stores.at(ref);
    if (!store || run.outcome || run.hasDropped(events[at + event.EVENT_OWN_REF])) return;
    try {
      if (store === stores.objects && stores.objects.checkLost(ref)) return;
      if (kind === event.FIRED) {
        for (const fired of kernel.observers.fired) fired(run, value);
        return;
      }
      const target = store.targetAt(slotOf(ref));
      if (kind === event.CALLED)
        connection.programs.callbackAt(events[at + event.EVENT_PROGRAM], value)?.(target);
      else {
        this.removed.push(target);
        stores.objects.adapterOf(target).remove?.(target);
      }
    } catch (error) {
      kernel.report(error);
    }
  }
}
