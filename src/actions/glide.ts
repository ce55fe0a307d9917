import { channelId } from '../channels.js';
import { checkNumber, checkObject, checkPositive, isObject, refuse } from '../check.js';
import { glideAt, type GlideParams } from '../math/glide.js';
import { checkOptions } from '../options.js';
import { GLIDE, SPAWN } from '../protocol/ops.js';
import type { SpringSampler } from '../sketch/pose.js';
import { Action, group, leaf, type Recipe, type Translator } from './action.js';
import { amountAt, checkAmount, type Amount, type PerRow } from './per-row.js';
import { channelsHolding, translationFor } from './property.js';

const WHERE = 'glide';

/** A free glide of this length goes 0.3 times its velocity. */
export const GLIDE_SECONDS = 1.8;

/** One value for every property, or one for each by name. */
type ByKey<Key extends string, Value> = Value | Readonly<Partial<Record<Key, Value>>>;

/**
 * Where a glide may end.
 * @example const onPages: GlideOptions = { min: -900, max: 0, snap: 300 };
 */
export interface GlideOptions<Key extends string = string> {
  min?: ByKey<Key, number>;
  max?: ByKey<Key, number>;
  /** The size of a grid, or a list of values. */
  snap?: ByKey<Key, number | readonly number[]>;
  /** Seconds. A free glide goes a sixth of its velocity times this. Default 1.8. */
  duration?: number;
}

/** One key's part of an option. */
export function partOf(option: unknown, key: string): unknown {
  return isObject(option) && !Array.isArray(option) ? Reflect.get(option, key) : option;
}

/** `none` is the infinity that stands for no bound on that side. */
export function checkBound(where: string, name: string, bound: unknown, none: number): number {
  return (bound ?? none) === none ? none : checkNumber(where, name, bound);
}

/** A key's grid, followed by its points. */
export function checkSnap(where: string, snap: unknown): [grid: number, ...points: number[]] {
  if (!Array.isArray(snap)) return [snap === undefined ? 0 : checkPositive(where, 'snap', snap)];
  return [0, ...snap.map((point) => checkNumber(where, 'snap[]', point))];
}

const sample: SpringSampler = ({ params, channels, duration }, time, { values, row }) => {
  const own = params.map((param) => amountAt(param, row)) as unknown as GlideParams;
  return glideAt(own, values[channels[0]], duration as number, time / (duration as number));
};

/** The steps of a glide whose parameters have been checked. */
export function glideSteps(duration: number, byKey: [key: string, params: Amount[]][]): Recipe {
  const together = (steps: Recipe[]): Recipe => group(WHERE, SPAWN, duration, steps);
  const stepOf = (name: string, params: Amount[], make?: (translator: Translator) => Recipe) => {
    const translation = make && translationFor(WHERE, [[name, 1]], make);
    return leaf(WHERE, GLIDE, duration, [channelId(WHERE, name)], params, sample, translation);
  };
  return together(
    byKey.map(([key, params]) =>
      stepOf(key, params, (translator) =>
        together(channelsHolding(translator, key).map((name) => stepOf(name, params))),
      ),
    ),
  );
}

/**
 * Slows to a stop from a velocity, in units a second, as after a fling. It bounces softly at `min` and `max`,
 * and ends exactly on the `snap` that is nearest to where it would have stopped.
 * @example runtime.run(strip, glide({ x: -1800 }, { min: -900, max: 0, snap: 300 }));
 */
export function glide<Key extends string>(
  velocity: Readonly<Record<Key, number | PerRow>>,
  options: GlideOptions<NoInfer<Key>> = {},
): Action<Key> {
  const known = ['min', 'max', 'snap', 'duration'];
  const { duration = GLIDE_SECONDS, snap } = checkOptions(WHERE, options, known);
  const byKey = Object.entries(checkObject(WHERE, 'velocity', velocity)).map(
    ([key, given]): [string, Amount[]] => {
      const min = checkBound(WHERE, 'min', partOf(options.min, key), -Infinity);
      const max = checkBound(WHERE, 'max', partOf(options.max, key), Infinity);
      if (min > max) refuse(WHERE, 'max', `at least "min", which is ${min}`, max);
      const own = checkAmount(WHERE, key, given);
      return [key, [own, min, max, ...checkSnap(WHERE, partOf(snap, key))]];
    },
  );
  if (!byKey.length) refuse(WHERE, 'velocity', 'an object with at least one property', velocity);
  return new Action(glideSteps(checkPositive(WHERE, 'duration', duration), byKey));
}
