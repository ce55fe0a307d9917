import { channelId } from '../channels.js';
import { checkObject, isObject, refuse } from '../check.js';
import { checkOptions } from '../options.js';
import { DRIFT } from '../protocol/ops.js';
import { Action, leaf, type Recipe, type Seconds, type Translation } from './action.js';
import { PerRow, checkAmount, checkSeconds, type Amount } from './per-row.js';
import { channelsHolding, translationFor } from './property.js';

const WHERE = 'drift';

type Rates<Key extends string> = Readonly<Partial<Record<Key, number | PerRow>>>;

/**
 * How {@link drift} moves. Any number may be a `perRow` or a `random`.
 * @example const thrown: DriftOptions = { velocity: { x: 200, y: -300 }, gravity: 900 };
 */
export interface DriftOptions<Key extends string = string> {
  /** Units a second at the start, by property. */
  velocity?: Rates<Key>;
  /** A velocity along `angle`, which adds to that of `x` and `y`. */
  speed?: number | PerRow;
  /** Degrees from +x towards +y. Default 0. */
  angle?: number | PerRow;
  /** Units a second squared: along +y, or by property. */
  gravity?: number | PerRow | Rates<Key>;
  /** How fast the velocity dies away: to 37% in `1 / drag` seconds. Default 0. */
  drag?: number | PerRow;
}

/**
 * Moves as a thrown thing does. It is a By step.
 * @example runtime.run(coin, drift(1, { velocity: { x: 120, y: -400 }, gravity: 900, drag: 0.5 }));
 */
export function drift<Key extends string = never>(
  seconds: Seconds,
  options: DriftOptions<Key>,
): Action<Exclude<Key, 'x' | 'y'>> {
  const duration = checkSeconds(WHERE, seconds);
  const known = ['velocity', 'speed', 'angle', 'gravity', 'drag'];
  const { velocity = {}, gravity = {}, speed, angle, drag } = checkOptions(WHERE, options, known);
  const isByName = isObject(gravity) && !(gravity instanceof PerRow);
  const rates = {
    velocity: checkObject(WHERE, 'velocity', velocity) as Rates<string>,
    gravity: (isByName ? gravity : { y: gravity }) as Rates<string>,
  };
  if (velocity instanceof PerRow) refuse(WHERE, 'velocity', 'an object such as { x, y }', velocity);
  const aimed = speed === undefined ? {} : { x: 0, y: 0 };
  const keys = Object.keys({ ...aimed, ...rates.velocity, ...rates.gravity });
  if (!keys.length) refuse(WHERE, 'options', 'given a velocity, a speed or a gravity', options);
  const head = [
    checkAmount(WHERE, 'drag', drag ?? 0, 0),
    checkAmount(WHERE, 'speed', speed ?? 0),
    checkAmount(WHERE, 'angle', angle ?? 0),
  ];
  const byKey = keys.map((key): [string, Amount[]] => [
    key,
    Object.entries(rates).map(([name, own]) => checkAmount(WHERE, `${name}.${key}`, own[key] ?? 0)),
  ]);
  const stepOf = (moved: typeof byKey, translation?: Translation): Recipe => {
    const channels = moved.map(([name]) => channelId(WHERE, name));
    const params = [...head, ...moved.flatMap(([, own]) => own)];
    return leaf(WHERE, DRIFT, duration, channels, params, undefined, translation);
  };
  const translation = translationFor(
    WHERE,
    keys.map((key) => [key, 1]),
    (translator) =>
      stepOf(
        byKey.flatMap(([key, own]) =>
          channelsHolding(translator, key).map((name): [string, Amount[]] => [name, own]),
        ),
      ),
  );
  return new Action(stepOf(byKey, translation));
}
