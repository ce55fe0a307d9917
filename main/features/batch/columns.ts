import {
  PerRow,
  amountAt,
  checkAmount,
  copyRows,
  type Amount,
} from '../../../src/actions/per-row.js';
import {
  BLUE,
  FIRST_OTHER,
  GREEN,
  OPACITY,
  RED,
  channelId,
  clampOutput,
} from '../../../src/channels.js';
import { checkObject, refuse } from '../../../src/check.js';

/** Values for a whole batch, by channel id: one number for all the rows, or one for each. */
export type Columns = ReadonlyMap<number, Amount>;

/**
 * Checks and copies what a user gave for a batch of `size` rows. `settle` gives a `random` its numbers, and
 * `checkChannel` throws for a channel that is refused.
 */
export function checkColumns(
  where: string,
  values: unknown,
  size: number,
  settle: (amount: Amount) => Amount,
  checkChannel?: (channel: number) => unknown,
): Columns {
  const columns = new Map<number, Amount>();
  for (const [name, value] of Object.entries(checkObject(where, 'values', values))) {
    const channel = channelId(where, name);
    checkChannel?.(channel);
    const isList = typeof value === 'object' && !(value instanceof PerRow);
    const amount = isList
      ? copyRows(where, name, value)
      : settle(checkAmount(where, name, typeof value === 'boolean' ? +value : value));
    if (typeof amount !== 'number' && amount.length !== size)
      refuse(
        where,
        name,
        `a number, or a Float32Array of ${size} or any such array`,
        amount.length,
      );
    columns.set(channel, amount);
  }
  if (!columns.size) refuse(where, 'values', 'an object with at least one channel', values);
  return columns;
}

/** Whether a batch's `r`, `g` and `b` are a colour. Its columns are by channel id. */
export function hasColour(columns: readonly Float32Array[]): boolean {
  return !!(columns[RED] && columns[GREEN] && columns[BLUE]);
}

/** Writes one of some columns as users are to see it, in the rows for which `where` is not 0. */
export function fillColumn(
  columns: readonly Float32Array[],
  channel: number,
  values: Amount,
  where: Amount,
): void {
  const column = columns[channel];
  const isColoured = hasColour(columns);
  const isClamped = channel >= OPACITY && channel < FIRST_OTHER;
  const isForAll = typeof where === 'number' && where !== 0;
  if (isForAll && typeof values === 'number') column.fill(clampOutput(channel, values, isColoured));
  else if (isForAll && typeof values !== 'number' && !isClamped) column.set(values);
  else {
    for (let row = 0; row < column.length; row++)
      if (amountAt(where, row))
        column[row] = clampOutput(channel, amountAt(values, row), isColoured);
  }
}
