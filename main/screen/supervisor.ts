import { toError } from '../../src/check.js';
import type { AnyWorker, Report, Resumption, Settings } from '../../src/protocol/messages.js';
import { spawnWorker } from '../kernel/connection/spawn.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { endRun, failKernel } from '../kernel/runs/release.js';
import { linkWorker, type WorkerListener } from './worker-link.js';

/** A runtime is given up when this many new workers in a row have died too. */
const MOST_TRIES = 5;
/** A worker that has lived this long, or has finished a run, ends such a row. */
const PROVEN_MS = 60_000;
/** Readers on other threads may have frames that the page never heard of, but not this many. */
const SERIALS_SKIPPED = 2 ** 20;

/** What takes in an engine's reports. */
export interface Receiver {
  receive(report: Report): void;
  /** The serial of the newest frame that has come. */
  readonly newestSerial: number;
}

/** Replaces a worker that has died. Its runs are over, but the runtime and its batches go on. */
export class Supervisor implements WorkerListener {
  private tries = 0;
  private startedAt = performance.now();
  private serial = 0;
  private readonly workers = new WeakSet<AnyWorker>();

  constructor(
    private readonly kernel: Kernel,
    private readonly receiver: Receiver,
    private readonly settings: Settings,
    private readonly makeWorker: (() => object) | undefined,
    first: AnyWorker | undefined,
  ) {
    if (first) this.workers.add(first);
    kernel.observe({ ending: (_, how) => how === 'finished' && (this.tries = 0) });
  }

  receive(report: Report): void {
    this.receiver.receive(report);
  }

  lose(error: Error): void {
    const { kernel } = this;
    const { connection } = kernel;
    if (kernel.closed) return;
    if (performance.now() - this.startedAt > PROVEN_MS) this.tries = 0;
    if (this.tries >= MOST_TRIES) return this.giveUp(error);
    connection.detach();
    // Ending a run may call a setter, which may start another.
    for (let left; (left = kernel.runs.inScope(kernel.rootScope)).length;)
      for (const run of left) endRun(kernel, run);
    connection.discardCommands();
    connection.commands.setTimeScale(kernel.rootScope.timeScale);
    for (const engineLost of kernel.observers.engineLost) engineLost();
    kernel.noteChangesDone();
    void this.replace(this.resumption());
    kernel.report(error);
  }

  private resumption(): Resumption {
    const { connection, clock, screen } = this.kernel;
    const { ticks, droppedTicks } = screen!.stats();
    this.serial = Math.max(this.serial, this.receiver.newestSerial) + SERIALS_SKIPPED;
    const { slips } = clock.line;
    return {
      seq: connection.seq - 1,
      serial: this.serial,
      clock: clock.now(),
      slips,
      ticks,
      droppedTicks,
    };
  }

  private async replace(resume: Resumption): Promise<void> {
    const { kernel, workers } = this;
    while (!kernel.closed) {
      this.tries++;
      const spawned = spawnWorker(this.makeWorker);
      try {
        if (spawned.worker && workers.has(spawned.worker)) {
          this.tries = MOST_TRIES;
          throw new Error(
            "Tickwright's worker cannot be replaced: `worker` gave the same one again.",
          );
        }
        if (spawned.worker) workers.add(spawned.worker);
        const link = await linkWorker(kernel, spawned, { ...this.settings, resume }, this);
        this.startedAt = performance.now();
        return kernel.connection.attach(link);
      } catch (error) {
        if (this.tries >= MOST_TRIES) this.giveUp(toError(error));
      }
    }
  }

  private giveUp(cause: Error): void {
    const message = `${cause.message} No new worker has lasted, so every run ends at once: make a new runtime.`;
    failKernel(this.kernel, new Error(message, { cause }));
  }
}
