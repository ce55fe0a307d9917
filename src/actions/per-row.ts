import { checkNumber, refuse } from '../check.js';
import { LIMITS } from '../limits.js';

export type RowValues = Float32Array | Float64Array;
/** One number for all targets, or one for each. */
export type Amount = number | RowValues;

/** Options or values in which any number may be a {@link perRow} instead. */
export type ByRow<T> = T extends number ? T | PerRow : { readonly [Key in keyof T]: ByRow<T[Key]> };

/**
 * The seam for an amount that gets its numbers only when it meets its targets, as `random` does. Until then the
 * amount holds its least and its most, and has this as its `open`.
 */
export interface OpenRows {
  /** An open amount that is worked out from some amounts. */
  derive(inputs: readonly Amount[], operate: (numbers: number[]) => number): RowValues;
  /** The amount, narrowed to the numbers that a check accepts. */
  checkedBy(check: (value: number) => unknown): RowValues;
  /** Returns what gives the amounts of one call `count` numbers each. `owner` stands for the runtime. */
  settlerFor(owner: object, count: number): (amount: Amount) => Amount;
  /** Does that to each amount of an action's recipe. */
  settleAction<Recipe>(recipe: Recipe, owner: object, count: number): Recipe;
}

export function openRowsOf(amount: Amount): OpenRows | undefined {
  return typeof amount === 'number' ? undefined : (amount as { open?: OpenRows }).open;
}

/** Returns what gives each open amount of one call its numbers, and leaves other amounts as they are. */
export function settlerFor(owner: object, count: number): <A extends Amount>(amount: A) => A {
  let settle: ((amount: Amount) => Amount) | undefined;
  return <A extends Amount>(amount: A) =>
    ((settle ??= openRowsOf(amount)?.settlerFor(owner, count))?.(amount) ?? amount) as A;
}

let rowsOf: (perRow: PerRow) => RowValues;

/**
 * A number for each target of a run, made by {@link perRow}.
 * @example const goals: PerRow = perRow([10, 20, 30]);
 */
export class PerRow {
  readonly #rows: RowValues;

  /** @internal */
  constructor(rows: RowValues) {
    this.#rows = rows;
    rowsOf ??= (made) => made.#rows;
    // Reactive libraries put no Proxy around a frozen object, and a Proxy would hide the rows.
    Object.freeze(this);
  }
}

/**
 * Stands for a value, a duration or a stagger that differs for each row of a batch, or each target of a list.
 * It takes an array or a typed array, and copies the numbers.
 * @example runtime.run(batch, moveTo(perRow(seconds), { x: perRow(goals) }));
 */
export function perRow(values: ArrayLike<number>): PerRow {
  return new PerRow(copyRows('perRow', 'values', values));
}

/** Checks and copies an array of numbers. Float32 stays as it is, and no other number is rounded. */
export function copyRows(where: string, name: string, values: unknown): RowValues {
  const list = values as ArrayLike<number>;
  if (Array.isArray(values)) for (const value of values) checkNumber(where, name, value);
  else if (!ArrayBuffer.isView(values) || !(list.length === 0 || typeof list[0] === 'number'))
    refuse(where, name, 'an array or a typed array with a number for each row', values);
  return checkRows(
    where,
    name,
    new (values instanceof Float32Array ? Float32Array : Float64Array)(list),
  );
}

function checkRows(where: string, name: string, rows: RowValues, least?: number): RowValues {
  const most = LIMITS.magnitude;
  const lowest = least ?? -most;
  for (let row = 0; row < rows.length; row++)
    if (!(rows[row] >= lowest && rows[row] <= most)) checkNumber(where, name, rows[row], least);
  return rows;
}

/** Throws unless an amount has one number for all of `count` targets, or one for each. */
export function checkRowCount(where: string, name: string, amount: Amount, count: number): void {
  if (typeof amount !== 'number' && amount.length !== count)
    refuse(where, name, `${count} numbers long, one for each target`, amount.length);
}

export function checkAmount(where: string, name: string, value: unknown, least?: number): Amount {
  if (typeof value === 'number' || !(value instanceof PerRow))
    return checkNumber(where, name, value, least);
  return least === undefined ? rowsOf(value) : checkRows(where, name, rowsOf(value), least);
}

/** Applies the check of one number to an amount. */
export function checkEach(value: unknown, check: (value: unknown) => number): Amount {
  if (!(value instanceof PerRow)) return check(value);
  const rows = rowsOf(value);
  for (let row = 0; row < rows.length; row++) check(rows[row]);
  return openRowsOf(rows)?.checkedBy(check) ?? rows;
}

export function checkSeconds(where: string, seconds: unknown): Amount {
  return checkAmount(where, 'duration', seconds, 0);
}

export function amountAt(amount: Amount, row: number): number {
  return typeof amount === 'number' ? amount : amount[row];
}

/** Arithmetic on amounts, row by row where either has rows. */
export function combine(a: Amount, b: Amount, operate: (a: number, b: number) => number): Amount {
  if (typeof a === 'number' && typeof b === 'number') return operate(a, b);
  const open = openRowsOf(a) ?? openRowsOf(b);
  if (open) return open.derive([a, b], (numbers) => operate(numbers[0], numbers[1]));
  const length = Math.min(
    ...[a, b].map((side) => (typeof side === 'number' ? Infinity : side.length)),
  );
  const rows = new Float64Array(length);
  for (let row = 0; row < length; row++) rows[row] = operate(amountAt(a, row), amountAt(b, row));
  return rows;
}

/** Works `count` numbers out from some others, row by row where any has rows. */
export function combineAll(
  amounts: readonly Amount[],
  count: number,
  operate: (numbers: number[]) => readonly number[],
): readonly Amount[] {
  const length = Math.min(
    ...amounts.map((each) => (typeof each === 'number' ? Infinity : each.length)),
  );
  if (length === Infinity) return operate(amounts as number[]);
  const open = amounts.map(openRowsOf).find(Boolean);
  if (open) {
    return Array.from({ length: count }, (_, index) =>
      open.derive(amounts, (numbers) => operate(numbers)[index]),
    );
  }
  const results = Array.from({ length: count }, () => new Float64Array(length));
  for (let row = 0; row < length; row++)
    operate(amounts.map((amount) => amountAt(amount, row))).forEach(
      (value, index) => (results[index][row] = value),
    );
  return results;
}

export function longest(amount: Amount): number {
  if (typeof amount === 'number') return amount;
  let most = 0;
  for (let row = 0; row < amount.length; row++) if (amount[row] > most) most = amount[row];
  return most;
}
