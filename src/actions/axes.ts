import { checkObject, refuse } from '../check.js';
import { Action, leaf, type Plain, type Seconds } from './action.js';
import { checkAmount, checkSeconds, type Amount, type PerRow } from './per-row.js';

/**
 * A position, an offset or a value for each axis. An axis that is left out is left alone.
 * @example const right: Point = { x: 100 };
 */
export interface Point {
  readonly x?: number | PerRow;
  readonly y?: number | PerRow;
  readonly z?: number | PerRow;
}

/** Which channel each key of an argument stands for. */
export type Axes = Readonly<Record<string, number>>;

export interface Picked {
  readonly channels: number[];
  readonly amounts: Amount[];
}

/** Reads the keys that an argument gives. Other keys are ignored, so that a sprite can be a point. */
export function pick(where: string, name: string, axes: Axes, given: unknown): Picked {
  const source = checkObject(where, name, given) as Record<string, unknown>;
  const channels: number[] = [];
  const amounts: Amount[] = [];
  for (const key in axes) {
    const value = source[key];
    if (value === undefined) continue;
    channels.push(axes[key]);
    amounts.push(checkAmount(where, key, value));
  }
  if (!channels.length)
    refuse(where, name, `an object with any of ${Object.keys(axes).join(', ')}`, given);
  return { channels, amounts };
}

/** Builds a step whose parameters are one amount for each axis given. */
export function axesStep(
  where: string,
  op: number,
  seconds: Seconds,
  name: string,
  axes: Axes,
  given: unknown,
): Plain {
  const duration = checkSeconds(where, seconds);
  const { channels, amounts } = pick(where, name, axes, given);
  return new Action(leaf(where, op, duration, channels, amounts));
}
