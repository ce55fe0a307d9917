import { FIRST_OTHER } from '../src/channels.js';
import { fit } from '../src/fit/fit.js';
import type { FittedKeyframe } from '../src/fit/key.js';
import { toleranceFor } from './forecast-samples.js';

/** The part of each tolerance that sampling may use, and fitting again. */
const TOLERANCE_FRACTION = 0.1;
/** A channel with no tolerance of its own is fitted to this part of its range. */
const RANGE_FRACTION = 1e-4;
/** The range of a blend's position says nothing of its progress, which must be at least this close. */
const LARGEST_TOLERANCE = 0.005;

export interface Sample {
  /** In steps of the even sampling. */
  readonly at: number;
  readonly values: number[];
  /** Whether the values jumped here from the sample before. */
  isJump: boolean;
}

function toleranceOf(channel: number, samples: Float64Array): number {
  if (channel < FIRST_OTHER) return TOLERANCE_FRACTION * toleranceFor(channel, samples);
  const range = Math.max(...samples) - Math.min(...samples);
  return Math.min(RANGE_FRACTION * range || 1, LARGEST_TOLERANCE);
}

/** The samples of some channels of one node, which will share their keys. */
export class BakedCurve {
  readonly channels: number[] = [];
  readonly cells: number[] = [];
  /** The even ones come first, in order. */
  readonly samples: Sample[] = [];
  private tolerances: number[] | undefined;

  constructor(readonly slot: number) {}

  private column(index: number): Float64Array {
    return new Float64Array(this.samples.map(({ values }) => values[index]));
  }

  /** Whether a sample is off the line between the two around it. Call it once the even samples are in. */
  bends(before: Sample, middle: readonly number[], after: Sample): boolean {
    this.tolerances ??= this.channels.map((id, index) => toleranceOf(id, this.column(index)));
    return this.tolerances.some(
      (tolerance, at) =>
        Math.abs((before.values[at] + after.values[at]) / 2 - middle[at]) > tolerance,
    );
  }

  fit(): FittedKeyframe[] {
    const samples = this.samples.sort((a, b) => a.at - b.at);
    return fit(
      this.tolerances!.map((tolerance, index) => ({ samples: this.column(index), tolerance })),
      samples.length - 1,
      samples.map(({ isJump }) => +isJump),
      samples.map(({ at }) => at),
    );
  }
}
