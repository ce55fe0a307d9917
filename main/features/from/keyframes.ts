import { FIRST_OTHER, channelId } from '../../../src/channels.js';
import { checkObject, refuse, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { SPAWN } from '../../../src/protocol/ops.js';
import {
  Action,
  FOR_ALL,
  FOR_ELEMENTS,
  recipeOf,
  withFeature,
  type Translator,
  type Recipe,
  type Seconds,
} from '../../../src/actions/action.js';
import { join } from '../../../src/actions/compose.js';
import { checkAmount, type Amount, type PerRow } from '../../../src/actions/per-row.js';
import { table } from '../../../src/actions/table.js';
import { showFirstKeys } from './first-keys.js';

const WHERE = 'keyframes';

function keyframesOfKey(
  seconds: Seconds,
  key: string,
  given: readonly (number | string | PerRow)[],
): Recipe {
  if (!Array.isArray(given) || given.length < 2)
    refuse(WHERE, key, 'an array of two or more values', given);
  if (given.length > LIMITS.pathPoints) refuseLimit(WHERE, 'pathPoints');
  const values = Array.from(given, (value) =>
    typeof value === 'string' ? value : checkAmount(WHERE, key, value),
  );
  const stops = values.map((_, index) => index / (values.length - 1));
  const build = (columns: Record<string, Amount[]>): Recipe =>
    withFeature(recipeOf(WHERE, table(WHERE, seconds, stops, columns)), showFirstKeys);
  const plain = build({ [key]: values.map((value) => (typeof value === 'string' ? 0 : value)) });
  const text = values.some((value) => typeof value === 'string');
  if (!text && channelId(WHERE, key) < FIRST_OTHER) return plain;
  const make = (translator: Translator): Recipe => {
    const rows = values.map((value, index): Record<string, Amount> =>
      typeof value === 'object'
        ? { [key]: value }
        : translator.translate(key, value, index ? 'goal' : 'start'),
    );
    const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    return build(
      Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name] ?? 0)])),
    );
  };
  const needed = text || key === 'tint' ? FOR_ALL : FOR_ELEMENTS;
  return { ...plain, translation: { needed, make }, translatedFor: needed };
}

/**
 * Takes each property through its values, evenly spaced in time, starting on the first. At the head of a
 * run, it shows the first values before `run` returns, whatever the stagger.
 * @example runtime.run(card, keyframes(0.4, { x: [0, -8, 8, -4, 0] }));
 */
export function keyframes<Key extends string>(
  seconds: Seconds,
  values: Readonly<Record<Key, readonly (number | string | PerRow)[]>>,
): Action<Key> {
  const entries = Object.entries<readonly (number | string | PerRow)[]>(
    checkObject(WHERE, 'values', values),
  );
  if (!entries.length) refuse(WHERE, 'values', 'an object with at least one property', values);
  return new Action(
    join(
      WHERE,
      SPAWN,
      entries.map(([key, given]) => keyframesOfKey(seconds, key, given)),
    ),
  );
}
