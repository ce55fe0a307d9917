import { Action, withFeature, type Seconds } from '../../../src/actions/action.js';
import {
  checkAmount,
  checkSeconds,
  type Amount,
  type PerRow,
} from '../../../src/actions/per-row.js';
import { checkGiven, translatableLeaf, type Properties } from '../../../src/actions/property.js';
import { checkObject, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import { WOBBLE } from '../../../src/protocol/ops.js';
import { withdrawing } from './withdraw.js';

/**
 * How {@link punch} swings.
 * @example const slow: PunchOptions = { frequency: 3 };
 */
export interface PunchOptions {
  /** Swings there and back in a second. The default is 5 for a punch, and 15 for a shake. */
  frequency?: number | PerRow;
}

/**
 * How {@link shake} swings.
 * @example const each: ShakeOptions = { seed: random(0, 1000) };
 */
export interface ShakeOptions extends PunchOptions {
  /** The same seed gives the same shake. Default 0. */
  seed?: number | PerRow;
}

function wobble(
  where: string,
  seconds: Seconds,
  amounts: Properties<string>,
  more: Amount[],
): Action<never> {
  const duration = checkSeconds(where, seconds);
  const entries = Object.entries(checkObject(where, 'amounts', amounts)).map(
    ([key, amount]) => [key, checkGiven(where, key, amount)] as const,
  );
  if (!entries.length) refuse(where, 'amounts', 'an object with at least one property', amounts);
  return new Action(
    withFeature(translatableLeaf(where, WOBBLE, duration, entries, 'change', more), withdrawing),
  );
}

/**
 * Shakes by up to some amounts, and dies away. The shake is an offset on top of the values, which is withdrawn
 * however it ends.
 * @example runtime.run(camera, shake(0.4, { x: 12, y: 12, rotation: 2 }));
 */
export function shake<Key extends string>(
  seconds: Seconds,
  amounts: Properties<Key>,
  options: ShakeOptions = {},
): Action<Key> {
  const { frequency = 15, seed = 0 } = checkOptions('shake', options, ['frequency', 'seed']);
  const more = [
    checkAmount('shake', 'frequency', frequency, 0),
    1,
    checkAmount('shake', 'seed', seed),
  ];
  return wobble('shake', seconds, amounts, more);
}

/**
 * Swings out by some amounts, and then to and fro until it is back. It is an offset, as a {@link shake} is.
 * @example runtime.run(tile, punch(0.4, { scale: 0.3 }));
 */
export function punch<Key extends string>(
  seconds: Seconds,
  amounts: Properties<Key>,
  options: PunchOptions = {},
): Action<Key> {
  const { frequency = 5 } = checkOptions('punch', options, ['frequency']);
  return wobble('punch', seconds, amounts, [checkAmount('punch', 'frequency', frequency, 0), 0, 0]);
}
