import { X, Y, Z } from '../channels.js';
import { refuse, refuseLimit } from '../check.js';
import { LIMITS } from '../limits.js';
import { BEZIER, BY, JUMP, SPLINE, TO } from '../protocol/ops.js';
import { Action, leaf, type Plain, type Seconds } from './action.js';
import { axesStep, pick, type Axes, type Point } from './axes.js';
import { spawn } from './compose.js';
import { checkAmount, checkSeconds, type Amount, type PerRow } from './per-row.js';

export const POSITION: Axes = { x: X, y: Y, z: Z };

/**
 * Moves by an offset. Overlapping moves add up.
 * @example runtime.run(card, moveBy(0.3, { x: 120 }));
 */
export function moveBy(seconds: Seconds, offset: Point): Plain {
  return axesStep('moveBy', BY, seconds, 'offset', POSITION, offset);
}

/**
 * Moves to a point, from wherever the target is when the step's turn comes.
 * @example runtime.run(card, moveTo(0.3, { x: 0, y: 40 }));
 */
export function moveTo(seconds: Seconds, point: Point): Plain {
  return axesStep('moveTo', TO, seconds, 'point', POSITION, point);
}

// Parameters: relative, height, jumps, then one amount for each channel.
function jump(
  where: string,
  relative: boolean,
  seconds: Seconds,
  point: Point,
  height: unknown,
  jumps: unknown,
): Plain {
  const duration = checkSeconds(where, seconds);
  const { channels, amounts } = pick(where, 'point', POSITION, point);
  const hops = [checkAmount(where, 'height', height), checkAmount(where, 'jumps', jumps, 0)];
  const main: Plain = new Action(
    leaf(where, JUMP, duration, channels, [+relative, ...hops, ...amounts]),
  );
  if (channels.includes(Y)) return main;
  return spawn(main, new Action<never>(leaf(where, JUMP, duration, [Y], [1, ...hops, 0])));
}

/**
 * Moves by an offset in parabolic hops, which add `height` to y. Where y points down, as on a page,
 * a hop upwards has a negative height.
 * @example runtime.run(frog, jumpBy(1, { x: 200 }, -60, 3));
 */
export function jumpBy(
  seconds: Seconds,
  offset: Point,
  height: number | PerRow,
  jumps: number | PerRow,
): Plain {
  return jump('jumpBy', true, seconds, offset, height, jumps);
}

/**
 * Moves to a point in parabolic hops, which add `height` to y.
 * @example runtime.run(frog, jumpTo(1, { x: 200, y: 0 }, -60, 3));
 */
export function jumpTo(
  seconds: Seconds,
  point: Point,
  height: number | PerRow,
  jumps: number | PerRow,
): Plain {
  return jump('jumpTo', false, seconds, point, height, jumps);
}

// Parameters: relative, tension, then all the points' values for one channel after another.
function curve(
  where: string,
  op: number,
  relative: boolean,
  seconds: Seconds,
  points: readonly Point[],
  tension: number | PerRow,
): Plain {
  const duration = checkSeconds(where, seconds);
  if (!Array.isArray(points) || (op === BEZIER ? points.length !== 3 : points.length < 2)) {
    refuse(
      where,
      'points',
      op === BEZIER ? '[control1, control2, end]' : 'two or more points',
      points,
    );
  }
  if (points.length > LIMITS.pathPoints) refuseLimit(where, 'pathPoints');
  const picked = Array.from(points, (point) => pick(where, 'point', POSITION, point));
  const channels = [X, Y, Z].filter((id) => picked.some((point) => point.channels.includes(id)));
  const params: Amount[] = [+relative, checkAmount(where, 'tension', tension)];
  for (const id of channels) {
    for (const point of picked) {
      const amount = point.amounts[point.channels.indexOf(id)];
      params.push(
        amount ?? (relative ? 0 : refuse(where, 'xyz'[id], 'in every point or in none', amount)),
      );
    }
  }
  return new Action(leaf(where, op, duration, channels, params));
}

/**
 * Moves along a cubic Bézier curve whose points are offsets from the start.
 * @example bezierBy(1, [{ x: 0, y: -80 }, { x: 200, y: -80 }, { x: 200, y: 0 }]);
 */
export function bezierBy(seconds: Seconds, points: readonly Point[]): Plain {
  return curve('bezierBy', BEZIER, true, seconds, points, 0);
}

/**
 * Moves along a cubic Bézier curve from the start, past two control points, to the end.
 * @example bezierTo(1, [{ x: 0, y: 0 }, { x: 200, y: 0 }, { x: 200, y: 100 }]);
 */
export function bezierTo(seconds: Seconds, points: readonly Point[]): Plain {
  return curve('bezierTo', BEZIER, false, seconds, points, 0);
}

/**
 * Moves smoothly through offsets from the start, with equal time between each two.
 * @example catmullRomBy(2, [{ x: 0, y: 0 }, { x: 80, y: 60 }, { x: 160, y: 0 }]);
 */
export function catmullRomBy(seconds: Seconds, points: readonly Point[]): Plain {
  return curve('catmullRomBy', SPLINE, true, seconds, points, 0.5);
}

/**
 * Jumps to the first point, then moves smoothly through the others.
 * @example catmullRomTo(2, [{ x: 0, y: 0 }, { x: 80, y: 60 }, { x: 160, y: 0 }]);
 */
export function catmullRomTo(seconds: Seconds, points: readonly Point[]): Plain {
  return curve('catmullRomTo', SPLINE, false, seconds, points, 0.5);
}

/**
 * {@link catmullRomBy} with a tension of your own: 0 is round, 1 is straight lines.
 * @example cardinalSplineBy(2, [{ x: 0, y: 0 }, { x: 80, y: 60 }, { x: 160, y: 0 }], 0);
 */
export function cardinalSplineBy(
  seconds: Seconds,
  points: readonly Point[],
  tension: number | PerRow,
): Plain {
  return curve('cardinalSplineBy', SPLINE, true, seconds, points, tension);
}

/**
 * {@link catmullRomTo} with a tension of your own: 0 is round, 1 is straight lines.
 * @example cardinalSplineTo(2, [{ x: 0, y: 0 }, { x: 80, y: 60 }, { x: 160, y: 0 }], 0);
 */
export function cardinalSplineTo(
  seconds: Seconds,
  points: readonly Point[],
  tension: number | PerRow,
): Plain {
  return curve('cardinalSplineTo', SPLINE, false, seconds, points, tension);
}
