import { channelId } from '../channels.js';
import { TABLE } from '../protocol/ops.js';
import { Action, leaf, type Plain, type Seconds } from './action.js';
import { checkSeconds, type Amount } from './per-row.js';

/**
 * A To step through a table: `stops` rise from 0 to 1, each column has a value for each stop, and
 * values are linear in between. Two equal stops make a corner or a jump.
 */
export function table(
  where: string,
  seconds: Seconds,
  stops: ArrayLike<number>,
  columns: Readonly<Record<string, ArrayLike<Amount>>>,
): Plain {
  const channels = Object.keys(columns).map((key) => channelId(where, key));
  const params = [stops, ...Object.values(columns)].flatMap((column) => Array.from<Amount>(column));
  return new Action(leaf(where, TABLE, checkSeconds(where, seconds), channels, params));
}
