import { PROBE_SECONDS } from '../cursor.js';
import type { FormulaChannel } from '../formula/formula.js';
import type { JumpCounts } from '../formula/jumps.js';
import type { Outputs } from '../formula/part.js';
import { ZERO, plus, quantityOf, type Quantity, type RowValues } from '../formula/quantity.js';
import type { ChannelFeed } from './batch-frames.js';
import { MOST_SHARES, Mix, type Share } from './mix.js';
import type { RowRun } from './row-run.js';
import type { Rows } from './rows.js';

/** One run on one channel. */
export interface Writer {
  readonly rowRun: RowRun;
  readonly channel: RowChannel;
  output: FormulaChannel;
  share: Share | undefined;
  jumpCounts: JumpCounts | undefined;
}

/** A run, and its writers. */
export interface RunOnChannels {
  readonly rowRun: RowRun;
  readonly writers: readonly Writer[];
}

/**
 * One channel of the rows that have no tracks. With no run it keeps its values, and with one it keeps none: the
 * run's formula gives them. With more it is a mix. A run that has just been started joins the mix only when
 * something moves or its message ends, because it is often about to take the place of the others.
 */
export class RowChannel {
  /** Oldest first. */
  writers: Writer[] = [];
  mix: Mix | undefined;
  /** The values while there is no writer. */
  resting = ZERO;
  /** Whether it moves in the chunk that is being worked out. */
  isDue = false;

  constructor(
    readonly feed: ChannelFeed,
    private readonly rows: Rows,
  ) {}

  get bytes(): number {
    let bytes = this.feed.bytes + (this.resting.column?.values.byteLength ?? 0);
    bytes += this.mix?.bytes ?? 0;
    for (const { rowRun, share, jumpCounts } of this.writers) {
      if (!share) bytes += rowRun.starts.get(this.feed.channel)?.column?.values.byteLength ?? 0;
      bytes += jumpCounts?.bytes ?? 0;
    }
    return bytes;
  }

  /** The values at the runs' present times. They do not change afterwards. */
  get values(): Quantity {
    const newest = this.writers.at(-1);
    if (newest && !newest.share) return this.valuesOf(newest);
    return this.mix?.values ?? this.resting;
  }

  private valuesOf({ rowRun, output }: Writer): Quantity {
    const sample = rowRun.sample.get(output.output) as Quantity;
    return output.isAbsolute ? sample : plus(rowRun.starts.get(output.channel) as Quantity, sample);
  }

  /** How fast the runs are moving each row. `later` gives a run's sample a moment on, if its time passes. */
  measureVelocities(later: (rowRun: RowRun) => Outputs | undefined): Quantity {
    let velocities: Float64Array | undefined;
    for (const { rowRun, output, share } of this.writers) {
      const after = later(rowRun)?.get(output.output);
      if (!after) continue;
      const before = rowRun.sample.get(output.output) as Quantity;
      velocities ??= new Float64Array(this.rows.count);
      for (let row = 0; row < this.rows.count; row++)
        if (!share || this.mix?.moves(share, row))
          velocities[row] += (after.at(row) - before.at(row)) / PROBE_SECONDS || 0;
    }
    return quantityOf(velocities ?? 0);
  }

  add(rowRun: RowRun, output: FormulaChannel): Writer {
    const writer = { rowRun, channel: this, output, share: undefined, jumpCounts: undefined };
    this.writers = [...this.writers, writer];
    this.resting = ZERO;
    return writer;
  }

  remove(writer: Writer): void {
    const left = this.writers.filter((other) => other !== writer);
    if (!left.length) this.resting = this.values;
    // Those that have no share yet have their own copies of the values.
    if (!left.some(({ share }) => share)) this.mix = undefined;
    else if (writer.share) this.mix?.leave(writer.share);
    this.writers = left;
  }

  /** Whether some writer must be given a share before anything moves. */
  get needsMixing(): boolean {
    const { writers } = this;
    return writers.length > 1 && !writers[writers.length - 1].share;
  }

  /** Whether `mixWriters` would give what tracks would. */
  get canMix(): boolean {
    return (
      this.writers.length < MOST_SHARES &&
      this.writers.every(
        ({ rowRun, output, share }) =>
          share ?? (!output.isAbsolute || output.takenAt || rowRun.time >= rowRun.endTime),
      )
    );
  }

  /** Gives each writer a share, and lists the runs that must be compiled again. */
  mixWriters(): RowRun[] {
    const joining = this.writers.filter(({ share }) => !share);
    if (!joining.length) return [];
    const mix = (this.mix ??= new Mix(this.feed, this.rows));
    for (const writer of joining) writer.share = mix.join(writer.rowRun);
    return joining.filter(({ share }) => share?.takes).map(({ rowRun }) => rowRun);
  }

  /** Sets every row, as a To step of no length would. Any writers must have shares. */
  fill(values: number | RowValues): void {
    if (this.mix) this.mix.set(quantityOf(values));
    else this.resting = quantityOf(values);
  }
}
