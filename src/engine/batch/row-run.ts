import { CHUNK_ROWS } from '../../simd/layout.js';
import { BEFORE, EPSILON } from '../cursor.js';
import { compile, type Formula, type FormulaChannel } from '../formula/formula.js';
import { tabulate, type Outputs } from '../formula/part.js';
import {
  EqualColumns,
  Quantity,
  ZERO,
  over,
  quantityOf,
  type RowValues,
} from '../formula/quantity.js';
import type { Sums } from '../formula/sums.js';
import { work } from '../formula/workspace.js';
import { DURATION, type Program } from '../program.js';
import type { Step } from '../steps/step.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run } from '../tracks.js';
import { RowSignals } from './row-signals.js';
import type { Rows } from './rows.js';

/** One run on the rows of a batch that have no tracks: its formula, what that starts from, and its time. */
export class RowRun {
  readonly program: Program;
  formula!: Formula;
  /** By channel, the values that the run starts from. */
  readonly starts = new Map<number, Quantity>();
  /** By channel, the velocities that its springs take over. */
  readonly velocities = new Map<number, Quantity>();
  readonly delays: Quantity;
  /** Whether the rows that have no delay took their channels when the run was started. */
  readonly isPrimed: boolean;
  /** The run's time, and then the time that its values were last worked out for, or NaN. */
  readonly times = Float64Array.of(BEFORE, NaN);
  /** Whether it is going back over time that was never shown. */
  isRewinding = false;
  /** The steps up to this time have read their starts, and keep them when a seek goes back. */
  readUpTo = BEFORE;
  /** Whether its springs start with the velocities that other runs gave the rows. */
  takesOver = false;
  readonly signals: RowSignals | undefined;
  // These three are for each chunk: the times at which its first and its last row start, and its last one ends.
  readonly firstStarts: Float64Array;
  readonly lastStarts: Float64Array;
  private readonly lastEnds: Float64Array;
  private readonly bound = new Map<Step, Map<number, Quantity>>();
  /** It is let go once the starts are known, since a mix replaces those. */
  private equalColumns: EqualColumns | undefined;
  private sampled: Outputs | undefined;

  constructor(
    readonly run: Run,
    readonly programId: number,
    private readonly runner: TrackRunner,
    delays: RowValues | undefined,
    private readonly rows: Rows,
  ) {
    const { programs } = runner;
    this.program = programs.get(programId);
    this.delays = quantityOf(delays ?? 0);
    this.isPrimed = !run.paused;
    this.firstStarts = new Float64Array(rows.chunks);
    this.lastStarts = new Float64Array(rows.chunks);
    this.lastEnds = new Float64Array(rows.chunks);
    if (this.program.root.hasSignals)
      this.signals = new RowSignals(runner, run, programId, this.delays, rows);
    const equalColumns = (this.equalColumns = new EqualColumns());
    const byArray = new Map<RowValues, Quantity>();
    const bindings = programs.isShared(programId) ? [] : this.program.bindings;
    for (const { step, index, rows: values } of bindings) {
      if (!byArray.has(values)) byArray.set(values, equalColumns.shared(quantityOf(values)));
      const numbers = this.bound.get(step) ?? new Map<number, Quantity>();
      this.bound.set(step, numbers.set(index, byArray.get(values) as Quantity));
    }
  }

  startFrom(channel: number, values: Quantity): void {
    this.starts.set(channel, this.equalColumns?.shared(values) ?? values);
  }

  get time(): number {
    return this.times[0];
  }

  /** The time that tracks would be at. A run that takes over is at 0 from its start, so that a later one finds its velocity. */
  get timeOfSteps(): number {
    return this.takesOver && !this.hasMoved ? 0 : this.time;
  }

  get hasMoved(): boolean {
    return this.times[0] !== BEFORE;
  }

  /** The time at which the last row ends. */
  get endTime(): number {
    let latest = -Infinity;
    for (let chunk = 0; chunk < this.lastEnds.length; chunk++)
      if (this.lastEnds[chunk] > latest) latest = this.lastEnds[chunk];
    return latest;
  }

