import type { RowValues } from '../../actions/per-row.js';
import { CHUNK_ROWS } from '../../simd/layout.js';

export type { RowValues };

/** A number for each row. */
export class Column<Values extends RowValues = RowValues> {
  /**
   * Only a column that is still being written has this. It holds what brings the columns that were derived
   * from it up to date for a row.
   */
  followers: ((row: number) => void)[] | undefined = undefined;
  /** The workspace's visit to a chunk during which it has a copy of the column, and where. */
  keptFor = 0;
  keptAt = 0;
  private readonly chunks: Values[] = [];
  private knownRange: [least: number, most: number] | undefined = undefined;

  constructor(readonly values: Values) {}

  /** The chunk that begins at a row. Its view is kept, so that a steady tick makes none. */
  chunkAt(first: number): Values {
    return (this.chunks[first / CHUNK_ROWS] ??= this.values.subarray(
      first,
      first + CHUNK_ROWS,
    ) as Values);
  }

  get range(): readonly [least: number, most: number] {
    if (this.knownRange) return this.knownRange;
    const { values } = this;
    let least = Infinity;
    let most = -Infinity;
    for (let row = 0; row < values.length; row++) {
      if (values[row] < least) least = values[row];
      if (values[row] > most) most = values[row];
    }
    return (this.knownRange = [least, most]);
  }

  write(row: number, value: number): void {
    this.values[row] = value;
    this.keptFor = 0;
    const { followers } = this;
    if (followers) for (let index = 0; index < followers.length; index++) followers[index](row);
  }
}

/** A number that may differ by row: an offset, plus a column if it does. Adding a constant copies nothing. */
export class Quantity {
  constructor(
    readonly offset: number,
    readonly column?: Column,
  ) {}

  at(row: number): number {
    return this.column ? this.column.values[row] + this.offset : this.offset;
  }

  get least(): number {
    return this.offset + (this.column?.range[0] ?? 0);
  }

  get most(): number {
    return this.offset + (this.column?.range[1] ?? 0);
  }

  /** Whether it is this number for every row. */
  is(value: number): boolean {
    return !this.column && this.offset === value;
  }

  /** Whether the two are the same without looking at any row. */
  matches(other: Quantity): boolean {
    return this.column === other.column && this.offset === other.offset;
  }
}

export const ZERO = /* @__PURE__ */ new Quantity(0);
export const ONE = /* @__PURE__ */ new Quantity(1);

/** It keeps `values`, unless they are all the same. */
export function quantityOf(values: number | RowValues): Quantity {
  if (typeof values === 'number') return new Quantity(values);
  for (let row = 1; row < values.length; row++)
    if (!Object.is(values[row] + 0, values[0] + 0)) return new Quantity(0, new Column(values));
  return new Quantity(values[0]);
}

/** A column of `rows` that is going to be written, and starts as a copy of a quantity. */
export function writableCopy({ column, offset }: Quantity, rows: number): Column<Float64Array> {
  const values = column ? new Float64Array(column.values) : new Float64Array(rows).fill(offset);
  if (column && offset) for (let row = 0; row < rows; row++) values[row] += offset;
  const copy = new Column(values);
  copy.followers = [];
  return copy;
}

/** Arithmetic on quantities, row by row. Only `a` may be of a column that is still being written. */
export function derive(
  a: Quantity,
  b: Quantity,
  operate: (a: number, b: number) => number,
): Quantity {
  const rows = (a.column ?? b.column)?.values.length;
  if (!rows) return new Quantity(operate(a.offset, b.offset));
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = operate(a.at(row), b.at(row));
  if (!a.column?.followers) return quantityOf(values);
  const column = new Column(values);
  column.followers = [];
  a.column.followers.push((row) => column.write(row, operate(a.at(row), b.at(row))));
  return new Quantity(0, column);
}

export function plus(a: Quantity, b: Quantity): Quantity {
  if (a.column && b.column) return derive(a, b, (first, second) => first + second);
  return new Quantity(a.offset + b.offset, a.column ?? b.column);
}

/** A sum that does not follow the later writes of a column that is still being written. */
export function sumOf(terms: readonly Quantity[]): Quantity {
  const columns = terms.flatMap(({ column }) => column ?? []);
  if (columns.length < 2 && !columns[0]?.followers) return terms.reduce(plus, ZERO);
  const values = new Float64Array(columns[0].values.length);
  for (const term of terms)
    for (let row = 0; !term.is(0) && row < values.length; row++) values[row] += term.at(row);
  return quantityOf(values);
}

export function times(a: Quantity, factor: number): Quantity {
  return factor === 1 ? a : derive(a, ZERO, (value) => value * factor);
}

/** Divides row by row. Only `a` may be of a column that is still being written. */
export function over(a: Quantity, divisor: Quantity): Quantity {
  return divisor.is(1) || a.is(0) ? a : derive(a, divisor, (value, by) => value / by);
}

/** Whether two quantities agree on every row, to a part in `1 / tolerance`. One that is still being written never does. */
export function agree(a: Quantity, b: Quantity, tolerance = 1e-14): boolean {
  if (a.matches(b)) return true;
  if (a.column?.followers ?? b.column?.followers) return false;
  for (let row = (a.column ?? b.column)?.values.length ?? 1; row--;) {
    const value = a.at(row);
    if (!(Math.abs(value - b.at(row)) <= tolerance * (Math.abs(value) + 100))) return false;
  }
  return true;
}

/** Only so many columns are compared with each new one. */
const MOST_COMPARED = 32;

/**
 * Hands out one quantity for equal columns. An action often has the same durations twice, or comes back to where
 * it started, and such numbers are then fetched once and told to be equal by their identity.
 */
export class EqualColumns {
  private readonly known: Column[] = [];

  shared(quantity: Quantity): Quantity {
    const { column, offset } = quantity;
    if (!column) return quantity;
    const same = this.known.find(({ values }) => haveSameRows(values, column.values));
    if (!same && this.known.length < MOST_COMPARED) this.known.push(column);
    return same ? new Quantity(offset, same) : quantity;
  }
}

function haveSameRows(a: RowValues, b: RowValues): boolean {
  for (let row = a === b ? 0 : a.length; row--;) if (a[row] !== b[row]) return false;
  return true;
}
