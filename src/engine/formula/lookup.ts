// Finding each row's place among some stops, and picking numbers by that place.

import type { Quantity } from './quantity.js';
import { addressOf, work, type Operand } from './workspace.js';

/** Rising numbers, with a guide that narrows the search among them to one or two. */
export class Stops {
  private readonly guide: Int32Array;
  private readonly bucketsPerUnit: number;

  /** There are at least two, and they begin at 0. */
  constructor(readonly values: Float64Array) {
    const last = values.length - 1;
    const buckets = 4 * last;
    this.bucketsPerUnit = buckets / values[last] || 0;
    this.guide = new Int32Array(buckets + 2).fill(last, buckets + 1);
    for (let bucket = 0, stop = 0; bucket <= buckets; bucket++) {
      while (stop < last && values[stop + 1] * this.bucketsPerUnit < bucket) stop++;
      this.guide[bucket] = stop;
    }
  }

  /** Takes a register for the index of the last stop that each row has reached, up to `most`. */
  find(places: Operand, most: number): Operand {
    const { f64 } = work;
    const { values, guide, bucketsPerUnit } = this;
    const buckets = guide.length - 2;
    const out = work.takeLike(places);
    for (let index = work.lengthOf(places); index--;) {
      const place = f64[places + index];
      const along = place * bucketsPerUnit;
      const bucket = along > 0 ? (along < buckets ? along | 0 : buckets) : 0;
      let low = guide[bucket];
      for (let high = guide[bucket + 1]; low < high;) {
        const middle = (low + high + 1) >> 1;
        if (values[middle] <= place) low = middle;
        else high = middle - 1;
      }
      f64[out + index] = low < most ? low : most;
    }
    return out;
  }
}

/** A list of quantities, of which each row picks one. */
export class Choices {
  private readonly offsets: Float64Array;
  private readonly differByRow: boolean;

  constructor(private readonly quantities: readonly Quantity[]) {
    this.offsets = Float64Array.from(quantities, ({ offset }) => offset);
    this.differByRow = quantities.some(({ column }) => column);
  }

  /** Takes a register for the choice at each row's index plus `shift`, which must be in the list. */
  pick(indices: Operand, shift = 0): Operand {
    const { f64 } = work;
    const { offsets, quantities } = this;
    if (indices < addressOf(0)) return work.load(quantities[f64[indices] + shift]);
    const out = addressOf(work.take());
    const { count } = work;
    if (this.differByRow) {
      for (let index = 0; index < count; index++)
        f64[out + index] = quantities[(f64[indices + index] | 0) + shift].at(work.rowAt(index));
    } else {
      for (let index = 0; index < count; index++)
        f64[out + index] = offsets[(f64[indices + index] | 0) + shift];
    }
    return out;
  }
}
