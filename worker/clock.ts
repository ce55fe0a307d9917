/** A late clock makes up at most this much, and drops the rest. */
const CATCH_UP_MS = 1000;
/** A late clock ticks for at most this long at a time, so that commands still get through. */
const SLICE_MS = 50;

/**
 * A timer may fire this early, and setting it again would cost more. So a tick may run this long
 * before it is due, and runs are timed from this much later, so that nothing is early for them.
 */
const EARLY_MS = 1;
/** A clock's first tick is due this long after it starts, which is soon enough to run at once. */
export const FIRST_TICK_MS = EARLY_MS - 1e-3;

/** What a clock drives. */
export interface Ticker {
  readonly busy: boolean;
  /** Runs the tick that was due at the clock's `nextTickAt`. */
  tick(): void;
  /** Called after one or more ticks. */
  flush(): void;
}

/**
 * Ticks on a fixed grid of times, so it does not drift, and has no timer while there is nothing to
 * do.
 */
export class FixedClock {
  /** When the next tick is due, by `performance.now()`. */
  nextTickAt = NaN;
  dropped = 0;
  private origin = NaN;
  private count = 0;
  private behind = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly tickMs: number,
    private readonly ticker: Ticker,
  ) {}

  /**
   * The part of a tick from now to the next. It is 0 for a stopped clock, which ticks on starting.
   */
  get untilNextTick(): number {
    if (this.timer === undefined) return 0;
    return Math.min(Math.max((this.nextTickAt - EARLY_MS - performance.now()) / this.tickMs, 0), 1);
  }

  /** Starts a new grid and ticks at once, unless the clock is running already. */
  start(): void {
    if (this.timer !== undefined) return;
    this.nextTickAt = this.origin = performance.now() + FIRST_TICK_MS;
    this.count = 0;
    this.run();
  }

  /** Runs the ticks that are due, so that a command that has just come takes effect after them. */
  runDueTicks(): void {
    // A clock that cannot keep up would spend a slice on each command, and never get through them.
    if (this.timer === undefined || this.behind || performance.now() < this.nextTickAt) return;
    this.stop();
    this.run();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private readonly run = (): void => {
    const { ticker, tickMs } = this;
    const began = performance.now();
    // `performance.now()` may be set back, and the grid then moves back with it.
    if (this.nextTickAt - began > 2 * tickMs + EARLY_MS) this.origin += began - this.nextTickAt;
    const skipped = Math.max(0, Math.floor((began - this.nextTickAt - CATCH_UP_MS) / tickMs));
    if (ticker.busy) this.dropped += skipped;
    this.count += skipped;
    this.nextTickAt = this.origin + this.count * tickMs;
    this.timer = undefined;
    if (!ticker.busy) return;
    let now = began;

    while (this.nextTickAt - EARLY_MS <= now && now - began < SLICE_MS && ticker.busy) {
      ticker.tick();
      this.nextTickAt = this.origin + ++this.count * tickMs;
      now = performance.now();
    }
    this.behind = this.nextTickAt < now;
    this.timer = setTimeout(
      this.run,
      Math.max(0, Math.ceil(Math.min(this.nextTickAt - now, tickMs + 1))),
    );
    ticker.flush();
  };
}
