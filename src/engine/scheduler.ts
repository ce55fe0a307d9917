import { checkFunction, checkNumber } from '../check.js';

/**
 * The engine's loop, as `serve`'s `setup` gets it. Each tick it updates the actions, then the
 * updates given here by rising priority, then the timers.
 * @example
 * serve({ setup: (scheduler: Scheduler) => void scheduler.scheduleUpdate(stepPhysics, -1) });
 */
export interface Scheduler {
  /**
   * Calls `update` each tick with the scaled seconds of that tick, until the function it returns is
   * called. Equal priorities go in the order given. One added during a tick begins in the next; one
   * that throws is reported and removed. The engine does not sleep while there are any.
   */
  scheduleUpdate(update: (dt: number) => void, priority?: number): () => void;
}

interface Entry {
  update: ((dt: number) => void) | undefined;
  readonly priority: number;
}

/** The per-tick updates that follow the ActionManager. */
export class ScheduledUpdates implements Scheduler {
  /** The list is replaced rather than changed, so that a tick walks the list it began with. */
  private entries: readonly Entry[] = [];

  constructor(
    private readonly beforeAdding: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get any(): boolean {
    return this.entries.length > 0;
  }

  scheduleUpdate(update: (dt: number) => void, priority = 0): () => void {
    checkFunction('scheduleUpdate', 'update', update);
    const entry: Entry = { update, priority: checkNumber('scheduleUpdate', 'priority', priority) };
    this.beforeAdding();
    this.entries = [...this.entries, entry].sort((a, b) => a.priority - b.priority);
    return () => this.remove(entry);
  }

  private remove(entry: Entry): void {
    entry.update = undefined;
    this.entries = this.entries.filter((other) => other !== entry);
  }

  run(dt: number): void {
    for (const entry of this.entries) {
      try {
        entry.update?.(dt);
      } catch (error) {
        this.remove(entry);
        this.onError(error);
      }
    }
  }
}
