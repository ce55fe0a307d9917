import { ClockLine, timeOfReading, type ClockReading } from '../src/protocol/clock-line.js';
import { JITTER_MS } from '../src/protocol/frame.js';
import { SPARE_TICKS } from './rest.js';

/** A late clock makes up at most this much, and drops the rest. */
const CATCH_UP_MS = 1000;
/** A late clock ticks for at most this long at a time, so that commands still get through. */
const SLICE_MS = 50;
/** A late clock keeps a command or a frame waiting for at most about this long, while it makes up the ticks before it. */
const QUICK_MS = 10;
/** A timer may fire this early, and setting it again would cost more. */
const EARLY_MS = 1;

/** What a clock drives. */
export interface Ticker {
  /** The engine's clock, which the ticks so far have reached. */
  readonly reached: number;
  /** How far a tick moves that. */
  readonly timeScale: number;
  /** Whether there is a reason to tick. */
  readonly busy: boolean;
  /** Whether there is a reason to tick even if that takes no time. */
  readonly busyWhileHeld: boolean;
  tick(clockStep: number): void;
  /** After a tick: how many more may be put off, and then taken as one. */
  ticksToRest(): number;
  /** The clock has been set back to this, and runs must not wait for it to reach their dates again. */
  dateNoLaterThan(clock: number): void;
  /** Called after one or more ticks. */
  flush(): void;
}

/**
 * Keeps the engine just ahead of the page's clock, in ticks of one fixed length, so the screen always has
 * the tick that it is in. It has no timer while there is nothing to do, and rests while runs only wait.
 */
