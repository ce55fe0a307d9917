import { STAGE_SIZE } from '../../src/protocol/commands.js';
import type { Core } from '../core.js';
import type { Run } from './run.js';

// What a run counts as.
/** Time passes for it. */
const ACTIVE = 1;
/** It needs a frame to be shown at each refresh. */
const STREAMING = 2;

/** The runs that have not ended, and what each is waiting to hear. */
export class Roster {
  readonly byId: (Run | undefined)[] = [];
  /** Runs whose values after a seek are on their way. */
  readonly patched = new Set<Run>();
  /** Runs with an `onUpdate`. */
  readonly updated = new Set<Run>();
  /** How many there have ever been. */
  made = 0;
  timers = 0;
  active = 0;
  streaming = 0;
  private readonly freeIds: number[] = [];
  /** Not to be used again until their commands have gone: events tell runs apart only by task. */
  private readonly retiredIds: number[] = [];
  private retiredSeq = 0;
  private readonly unshown = new Map<Run, () => void>();

  constructor(private readonly core: Core) {}

  /** Timers are not counted. */
  get playbackCount(): number {
    return this.byId.length - this.freeIds.length - this.retiredIds.length - this.timers;
  }

  enlist(run: Run): void {
    if (this.retiredIds.length) this.recycleIds();
    run.id = this.freeIds.pop() ?? this.byId.length;
    this.byId[run.id] = run;
    if (run.extras?.onUpdate) this.updated.add(run);
  }

  private recycleIds(): void {
    const { seq } = this.core.outbox;
    if (seq !== this.retiredSeq) for (const id of this.retiredIds.splice(0)) this.freeIds.push(id);
    this.retiredSeq = seq;
  }

  /** Something about a run's timing or route has changed. */
  noteChange(run: Run): void {
    const { extras } = run;
    const active =
      !run.outcome && !run.paused && !extras?.resting && (run.rate !== 0 || !run.duration);
    const streams = active && (!!extras?.onUpdate || (run.moves && run.route === 'stream'));
    this.active += +active - (run.activity & ACTIVE);
    this.streaming += +streams - +(run.activity > ACTIVE);
    run.activity = (active ? ACTIVE : 0) | (streams ? STREAMING : 0);
  }

  retire(run: Run): void {
    this.byId[run.id] = undefined;
    this.recycleIds();
    this.retiredIds.push(run.id);
    this.core.compositor.pending.delete(run);
    this.noteChange(run);
    if (!run.extras) return;
    if (run.extras.onTimer) this.timers--;
    this.core.events.forget(run);
    this.patched.delete(run);
    this.updated.delete(run);
    this.unshown.get(run)?.();
    this.unshown.delete(run);
  }

  get anyUnshown(): boolean {
    return this.unshown.size > 0;
  }

  private isShown(run: Run): boolean {
    const { compositor, presenter } = this.core;
    return !compositor.pending.has(run) && presenter.hasShown(run.firstSeq);
  }

  whenShown(run: Run, resolve: () => void): void {
    if (run.outcome || this.isShown(run)) resolve();
    else this.unshown.set(run, resolve);
  }

  resolveShown(): void {
    for (const [run, resolve] of this.unshown)
      if (this.isShown(run) && this.unshown.delete(run)) resolve();
  }

  afterFrame(): void {
    if (this.updated.size) {
      for (const run of this.updated) {
        const { awaitedPatch, updatedAt } = run.more;
        if (!awaitedPatch && run.begun && run.activity && run.shownTime !== updatedAt)
          this.notify(run);
      }
    }
    if (this.unshown.size) this.resolveShown();
  }

  /** The values of seeks up to commands `seq` have been written. */
  afterPatch(seq: number): void {
    if (!this.patched.size) return;
    for (const run of this.patched) {
      if (run.more.awaitedPatch > seq) continue;
      this.patched.delete(run);
      run.more.awaitedPatch = 0;
      this.notify(run);
    }
  }

  private notify(run: Run): void {
    const { core } = this;
    const { onUpdate } = run.more;
    if (!onUpdate) return;
    run.more.updatedAt = run.shownTime;
    for (const ref of run.refs) {
      if (run.outcome || run.more.dropped?.has(ref)) continue;
      try {
        onUpdate(core.slotsOf(ref).targetAt(ref % STAGE_SIZE) as never);
      } catch (error) {
        core.report(error);
      }
    }
  }
}
