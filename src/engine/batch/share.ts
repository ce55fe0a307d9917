import { EPSILON } from '../cursor.js';
import { Quantity, ZERO, writableCopy, type Column } from '../formula/quantity.js';
import { isConstant, work, type Operand } from '../formula/workspace.js';
import { nearlyEqual } from '../steps/leaf.js';
import type { RowRun } from './row-run.js';

/** A channel that several runs move, or that was set while one did. It is what cells are to tracks. */
export interface Mix {
  readonly values: Column<Float64Array>;
  /** For each row, the id of the share whose To step it obeys, or 0. */
  readonly owners: Int32Array;
}

let lastId = 0;

/**
 * One run's part in a mix. As a leaf does, it moves each row by the difference between two of its own samples.
 * It is for a run that only adds to the channel, or has one To step on it, whose start it reads row by row.
 */
export class Share {
  readonly id = (lastId = (lastId % 2 ** 30) + 1);
  /** Whether the run has more To steps than a share can follow. It has ended, and must get tracks to move again. */
  readonly isInert: boolean;
  /** The latest sample. It is NaN while the time is before the To step. */
  private readonly samples: Float64Array;
  private readonly takenAt: Quantity | undefined;
  /** What the To step has read. A start is NaN until then. */
  private readonly starts: Column | undefined;
  private readonly velocities: Column | undefined;

  /** If the run has a To step on the channel, it must be compiled again afterwards. */
  constructor(
    private readonly rowRun: RowRun,
    channel: number,
    private readonly mix: Mix,
  ) {
    const { output, isAbsolute, takenAt } = rowRun.outputFor(channel);
    const { owners } = mix;
    const rows = owners.length;
    this.isInert = isAbsolute && !takenAt;
    this.takenAt = takenAt;
    const sample = rowRun.sample.get(output) as Quantity;
    this.samples = writableCopy(sample, this.isInert ? 0 : rows).values;
    if (this.isInert) owners.fill(this.id);
    if (!takenAt) return;
    const starts = (this.starts = writableCopy(rowRun.starts.get(channel) as Quantity, rows));
    rowRun.starts.set(channel, new Quantity(0, starts));
    if (rowRun.program.root.hasSprings) {
      this.velocities = writableCopy(rowRun.velocities.get(channel) ?? ZERO, rows);
      rowRun.velocities.set(channel, new Quantity(0, this.velocities));
    }
    const time = rowRun.isPrimed && !rowRun.hasMoved ? 0 : rowRun.time;
    for (let row = 0; row < rows; row++) {
      if (time - rowRun.delays.at(row) + EPSILON >= takenAt.at(row)) owners[row] = this.id;
      else starts.values[row] = this.samples[row] = NaN;
    }
  }

  get needsCompiling(): boolean {
    return !!this.starts;
  }

  get bytes(): number {
    return this.samples.byteLength * (1 + +!!this.starts + +!!this.velocities);
  }

  /** Whether the run's samples move a row. */
  moves(row: number): boolean {
    return !this.isInert && (!this.starts || this.mix.owners[row] === this.id);
  }

  /**
   * Lets the To step take the rows of the workspace's chunk for which its turn has come. `shown` has their
   * values before this tick, which tell a spring how fast the older runs are moving them.
   */
  takeRows(shown: Float32Array, tickRate: number): void {
    const { takenAt, starts, samples, id } = this;
    if (!takenAt || !starts) return;
    const { first, count } = work;
    const { owners } = this.mix;
    const { values } = this.mix.values;
    const { times, delays } = this.rowRun;
    for (let row = first; row < first + count; row++) {
      if (samples[row] === samples[row]) continue;
      if (times[0] - delays.at(row) + EPSILON < takenAt.at(row)) continue;
      if (Number.isNaN(starts.values[row])) {
        starts.write(row, values[row]);
        this.velocities?.write(row, (Math.fround(values[row]) - shown[row]) * tickRate || 0);
      } else if (owners[row] !== id) {
        // A step that starts again keeps its first start, and jumps to that if the row has been taken since.
        values[row] = starts.values[row];
        shown[row] = NaN;
      }
      samples[row] = starts.values[row];
      owners[row] = id;
    }
  }

  /** Moves the rows of the workspace's chunk on to their new samples. */
  commit(sample: Operand): void {
    const { takenAt, starts, samples, id } = this;
    if (this.isInert) return;
    const { f64, first, count } = work;
    const { owners } = this.mix;
    const { values } = this.mix.values;
    const step = +!isConstant(sample);
    if (!takenAt || !starts) {
      for (let row = first, at = sample; row < first + count; row++, at += step) {
        values[row] += f64[at] - samples[row];
        samples[row] = f64[at];
      }
      return;
    }
    const { times, delays, isRewinding } = this.rowRun;
    const goesBack = times[0] < times[1];
    for (let row = first, at = sample; row < first + count; row++, at += step) {
      const before = samples[row];
      if (before !== before) continue;
      const after = (samples[row] = f64[at]);
      // If nothing else has moved the row, the sample is written as it is, so that the step ends exactly.
      if (owners[row] === id && after !== before)
        values[row] = nearlyEqual(values[row], before) ? after : values[row] + (after - before);
      if (!goesBack || times[0] - delays.at(row) + EPSILON >= takenAt.at(row)) continue;
      samples[row] = NaN;
      if (isRewinding) starts.values[row] = NaN;
    }
  }
}
