import { checkRows } from '../../../src/actions/per-row.js';
import { channelId } from '../../../src/channels.js';
import { checkNumber, checkObject, refuse } from '../../../src/check.js';

/** Values for a whole batch, by channel id: one number for all the rows, or one for each. */
export type Columns = Map<number, number | Float32Array>;

/** Checks and copies what a user gave for a batch of `size` rows. `checkChannel` throws for a channel that is refused. */
export function checkColumns(
  where: string,
  values: unknown,
  size: number,
  checkChannel?: (channel: number) => unknown,
): Columns {
  const columns: Columns = new Map();
  for (const [name, value] of Object.entries(checkObject(where, 'values', values))) {
    const channel = channelId(where, name);
    checkChannel?.(channel);
    if (typeof value !== 'object')
      columns.set(channel, checkNumber(where, name, typeof value === 'boolean' ? +value : value));
    else if (ArrayBuffer.isView(value) && (value as Float32Array).length === size)
      columns.set(channel, checkRows(where, name, new Float32Array(value as Float32Array)));
    else {
      const got = (value as Float32Array | null)?.length ?? value;
      refuse(where, name, `a number or a Float32Array of ${size}`, got);
    }
  }
  if (!columns.size) refuse(where, 'values', 'an object with at least one channel', values);
  return columns;
}