  /** Makes the formula from `starts` and `velocities`, and says whether there is one. */
  compile(): boolean {
    this.equalColumns = undefined;
    const formula = compile(this.runner.programs.rootOf(this.programId), {
      rows: this.rows.count,
      countsSignals: false,
      numberOf: (step, index) =>
        this.bound.get(step)?.get(index) ??
        new Quantity(index === DURATION ? step.duration : step.params[index]),
      startOf: (channel) => this.starts.get(channel) ?? ZERO,
      velocityOf: (channel, isAtHead, rate) => {
        const velocity = this.velocities.get(channel) ?? ZERO;
        return isAtHead || velocity.column?.followers ? over(velocity, rate) : ZERO;
      },
    });
    if (!formula) return false;
    this.formula = formula;
    return true;
  }

  outputFor(channel: number): FormulaChannel {
    const { channels } = this.formula;
    let index = 0;
    while (channels[index].channel !== channel) index++;
    return channels[index];
  }

  /** Notes when a chunk's rows start and end. Call it at first, and when one of them has been given tracks. */
  measure(chunk: number): void {
    const { rows, delays } = this;
    const { duration } = this.formula;
    const first = chunk * CHUNK_ROWS;
    const hasTracked = rows.trackedIn[chunk] > 0;
    const end = first + ((delays.column ?? duration.column ?? hasTracked) ? rows.sizeOf(chunk) : 1);
    let earliest = Infinity;
    let lastStart = -Infinity;
    let latest = -Infinity;
    for (let row = first; row < end; row++) {
      if (hasTracked && rows.isTracked(row)) continue;
      const delay = delays.at(row);
      const ends = delay + duration.at(row);
      if (delay < earliest) earliest = delay;
      if (delay > lastStart) lastStart = delay;
      if (ends > latest) latest = ends;
    }
    this.firstStarts[chunk] = earliest;
    this.lastStarts[chunk] = lastStart;
    this.lastEnds[chunk] = latest;
  }

  setTime(time: number): void {
    if (time !== this.times[0]) this.sampled = undefined;
    this.times[0] = time;
    if (this.isRewinding || time > this.readUpTo) this.readUpTo = time;
  }

  /** Makes the run's first moment count as still to come. */
  startAgain(): void {
    this.times[1] = NaN;
    this.signals?.seekTo(BEFORE);
  }

  get isWorkedOut(): boolean {
    return this.times[0] === this.times[1];
  }

  /** Whether a chunk's values may differ from those that were last worked out. */
  movesIn(chunk: number): boolean {
    const { times } = this;
    const start = this.firstStarts[chunk] - EPSILON;
    const end = this.lastEnds[chunk];
    if (times[0] === times[1] || start === Infinity) return false;
    return !((times[0] < start && times[1] < start) || (times[0] >= end && times[1] >= end));
  }

  /** Works the formula out for the workspace's chunk, when the run's time is `times[0]`. */
  evaluate(times: Float64Array = this.times): Sums {
    return this.formula.evaluate(work.loadNumber(times, 0), work.load(this.delays));
  }

  /** What the formula gives for each of its channels at a time of the run. */
  sampleAt(time: number): Outputs {
    const { formula } = this;
    if (time === BEFORE || time >= this.endTime) {
      const pick = (each: FormulaChannel): Quantity => (time === BEFORE ? each.before : each.end);
      return new Map(formula.channels.map((each) => [each.output, pick(each)]));
    }
    const times = Float64Array.of(time);
    const outputs = formula.channels.map(({ output }) => output);
    return tabulate(this.rows.count, outputs, () => this.evaluate(times));
  }

  /** `sampleAt` for the present time. It is kept until `forgetSample`, since each channel asks in turn. */
  get sample(): Outputs {
    return (this.sampled ??= this.sampleAt(this.time));
  }

  forgetSample(): void {
    this.sampled = undefined;
  }
}
