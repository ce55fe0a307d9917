import {
  ROTATION,
  ROTATION_X,
  ROTATION_Y,
  SCALE_X,
  SCALE_Y,
  SCALE_Z,
  X,
  Y,
  Z,
} from '../channels.js';
import { checkObject, refuse } from '../check.js';
import { basisFromQuaternion, eulerFromBasis } from '../math/rotation.js';
import { POSE } from '../protocol/ops.js';
import { Action, leaf, type Plain, type Seconds } from './action.js';
import { checkAmount, checkSeconds, combineAll, type PerRow } from './per-row.js';

// A POSE has one goal for each channel. The first three are Euler angles, and go by slerp.

function anglesOfBasis(basis: Float64Array): number[] {
  const angles = new Float64Array(3);
  eulerFromBasis(basis, angles, 0);
  return [...angles];
}

function anglesOfQuaternion(parts: number[]): number[] {
  const length = Math.hypot(...parts);
  if (!length)
    refuse(
      'orientTo',
      'quaternion',
      'longer than 0',
      length,
      'No turn is { x: 0, y: 0, z: 0, w: 1 }.',
    );
  const basis = new Float64Array(9);
  basisFromQuaternion(
    Float64Array.from(parts, (part) => part / length),
    basis,
  );
  return anglesOfBasis(basis);
}

/**
 * Turns to an orientation by the short arc, on `rotationX`, `rotationY` and `rotation`.
 * @example orientTo(1, { x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 });
 */
export function orientTo(
  seconds: Seconds,
  quaternion: Readonly<Record<'x' | 'y' | 'z' | 'w', number | PerRow>> | ArrayLike<number | PerRow>,
): Plain {
  const duration = checkSeconds('orientTo', seconds);
  const given = checkObject('orientTo', 'quaternion', quaternion);
  const parts = (['x', 'y', 'z', 'w'] as const).map((key, index) =>
    checkAmount('orientTo', key, 'w' in given ? given[key] : given[index]),
  );
  const angles = combineAll(parts, 3, anglesOfQuaternion);
  return new Action(leaf('orientTo', POSE, duration, [ROTATION_X, ROTATION_Y, ROTATION], angles));
}

function cross(a: number[], b: number[]): number[] {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The angles, the position and the scale. */
function poseOfMatrix(numbers: number[]): number[] {
  const columns = [0, 4, 8].map((at) => numbers.slice(at, at + 3));
  const scale = columns.map((column) => Math.hypot(...column));
  const volume = cross(columns[0], columns[1]).reduce(
    (sum, part, axis) => sum + part * columns[2][axis],
    0,
  );
  if (volume < 0) scale[0] = -scale[0];
  const axes = columns.map((column, axis) =>
    column.map((part, row) => (scale[axis] ? part / scale[axis] : +(row === axis))),
  );
  // An axis scaled to nothing has no direction of its own, so the other two give it one.
  const flat = scale.indexOf(0);
  if (flat >= 0) axes[flat] = cross(axes[(flat + 1) % 3], axes[(flat + 2) % 3]);
  return [...anglesOfBasis(Float64Array.from(axes.flat())), ...numbers.slice(12, 15), ...scale];
}

/**
 * Goes to the position, orientation and scale of a matrix: 16 numbers, column-major. A mirroring
 * matrix gives a negative `scaleX`. Shear and perspective are ignored.
 * @example transformTo(1, [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 20, 30, 1]);
 */
export function transformTo(seconds: Seconds, matrix: ArrayLike<number | PerRow>): Plain {
  const where = 'transformTo';
  const duration = checkSeconds(where, seconds);
  if (checkObject(where, 'matrix', matrix).length !== 16)
    refuse(where, 'matrix', '16 numbers', matrix);
  const numbers = Array.from(matrix, (value) => checkAmount(where, 'matrix', value));
  const channels = [ROTATION_X, ROTATION_Y, ROTATION, X, Y, Z, SCALE_X, SCALE_Y, SCALE_Z];
  return new Action(
    leaf(where, POSE, duration, channels, combineAll(numbers, channels.length, poseOfMatrix)),
  );
}
