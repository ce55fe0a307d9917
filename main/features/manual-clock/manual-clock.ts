import { checkCount, checkNumber, refuse } from '../../../src/check.js';
import type { Runtime } from '../../api/types.js';
import type { Kernel } from '../../kernel/seams.js';
import type { Stepper } from './stepper.js';

/** Takes the steps that are asked of one runtime in turn, and keeps the account of `advance`. */
export class ManualClock {
  private stepper: Stepper | undefined;
  private last: Promise<void>;
  /** The ticks that `advance` has run beyond the seconds that it was asked for. */
  private ahead = 0;
  private runsSeen = 0;

  /** `ready` settles when there is an engine, or never will be. With an engine, `stepperClass` has been loaded. */
  constructor(
    readonly kernel: Kernel,
    ready: Promise<void>,
    stepperClass: () => typeof Stepper,
  ) {
    this.last = ready.then(
      () => void (this.stepper = kernel.closed ? undefined : new (stepperClass())(kernel)),
      () => {},
    );
  }

  step(ticks: number, startFirst = false): Promise<void> {
    return (this.last = this.last.then(() => this.stepper?.runTicks(ticks, startFirst)));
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
}

/** Returns `runtime.step` and `runtime.advance`, which throw where there is no manual clock. */
export function steppingCalls(clock: ManualClock | undefined): Pick<Runtime, 'step' | 'advance'> {
  const remedy = "Use createRuntime({ clock: 'manual' }).";
  const manual = (where: string): ManualClock =>
    clock ?? refuse(where, 'clock', "'manual'", 'realtime', remedy);
  return {
    step: (ticks = 1) => manual('step').step(checkCount('step', 'ticks', ticks)),
    advance(seconds) {
      const ticks = manual('advance').ticksFor(checkNumber('advance', 'seconds', seconds, 0));
      return manual('advance').step(ticks, true);
    },
  };
}
