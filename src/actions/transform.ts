import {
  ROTATION,
  ROTATION_X,
  ROTATION_Y,
  SCALE_X,
  SCALE_Y,
  SCALE_Z,
  SKEW_X,
  SKEW_Y,
} from '../channels.js';
import { BY, MULTIPLY, TO, TURN_TO } from '../protocol/ops.js';
import { Action, leaf, type Plain, type Seconds } from './action.js';
import { axesStep, type Axes, type Point } from './axes.js';
import { PerRow, checkAmount, checkSeconds } from './per-row.js';

const ANGLES: Axes = { x: ROTATION_X, y: ROTATION_Y, z: ROTATION };
const SCALES: Axes = { x: SCALE_X, y: SCALE_Y, z: SCALE_Z };
const SKEWS: Axes = { x: SKEW_X, y: SKEW_Y };
const TURN = [ROTATION];
const UNIFORM = [SCALE_X, SCALE_Y, SCALE_Z];

type Each = number | PerRow | Point;

/** One number goes to all of the `whole` channels; an object names its axes. */
function step(
  where: string,
  op: number,
  seconds: Seconds,
  name: string,
  axes: Axes,
  whole: number[],
  given: Each,
): Plain {
  if (typeof given === 'object' && !(given instanceof PerRow))
    return axesStep(where, op, seconds, name, axes, given);
  const duration = checkSeconds(where, seconds);
  const amount = checkAmount(where, name, given);
  return new Action(
    leaf(where, op, duration, whole, whole === TURN ? [amount] : [amount, amount, amount]),
  );
}

/**
 * Turns by degrees, about z or about each axis named. 720 is two full turns.
 * @example runtime.run(spinner, repeatForever(rotateBy(1, 360)));
 */
export function rotateBy(seconds: Seconds, degrees: number | PerRow | Point): Plain {
  return step('rotateBy', BY, seconds, 'degrees', ANGLES, TURN, degrees);
}

/**
 * Turns to an angle by the short way, so it may end on that angle plus or minus 360.
 * @example runtime.run(needle, rotateTo(0.2, 45));
 */
export function rotateTo(seconds: Seconds, degrees: number | PerRow | Point): Plain {
  return step('rotateTo', TURN_TO, seconds, 'degrees', ANGLES, TURN, degrees);
}

/**
 * Multiplies the scale. One number scales x and y, and z where the target has it.
 * @example runtime.run(card, scaleBy(0.2, 1.5));
 */
export function scaleBy(seconds: Seconds, factor: number | PerRow | Point): Plain {
  return step('scaleBy', MULTIPLY, seconds, 'factor', SCALES, UNIFORM, factor);
}

/**
 * Goes to a scale. One number scales x and y, and z where the target has it.
 * @example runtime.run(card, scaleTo(0.2, { x: 1, y: 0 }));
 */
export function scaleTo(seconds: Seconds, factor: number | PerRow | Point): Plain {
  return step('scaleTo', TO, seconds, 'factor', SCALES, UNIFORM, factor);
}

/**
 * Skews by degrees.
 * @example runtime.run(card, skewBy(0.2, { x: 10 }));
 */
export function skewBy(seconds: Seconds, degrees: Omit<Point, 'z'>): Plain {
  return axesStep('skewBy', BY, seconds, 'degrees', SKEWS, degrees);
}

/**
 * Goes to a skew in degrees.
 * @example runtime.run(card, skewTo(0.2, { x: 0, y: 0 }));
 */
export function skewTo(seconds: Seconds, degrees: Omit<Point, 'z'>): Plain {
  return axesStep('skewTo', TO, seconds, 'degrees', SKEWS, degrees);
}
