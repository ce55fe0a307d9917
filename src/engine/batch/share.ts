import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON } from '../cursor.js';
import { Quantity, ZERO, writableCopy, type Column } from '../formula/quantity.js';
import { UNIT, work, type Operand } from '../formula/workspace.js';
import { nearlyEqual } from '../steps/leaf.js';
import type { RowRun } from './row-run.js';

/** A channel that several runs move, or that was set while one did. It is what cells are to tracks. */
export interface Mix {
  readonly values: Column<Float64Array>;
  /** For each row, the id of the share whose To step it obeys, or 0. */
  readonly owners: Int32Array;
}

let lastId = 0;
/** Rows are listed without a branch and then visited, since after a scattered stagger no branch could be foreseen. */
const listed = /* @__PURE__ */ new Int32Array(CHUNK_ROWS + 1);

/**
 * One run's part in a mix. As a leaf does, it moves each row by the difference between two of its own samples.
 * It is for a run that only adds to the channel, or has one To step on it, whose start it reads row by row.
 */
export class Share {
  readonly id = (lastId = (lastId % 2 ** 30) + 1);
  /** Whether the run has more To steps than a share can follow. It has ended, and must get tracks to move again. */
  readonly isInert: boolean;
  /** The latest sample that moved each row. It is NaN while the time is before the To step. */
  private readonly samples: Float64Array;
  private readonly takenAt: Quantity | undefined;
  /** What the To step has read. A start is NaN until then. */
  private readonly starts: Column | undefined;
  private readonly velocities: Column | undefined;
  // These two are for a To step. For each chunk, they count the rows that it has yet to take, and say whether it has any.
  private readonly waitingIn: Uint16Array;
  private readonly ownsIn: Uint8Array;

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
    this.waitingIn = new Uint16Array(Math.ceil(rows / CHUNK_ROWS));
    this.ownsIn = new Uint8Array(this.waitingIn.length).fill(1);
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
      else {
        starts.values[row] = this.samples[row] = NaN;
        this.waitingIn[(row / CHUNK_ROWS) | 0]++;
      }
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

  /** Whether later runs have taken all of a chunk's rows from it, so that going on in time moves none. */
  isSpentIn(chunk: number): boolean {
    return this.isInert || !(this.ownsIn[chunk] || this.waitingIn[chunk]);
  }

  /**
   * Lists in `listed` the rows of the workspace's chunk that are waiting for the To step and whose turn has come,
   * or with `isWaiting` 0, those that are not waiting and whose turn is still to come. It returns their count.
   */
  private listTurning(takenAt: Quantity, isWaiting: 0 | 1): number {
    const { samples, rowRun } = this;
    const { f64, first, count, used, loops } = work;
    const delays = work.load(rowRun.delays);
    const moments = work.spread(
      work.apply(loops.addProduct, work.take(), delays, work.load(takenAt), UNIT),
    );
    const time = rowRun.times[0] + EPSILON;
    let found = 0;
    for (let index = 0; index < count; index++) {
      const sample = samples[first + index];
      listed[found] = first + index;
      found += +(+(sample !== sample) + +(time >= f64[moments + index]) === 2 * isWaiting);
    }
    work.used = used;
    return found;
  }

  /**
   * Lets the To step take the rows of the workspace's chunk for which its turn has come. `shown` has their
   * values before this tick, which tell a spring how fast the older runs are moving them.
   */
  takeRows(shown: Float32Array, tickRate: number): void {
    const { takenAt, starts, samples, id } = this;
    const chunk = work.first / CHUNK_ROWS;
    if (!takenAt || !starts || !this.waitingIn[chunk]) return;
    const { owners } = this.mix;
    const { values } = this.mix.values;
    const found = this.listTurning(takenAt, 1);
    for (let index = 0; index < found; index++) {
      const row = listed[index];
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
    this.waitingIn[chunk] -= found;
  }

  /** Moves the rows of the workspace's chunk on to their new samples. */
  commit(sample: Operand): void {
    const { takenAt, starts } = this;
    if (this.isInert) return;
    const { used } = work;
    if (!takenAt || !starts) this.addToAll(work.spread(sample));
    else {
      this.moveOwned(work.spread(sample));
      const { times } = this.rowRun;
      if (times[0] < times[1]) this.giveBack(takenAt, starts);
    }
    work.used = used;
  }

  private addToAll(sample: Operand): void {
    const { samples } = this;
    const { f64, first, count } = work;
    const { values } = this.mix.values;
    for (let row = first, at = sample; row < first + count; row++, at++) {
      values[row] += f64[at] - samples[row];
      samples[row] = f64[at];
    }
  }

  private moveOwned(sample: Operand): void {
    const { samples, id } = this;
    const { f64, first, count } = work;
    const { owners } = this.mix;
    const { values } = this.mix.values;
    let found = 0;
    for (let row = first; row < first + count; row++) {
      listed[found] = row;
      found += +(owners[row] === id);
    }
    this.ownsIn[first / CHUNK_ROWS] = +!!found;
    for (let index = 0; index < found; index++) {
      const row = listed[index];
      const before = samples[row];
      const after = f64[sample + row - first];
      if (before !== before || after === before) continue;
      samples[row] = after;
      // If nothing else has moved the row, the sample is written as it is, so that the step ends exactly.
      const isAlone = values[row] === before || nearlyEqual(values[row], before);
      values[row] = isAlone ? after : values[row] + (after - before);
    }
  }

  /** Makes the rows that have gone back to before the To step wait for it again. */
  private giveBack(takenAt: Quantity, starts: Column): void {
    const found = this.listTurning(takenAt, 0);
    for (let index = 0; index < found; index++) {
      this.samples[listed[index]] = NaN;
      if (this.rowRun.isRewinding) starts.values[listed[index]] = NaN;
    }
    this.waitingIn[work.first / CHUNK_ROWS] += found;
  }
}
