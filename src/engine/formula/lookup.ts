// Finding each row's place among some stops, and picking numbers by that place.

import { TABLE_WORDS } from '../../simd/layout.js';
import { need } from './part.js';
import type { Quantity } from './quantity.js';
import type { Sums } from './sums.js';
import { addressOf, isConstant, work, type Operand } from './workspace.js';

/** A bucket should seldom hold a stop, so that the search takes no branch that is hard to foresee. */
const BUCKETS_PER_STOP = 8;
const FEWEST_BUCKETS = 512;
const MOST_BUCKETS = 8192;
/** With more different choices than this, loading them all costs more than fetching each row's by itself. */
const MOST_LOADED = 12;
/** The most registers that `Choices` takes besides one for each result. */
export const CHOICE_REGISTERS = MOST_LOADED + 3;

/** Rising numbers, with a guide that narrows the search among them. */
export class Stops {
  /** It is laid out as `findStop` has it. */
  private readonly table: Float64Array;

  /** There are at least two, and they begin at 0. No row is given a later one than `most`. */
  constructor(values: Float64Array, most: number) {
    const buckets = Math.min(Math.max(BUCKETS_PER_STOP * most, FEWEST_BUCKETS), MOST_BUCKETS);
    const bucketsPerUnit = buckets / values[values.length - 1];
    const table = (this.table = new Float64Array(4 + buckets + values.length + 1).fill(Infinity));
    need(table.length <= TABLE_WORDS && bucketsPerUnit < Infinity);
    table.set([buckets, bucketsPerUnit, most]);
    for (let bucket = 0, stop = 0; bucket <= buckets; bucket++) {
      while (stop < most && values[stop + 1] * bucketsPerUnit < bucket) stop++;
      table[3 + bucket] = stop;
    }
    table.set(values, 4 + buckets);
  }

  /** Takes a pair of registers: for the last stop that each row has reached, and its part of the way to the next. */
  find(places: Operand): Operand {
    return work.apply(work.loops.findStop, work.takePair(), places, work.loadTable(this.table));
  }
}

/** A list of quantities, of which each row picks one. */
export class Choices {
  /** The numbers, if each is the same for all rows. */
  private readonly table: Float64Array | undefined;
  private readonly different: readonly Quantity[];
  /** For each choice, its index in `different`. */
  private readonly indices: readonly number[];

  constructor(private readonly quantities: readonly Quantity[]) {
    need(quantities.length <= TABLE_WORDS);
    if (!quantities.some(({ column }) => column))
      this.table = Float64Array.from(quantities, ({ offset }) => offset);
    this.different = [...new Set(quantities)];
    const isFew = !this.table && this.different.length <= MOST_LOADED && quantities.length < 1000;
    this.indices = isFew ? quantities.map((each) => this.different.indexOf(each)) : [];
  }

  /** Adds the point that is `parts` of the way from the choice at each row's index to the next. */
  addBetween(indices: Operand, parts: Operand, sums: Sums, output: number): void {
    const { table } = this;
    if (table) sums.apply(work.loops.addFromTable, output, indices, parts, work.loadTable(table));
    else sums.apply(work.loops.addLine, output, parts, this.pick(indices), this.pick(indices, 1));
  }

  /** Takes a register for the choice at each row's index plus `shift`, which must be in the list. */
  pick(indices: Operand, shift = 0): Operand {
    const { f64, i32, loops, count } = work;
    const { table, quantities, different } = this;
    if (isConstant(indices)) return work.load(quantities[f64[indices] + shift]);
    const register = work.take();
    const out = addressOf(register);
    if (table) work.apply(loops.pickFromTable, register, indices, work.loadTable(table, shift));
    else if (this.indices.length) {
      // The registers' addresses are listed by choice, after a list of them by `different`.
      const loaded = 2 * addressOf(work.take());
      const byChoice = loaded + MOST_LOADED;
      for (let index = 0; index < different.length; index++)
        i32[loaded + index] = 8 * work.loadSpread(different[index]);
      for (let index = 0; index < quantities.length; index++)
        i32[byChoice + index] = i32[loaded + this.indices[index]];
      loops.pickFromRegisters(8 * out, 8 * count, 8 * indices, 4 * (byChoice + shift));
    } else {
      for (let index = 0; index < count; index++)
        f64[out + index] = quantities[(f64[indices + index] | 0) + shift].at(work.rowAt(index));
    }
    work.used = register + 1;
    return out;
  }
}
