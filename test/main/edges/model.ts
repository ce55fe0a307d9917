// One channel under linear By and To steps, as the rules of overlap, staleness and dating have it. It
// shares no code with the library, and has no ticks and no threads.

export interface ModelRun {
  readonly isTo: boolean;
  readonly seconds: number;
  /** Pixels for each second of the run's own time. */
  readonly slope: number;
  time: number;
  speed: number;
  paused: boolean;
}

export class Model {
  private x = 0;
  private runs: ModelRun[] = [];
  /** The To step that started last. After a `set` there is none. */
  private owner: ModelRun | undefined;

  constructor(private date: number) {}

  timeAt({ time, speed, paused, seconds }: ModelRun, date: number): number {
    return paused ? time : Math.min(time + (date - this.date) * speed, seconds);
  }

  valueAt(date: number): number {
    const moving = this.runs.filter((run) => !run.isTo || run === this.owner);
    return moving.reduce((x, run) => x + run.slope * (this.timeAt(run, date) - run.time), this.x);
  }

  /** Call it before each command, with the command's date. */
  goTo(date: number): void {
    this.x = this.valueAt(date);
    for (const run of this.runs) run.time = this.timeAt(run, date);
    this.date = date;
  }

  start(isTo: boolean, seconds: number, amount: number): ModelRun {
    const slope = (isTo ? amount - this.x : amount) / seconds;
    const run = { isTo, seconds, slope, time: 0, speed: 1, paused: false };
    this.runs.push(run);
    if (isTo) this.owner = run;
    return run;
  }

  set(x: number): void {
    this.x = x;
    this.owner = undefined;
  }

  stop(run: ModelRun): void {
    this.runs = this.runs.filter((other) => other !== run);
  }
}
