import type { Landing } from '../link/outbox.js';

/**
 * A run's time as the page sees it. The engine times a run from where its commands land on its own
 * clock, so the page does the same sum once frames have told it where that was.
 */
export class RunClock {
  /** Changes of rate that the screen may not have reached. */
  private changes: { landing: Landing; rate: number }[] | undefined = undefined;

  /** `rate` is seconds for each unit of the engine's clock. Unless it has `started`, its first tick takes no time. */
  constructor(
    private time: number,
    private rate: number,
    private landing: Landing,
    readonly started: boolean,
  ) {}

  isNew(rate: number, landing: Landing): boolean {
    return landing === this.landing && rate === this.rate && !this.time && !this.started;
  }

  /** A copy, since a clock that has had no change of rate may be shared. */
  withRate(rate: number, landing: Landing): RunClock {
    const copy = new RunClock(this.time, this.rate, this.landing, this.started);
    copy.changes = [
      ...(this.changes ?? []).filter((change) => change.landing !== landing),
      { landing, rate },
    ];
    return copy;
  }

  /** The run's time, within 0 and `end`, when the engine's clock shows `clock`. */
  read(clock: number, end: number): number {
    while (this.changes?.length && this.changes[0].landing.before <= clock) {
      const [{ landing, rate }] = this.changes.splice(0, 1);
      const since = Math.max(this.since, landing.before);
      this.time = this.at(landing.before, end);
      this.rate = rate;
      this.landing = { seq: landing.seq, before: since, start: since };
    }
    return this.at(clock, end);
  }

  private get since(): number {
    return this.started ? this.landing.before : this.landing.start;
  }

  private at(clock: number, end: number): number {
    return Math.min(
      Math.max(this.time + (clock > this.since ? (clock - this.since) * this.rate : 0), 0),
      end,
    );
  }

  hasBegun(clock: number): boolean {
    return this.started || clock >= this.landing.start;
  }
}
