import { ALL_TARGETS } from '../../src/protocol/commands.js';
import * as event from '../../src/protocol/events.js';
import { CALL } from '../../src/protocol/ops.js';
import { eachClaim, isAlone } from '../kernel/runs/claims.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { DeferredEvent } from '../kernel/runs/pending-controls.js';
import { endRun, stopLostTargets, stopRunsOn } from '../kernel/runs/release.js';
import { timeOf } from '../kernel/runs/run-time.js';
import type { Run } from '../kernel/runs/run.js';
import { slotOf } from '../kernel/targets/stores.js';
import type { Stages } from './stages.js';
import { callOnUpdate, noteValuesShown } from './updates.js';

const EPSILON = 1e-9;

/** In place of a kind: the event has been dealt with. */
const DELIVERED = -1;

interface Batch {
  readonly events: Float64Array;
  /** By where its FAILED event begins. */
  readonly errors: Map<number, Error>;
  /** How many of its events have not been delivered. */
  left: number;
}

/** Whether a deferred event may fire with its run at a time. */
function isDue(run: Run, { time, ownRef }: DeferredEvent, until: number): boolean {
  const waits =
    run.paused || time + run.lagOf(ownRef) > until + EPSILON || run.group?.pausedAt?.has(ownRef);
  return !waits || run.controls.isFinishing;
}

/**
 * Delivers each of the engine's events once the screen has reached its tick. The answer to a command may
 * have events that are due before those sent earlier, so only those of one run are kept in the order sent.
 */
export class EventQueue {
  /** The reports that have events left, oldest first. */
  private batches: Batch[] = [];
  /** The runs that may have deferred events. */
  private readonly deferring = new Set<Run>();
  private deferredCount = 0;
  /** For each run, the time up to which its deferred events have been fired in this delivery. */
  private readonly firedUpTo = new Map<Run, number>();
  /** The targets that removed themselves in the tick being delivered. Their runs stop after the tick's other events. */
  private readonly removed: object[] = [];

  constructor(
    private readonly kernel: Kernel,
    private readonly stages: Stages,
  ) {
    kernel.observe({
      ending: (run) => void this.deferring.delete(run),
      retimed: () => this.firedUpTo.size && this.firedUpTo.clear(),
      engineLost: () => void (this.batches = []),
      closed: () => void (this.batches = []),
    });
  }

  get any(): boolean {
    return this.batches.length > 0;
  }

  /** Whether an event is waiting for a run's time to come, which only frames can tell. */
  get needsEachTick(): boolean {
    if (this.deferring.size)
      for (const run of this.deferring) if (run.activity && run.controls.deferred) return true;
    return false;
  }

  /** The clock at which the next event is due, or Infinity. */
  get nextDue(): number {
    let due = Infinity;
    this.eachEvent(({ events }, at) => {
      due = Math.min(
        due,
        events[at + (this.endsOnTime(events, at) ? event.MOMENT : event.EVENT_CLOCK)],
      );
    });
    return due;
  }

  add(events: Float64Array, errors: readonly Error[]): void {
    if (!events.length) return;
    const batch: Batch = { events, errors: new Map(), left: events.length / event.EVENT_SIZE };
    for (let at = 0; batch.errors.size < errors.length; at += event.EVENT_SIZE)
      if (events[at + event.KIND] === event.FAILED) batch.errors.set(at, errors[batch.errors.size]);
    this.batches.push(batch);
  }

  private eachEvent(visit: (batch: Batch, at: number) => void): void {
    for (const batch of this.batches)
      for (let at = 0; at < batch.events.length; at += event.EVENT_SIZE)
        if (batch.events[at + event.KIND] !== DELIVERED) visit(batch, at);
  }

  /**
   * The run that an event ends, if that need not wait for the end of the tick. A chain of runs is then even.
   * The run must be alone on its channels, since those are shown at their end values ahead of the others.
   */
  private endsOnTime(events: Float64Array, at: number): Run | undefined {
    const { kernel } = this;
    const run = kernel.runs.byId[events[at + event.EVENT_RUN]];
    const seq = events[at + event.EVENT_SEQ];
    if (!run || events[at + event.KIND] !== event.ENDED || seq < run.firstSeq) return undefined;
    if (run.paused || run.settings.keep || !run.controls.acceptsEnding(seq)) return undefined;
    let isWanted = kernel.runs.isAwaited(run) || run.hasOp(CALL);
    if (isWanted) {
      eachClaim(kernel, run, ALL_TARGETS, (store, slot, claim) => {
        isWanted &&= isAlone(store, slot, claim);
      });
    }
    return isWanted ? run : undefined;
  }

  /** Delivers what is due with the clock `shown` on screen. */
  deliver(shown: number): void {
    if (this.deferring.size) this.fireDeferred(this.deferring);
    if (this.batches.length) {
      const limit = Math.min(shown, this.callbackLimit());
      this.deliverBatches(this.showEnds(shown, limit), limit);
    }
    if (this.firedUpTo.size) this.firedUpTo.clear();
    this.stopRemoved();
  }

