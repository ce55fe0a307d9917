/** What one thread tells the other of its clock. */
export interface ClockReading {
  readonly clock: number;
  readonly scale: number;
  /** `Date.now()` at the reading. It is the only time that two threads are sure to share. */
  readonly wallTime: number;
  /** How often the engine had set the clock back, as far as the sender knew. */
  readonly slips: number;
}

/** A reading that seems older than this was not delayed: the wall clock was set meanwhile. */
const LONGEST_TRIP_MS = 2000;

/**
 * The engine's clock, in ticks times the time scale, as a straight line over one thread's
 * `performance.now()`. The page has the line that counts, and the worker keeps a copy.
 */
export class ClockLine {
  scale = 0;
  slips = 0;
  private clock = 0;
  private since = 0;

  constructor(readonly tickMs: number) {}

  at(now: number): number {
    return this.clock + ((now - this.since) / this.tickMs) * this.scale;
  }

  /** When the line reaches a clock. It is not finite while the line is level. */
  timeOf(clock: number): number {
    return this.since + ((clock - this.clock) * this.tickMs) / this.scale;
  }

  set(clock: number, now: number, scale = this.scale): void {
    this.clock = clock;
    this.since = now;
    this.scale = scale;
  }

  read(now: number): ClockReading {
    return { clock: this.at(now), scale: this.scale, wallTime: Date.now(), slips: this.slips };
  }
}

/** When a reading from the other thread was taken, by this thread's time. */
export function timeOfReading({ wallTime }: ClockReading, now: number): number {
  const trip = Date.now() - wallTime;
  return trip > 0 && trip < LONGEST_TRIP_MS ? now - trip : now;
}

/** `Date.now()` counts whole milliseconds, so a smaller disagreement than this is not a change. */
const WALL_SLACK_MS = 4;
let wallOrigin = 0;

/**
 * Turns a `performance.now()` that was just read into wall time. `performance.timeOrigin` would not
 * do: after a sleep, threads disagree about it.
 */
export function toWallTime(now: number): number {
  const wall = Date.now();
  if (Math.abs(wall - wallOrigin - now) > WALL_SLACK_MS) wallOrigin = wall - now;
  return wallOrigin + now;
}
