import { FIRST_OTHER, channelId } from '../channels.js';
import { checkObject, isNumber, refuse } from '../check.js';
import { BY, FROM, TO, TWEEN } from '../protocol/ops.js';
import {
  Action,
  FOR_ALL,
  FOR_ELEMENTS,
  leaf,
  type Translator,
  type Recipe,
  type Role,
  type Seconds,
} from './action.js';
import { checkAmount, checkSeconds, type Amount, type PerRow } from './per-row.js';

/** Values by property name. Text is for elements: lengths with units, colours. */
export type Properties<Key extends string> = Readonly<Record<Key, number | string | PerRow>>;

/** The channels and amounts that stand for some values on one target. */
export function translateAll(
  where: string,
  entries: readonly (readonly [string, Amount | string])[],
  translator: Translator,
  role: Role,
): Map<number, Amount> {
  const amounts = new Map<number, Amount>();
  for (const [key, value] of entries) {
    const parts =
      typeof value === 'object' ? { [key]: value } : translator.translate(key, value, role);
    for (const name in parts) amounts.set(channelId(where, name), parts[name]);
  }
  return amounts;
}

/** Values that are given in a loop have the same keys, and so one list of channels does for all. */
let latest: { keys: readonly string[]; channels: readonly number[]; known: boolean } | undefined;

function channelsFor(where: string, keys: readonly string[]): NonNullable<typeof latest> {
  if (latest?.keys.length === keys.length) {
    let index = 0;
    while (index < keys.length && keys[index] === latest.keys[index]) index++;
    if (index === keys.length) return latest;
  }
  const channels = keys.map((key) => channelId(where, key));
  return (latest = { keys, channels, known: channels.every((id) => id < FIRST_OTHER) });
}

/** Builds a step with one amount for each property. */
export function valuesLeaf(
  where: string,
  op: number,
  seconds: Seconds,
  values: Properties<string>,
): Recipe {
  const duration = checkSeconds(where, seconds);
  const keys = Object.keys(checkObject(where, 'values', values));
  if (!keys.length) refuse(where, 'values', 'an object with at least one property', values);
  const { channels, known } = channelsFor(where, keys);
  const params: (Amount | string | PerRow)[] = Object.values(values);
  let text = false;
  for (let index = 0; index < keys.length; index++) {
    const value = params[index];
    if (isNumber(value)) continue;
    params[index] = typeof value === 'string' ? 0 : checkAmount(where, keys[index], value);
    text ||= typeof value === 'string';
  }
  const plain = leaf(where, op, duration, channels, params as Amount[]);
  return known && !text ? plain : translatable(plain, values, keys, text);
}

/** The same step, for values that mean something else on an element. */
function translatable(
  { name: where, op, duration, channels, params }: Recipe,
  values: Properties<string>,
  keys: string[],
  text: boolean,
): Recipe {
  const entries = keys.map(
    (key, index) => [key, typeof values[key] === 'string' ? values[key] : params[index]] as const,
  );
  const make = (translator: Translator): Recipe => {
    const amounts = translateAll(
      where,
      entries,
      translator,
      op === BY ? 'change' : op === FROM ? 'from' : 'goal',
    );
    return leaf(where, op, duration, [...amounts.keys()], [...amounts.values()]);
  };
  return leaf(where, op, duration, channels, params, undefined, {
    needed: text || keys.includes('tint') ? FOR_ALL : FOR_ELEMENTS,
    make,
  });
}

/**
 * Goes to values, on any numeric properties. Elements also take CSS properties, units and colours.
 * @example runtime.run(card, to(0.3, { x: 100, width: '50%', backgroundColor: 'tomato' }));
 */
export function to<Key extends string>(seconds: Seconds, values: Properties<Key>): Action<Key> {
  return new Action(valuesLeaf('to', TO, seconds, values));
}

/**
 * Adds to values, on any numeric properties.
 * @example runtime.run({ score: 0 }, by(1, { score: 250 }));
 */
export function by<Key extends string>(seconds: Seconds, values: Properties<Key>): Action<Key> {
  return new Action(valuesLeaf('by', BY, seconds, values));
}

/**
 * Takes one property from one number to another, whatever it was before.
 * @example runtime.run({ health: 100 }, tween(0.5, 'health', 100, 40));
 */
export function tween<Key extends string>(
  seconds: Seconds,
  key: Key,
  start: number | PerRow,
  end: number | PerRow,
): Action<Key> {
  const duration = checkSeconds('tween', seconds);
  const channel = channelId('tween', key);
  const ends = [checkAmount('tween', 'from', start), checkAmount('tween', 'to', end)];
  const make = (translator: Translator): Recipe => {
    const [starts, goals] = ends.map((value, index) =>
      translateAll('tween', [[key, value]], translator, index ? 'goal' : 'start'),
    );
    const params = [...goals].flatMap(([id, goal]) => [starts.get(id) ?? goal, goal]);
    return leaf('tween', TWEEN, duration, [...goals.keys()], params);
  };
  return new Action(
    leaf(
      'tween',
      TWEEN,
      duration,
      [channel],
      ends,
      undefined,
      channel < FIRST_OTHER ? undefined : { needed: FOR_ELEMENTS, make },
    ),
  );
}
