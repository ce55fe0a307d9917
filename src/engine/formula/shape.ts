import { work, type Operand } from './workspace.js';

/** Turns the number in `io[0]` into another. A fraction passed to a call that is not inlined would be boxed. */
export type InPlace = (io: Float64Array) => void;

/** A function of the progress for each row. It takes a register for the result. */
export type Shape = (progress: Operand) => Operand;

/** The tables to try, cheapest to read first, as their cells and their polynomials' terms. */
// prettier-ignore
const SIZES = [[256, 4], [512, 4], [256, 6], [1024, 6], [4096, 6]];
const MOST_KEPT = 32;
/** A cell whose polynomial is further off than this is worked out exactly. */
const TOLERANCE = 1e-11;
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

interface Fit {
  readonly table: Float64Array;
  readonly cells: number;
  readonly terms: number;
  readonly misfits: number;
}

/** Fits a polynomial to each cell, and one more for the end. A cell that none fits has NaN. */
function fitCells(exactly: (progress: number) => number, cells: number, terms: number): Fit {
  // A polynomial meets the function at Chebyshev's points, which include both ends of the cell.
  const nodes = Array.from(
    { length: terms },
    (_, node) => (1 - Math.cos((Math.PI * node) / (terms - 1))) / 2,
  );
  const table = new Float64Array(terms * (cells + 1));
  table[terms * cells] = exactly(1);
  let misfits = 0;
  for (let cell = 0; cell < cells; cell++) {
    const at = terms * cell;
    for (let term = 0; term < terms; term++)
      table[at + term] = exactly((cell + nodes[term]) / cells);
    // Newton's divided differences, multiplied out.
    for (let order = 1; order < terms; order++)
      for (let term = terms - 1; term >= order; term--)
        table[at + term] =
          (table[at + term] - table[at + term - 1]) / (nodes[term] - nodes[term - order]);
    for (let node = terms - 2; node >= 0; node--)
      for (let term = node; term < terms - 1; term++)
        table[at + term] -= nodes[node] * table[at + term + 1];
    const isClose = (within: number): boolean => {
      let value = 0;
      for (let term = terms; term--;) value = value * within + table[at + term];
      return Math.abs(value - exactly((cell + within) / cells)) <= TOLERANCE;
    };
    if (CHECKED_AT.every(isClose)) continue;
    table[at] = NaN;
    misfits++;
  }
  return { table, cells, terms, misfits };
}

function fit(apply: InPlace): Shape {
  const exactly = (progress: number): number => {
    io[0] = progress;
    apply(io);
    return io[0];
  };
  let best: Fit | undefined;
  for (const size of SIZES) {
    best = fitCells(exactly, size[0], size[1]);
    if (best.misfits <= best.cells / 100) break;
  }
  const { table, cells, terms, misfits } = best as Fit;
  return (progress) => {
    const { f64, loops } = work;
    const out = work.apply(
      loops.easeByTable,
      work.take(),
      progress,
      work.loadInteger(cells),
      work.loadTable(table),
      work.loadInteger(terms),
    );
    for (let index = misfits && work.lengthOf(out); index--;) {
      if (!Number.isNaN(f64[out + index])) continue;
      io[0] = f64[progress + index];
      apply(io);
      f64[out + index] = io[0];
    }
    return out;
  };
}

/** The latest shapes, since the same easing or spring is started again and again. */
const fitted = /* @__PURE__ */ new Map<string, Shape>();

/**
 * A function on 0..1 that is dear to work out, as a polynomial for each of many cells. It must be level outside
 * that range. A cell with a corner or a cusp is left to the function. `key` tells the function from all others.
 */
export function fittedShape(key: string, apply: InPlace): Shape {
  const shape = fitted.get(key) ?? fit(apply);
  fitted.delete(key);
  if (fitted.size >= MOST_KEPT) fitted.delete(fitted.keys().next().value as string);
  fitted.set(key, shape);
  return shape;
}
