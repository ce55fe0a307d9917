import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { STYLED, eachClaim, type Kernel, type Run } from '../../kernel/seams.js';
import type { Router } from './route.js';

/** Fewer elements than this cost little to hand to the compositor, even on every frame. */
const FEWEST_RESTLESS = 32;
/** An element is restless from this many starts in a row, each soon after the last. */
const STARTS_IN_A_ROW = 3;
/** Starts that are further apart than this are not in a row. */
const CALM_MS = 250;

/**
 * Streams elements while many of them get new runs frame after frame, as under a pointer. Each animation would be
 * replaced before it had spared the page a frame. They go back to the compositor when that stops.
 */
export class Restlessness {
  /** For each element, how many rounds in a row have started a run on it, and when the last of those ended. */
  private readonly streaks = new WeakMap<object, { count: number; at: number }>();
  private readonly started = new Set<object>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private roundBegan = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly router: Router,
  ) {
    kernel.observe({
      started: (run) => kernel.stores.objects.styledCount && this.add(run),
      changesDone: () => this.started.size && this.finishRound(),
      closed: () => clearTimeout(this.timer),
    });
  }

  private add(run: Run): void {
    const { objects } = this.kernel.stores;
    if (!this.started.size) this.roundBegan = performance.now();
    eachClaim(this.kernel, run, ALL_TARGETS, (store, slot) => {
      if (store === objects && objects.kinds[slot] === STYLED)
        this.started.add(store.targetAt(slot));
    });
  }

  private finishRound(): void {
    const { streaks, started, roundBegan } = this;
    const now = performance.now();
    // The frame after a round that is dear takes long too.
    const patience = Math.max(CALM_MS / 2, 4 * (now - roundBegan));
    const restless = [...started].filter((element) => {
      const { count = 0, at = -Infinity } = streaks.get(element) ?? {};
      const streak = { count: roundBegan - at < patience ? count + 1 : 1, at: now };
      streaks.set(element, streak);
      return streak.count >= STARTS_IN_A_ROW;
    });
    started.clear();
    if (restless.length < FEWEST_RESTLESS) return;
    for (const element of restless) this.router.restless.add(element);
    this.timer ??= setTimeout(this.releaseCalm, CALM_MS);
  }

  private readonly releaseCalm = (): void => {
    const { restless, decideAgain } = this.router;
    const now = performance.now();
    for (const element of restless) {
      if (now - this.streaks.get(element)!.at < CALM_MS) continue;
      restless.delete(element);
      const slot = this.kernel.stores.objects.find(element);
      if (slot !== undefined) decideAgain?.(slot, 0);
    }
    this.timer = restless.size ? setTimeout(this.releaseCalm, CALM_MS) : undefined;
  };
}
