import type { CommandTime } from '../connection/page-clock.js';

interface RateChange {
  readonly commandTime: CommandTime;
  readonly rate: number;
}

function moveBackTo(clock: number, date: CommandTime): void {
  if (date.before > clock && date.before < Infinity) date.before = date.start = clock;
}

/**
 * A run's time as the page sees it. The engine times a run from the date of its commands, and the
 * page does the same sum.
 */
export class RunClock {
  /** The changes of rate that the screen may not have reached, oldest first. */
  private changes: RateChange[] | undefined = undefined;

  /**
   * The run is at `time` when the commands of `origin` take effect, and then gains `rate` seconds for
   * each unit of the engine's clock. Unless the run has `begun` already, its first tick takes no time.
   */
  constructor(
    private time: number,
    private rate: number,
    private origin: CommandTime,
    readonly begun: boolean,
  ) {}

  /** Whether a run that starts with these commands, at this rate, can share the clock. */
  suitsNewRun(rate: number, origin: CommandTime): boolean {
    return origin === this.origin && rate === this.rate && !this.time && !this.begun;
  }

  /** Returns a copy, since a clock that has had no change of rate may be shared. */
  withRate(rate: number, commandTime: CommandTime): RunClock {
    const copy = new RunClock(this.time, this.rate, this.origin, this.begun);
    copy.changes = [
      ...(this.changes ?? []).filter((change) => change.commandTime !== commandTime),
      { commandTime, rate },
    ];
    return copy;
  }

  /** The run's time, within 0 and `end`, when the engine's clock shows `clock`. */
  read(clock: number, end: number): number {
    while (this.changes?.length && this.changes[0].commandTime.before <= clock) {
      const [{ commandTime, rate }] = this.changes.splice(0, 1);
      const since = Math.max(this.since, commandTime.before);
      this.time = this.timeAt(commandTime.before, end);
      this.rate = rate;
      this.origin = { before: since, start: since };
    }
    return this.timeAt(clock, end);
  }

  /** As `read`, for a clock that the screen may not have reached. */
  peek(clock: number, end: number): number {
    const copy = this.changes?.length ? this.withRate(0, { before: clock, start: clock }) : this;
    return copy.read(clock, end);
  }

  /** The engine's clock has been set back to `clock`, and the engine has moved later dates back with it. */
  dateNoLaterThan(clock: number): void {
    moveBackTo(clock, this.origin);
    if (this.changes) for (const { commandTime } of this.changes) moveBackTo(clock, commandTime);
  }

  /** The engine's clock from which the run's time passes. */
  get since(): number {
    return this.begun ? this.origin.before : this.origin.start;
  }

  private timeAt(clock: number, end: number): number {
    const passed = clock > this.since ? (clock - this.since) * this.rate : 0;
    return Math.min(Math.max(this.time + passed, 0), end);
  }

  hasBegunAt(clock: number): boolean {
    return this.begun || clock >= this.origin.start;
  }
}
