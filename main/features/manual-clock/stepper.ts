import type { Report } from '../../../src/protocol/messages.js';
import { openPorts, stopLostTargets, type Kernel } from '../../kernel/seams.js';

/** Runs of no length that start each other for ever would keep a tick from ending. */
const MOST_ANSWERS = 1000;

/** Resolves once every microtask has run. A message does that at once, and fake timers leave it alone. */
export function drained(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = openPorts();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** Has an engine on a manual clock run ticks, and lets promise chains run between them. */
export class Stepper {
  /** Hears the engine's answer to a step, or nothing if the engine is lost or the runtime closes first. */
  private onAnswer: ((report?: Report) => void) | undefined;

  constructor(private readonly kernel: Kernel) {
    kernel.observe({
      received: (report) => report.stepped === undefined || this.onAnswer?.(report),
      engineLost: () => this.onAnswer?.(),
      closed: () => this.onAnswer?.(),
    });
  }

  /** Only one call may be going on at a time. With `startFirst`, waiting runs get their first tick before any time passes. */
  async runTicks(ticks: number, startFirst: boolean): Promise<void> {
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
      if (kernel.clock.dated) await this.showAnswers();
    }
  }

  /** What a tick's events have set off is dated within that tick, so its values belong to the tick too. */
  private async showAnswers(): Promise<void> {
    const { connection, screen } = this.kernel;
    const isPending = (): boolean => !connection.empty || !screen?.hasShown(connection.seq - 1);
    for (let round = 0; round < MOST_ANSWERS && !connection.closed && isPending(); round++) {
      await this.request(0, false);
      await drained();
    }
  }

  private request(ticks: number, startFirst: boolean): Promise<Report | undefined> {
    const { kernel } = this;
    return new Promise((resolve) => {
      if (kernel.closed) return resolve(undefined);
      this.onAnswer = resolve;
      kernel.screen?.sendWatched();
      // What watches a target that has been destroyed must not have the ticks of this step.
      stopLostTargets(kernel);
      kernel.connection.flush({ ticks, startFirst });
    });
  }
}
