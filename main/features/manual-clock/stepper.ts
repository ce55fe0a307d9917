import { checkCount, checkNumber, refuse } from '../../../src/check.js';
import type { Report } from '../../../src/protocol/messages.js';
import type { Runtime } from '../../api/types.js';
import type { Kernel } from '../../kernel/seams.js';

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
  /** The ticks that `advance` has run beyond the seconds that it was asked for. */
  private ahead = 0;
  private runsSeen = 0;
  /** Hears the engine's answer to a step, or nothing if the runtime closes first. */
  private onAnswer: ((report?: Report) => void) | undefined;

  /** `ready` settles when there is an engine, or never will be. */
  constructor(
    readonly kernel: Kernel,
    ready: Promise<void>,
  ) {
    this.last = ready.catch(() => {});
    kernel.observe({
      received: (report) => report.stepped === undefined || this.onAnswer?.(report),
      closed: () => this.onAnswer?.(),
    });
  }

  /** With `startFirst`, runs that are waiting get their first tick before any time passes. */
  step(ticks: number, startFirst = false): Promise<void> {
    return (this.last = this.last.then(() => this.runTicks(ticks, startFirst)));
  }

  /** The ticks that `advance` runs for some seconds. Each call counts as their being run. */
  ticksFor(seconds: number): number {
    const { tickRate, runs } = this.kernel;
    const exact = seconds * tickRate;
    // Rounding up finishes an action of that length; carrying the excess keeps many small calls in time.
    if (runs.createdCount !== this.runsSeen && exact >= 1) this.ahead = 0;
    this.runsSeen = runs.createdCount;
    const ticks = Math.max(0, Math.ceil(exact - this.ahead - 1e-6));
    this.ahead += ticks - exact;
    return ticks;
  }

  private async runTicks(ticks: number, startFirst: boolean): Promise<void> {
    const { kernel } = this;
    // Async code that the test has set going may be about to start a run.
    if (startFirst) await drained();
    for (let left = ticks, first = true; (left > 0 || first) && !kernel.closed; first = false) {
      // Whatever waits for a run to be ready goes before the next tick, however fast the engine answers.
      while (kernel.runs.awaitingReady.size && !kernel.closed) {
        await this.request(0, false);
        await drained();
      }
      const eachTick = kernel.runs.updating.size > 0 || kernel.screen?.needsEachTick;
      const start = startFirst && first;
      const report = await this.request(eachTick ? Math.min(left, +!start) : left, start);
      left -= report?.stepped ?? 0;
      if (eachTick || report?.events.length) await drained();
    }
  }

  private request(ticks: number, startFirst: boolean): Promise<Report | undefined> {
    const { kernel } = this;
    return new Promise((resolve) => {
      if (kernel.closed) return resolve(undefined);
      this.onAnswer = resolve;
      kernel.screen?.sendWatched();
      kernel.connection.flush({ ticks, startFirst });
    });
  }
}

/** Returns `runtime.step` and `runtime.advance`, which throw where there is no stepper. */
export function steppingCalls(stepper: Stepper | undefined): Pick<Runtime, 'step' | 'advance'> {
  const remedy = "Use createRuntime({ clock: 'manual' }).";
  const manual = (where: string): Stepper =>
    stepper ?? refuse(where, 'clock', "'manual'", 'realtime', remedy);
  return {
    step: (ticks = 1) => manual('step').step(checkCount('step', 'ticks', ticks)),
    advance(seconds) {
      const ticks = manual('advance').ticksFor(checkNumber('advance', 'seconds', seconds, 0));
      return manual('advance').step(ticks, true);
    },
  };
}
