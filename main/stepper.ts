import type { Report } from '../src/protocol/messages.js';
import type { Core } from './core.js';

/** Resolves once every microtask has run. A message does that at once, and fake timers leave it alone. */
export function drained(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** Drives a manual clock. */
export class Stepper {
  private last: Promise<void>;
  /** Ticks that `advance` has run beyond the seconds it was asked for. */
  private ahead = 0;
  private runsSeen = 0;

  /** `started` settles when there is an engine, or never will be. */
  constructor(
    private readonly core: Core,
    started: Promise<void>,
  ) {
    this.last = started;
  }

  step(ticks: number, startFirst = false): Promise<void> {
    return (this.last = this.last.then(() => this.run(ticks, startFirst)));
  }

  /** The ticks that `advance` runs for some seconds. Each call counts as their being run. */
  ticksFor(seconds: number): number {
    const { core } = this;
    const exact = seconds * core.tickRate;
    // Rounding up finishes an action of that length; carrying the excess keeps many small calls in time.
    if (core.runs.made !== this.runsSeen && exact >= 1) this.ahead = 0;
    this.runsSeen = core.runs.made;
    const ticks = Math.max(0, Math.ceil(exact - this.ahead - 1e-6));
    this.ahead += ticks - exact;
    return ticks;
  }

  private async run(ticks: number, startFirst: boolean): Promise<void> {
    const { core } = this;
    // Async code that the test has set going may be about to start a run.
    if (startFirst) await drained();
    for (let left = ticks, first = true; (left > 0 || first) && !core.closed; first = false) {
      // Whatever waits for a run to be ready goes before the next tick, however fast the engine answers.
      while (core.runs.anyUnshown && !core.closed) {
        await this.ask(0, false);
        await drained();
      }
      const eachTick = core.runs.updated.size > 0 || core.events.needsEachTick;
      const start = startFirst && first;
      const report = await this.ask(eachTick ? Math.min(left, +!start) : left, start);
      left -= report?.stepped ?? 0;
      if (eachTick || report?.events.length) await drained();
    }
  }

  private ask(ticks: number, startFirst: boolean): Promise<Report | undefined> {
    const { core } = this;
    return new Promise((resolve) => {
      if (core.closed) return resolve(undefined);
      core.objects.poll();
      core.onReport = (report) => {
        if (!report || report.stepped !== undefined) resolve(report);
      };
      core.outbox.flush({ ticks, startFirst });
    });
  }
}
