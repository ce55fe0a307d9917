import { work, type Operand } from './workspace.js';

/** Turns the number in `io[0]` into another. A fraction passed to a call that is not inlined would be boxed. */
export type InPlace = (io: Float64Array) => void;

/** A function of the progress for each row. It takes a register for the result. */
export type Shape = (progress: Operand) => Operand;

const CELLS = 1024;
const TERMS = 6;
/** A cell whose polynomial is further off than this is worked out exactly. */
const TOLERANCE = 1e-11;
/** Where in a cell its polynomial meets the function: Chebyshev's points, which include both ends. */
const NODES = /* @__PURE__ */ Array.from(
  { length: TERMS },
  (_, node) => (1 - Math.cos((Math.PI * node) / (TERMS - 1))) / 2,
);
const CHECKED_AT = [0.03, 0.22, 0.5, 0.78, 0.97];
/** Fewer rows than this would not repay a table's memory. */
export const ROWS_WORTH_FITTING = 256;

const io = /* @__PURE__ */ new Float64Array(2);

export function exactShape(apply: InPlace): Shape {
  return (progress) => {
    const { f64 } = work;
    const out = work.takeLike(progress);
    for (let index = work.lengthOf(progress); index--;) {
      io[0] = f64[progress + index];
      apply(io);
      f64[out + index] = io[0];
    }
    return out;
  };
}

/**
 * A function on 0..1 that is dear to work out, as a polynomial for each of many cells. Outside that range it
 * is level. Cells are fitted when first needed, and one with a corner or a cusp is left to the function.
 */
export function fittedShape(apply: InPlace): Shape {
  const exactly = (progress: number): number => {
    io[0] = progress;
    apply(io);
    return io[0];
  };
  // One cell more is for the end itself.
  const terms = new Float64Array(TERMS * (CELLS + 1)).fill(NaN, 0, TERMS * CELLS);
  terms[TERMS * CELLS] = exactly(1);
  const isTried = new Uint8Array(CELLS);

  function fit(cell: number): void {
    isTried[cell] = 1;
    // Newton's divided differences, multiplied out.
    const fitted = NODES.map((node) => exactly((cell + node) / CELLS));
    for (let order = 1; order < TERMS; order++)
      for (let term = TERMS - 1; term >= order; term--)
        fitted[term] = (fitted[term] - fitted[term - 1]) / (NODES[term] - NODES[term - order]);
    for (let node = TERMS - 2; node >= 0; node--)
      for (let term = node; term < TERMS - 1; term++)
        fitted[term] -= NODES[node] * fitted[term + 1];
    const isClose = (within: number): boolean =>
      Math.abs(
        fitted.reduceRight((sum, term) => sum * within + term) - exactly((cell + within) / CELLS),
      ) <= TOLERANCE;
    if (CHECKED_AT.every(isClose)) terms.set(fitted, TERMS * cell);
  }

  return (progress) => {
    const { f64 } = work;
    const out = work.takeLike(progress);
    const count = work.lengthOf(progress);
    for (let index = 0; index < count; index++) {
      const t = f64[progress + index];
      const along = t > 0 ? (t < 1 ? t * CELLS : CELLS) : 0;
      const cell = along | 0;
      const u = along - cell;
      const at = TERMS * cell;
      const square = u * u;
      const high = terms[at + 2] + u * terms[at + 3] + square * (terms[at + 4] + u * terms[at + 5]);
      const value = terms[at] + u * terms[at + 1] + square * high;
      if (value === value) f64[out + index] = value;
      else if (isTried[cell]) {
        io[0] = along / CELLS;
        apply(io);
        f64[out + index] = io[0];
      } else {
        // The row is done again, so that its value does not depend on which row came to the cell first.
        fit(cell);
        index--;
      }
    }
    return out;
  };
}
