import type { CommandTime } from '../connection/page-clock.js';
import { RunClock } from './run-clock.js';
import type { RunScope } from './run-scope.js';
import { Run, type Outcome, type RunSettings } from './run.js';

// The bits of a run's `activity`.
/** Time passes for the run. */
const ACTIVE = 1;
/** The run is active, and needs a frame to be shown at each refresh. */
const STREAMING = 2;

const NEVER: CommandTime = { before: Infinity, start: Infinity };

/** The runs that have not ended, and what each is waiting for. */
export class RunRegistry {
  readonly byId: (Run | undefined)[] = [];
  /** The runs whose values after a seek or a finish are on their way. */
  readonly awaitingValues = new Set<Run>();
  /** The runs that have an `onUpdate`, each with how far it had got at the latest call. */
  readonly updating = new Map<Run, number>();
  /** The runs that are not on screen yet and whose `ready` was asked for, each with what resolves that. */
  readonly awaitingReady = new Map<Run, () => void>();
  /** How many runs there have ever been. */
  createdCount = 0;
  listedCount = 0;
  activeCount = 0;
  streamingCount = 0;
  private readonly endListeners = new Map<Run, ((outcome: Outcome) => void)[]>();
  /** By nested scope, the runs in it or further in. By the target that stands for a whole store, the runs on that. */
  private readonly groups = new WeakMap<object, Set<Run>>();
  private readonly freeIds: number[] = [];
  /** These ids are not used again until message `retiredSeq` has gone, since events tell runs apart only by message. */
  private readonly retiredIds: number[] = [];
  private retiredSeq = 0;
  /** Runs that start together, at one rate, share this clock. */
  private sharedClock: RunClock;

  constructor(
    private readonly connection: { readonly commandTime: CommandTime; readonly seq: number },
  ) {
    this.sharedClock = this.stoppedClock(0);
  }

  /** A clock that reads `time` when the message being collected takes effect. Its `rate` is for one tick. */
  clockFrom(time: number, rate: number, begun: boolean): RunClock {
    const { commandTime } = this.connection;
    if (time || begun || !this.sharedClock.suitsNewRun(rate, commandTime))
      this.sharedClock = new RunClock(time, rate, commandTime, begun);
    return this.sharedClock;
  }

  stoppedClock(time: number): RunClock {
    return new RunClock(time, 0, NEVER, true);
  }

  /** Makes a run. The caller gives it a clock of its own, and adds it unless it ends at once. */
  create(scope: RunScope, settings: RunSettings, duration: number): Run {
    const { seq } = this.connection;
    return new Run(scope, settings, duration, seq, this.createdCount++, this.sharedClock);
  }

  add(run: Run): void {
    if (this.retiredIds.length) this.recycleIds();
    run.id = this.freeIds.pop() ?? this.byId.length;
    this.byId[run.id] = run;
    if (!run.settings.unlisted) this.listedCount++;
    if (run.settings.onUpdate) this.updating.set(run, NaN);
    for (let { scope } = run; scope.parent; scope = scope.parent) this.join(scope, run);
  }

  private join(group: object, run: Run): void {
    this.groups.set(group, (this.groups.get(group) ?? new Set<Run>()).add(run));
  }

  /** Has a run be paused and stopped with a whole store. */
  setWhole(run: Run, whole: object): void {
    this.join((run.changeGroup().whole = whole), run);
  }

  /** Call it while a run that is ending still has its `group`. */
  leaveGroups(run: Run): void {
    for (let { scope } = run; scope.parent; scope = scope.parent)
      this.groups.get(scope)?.delete(run);
    if (run.group?.whole) this.groups.get(run.group.whole)?.delete(run);
  }

  /** A copy of the list of a scope's runs, those of the scopes inside it too. */
  inScope(scope: RunScope): Run[] {
    return scope.parent ? [...(this.groups.get(scope) ?? [])] : this.byId.filter((run) => !!run);
  }

  onWhole(whole: object): Run[] {
    return [...(this.groups.get(whole) ?? [])];
  }

  private recycleIds(): void {
    const { seq } = this.connection;
    if (seq !== this.retiredSeq) for (const id of this.retiredIds.splice(0)) this.freeIds.push(id);
    this.retiredSeq = seq;
  }

  /** Counts a run again, after its timing or its route has changed. */
  recount(run: Run): void {
    const active =
      !run.outcome &&
      !run.paused &&
      run.controls.phase !== 'resting' &&
      (run.rate !== 0 || !run.duration);
    const streams = active && run.needsFrames;
    this.activeCount += +active - (run.activity & ACTIVE);
    this.streamingCount += +streams - +!!(run.activity & STREAMING);
    run.activity = (active ? ACTIVE : 0) | (streams ? STREAMING : 0);
  }

  /** Whether something waits for a run to end. */
  isAwaited(run: Run): boolean {
    return this.endListeners.has(run);
  }

  /** Calls `listener` when a run has ended, which may be at once. */
  whenEnded(run: Run, listener: (outcome: Outcome) => void): void {
    if (run.outcome) return listener(run.outcome);
    const listeners = this.endListeners.get(run);
    if (listeners) listeners.push(listener);
    else this.endListeners.set(run, [listener]);
  }

  /** Takes out a run that has its outcome, and tells those that were waiting for it. */
  remove(run: Run): void {
    this.byId[run.id] = undefined;
    this.recycleIds();
    this.retiredIds.push(run.id);
    this.recount(run);
    if (!run.settings.unlisted) this.listedCount--;
    this.awaitingValues.delete(run);
    this.updating.delete(run);
    this.awaitingReady.get(run)?.();
    this.awaitingReady.delete(run);
    const listeners = this.endListeners.get(run);
    this.endListeners.delete(run);
    for (const listener of listeners ?? []) listener(run.outcome as Outcome);
  }
}
