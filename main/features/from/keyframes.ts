import {
  Action,
  group,
  recipeOf,
  withFeature,
  type Amounts,
  type Given,
  type Recipe,
  type Seconds,
  type Translator,
} from '../../../src/actions/action.js';
import { delayRecipe, join } from '../../../src/actions/compose.js';
import { checkEasing, easingFunction, type Easing } from '../../../src/actions/ease.js';
import { checkSeconds, combine, type Amount, type PerRow } from '../../../src/actions/per-row.js';
import { amountOf, checkGiven, endsLeaf, translationFor } from '../../../src/actions/property.js';
import { table } from '../../../src/actions/table.js';
import { checkNumber, checkObject, refuse, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { checkOptions } from '../../../src/options.js';
import { EASE, SEQUENCE, SPAWN } from '../../../src/protocol/ops.js';
import { showFirstKeys } from './first-keys.js';
import { STRAIGHT, traceEasing, type Point } from './trace-easing.js';

const WHERE = 'keyframes';
/** With `perRow` values, a table has a number for each row at every point of the easings. */
const MOST_TRACED_NUMBERS = 1_000_000;

/**
 * When the values of {@link keyframes} are reached, and how.
 * @example const options: KeyframesOptions = { times: [0, 0.8, 1], easing: ['quadOut', 'linear'] };
 */
export interface KeyframesOptions {
  /** For each value, its time from 0 to 1. Default: evenly spaced. */
  readonly times?: readonly number[];
  /** One easing for every segment between two values, or one for each. Default `'linear'`. */
  readonly easing?: Easing | readonly Easing[];
}

/** One key's way between two neighbouring values. */
interface Segment {
  readonly start: Given;
  readonly end: Given;
  /** These two are parts of the whole duration. */
  readonly from: number;
  readonly to: number;
  readonly easing: Easing | undefined;
}

function checkTimes(times: readonly number[], count: number, key: string): void {
  if (!Array.isArray(times) || times.length !== count)
    refuse(WHERE, 'times', `an array of ${count}, one for each value of "${key}"`, times);
  for (let index = 0; index < count; index++) {
    if (checkNumber(WHERE, `times[${index}]`, times[index], times[index - 1] ?? 0) > 1)
      refuse(WHERE, `times[${index}]`, 'from 0 to 1', times[index]);
  }
}

function segmentsOf(key: string, given: unknown, { times, easing }: KeyframesOptions): Segment[] {
  if (!Array.isArray(given) || given.length < 2)
    refuse(WHERE, key, 'an array of two or more values', given);
  if (given.length > LIMITS.pathPoints) refuseLimit(WHERE, 'pathPoints');
  const values = Array.from(given, (value) => checkGiven(WHERE, key, value));
  const count = values.length - 1;
  if (times !== undefined) checkTimes(times, values.length, key);
  // A pair such as ['powerIn', 3] is one easing.
  const isList = Array.isArray(easing) && typeof easing[1] !== 'number';
  if (isList && easing.length !== count)
    refuse(WHERE, 'easing', `one easing, or ${count}: one for each segment of "${key}"`, easing);
  const timeOf = (index: number): number => times?.[index] ?? index / count;
  const segments = values.slice(1).map((end, index): Segment => {
    const own = (isList ? easing[index] : easing) as Easing | undefined;
    const [from, to] = [timeOf(index), timeOf(index + 1)];
    return { start: values[index], end, from, to, easing: own === 'linear' ? undefined : own };
  });
  // A value is held before the first time and after the last.
  const hold = (value: Given, from: number, to: number): Segment[] =>
    from < to ? [{ start: value, end: value, from, to, easing: undefined }] : [];
  return [...hold(values[0], 0, timeOf(0)), ...segments, ...hold(values[count], timeOf(count), 1)];
}

/** One To step through all the segments. `endsOf` gives a segment's numbers, and `trace` an easing's points. */
function tableOf(
  seconds: Seconds,
  segments: readonly Segment[],
  endsOf: (segment: Segment) => [start: Amounts, end: Amounts],
  trace: (easing: Easing) => readonly Point[],
): Recipe {
  const ends = segments.map(endsOf);
  const columns: Record<string, Amount[]> = {};
  for (const name of ends.flat().flatMap(Object.keys)) columns[name] ??= [];
  const names = Object.keys(columns);
  const stops: number[] = [];
  segments.forEach(({ from, to, easing }, index) => {
    const [start, end] = ends[index];
    const joins = index > 0 && names.every((name) => ends[index - 1][1][name] === start[name]);
    for (const [time, part] of (easing ? trace(easing) : STRAIGHT).slice(+joins)) {
      stops.push(time === 1 ? to : from + (to - from) * time);
      for (const name of names) {
        const [first, last] = [start[name] ?? 0, end[name] ?? 0];
        const between = (a: number, b: number): number => a + (b - a) * part;
        columns[name].push(part === 1 ? last : part ? combine(first, last, between) : first);
      }
    }
  });
  if (stops.length > 2 * LIMITS.pathPoints) refuseLimit(WHERE, 'pathPoints');
  return withFeature(recipeOf(WHERE, table(WHERE, seconds, stops, columns)), showFirstKeys);
}

/** A To step for each segment, where a table would be too large. */
function sequenceOf(seconds: Seconds, key: string, segments: readonly Segment[]): Recipe {
  const whole = checkSeconds(WHERE, seconds);
  const steps = segments.map(({ start, end, from, to, easing = 'linear' }) => {
    const duration = combine(whole, to - from, (all, part) => all * part);
    const step = withFeature(endsLeaf(WHERE, duration, [[key, start, end]]), showFirstKeys);
    return group(WHERE, EASE, duration, [step], checkEasing(WHERE, easing));
  });
  // The parts may add up to a little less than the whole.
  return join(WHERE, SPAWN, [join(WHERE, SEQUENCE, steps), delayRecipe(whole)]);
}

function keyframesOfKey(
  seconds: Seconds,
  key: string,
  segments: readonly Segment[],
  trace: (easing: Easing) => readonly Point[],
): Recipe {
  const entries = [segments[0].start, ...segments.map(({ end }) => end)].map(
    (value) => [key, value] as const,
  );
  const rows = Math.max(
    0,
    ...new Set(entries.map(([, value]) => (typeof value === 'object' ? value!.length : 0))),
  );
  const points = segments.reduce((sum, { easing }) => sum + (easing ? trace(easing).length : 0), 0);
  if (rows * points > MOST_TRACED_NUMBERS) return sequenceOf(seconds, key, segments);
  const plain = tableOf(
    seconds,
    segments,
    ({ start, end }) => [{ [key]: amountOf(start) }, { [key]: amountOf(end) }],
    trace,
  );
  const translation = translationFor(WHERE, entries, (translator: Translator) =>
    tableOf(
      seconds,
      segments,
      ({ start, end }) => translator.translateEnds(key, start, end),
      trace,
    ),
  );
  return translation ? { ...plain, translation, translatedFor: translation.needed } : plain;
}

/**
 * Takes each property through its values, starting on the first. At the head of a run, it shows the first
 * values before `run` returns, whatever the stagger.
 * @example runtime.run(card, keyframes(0.4, { x: [0, -8, 8, 0] }, { easing: 'sineInOut' }));
 */
export function keyframes<Key extends string>(
  seconds: Seconds,
  values: Readonly<Record<Key, readonly (number | string | PerRow)[]>>,
  options: KeyframesOptions = {},
): Action<Key> {
  const entries = Object.entries(checkObject(WHERE, 'values', values));
  if (!entries.length) refuse(WHERE, 'values', 'an object with at least one property', values);
  checkOptions(WHERE, options, ['times', 'easing'], { ease: '"easing"', offset: '"times"' });
  const traces = new Map<Easing, readonly Point[]>();
  const trace = (easing: Easing): readonly Point[] => {
    if (!traces.has(easing)) traces.set(easing, traceEasing(easingFunction(WHERE, easing)));
    return traces.get(easing) as readonly Point[];
  };
  const steps = entries.map(([key, given]) =>
    keyframesOfKey(seconds, key, segmentsOf(key, given, options), trace),
  );
  return new Action(join(WHERE, SPAWN, steps));
}
