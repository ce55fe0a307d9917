import { checkNumber } from '../../src/check.js';
import type { Core } from '../core.js';
import type { Run } from '../runs/run.js';
import { testHook } from '../runtime.js';
import type { Runtime } from '../types.js';

/** `settle` gives up after this much of the animations' time. */
const MOST_SECONDS = 3600;
/** And after this many runs in a row have each started another. */
const MOST_ROUNDS = 10_000;

/**
 * The clock of every runtime made since {@link installTestClock}.
 * @example const clock: TestClock = installTestClock();
 */
export interface TestClock {
  /** `advance` on each runtime. */
  advance(seconds: number): Promise<void>;
  /** Advances until every run that would end by itself has, with those that they start. */
  settle(): Promise<void>;
  /** Later runtimes have their own clocks again. Those made meanwhile stay manual. */
  restore(): void;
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
  const adopted = new Map<Runtime, Core>();
  const previous = testHook.adopt;
  const adopt = (runtime: Runtime, core: Core): void => void adopted.set(runtime, core);
  testHook.adopt = adopt;

  async function advanceAll(seconds: number): Promise<void> {
    for (const [runtime, core] of adopted) {
      if (core.closed) adopted.delete(runtime);
      else await runtime.advance(seconds);
    }
  }

  /** To the soonest ending, and at least one tick. */
  function nextStride(): number {
    let soonest = Infinity;
    for (const [runtime, core] of adopted) {
      for (const run of core.runs.byId)
        if (run)
          soonest = Math.min(
            soonest,
            Math.max(secondsLeft(run, runtime.timeScale), 1 / core.tickRate),
          );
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