  /** The clock up to which features let callbacks fire. One that must wait holds back those after it. */
  private callbackLimit(): number {
    const { observers, runs } = this.kernel;
    const limitOf = (run?: Run): number => Math.min(...observers.eventLimit.map((of) => of(run)));
    let limit = limitOf();
    if (limit === Infinity) return limit;
    const byRun = new Map<number, number>();
    this.eachEvent(({ events }, at) => {
      const id = events[at + event.EVENT_RUN];
      const moment = events[at + event.MOMENT];
      if (events[at + event.KIND] !== event.CALLED || moment > limit) return;
      const own = byRun.get(id) ?? limitOf(runs.byId[id]);
      byRun.set(id, own);
      if (moment > own) limit = moment - EPSILON;
    });
    return limit;
  }

  /** Shows the end values of the runs that have ended within the tick on screen, and lists those runs' ids. */
  private showEnds(shown: number, limit: number): Set<number> {
    const ended = new Set<Run>();
    this.eachEvent(({ events }, at) => {
      const moment = events[at + event.MOMENT];
      const run =
        events[at + event.EVENT_CLOCK] > limit && moment < shown && this.endsOnTime(events, at);
      if (run && (moment < limit || !run.hasOp(CALL))) ended.add(run);
    });
    if (!ended.size || !this.stages.showEnds(ended, shown)) return new Set();
    for (const run of ended) callOnUpdate(this.kernel, run);
    return new Set(Array.from(ended, ({ id }) => id));
  }

  private deliverBatches(endedIds: ReadonlySet<number>, limit: number): void {
    /** By run, the events that were passed over because they are not due. */
    const passed = new Map<number, [Batch, number][]>();
    let tick = NaN;
    this.eachEvent((batch, at) => {
      const id = batch.events[at + event.EVENT_RUN];
      const clock = batch.events[at + event.EVENT_CLOCK];
      const earlier = passed.get(id);
      if (clock > limit && !endedIds.has(id)) {
        if (earlier) earlier.push([batch, at]);
        else passed.set(id, [[batch, at]]);
        return;
      }
      if (clock !== tick) this.stopRemoved();
      tick = clock;
      if (earlier) for (const entry of earlier.splice(0)) this.deliverOne(...entry);
      this.deliverOne(batch, at);
    });
    this.batches = this.batches.filter(({ left }) => left);
  }

  private deliverOne(batch: Batch, at: number): void {
    this.dispatch(batch.events, at, batch.errors.get(at));
    this.kernel.clock.setEventDate(NaN);
    batch.events[at + event.KIND] = DELIVERED;
    batch.left--;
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
      this.fireDeferred([run]);
    }
    kernel.clock.setEventDate(events[at + event.MOMENT]);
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
    if (run.controls.acceptsEnding(seq)) this.fireDeferred([run], Infinity);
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
    // The event's tick may end after the run does.
    const time = Math.min(events[at + event.RUN_TIME], run.lastTime);
    const ownRef = events[at + event.EVENT_OWN_REF];
    const record = events.slice(at, at + event.EVENT_SIZE);
    if (fate === 'defer') this.kernel.clock.setEventDate(NaN);
    const until = fate === 'queue' ? time : timeOf(this.kernel, run);
    const entry = { time: time - run.lagOf(ownRef), ownRef, record, order: this.deferredCount++ };
    // Going through the older ones again for each event of a tick would find none that is due.
    const areOlderFired = until <= (this.firedUpTo.get(run) ?? -1) && !run.controls.isFinishing;
    if (areOlderFired && isDue(run, entry, until)) return this.fire(run, record, 0);
    (run.changeControls().deferred ??= []).push(entry);
    this.deferring.add(run);
    if (!areOlderFired) this.fireDeferred([run], until);
  }

  /**
   * Fires some runs' deferred events in the order they came, up to a time or to each run's own, for as long
   * as nothing pauses or seeks the run.
   */
  private fireDeferred(runs: Iterable<Run>, until?: number): void {
    const lists = new Map<Run, DeferredEvent[]>();
    const queue: [entry: DeferredEvent, run: Run, time: number][] = [];
    for (const run of runs) {
      const { deferred, isFinishing, awaitsValues } = run.controls;
      if (!deferred) this.deferring.delete(run);
      // A finish has shut out the frames that the events belong to, so they wait for its own values.
      if (!deferred || (isFinishing ? awaitsValues : run.paused)) continue;
      const time = until ?? timeOf(this.kernel, run);
      this.firedUpTo.set(run, time);
      lists.set(run, deferred);
      for (const entry of deferred) if (isDue(run, entry, time)) queue.push([entry, run, time]);
    }
    if (!queue.length) return;
    const fired = new Set<DeferredEvent>();
    for (const [entry, run, time] of queue.sort(([a], [b]) => a.order - b.order)) {
      // A seek or a stop in a callback voids the rest.
      if (run.controls.deferred !== lists.get(run) || run.outcome || !isDue(run, entry, time))
        continue;
      fired.add(entry);
      this.fire(run, entry.record, 0);
    }
    for (const [run, list] of lists) {
      if (run.controls.deferred !== list) continue;
      const kept = list.filter((entry) => !fired.has(entry));
      run.changeControls().deferred = kept.length ? kept : undefined;
    }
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
        for (const fired of kernel.observers.fired) fired(run, value, events[at + event.EVENT_SEQ]);
        return;
      }
      const target = store.targetAt(slotOf(ref));
      if (kind === event.CALLED) {
        connection.programs.callbackAt(events[at + event.EVENT_PROGRAM], value)?.(target);
        for (const called of kernel.observers.called) called(run);
      } else {
        this.removed.push(target);
        stores.objects.adapterOf(target).remove?.(target);
      }
    } catch (error) {
      kernel.report(error);
    }
  }
}
