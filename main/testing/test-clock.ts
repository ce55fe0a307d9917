import { checkNumber } from '../../src/check.js';
import type { Run } from '../runs/run.js';
import { testHook, type Root } from '../runtime.js';
import { drained } from '../stepper.js';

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
  readonly runtime: Root;
  /** The seconds it has been through. */
  time: number;
  /** The ticks still to run, once it has begun. */
  left?: number;
}

/** The seconds until a run ends by itself, or Infinity. */
function secondsLeft(run: Run, timeScale: number): number {
  const { extras } = run;
  if (extras?.finishing) return 0;
  if (
    run.paused ||
    extras?.resting ||
    extras?.onTimer ||
    (extras?.heldAt?.size && run.time >= run.duration)
  )
    return Infinity;
  const rate = run.rate * timeScale;
  if (!run.duration) return 0;
  return rate ? (rate < 0 ? run.time : run.duration - run.time) / Math.abs(rate) : Infinity;
}

/**
 * Gives every runtime made from now on a manual clock, so that a test can drive code that makes its
 * own. It needs no timers, so it works with fake timers on.
 * @example
 * const clock = installTestClock();
 * openMenu();
 * await clock.settle();
 * clock.restore();
 */
export function installTestClock(): TestClock {
  const adopted = new Set<Root>();
  const previous = testHook.adopt;
  let onAdopt: ((runtime: Root) => void) | undefined;
  function adopt(runtime: Root): void {
    adopted.add(runtime);
    onAdopt?.(runtime);
  }
  testHook.adopt = adopt;

  /** Runtimes take turns tick by tick, so that what one sets off in another happens at its time. */
  async function advanceAll(seconds: number): Promise<void> {
    // Async code may be about to make the first runtime.
    await drained();
    for (const runtime of adopted) if (runtime.core.closed) adopted.delete(runtime);
    const legs = Array.from(adopted, (runtime): Leg => ({ runtime, time: 0 }));
    let now = (): number => 0;
    onAdopt = (runtime) => void legs.push({ runtime, time: now() });
    while (legs.length) {
      const leg = legs.reduce((first, other) => (other.time < first.time ? other : first));
      const { runtime, time } = leg;
      const starting = leg.left === undefined;
      leg.left ??= runtime.stepper.ticksFor(Math.max(seconds - time, 0));
      const ticks = legs.length > 1 ? Math.min(leg.left, +!starting) : leg.left;
      const before = runtime.stats().ticks;
      now = () => time + (runtime.stats().ticks - before) / runtime.core.tickRate;
      await runtime.stepper.step(ticks, starting);
      leg.time += ticks / runtime.core.tickRate;
      leg.left -= ticks;
      if (!leg.left || runtime.core.closed) legs.splice(legs.indexOf(leg), 1);
    }
    onAdopt = undefined;
  }

  /** To the soonest ending, and at least one tick. */
  function nextStride(): number {
    let soonest = Infinity;
    for (const { core, timeScale } of adopted) {
      for (const run of core.runs.byId)
        if (run)
          soonest = Math.min(soonest, Math.max(secondsLeft(run, timeScale), 1 / core.tickRate));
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
    restore() {
      if (testHook.adopt === adopt) testHook.adopt = previous;
    },
  };
}
