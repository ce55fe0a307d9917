// The formulas of the leaves that turn in space. They take each row through the steps' own trigonometry, since
// an angle near half a turn changes its sign with the least difference in rounding.

import { ORBIT_WORDS, planOrbit, poseOnOrbit } from '../../math/orbit.js';
import { ARC_WORDS, eulerOnArc, planArc } from '../../math/rotation.js';
import type { Part } from './part.js';
import { quantityOf, type Quantity } from './quantity.js';
import { UNIT, work } from './workspace.js';

/** Reads some numbers and writes others. The last of a motion's numbers is its progress. */
type Operation = (numbers: Float64Array, out: Float64Array) => void;

/** Some channels' motion. */
export interface SpatialMotion {
  /** Its time is the progress. */
  readonly part: Part;
  /** Each channel's value at a progress. */
  readonly valuesAt: (progress: number) => Quantity[];
}

/** A motion that `plan` turns each row's `inputs` into `words` for, and `sample` then gives the outputs of. */
function planned(
  inputs: readonly Quantity[],
  words: number,
  plan: Operation,
  sample: Operation,
  outputs: readonly number[],
): SpatialMotion {
  const rows = inputs.find(({ column }) => column)?.column?.values.length ?? 1;
  const plans = new Float64Array(rows * words);
  const numbers = new Float64Array(Math.max(inputs.length, words + 1));
  for (let row = 0; row < rows; row++) {
    for (let index = 0; index < inputs.length; index++) numbers[index] = inputs[index].at(row);
    plan(numbers, plans.subarray(row * words, (row + 1) * words));
  }
  const values = new Float64Array(outputs.length);
  const results = outputs.map(() => 0);
  const sampleRow = (row: number): void => {
    for (let word = 0; word < words; word++) numbers[word] = plans[row * words + word];
    sample(numbers, values);
  };
  return {
    part(progress, sums) {
      const { f64, used, loops } = work;
      const from = rows > 1 ? work.spread(progress) : progress;
      for (let each = 0; each < results.length; each++) results[each] = work.takeLike(from);
      for (let index = work.lengthOf(from); index--;) {
        numbers[words] = f64[from + index];
        sampleRow(rows > 1 ? work.rowAt(index) : 0);
        for (let each = 0; each < results.length; each++) f64[results[each] + index] = values[each];
      }
      for (let each = 0; each < results.length; each++)
        sums.apply(loops.addProduct, outputs[each], results[each], UNIT);
      work.used = used;
    },
    valuesAt(progress) {
      const columns = outputs.map(() => new Float64Array(rows));
      numbers[words] = progress;
      for (let row = 0; row < rows; row++) {
        sampleRow(row);
        for (let each = 0; each < columns.length; each++) columns[each][row] = values[each];
      }
      return columns.map(quantityOf);
    },
  };
}

/** `inputs` are the three angles that it starts from, and the three that it goes to. */
export function slerp(inputs: readonly Quantity[], outputs: readonly number[]): SpatialMotion {
  return planned(inputs, ARC_WORDS, planArc, eulerOnArc, outputs);
}

/** `inputs` are an orbit's parameters, and the position that it starts from. */
export function orbit(inputs: readonly Quantity[], outputs: readonly number[]): SpatialMotion {
  return planned(inputs, ORBIT_WORDS, planOrbit, poseOnOrbit, outputs);
}
