import { FIRST_OTHER, channelId, channelName } from '../channels.js';
import { checkObject, isNumber, refuse } from '../check.js';
import { BY, FROM, MIX, MIX_FROM, SPAWN, TO, TWEEN } from '../protocol/ops.js';
import { FOUND, POSITION } from '../protocol/position.js';
import {
  Action,
  FOR_ALL,
  FOR_TEXT,
  group,
  leaf,
  type Given,
  type Recipe,
  type Role,
  type Seconds,
  type Translation,
  type Translator,
} from './action.js';
import { checkAmount, checkSeconds, type Amount, type PerRow } from './per-row.js';

/** Values by property name. Text is a number with a unit, a colour, or any other CSS value. */
export type Properties<Key extends string> = Readonly<Record<Key, number | string | PerRow>>;

export type Entries = readonly (readonly [key: string, value: Given])[];

/** The channels and amounts that stand for some values on one target. */
export function translateAll(
  where: string,
  entries: Entries,
  translator: Translator,
  role: Role,
): Map<number, Amount> {
  const amounts = new Map<number, Amount>();
  for (const [key, value] of entries) {
    const parts = translator.translate(key, value, role);
    for (const name in parts) amounts.set(channelId(where, name), parts[name]);
  }
  return amounts;
}

/** The channels that hold a key's number on one target: those that a change of one unit moves. */
export function channelsHolding(translator: Translator, key: string): string[] {
  const changes = Object.entries(translator.translate(key, 1, 'change'));
  return changes.flatMap(([name, change]) => (change ? name : []));
}

export function checkGiven(where: string, key: string, value: unknown): Amount | string {
  return typeof value === 'string' ? value : checkAmount(where, key, value);
}

/** What stands for a value until its step is translated. */
export function amountOf(value: Given): Amount {
  return typeof value === 'string' ? 0 : (value ?? 0);
}

/** The translation of a step with these values, unless they mean the same on every target. */
export function translationFor(
  where: string,
  entries: Entries,
  make: Translation['make'],
): Translation | undefined {
  const isForAll = entries.some(
    ([key, value]) => amountOf(value) !== value || key === 'tint' || key === 'scale',
  );
  if (!isForAll && entries.every(([key]) => channelId(where, key) < FIRST_OTHER)) return undefined;
  return { needed: isForAll ? FOR_ALL : FOR_TEXT, make };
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

/** Builds a step with one amount for each property. Any `more` parameters follow those. */
export function valuesLeaf(
  where: string,
  op: number,
  seconds: Seconds,
  values: Properties<string>,
  more?: readonly number[],
): Recipe {
  const duration = checkSeconds(where, seconds);
  const keys = Object.keys(checkObject(where, 'values', values));
  if (!keys.length) refuse(where, 'values', 'an object with at least one property', values);
  const { channels, known } = channelsFor(where, keys);
  const params: (Amount | string | PerRow)[] = Object.values(values);
  let isPlain = known && !more;
  for (let index = 0; index < keys.length; index++) {
    if (isNumber(params[index])) continue;
    params[index] = checkGiven(where, keys[index], params[index]);
    isPlain &&= typeof params[index] !== 'string';
  }
  if (isPlain) return leaf(where, op, duration, channels, params as Amount[]);
  const entries = keys.map((key, index) => [key, params[index] as Given] as const);
  const role = op === BY ? 'change' : op === FROM ? 'from' : 'goal';
  return translatableLeaf(where, op, duration, entries, role, more);
}

/** A step whose values may mean something else on each target. */
export function translatableLeaf(
  where: string,
  op: number,
  duration: Amount,
  entries: Entries,
  role: Role,
  more: readonly Amount[] = [],
): Recipe {
  const make = (translator: Translator): Recipe => {
    const amounts = translateAll(where, entries, translator, role);
    // A blend starts from its own beginning and not from the position that it finds, so it is a step of its own.
    const positions = new Map<number, Amount>();
    for (const [id, amount] of role === 'set' ? [] : amounts) {
      const name = channelName(id);
      if (!name.endsWith(POSITION)) continue;
      amounts.delete(id);
      positions.set(id, amount).set(channelId(where, name.replace(POSITION, FOUND)), 0);
    }
    const stepOf = (kind: number, own: Map<number, Amount>): Recipe =>
      leaf(where, kind, duration, [...own.keys()], [...own.values(), ...more]);
    const numbers = stepOf(op, amounts);
    if (!positions.size) return numbers;
    return group(where, SPAWN, duration, [
      numbers,
      stepOf(op === FROM ? MIX_FROM : MIX, positions),
    ]);
  };
  return leaf(
    where,
    op,
    duration,
    entries.map(([key]) => channelId(where, key)),
    [...entries.map(([, value]) => amountOf(value)), ...more],
    undefined,
    translationFor(where, entries, make),
  );
}

/** A step that takes each property between two given values. */
export function endsLeaf(
  where: string,
  duration: Amount,
  ends: readonly (readonly [key: string, start: Given, end: Given])[],
): Recipe {
  const make = (translator: Translator): Recipe => {
    const pairs = new Map<number, Amount[]>();
    for (const given of ends) {
      const [starts, goals] = translator.translateEnds(...given);
      for (const name in { ...starts, ...goals })
        pairs.set(channelId(where, name), [starts[name] ?? goals[name], goals[name] ?? 0]);
    }
    return leaf(where, TWEEN, duration, [...pairs.keys()], [...pairs.values()].flat());
  };
  const entries = ends.flatMap(([key, ...both]) => both.map((value) => [key, value] as const));
  return leaf(
    where,
    TWEEN,
    duration,
    ends.map(([key]) => channelId(where, key)),
    entries.map(([, value]) => amountOf(value)),
    undefined,
    translationFor(where, entries, make),
  );
}

/**
 * Goes to values: numbers, or text with units or colours. Elements take any CSS value.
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
  const ends = [checkAmount('tween', 'from', start), checkAmount('tween', 'to', end)] as const;
  return new Action(endsLeaf('tween', duration, [[key, ...ends]]));
}

/**
 * Sets values in an instant: numbers, text, or keywords such as those of `display`. On an element, `null`
 * removes the inline value.
 * @example runtime.run(card, sequence(fadeOut(0.2), assign({ display: 'none', opacity: null })));
 */
export function assign<Key extends string>(
  values: Readonly<Record<Key, number | boolean | string | null | PerRow>>,
): Action<Key> {
  const where = 'assign';
  const entries = Object.entries(checkObject(where, 'values', values)).map(([key, value]) => {
    const isSwitch = key === 'visible' && typeof value === 'boolean';
    return [
      key,
      value === null ? null : checkGiven(where, key, isSwitch ? +value : value),
    ] as const;
  });
  if (!entries.length) refuse(where, 'values', 'an object with at least one property', values);
  return new Action(translatableLeaf(where, TO, 0, entries, 'set'));
}
