import { checkNumber, checkObject, checkType } from '../../src/check.js';
import { installClock } from '../features/manual-clock/installed-clock.js';
import type { ManualClock } from '../features/manual-clock/manual-clock.js';
import { drained } from '../features/manual-clock/stepper.js';
import { timeOf, type Kernel, type Run } from '../kernel/seams.js';

/** `settle` gives up after this much of the animations' time. */
const MOST_SECONDS = 3600;
/** And after this many runs in a row have each started another. */
const MOST_ROUNDS = 10_000;

/**
 * The clock of every runtime made since {@link installTestClock}.
 * @example const clock: TestClock = installTestClock();
 */
export interface TestClock {
  /** `advance` on all the runtimes together. */
  advance(seconds: number): Promise<void>;
  /** Advances until every run that would end by itself has, with those that they start. */
  settle(): Promise<void>;
  /** Later runtimes have their own clocks again. Those made meanwhile stay manual. */
  restore(): void;
}

/** One runtime's way through an `advance`. */
interface Leg {
  readonly clock: ManualClock;
  /** The seconds it has been through. */
  time: number;
  /** The ticks still to run, once it has begun. */
  left?: number;
}

/** The seconds until a run ends by itself, or Infinity. */
function secondsLeft(kernel: Kernel, run: Run): number {
  const { controls, duration } = run;
  if (controls.isFinishing) return 0;
  const time = Math.min(timeOf(kernel, run), duration);
  const waitsForTarget = !!run.group?.pausedAt?.size && time >= duration;
  if (run.paused || controls.phase === 'resting' || waitsForTarget) return Infinity;
  if (!duration) return 0;
  const rate = run.rate * kernel.rootScope.timeScale;
  return rate ? (rate < 0 ? time : duration - time) / Math.abs(rate) : Infinity;
}

const ticksRun = ({ screen }: Kernel): number => screen?.stats().ticks ?? 0;

/**
 * Gives every runtime made from now on a manual clock, so that a test can drive code that makes its
 * own. It needs no timers, so it works with fake timers on.
 * @example
 * const clock = installTestClock();
 * openMenu();
 * await clock.settle();
 * clock.restore();
 */
export function installTestClock(): TestClock;
/**
 * Installs the test clock with options. `gapless` is as for `createRuntime`.
 * @example const clock = installTestClock({ gapless: true });
 */
export function installTestClock(options?: { gapless?: boolean }): TestClock;
export function installTestClock(options: { gapless?: boolean } = {}): TestClock {
  const { gapless = false } = checkObject('installTestClock', 'options', options);
  checkType('installTestClock', 'gapless', gapless, 'boolean');
  const clocks = new Set<ManualClock>();
  let onNewRuntime: ((clock: ManualClock) => void) | undefined;
  const restore = installClock({
    gapless,
    add(clock) {
      clocks.add(clock);
      onNewRuntime?.(clock);
    },
  });

  /** Runtimes take turns tick by tick, so that what one sets off in another happens at its time. */
  async function advanceAll(seconds: number): Promise<void> {
    // Async code may be about to make the first runtime.
    await drained();
    for (const clock of clocks) if (clock.kernel.closed) clocks.delete(clock);
    const legs = Array.from(clocks, (clock): Leg => ({ clock, time: 0 }));
    let now = (): number => 0;
    onNewRuntime = (clock) => void legs.push({ clock, time: now() });
    while (legs.length) {
      const leg = legs.reduce((first, other) => (other.time < first.time ? other : first));
      const { clock, time } = leg;
      const { kernel } = clock;
      const starting = leg.left === undefined;
      leg.left ??= clock.ticksFor(Math.max(seconds - time, 0));
      const ticks = legs.length > 1 ? Math.min(leg.left, +!starting) : leg.left;
      const before = ticksRun(kernel);
      now = () => time + (ticksRun(kernel) - before) / kernel.tickRate;
      await clock.step(ticks, starting);
      leg.time += ticks / kernel.tickRate;
      leg.left -= ticks;
      if (!leg.left || kernel.closed) legs.splice(legs.indexOf(leg), 1);
    }
    onNewRuntime = undefined;
  }

  /** The seconds to the soonest ending, and at least one tick. */
  function nextStride(): number {
    let soonest = Infinity;
    for (const { kernel } of clocks) {
      for (const run of kernel.runs.byId)
        if (run)
          soonest = Math.min(soonest, Math.max(secondsLeft(kernel, run), 1 / kernel.tickRate));
    }
    return soonest;
  }

  return {
    advance: (seconds) => advanceAll(checkNumber('advance', 'seconds', seconds, 0)),
    async settle() {
      await advanceAll(0);
      let spent = 0;
      for (let round = 0, stride = nextStride(); stride < Infinity; stride = nextStride()) {
        spent += stride;
        if (spent > MOST_SECONDS || ++round > MOST_ROUNDS) {
          throw new Error(
            `settle: runs are still going after ${MOST_SECONDS} seconds or ${MOST_ROUNDS} endings. Use advance().`,
          );
        }
        await advanceAll(stride);
      }
    },
    restore,
  };
}
