import { STAGE_SIZE } from '../../src/protocol/commands.js';
import * as event from '../../src/protocol/events.js';
import type { Core } from '../core.js';
import type { Run } from './run.js';

/** An event of a run that was paused before it was delivered. */
interface Waiting {
  /** The run's time at which it is due. */
  time: number;
  readonly owner: number;
  readonly record: Float64Array;
}

const EPSILON = 1e-9;

/** Delivers the engine's events in order, each once the screen has reached its tick. */
export class EventQueue {
  private readonly waiting = new Map<Run, Waiting[]>();
  private readonly reports: {
    readonly events: Float64Array;
    readonly errors: Error[];
    at: number;
  }[] = [];
  /** Targets that removed themselves in the tick being delivered. Its other events come first. */
  private readonly removed: object[] = [];

  constructor(private readonly core: Core) {}

  get any(): boolean {
    return this.reports.length > 0;
  }

  /** Whether an event is waiting for a run's time to come, which only frames can tell. */
  get needsEachTick(): boolean {
    if (this.waiting.size) for (const run of this.waiting.keys()) if (run.activity) return true;
    return false;
  }

  add(events: Float64Array, errors: readonly Error[]): void {
    if (events.length) this.reports.push({ events, errors: [...errors], at: 0 });
  }

  clear(): void {
    this.reports.length = 0;
  }

  forget(run: Run): void {
    this.waiting.delete(run);
  }

  /** A target that was held for a while has its events that much later in the run. */
  postpone(run: Run, owner: number, seconds: number): void {
    for (const entry of this.waiting.get(run) ?? [])
      if (entry.owner === owner) entry.time += seconds;
  }

  /** Delivers what is due at the engine's time `shown`. */
  deliver(shown: number): void {
    if (this.waiting.size) for (const run of this.waiting.keys()) this.release(run);
    for (let tick = NaN; this.reports.length;) {
      const [report] = this.reports;
      const { events, at } = report;
      if (events[at + event.FRAME_TIME] !== tick) this.evictRemoved();
      tick = events[at + event.FRAME_TIME];
      if (tick > shown) break;
      report.at += event.EVENT_SIZE;
      if (report.at === events.length) this.reports.shift();
      this.dispatch(
        events,
        at,
        events[at + event.KIND] === event.FAILED ? report.errors.shift() : undefined,
      );
    }
    this.evictRemoved();
  }

  private evictRemoved(): void {
    while (this.removed.length) this.core.evict(this.removed.pop() as object);
  }

  private dispatch(events: Float64Array, at: number, error: Error | undefined): void {
    const run = this.core.runs.byId[events[at + event.EVENT_RUN]];
    const seq = events[at + event.EVENT_SEQ];
    if (!run || seq < run.firstSeq) return;
    const { extras } = run;
    // Values come no later than the events of the same commands, and a run that moves nothing has none.
    if (extras?.awaitedPatch && seq >= extras.awaitedPatch) {
      this.core.runs.afterPatch(seq);
      this.release(run);
    }
    if (error) {
      run.end('stopped');
      this.core.report(error);
    } else if (extras?.undoneFinishes && seq === extras.undoneSeq) {
      if (events[at + event.KIND] === event.ENDED) extras.undoneFinishes--;
    } else if (events[at + event.KIND] === event.ENDED) {
      if (seq >= run.controlSeq && this.waiting.has(run)) this.release(run, Infinity);
      this.core.evictLost();
      // One of those callbacks may have paused it.
      if (seq < run.controlSeq || run.outcome) return;
      if (!extras?.keep || extras.finishing) return run.end('finished');
      extras.resting = true;
      this.core.compositor.retime(run);
      this.core.runs.noteChange(run);
    } else if (!extras?.pauseSeq && !extras?.seekSeq && !extras?.awaitedPatch)
      this.fire(run, events, at);
    else if (seq >= extras.seekSeq) {
      const time = events[at + event.RUN_TIME];
      const entries = this.waiting.get(run) ?? [];
      entries.push({
        time,
        owner: events[at + event.EVENT_OWN_REF],
        record: events.slice(at, at + event.EVENT_SIZE),
      });
      this.waiting.set(run, entries);
      if (!run.paused || extras.finishing)
        this.release(run, seq < extras.pauseSeq ? undefined : time);
    }
  }

  /** Fires a run's waiting events, up to a time, for as long as nothing pauses or seeks it. */
  private release(run: Run, until = run.shownTime): void {
    const entries = this.waiting.get(run) ?? [];
    const kept: Waiting[] = [];
    // A finish has shut out the frames that these belong to, so they wait for its own values.
    if (run.more.finishing ? run.more.awaitedPatch : run.paused) return;
    for (const entry of entries) {
      if (this.waiting.get(run) !== entries) return;
      const held =
        !run.more.finishing &&
        (run.paused || entry.time > until + EPSILON || run.heldAt?.has(entry.owner));
      if (held) kept.push(entry);
      else this.fire(run, entry.record, 0);
    }
    if (kept.length && this.waiting.get(run) === entries) this.waiting.set(run, kept);
    else this.waiting.delete(run);
  }

  private fire(run: Run, events: Float64Array, at: number): void {
    const { core } = this;
    const owner = events[at + event.EVENT_OWN_REF];
    const ref = events[at + event.EVENT_REF];
    const value = events[at + event.EVENT_VALUE];
    const kind = events[at + event.KIND];
    if (run.outcome || run.extras?.dropped?.has(owner)) return;
    try {
      if (ref < STAGE_SIZE && core.objects.isGone(ref)) return;
      if (kind === event.FIRED) return run.more.onTimer?.(value);
      const target = core.slotsOf(ref).targetAt(ref % STAGE_SIZE);
      if (kind === event.CALLED) {
        const callback =
          core.programs.surveys[events[at + event.EVENT_PROGRAM]]?.callbacks?.[value];
        callback?.(target);
      } else {
        this.removed.push(target);
        core.objects.adapterOf(target).remove?.(target);
      }
    } catch (error) {
      core.report(error);
    }
  }
}
