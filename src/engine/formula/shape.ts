import { TERMS } from '../../simd/layout.js';
import { work, type Operand } from './workspace.js';

/** Turns the number in `io[0]` into another. A fraction passed to a call that is not inlined would be boxed. */
export type InPlace = (io: Float64Array) => void;

/** A function of the progress for each row. It takes a register for the result. */
export type Shape = (progress: Operand) => Operand;

const FEWEST_CELLS = 64;
const MOST_CELLS = 4096;
const MOST_KEPT = 32;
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

/** Fits a polynomial to each cell, and one more for the end. A cell that none fits has NaN. */
function fitCells(
  exactly: (progress: number) => number,
  cells: number,
): [Float64Array, misfits: number] {
  const table = new Float64Array(TERMS * (cells + 1));
  table[TERMS * cells] = exactly(1);
  let misfits = 0;
  for (let cell = 0; cell < cells; cell++) {
    const at = TERMS * cell;
    for (let term = 0; term < TERMS; term++)
      table[at + term] = exactly((cell + NODES[term]) / cells);
    // Newton's divided differences, multiplied out.
    for (let order = 1; order < TERMS; order++)
      for (let term = TERMS - 1; term >= order; term--)
        table[at + term] =
          (table[at + term] - table[at + term - 1]) / (NODES[term] - NODES[term - order]);
    for (let node = TERMS - 2; node >= 0; node--)
      for (let term = node; term < TERMS - 1; term++)
        table[at + term] -= NODES[node] * table[at + term + 1];
    const isClose = (within: number): boolean => {
      let value = 0;
      for (let term = TERMS; term--;) value = value * within + table[at + term];
      return Math.abs(value - exactly((cell + within) / cells)) <= TOLERANCE;
    };
    if (CHECKED_AT.every(isClose)) continue;
    table[at] = NaN;
    misfits++;
  }
  return [table, misfits];
}

function fit(apply: InPlace): Shape {
  const exactly = (progress: number): number => {
    io[0] = progress;
    apply(io);
    return io[0];
  };
  // The smallest table that will do stays in the nearest cache.
  let cells = FEWEST_CELLS;
  let [table, misfits] = fitCells(exactly, cells);
  while (misfits > cells / 100 && cells < MOST_CELLS)
    [table, misfits] = fitCells(exactly, (cells *= 4));
  return (progress) => {
    const { f64, loops } = work;
    const out = work.apply(
      loops.easeByTable,
      work.take(),
      progress,
      work.loadInteger(cells),
      work.loadTable(table),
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
