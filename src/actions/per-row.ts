import { checkNumber, refuse } from '../check.js';

/** One number for all targets, or one for each. */
export type Amount = number | Float32Array | Float64Array;

let rowsOf: (perRow: PerRow) => Float32Array;

/**
 * A number for each target of a run, made by {@link perRow}.
 * @example const goals: PerRow = perRow(new Float32Array([10, 20, 30]));
 */
export class PerRow {
  readonly #rows: Float32Array;

  /** @internal */
  constructor(rows: Float32Array) {
    this.#rows = rows;
    rowsOf ??= (made) => made.#rows;
    // Reactive libraries put no Proxy around a frozen object, and a Proxy would hide the rows.
    Object.freeze(this);
  }
}

/**
 * Stands for a value or a duration that differs for each row of a batch, or each target of a list.
 * The numbers are copied.
 * @example runtime.run(batch, moveTo(perRow(seconds), { x: perRow(goals) }));
 */
export function perRow(values: Float32Array): PerRow {
  if (!ArrayBuffer.isView(values) || !values.length) {
    refuse('perRow', 'values', 'a Float32Array with a number for each row', values);
  }
  return new PerRow(checkRows('perRow', 'values', new Float32Array(values)));
}

export function checkRows(
  where: string,
  name: string,
  rows: Float32Array,
  least?: number,
): Float32Array {
  for (let row = 0; row < rows.length; row++) checkNumber(where, name, rows[row], least);
  return rows;
}

export function checkAmount(where: string, name: string, value: unknown, least?: number): Amount {
  if (typeof value === 'number' || !(value instanceof PerRow))
    return checkNumber(where, name, value, least);
  return least === undefined ? rowsOf(value) : checkRows(where, name, rowsOf(value), least);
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
  const length = Math.min(
    ...[a, b].map((side) => (typeof side === 'number' ? Infinity : side.length)),
  );
  const rows = new Float64Array(length);
  for (let row = 0; row < length; row++) rows[row] = operate(amountAt(a, row), amountAt(b, row));
  return rows;
}

export function longest(amount: Amount): number {
  if (typeof amount === 'number') return amount;
  let most = 0;
  for (let row = 0; row < amount.length; row++) most = Math.max(most, amount[row]);
  return most;
}