export class FixedClock {
  readonly line: ClockLine;
  dropped = 0;
  /** While the engine rests: the clock up to which it needs no tick. Otherwise 0. */
  restUntil = 0;
  private lastTickAt = -Infinity;
  private lastRead = -Infinity;
  /** What the last two ticks took. The thread may have been kept off the processor in one of them. */
  private lastTickMs = 0;
  private earlierTickMs = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly tickMs: number,
    private readonly ticker: Ticker,
  ) {
    this.line = new ClockLine(tickMs);
  }

  /** This thread's time. If that is set back, the line moves back with it. */
  now(): number {
    const now = performance.now();
    if (now < this.lastRead) {
      this.line.set(this.line.at(this.lastRead), now);
      this.lastTickAt = now;
    }
    return (this.lastRead = now);
  }

  /** The page's clock. */
  get present(): number {
    return this.line.at(this.now());
  }

  /** The clock that the engine should have reached by now. */
  get goal(): number {
    return this.line.at(this.now() + JITTER_MS);
  }

  /** Takes the page's clock from a message. One that was sent before the page heard of a slip gives only its scale. */
  follow(reading: ClockReading): void {
    const { line } = this;
    const now = this.now();
    if (reading.slips < line.slips) line.set(line.at(now), now, reading.scale);
    else line.set(reading.clock, timeOfReading(reading, now), reading.scale);
  }

  /**
   * Makes up the ticks to the clock at which a message was sent, if that is quick. Its commands then find the
   * engine at or past their dates, as they do when it is on time.
   */
  catchUpWith({ clock, slips }: ClockReading): void {
    const { ticker, line } = this;
    const ticks = (clock - ticker.reached) / ticker.timeScale;
    if (!this.areQuick(ticks) || slips < line.slips) return;
    for (let left = ticks; left > 0; left--) this.tick(ticker.timeScale);
  }

  /** Runs the ticks that the screen has already entered, if that is quick, and says whether it did. */
  runOverdue(): boolean {
    const { lateMs } = this;
    const shouldRun = lateMs > JITTER_MS && this.areQuick(lateMs / this.tickMs);
    if (shouldRun) this.run();
    return shouldRun;
  }

  /** Takes the ticks that a rest has put off as one, up to a little before a clock. */
  endRest(clock = this.present): void {
    const { ticker, restUntil } = this;
    const { reached, timeScale } = ticker;
    if (!restUntil) return;
    this.restUntil = 0;
    const end = Math.min(restUntil, clock - SPARE_TICKS * timeScale);
    const ticks = Math.floor((end - reached) / timeScale + 1e-6);
    if (ticks > 0) this.tick(ticks * timeScale);
  }

  private areQuick(ticks: number): boolean {
    const costMs = ticks * Math.min(this.lastTickMs, this.earlierTickMs);
    return costMs < QUICK_MS && ticks * this.tickMs <= CATCH_UP_MS;
  }

  private tick(clockStep: number): void {
    this.lastTickAt = this.lastRead;
    this.ticker.tick(clockStep);
    this.earlierTickMs = this.lastTickMs;
    this.lastTickMs = this.now() - this.lastTickAt;
  }

  /** Sets the clock back by some of this thread's time. The page does the same when it hears of it. */
  slip(ms: number): void {
    const now = this.now();
    this.line.set(this.line.at(now - ms), now);
    this.line.slips++;
    this.ticker.dateNoLaterThan(this.present);
  }

  /** How long the next tick has been due. It is negative before then, and -Infinity if none will be. */
  private get lateMs(): number {
    const { line, ticker } = this;
    const now = this.now();
    if (!ticker.busy) return -Infinity;
    if (line.scale) return now + JITTER_MS - line.timeOf(Math.max(ticker.reached, this.restUntil));
    if (ticker.reached < line.at(now)) return 0;
    const isTicking = !ticker.timeScale && ticker.busyWhileHeld;
    return isTicking ? Math.min(now - this.lastTickAt - this.tickMs, 0) : -Infinity;
  }

  /** Whether a tick is long overdue. A late clock drops ticks to stay near, so this one has lost its timer to an error. */
  get hasStalled(): boolean {
    return this.lateMs > 2 * CATCH_UP_MS;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Runs the ticks that are due, if that is quick, and sees that the later ones are run in time. */
  start(): void {
    // A clock that cannot keep up would spend a slice on each command, and never get through them.
    if (this.lateMs < this.tickMs) this.run();
    else if (this.timer === undefined || this.lastTickAt < this.lastRead - this.tickMs) this.wait();
  }

  private wait(): void {
    this.stop();
    const ms = Math.max(-this.lateMs, 0);
    if (ms < Infinity) this.timer = setTimeout(this.wake, Math.ceil(Math.min(ms, CATCH_UP_MS / 2)));
  }

  private readonly wake = (): void => {
    const { lastRead, tickMs } = this;
    // After a freeze, the message that held the page's clock may be waiting behind this timer.
    if (this.now() - lastRead > CATCH_UP_MS + tickMs) this.wait();
    else this.run();
  };

  /** Drops the ticks that are past the cap, and says whether another is due. */
  private isTickDue(): boolean {
    const late = this.lateMs;
    const skipped = Math.floor((late - CATCH_UP_MS) / this.tickMs);
    if (skipped > 0) {
      this.dropped += skipped;
      this.slip(skipped * this.tickMs);
    }
    return late >= -EARLY_MS;
  }

  /** Runs a slice of the ticks that are due, flushes, and waits for the rest. */
  run(): void {
    const { ticker, line } = this;
    let isDue = this.isTickDue();
    const sliceEnd = this.lastRead + SLICE_MS;
    const willTick = isDue;
    if (isDue) this.endRest(Infinity);
    while (isDue) {
      // A clock that was stopped while the engine was behind is still to be reached.
      this.tick(
        line.scale ? ticker.timeScale : Math.min(Math.max(this.present - ticker.reached, 0), 1),
      );
      isDue = this.isTickDue() && this.lastRead < sliceEnd;
      // Only the latest frame is posted, and the screen has yet to pass through this one.
      if (isDue && ticker.reached > this.present) ticker.flush();
    }
    const rest = willTick && !isDue && line.scale ? ticker.ticksToRest() : 0;
    if (rest) this.restUntil = ticker.reached + rest * ticker.timeScale;
    ticker.flush();
    this.wait();
  }
}
