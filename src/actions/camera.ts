import { ROTATION, ROTATION_X, ROTATION_Y, X, Y, Z } from '../channels.js';
import { checkNumber, checkObject, isObject } from '../check.js';
import { checkOptions } from '../options.js';
import { FOLLOW, LOOK_AT, ORBIT } from '../protocol/ops.js';
import {
  Action,
  FOR_ALL,
  leaf,
  type Plain,
  type Recipe,
  type Translation,
  type Seconds,
} from './action.js';
import { checkAmount, checkSeconds, type ByRow } from './per-row.js';

const ORBIT_OPTIONS = [
  'center',
  'radius',
  'deltaRadius',
  'angleZ',
  'deltaAngleZ',
  'angleX',
  'deltaAngleX',
];

interface Size {
  readonly width: number;
  readonly height: number;
}

interface Place {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
}

/**
 * How {@link follow} frames its target.
 * @example const framing: FollowOptions = { viewport: { width: 800, height: 600 } };
 */
export interface FollowOptions {
  /** The target is kept at the centre of this. Default: no size, so at the origin. */
  viewport?: Size;
  /** The world's edges, past which the viewport does not go. */
  bounds?: Size & Omit<Place, 'z'>;
  /** Where the target sits, from the centre. */
  offset?: Omit<Place, 'z'>;
  /** The seconds in which the layer closes 63% of the gap. With this or `deadZone`, it moves after its target in each tick. */
  lag?: number;
  /** A box around the target's place, within which it moves and the layer does not. A number is a square's side. */
  deadZone?: Partial<Size> | number;
}

/**
 * Moves a layer each tick so that one of its children stays in view. It goes on until it is
 * stopped, or the followed target is destroyed or removed.
 * @example runtime.run(world, follow(ship, { viewport: { width: 800, height: 600 } }));
 */
export function follow(target: object, options: FollowOptions = {}): Plain {
  const where = 'follow';
  checkObject(where, 'target', target);
  const {
    viewport = { width: 0, height: 0 },
    bounds,
    offset = {},
    lag,
    deadZone,
  } = checkOptions(where, options, ['viewport', 'bounds', 'offset', 'lag', 'deadZone']);
  // Parameters, for each axis: the position for a target at 0, the least, and the most.
  const params = (
    [
      ['x', 'width'],
      ['y', 'height'],
    ] as const
  ).flatMap(([axis, side]) => {
    const view = checkNumber(
      where,
      `viewport.${side}`,
      checkObject(where, 'viewport', viewport)[side],
      0,
    );
    const centre =
      view / 2 +
      checkNumber(where, `offset.${axis}`, checkObject(where, 'offset', offset)[axis] ?? 0);
    if (bounds === undefined) return [centre, -Infinity, Infinity];
    const most =
      0 - checkNumber(where, `bounds.${axis}`, checkObject(where, 'bounds', bounds)[axis] ?? 0);
    const least = most + view - checkNumber(where, `bounds.${side}`, bounds[side], 0);
    const middle = (least + most) / 2;
    return [centre, Math.min(least, middle), Math.max(most, middle)];
  });
  if (lag !== undefined || deadZone !== undefined) {
    params.push(checkNumber(where, 'lag', lag ?? 0, 0));
    for (const side of ['width', 'height'] as const) {
      const size = isObject(deadZone) ? (deadZone[side] ?? 0) : (deadZone ?? 0);
      params.push(checkNumber(where, `deadZone.${side}`, size, 0) / 2);
    }
  }
  return new Action(leaf(where, FOLLOW, Infinity, [X, Y], params, target));
}

/**
 * Keeps facing a target or a point, until it is stopped. As on a camera, -z points at it and +y is
 * up. A target that has no z turns on `rotation` alone, so that +x points at it.
 * @example runtime.run(camera, lookAt(ship));
 */
export function lookAt(target: object): Plain {
  const {
    x = 0,
    y = 0,
    z = 0,
  } = checkObject('lookAt', 'target', target) as Record<string, unknown>;
  for (const value of [x, y, z])
    if (typeof value === 'number') checkNumber('lookAt', 'target', value);
  const turn = (flat: boolean, translation?: Translation): Recipe =>
    leaf(
      'lookAt',
      LOOK_AT,
      Infinity,
      flat ? [ROTATION] : [ROTATION_X, ROTATION_Y, ROTATION],
      [],
      target,
      translation,
    );
  return new Action(turn(false, { needed: FOR_ALL, make: (translator) => turn(translator.flat) }));
}

/**
 * The path of {@link orbitCamera}, in degrees. A start that is left out is taken from the position.
 * @example const halfTurn: OrbitOptions = { radius: 10, angleZ: 0, deltaAngleZ: 180 };
 */
export interface OrbitOptions {
  center?: Place;
  radius?: number;
  deltaRadius?: number;
  /** The angle from the +z axis. */
  angleZ?: number;
  deltaAngleZ?: number;
  /** The angle from the +x axis, about z. */
  angleX?: number;
  deltaAngleX?: number;
}

/**
 * Moves the target on a sphere, facing its centre.
 * @example runtime.run(camera, orbitCamera(8, { radius: 10, angleZ: 0, deltaAngleZ: 360, angleX: 0 }));
 */
export function orbitCamera(seconds: Seconds, options: ByRow<OrbitOptions>): Plain {
  const where = 'orbitCamera';
  const duration = checkSeconds(where, seconds);
  const center: ByRow<Place> = checkObject(
    where,
    'center',
    checkOptions(where, options, ORBIT_OPTIONS).center ?? {},
  );
  const params = [
    ...(['x', 'y', 'z'] as const).map((axis) =>
      checkAmount(where, `center.${axis}`, center[axis] ?? 0),
    ),
    // NaN tells the engine to take a start from the position.
    ...(['radius', 'angleZ', 'angleX'] as const).map((key) =>
      options[key] === undefined ? NaN : checkAmount(where, key, options[key]),
    ),
    ...(['deltaRadius', 'deltaAngleZ', 'deltaAngleX'] as const).map((key) =>
      checkAmount(where, key, options[key] ?? 0),
    ),
  ];
  return new Action(
    leaf(where, ORBIT, duration, [ROTATION_X, ROTATION_Y, ROTATION, X, Y, Z], params),
  );
}
