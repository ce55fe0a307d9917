import { ClockLine } from '../../../src/protocol/clock-line.js';

/** When some commands take effect. On an undated clock, both are Infinity until a frame has told them. */
export interface CommandTime {
  /** The engine's clock at which the commands take effect. */
  before: number;
  /** The engine's clock at which the runs that the commands started are at time 0. */
  start: number;
}

/** One task sees one time, so that what it reads is what it stops, unless the task is this long. */
const LONG_TASK_MS = 50;
/** A date that is older than this when the commands leave would make their motion leap. */
export const OLDEST_DATE_MS = 100;
/** An event's date follows `finished` through this many `await`s. */
const MOST_AWAITS = 8;

/**
 * The engine's clock as this thread has it, and the date of the commands being given. The real clock
 * is kept here, and the engine follows it.
 */
export class PageClock {
  /** It is level until there is something to show the time, and while the page is frozen. */
  readonly line: ClockLine;
  /** While streamed runs only wait, and there are no frames: the clock up to which their values hold. Otherwise 0. */
  stillUntil = 0;
  /** Whether values are shown at each refresh. Otherwise `shown` may be of any age. */
  framesFlow = false;
  /** The age at which a date is given up. The screen raises it where frames are far apart. */
  patienceMs = OLDEST_DATE_MS;
  /** No command is dated after this. */
  latestDate = 0;
  /** It starts as a fraction so that writing it allocates nothing. */
  private frameClock = NaN;
  private timeScale = 1;
  private held = true;
  private taskTime = 0;
  /** The moment of the event that is being handled, or NaN. */
  private eventDate = NaN;
  private carriedDate = NaN;
  private earliestDate = 0;
  /** The latest date that was the present. A late screen may not have reached it, and dates must not go back. */
  private lastPresent = 0;
  /** The dates that `settle` has yet to check. */
  private readonly unsettled: CommandTime[] = [];
  private current: CommandTime | undefined;

  /** Unless `dated`, commands take effect at the next tick, and that tick takes no time for a new run. */
  constructor(
    tickRate: number,
    readonly manual: boolean,
    readonly dated: boolean,
  ) {
    this.line = new ClockLine(1000 / tickRate);
    this.shown = 0;
  }

  /** The clock that streamed values show. */
  get shown(): number {
    const { stillUntil, frameClock } = this;
    return stillUntil ? Math.max(frameClock, Math.min(this.now(), stillUntil)) : frameClock;
  }

  set shown(clock: number) {
    this.frameClock = clock;
  }

  /** The clock that the compositor shows. */
  readonly now = (): number => {
    if (this.manual) return this.shown;
    const time = performance.now();
    if (!this.taskTime || time - this.taskTime > LONG_TASK_MS) {
      this.taskTime = time;
      // Fake timers may replace queueMicrotask, but they leave promises alone.
      void Promise.resolve().then(() => (this.taskTime = 0));
    }
    return Math.max(this.line.at(this.taskTime), this.frameClock);
  };

  /** Starts or stops the clock, or changes its scale. */
  setPace(held = this.held, timeScale = this.timeScale): void {
    const time = this.taskTime || performance.now();
    this.held = held;
    this.timeScale = timeScale;
    this.line.set(this.line.at(time), time, held ? 0 : timeScale);
  }

  /** The engine has fallen too far behind, or has got ahead while this thread's time stood still. */
  reset(clock: number, time: number): void {
    this.line.set(clock, time);
    this.shown = Math.min(this.shown, clock);
    this.stillUntil = 0;
    this.latestDate = this.earliestDate = this.lastPresent = this.taskTime = 0;
    this.current = undefined;
  }

  private datePresent(): number {
    return (this.lastPresent = this.now());
  }

  private isTooOld(date: number): boolean {
    const { line } = this;
    return !this.manual && date < line.at(performance.now() - this.patienceMs);
  }

  /** The date for a command that is given now. It is the same object until the date changes. */
  get date(): CommandTime {
    if (this.current) return this.current;
    let date = this.eventDate;
    if (Number.isNaN(date))
      date = this.framesFlow ? Math.max(this.shown, this.lastPresent) : this.datePresent();
    date = Math.max(date, this.earliestDate);
    if (this.isTooOld(date)) date = this.datePresent();
    this.unsettled.push((this.current = { before: date, start: date }));
    return this.current;
  }

  /** Something was stopped at this clock, so what starts in its place must not go over the same time again. */
  dateNoEarlierThan(clock: number): void {
    this.earliestDate = Math.max(this.earliestDate, clock);
    if (this.current && this.current.before < clock) this.current = undefined;
  }

  get isHandlingEvent(): boolean {
    return !Number.isNaN(this.eventDate);
  }

  /** Dates the commands that follow from an event's moment, or with NaN from the screen again. */
  setEventDate(moment: number): void {
    if (Object.is(moment, this.eventDate)) return;
    this.eventDate = moment;
    this.current = undefined;
    this.earliestDate = 0;
  }

  /**
   * Gives the present event's date to the continuations of a promise that is resolved next. Microtasks run
   * in the order they were queued, so each link of this chain comes just before a link of theirs.
   */
  carryEventDate(): void {
    const { eventDate } = this;
    if (!this.isHandlingEvent || eventDate === this.carriedDate) return;
    this.carriedDate = eventDate;
    const carry = (left: number): void =>
      void Promise.resolve().then(() => {
        this.carriedDate = NaN;
        this.setEventDate(left ? eventDate : NaN);
        if (left) carry(left - 1);
      });
    carry(MOST_AWAITS);
  }

  /** Makes the dates given so far final. Those that a long task has left too old become the present. */
  settle(): void {
    this.current = undefined;
    if (!this.isHandlingEvent) this.earliestDate = 0;
    if (!this.unsettled.length) return;
    for (const date of this.unsettled.splice(0)) {
      if (this.isTooOld(date.before)) date.before = date.start = this.datePresent();
      this.latestDate = Math.max(this.latestDate, date.before);
    }
  }
}
