import { ROTATION, X, Y, Z } from '../channels.js';
import { checkObject } from '../check.js';
import { checkOptions } from '../options.js';
import { CHASE } from '../protocol/ops.js';
import {
  Action,
  FOR_ALL,
  leaf,
  type Plain,
  type Recipe,
  type Seconds,
  type Translation,
  type Translator,
} from './action.js';
import { checkAmount, checkSeconds, type PerRow } from './per-row.js';

const WHERE = 'chase';

/**
 * How {@link chase} moves.
 * @example const homing: ChaseOptions = { speed: 300, turnRate: 180, duration: 4 };
 */
export interface ChaseOptions {
  /** Units a second. */
  speed: number | PerRow;
  /** Degrees a second. With it, the chaser flies where its `rotation` points, and never stops. */
  turnRate?: number | PerRow;
  /** Seconds. Default: until it is stopped. */
  duration?: Seconds;
}

/**
 * Moves towards a target, wherever that goes. It ends when that target is destroyed or removed.
 * @example runtime.run(missile, chase(player, { speed: 300, turnRate: 180 }));
 */
export function chase(target: object, options: ChaseOptions): Plain {
  checkObject(WHERE, 'target', target);
  const known = ['speed', 'turnRate', 'duration'];
  const { speed, turnRate = Infinity, duration = Infinity } = checkOptions(WHERE, options, known);
  const turns = turnRate !== Infinity;
  const params = [
    checkAmount(WHERE, 'speed', speed, 0),
    turns ? checkAmount(WHERE, 'turnRate', turnRate, 0) : Infinity,
  ];
  const seconds = duration === Infinity ? duration : checkSeconds(WHERE, duration);
  const stepOf = (third: number[], translation?: Translation): Recipe =>
    leaf(WHERE, CHASE, seconds, [X, Y, ...third], params, target, translation);
  const make = ({ flat, has }: Translator): Recipe =>
    stepOf(turns ? (has?.('rotation') === false ? [] : [ROTATION]) : flat ? [] : [Z]);
  return new Action(stepOf([], { needed: FOR_ALL, make }));
}
