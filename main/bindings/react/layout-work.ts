import { inMicrotask } from '../../../src/platform.js';

/** A playback or a timer. */
interface Work {
  stop(): void;
  readonly finished?: Promise<unknown>;
}

/**
 * What a component's layout effects have started. When content suspends again, React runs its layout effects once
 * more and leaves its other effects alone. So the new work takes the place of the old, and nothing else is stopped.
 */
export class LayoutWork {
  private readonly started = new Set<Work>();
  /** What was started in this task while the content was hidden. A child's layout effects come before the component's. */
  private early: Work[] = [];
  private keptCount = 0;
  private isInLayout = false;
  private isHidden = false;

  /** A commit's layout effects are next. They are over by its other effects, or by the end of the task. */
  readonly open = (): void => {
    if (!this.isInLayout) inMicrotask(this.close);
    this.isInLayout = true;
  };

  readonly close = (): void => void (this.isInLayout = false);

  add<Started extends Work>(work: Started): Started {
    if (this.isHidden && this.early.push(work) === 1) inMicrotask(() => (this.early = []));
    if (!this.isHidden && this.isInLayout) this.keep(work);
    return work;
  }

  private keep(work: Work): void {
    const { started } = this;
    const stop = work.stop.bind(work);
    started.add(work);
    this.keptCount++;
    if (work.finished) void work.finished.then(() => started.delete(work));
    else work.stop = () => (started.delete(work), stop());
  }

  /** A layout effect of the component, which returns its clean-up. */
  readonly show = (): (() => void) => {
    const { started, isHidden } = this;
    const older = isHidden ? [...started] : [];
    const { keptCount } = this;
    this.isHidden = false;
    this.open();
    for (const work of this.early.splice(0)) this.keep(work);
    // The new work starts first, so that a `from` finds the goal of the one that it interrupts.
    inMicrotask(() => {
      if (this.keptCount > keptCount)
        for (const work of older) if (started.delete(work)) work.stop();
    });
    return () => void (this.isHidden = true);
  };
}
