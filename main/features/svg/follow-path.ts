import { Action, FOR_ALL, recipeOf } from '../../../src/actions/action.js';
import type { Plain, Recipe, Seconds, Translator } from '../../../src/actions/action.js';
import { table } from '../../../src/actions/table.js';
import { checkType, isNumber, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import { apply } from '../dom/geometry.js';
import { checkFraction, type Fraction } from './fraction.js';
import { outlineOf } from './outline.js';
import { UNPLACED, placementOf } from './placement.js';
import { checkShape, pathDataOf } from './shape.js';
import { waypointsOf, type Waypoint } from './waypoints.js';

const WHERE = 'followPath';
/** How many laps `start` and `end` may be beyond the path's ends. */
const MOST_LAPS = 10;

/**
 * Moves a target's centre along a shape on the page, as both are seen on screen when the run starts.
 * @param options With `orient`, the target's +x faces the way that it goes. `start` and `end` are parts of the
 * path's length, 0 and 1 by default. With `end` before `start` it goes backwards, and beyond 0..1 it goes round again.
 * @example runtime.run(plane, followPath(2, route, { orient: true, end: '50%' }));
 */
export function followPath(
  seconds: Seconds,
  path: Element,
  options: { readonly orient?: boolean; readonly start?: Fraction; readonly end?: Fraction } = {},
): Plain {
  checkShape(WHERE, 'path', path, "For path data or points, use followPath from 'tickwright'.");
  const { orient, start = 0, end = 1 } = checkOptions(WHERE, options, ['orient', 'start', 'end']);
  checkType(WHERE, 'orient', orient, 'boolean');
  const from = checkFraction(WHERE, 'start', start, MOST_LAPS);
  const to = checkFraction(WHERE, 'end', end, MOST_LAPS);

  const stepOf = (stops: number[], x: number[], y: number[], rotation: number[]): Recipe =>
    recipeOf(WHERE, table(WHERE, seconds, stops, { x, y, ...(orient && { rotation }) }));

  /** The waypoints are kept for as long as the path stays the same. */
  let traced: string | undefined;
  let waypoints: Waypoint[];

  function make({ element }: Translator): Recipe {
    const data = pathDataOf(path);
    if (data !== traced)
      waypoints = waypointsOf(
        outlineOf(data).flatMap(({ curves }) => curves),
        from,
        to,
      );
    traced = data;
    if (!waypoints.length) refuse(WHERE, 'path', 'a shape that has a length', data);
    // Only an element in a browser has a place on screen. Any other target takes the path's own coordinates.
    const { matrix, armAt } =
      element && 'animate' in element ? placementOf(element as Element, path) : UNPLACED;
    let rotation = 0;
    const rows = waypoints.map(([pathX, pathY, towardsX, towardsY, stop]) => {
      const [x, y] = apply(matrix, [pathX, pathY]);
      const [aheadX, aheadY] = apply(matrix, [towardsX, towardsY]);
      const heading = (Math.atan2(aheadY, aheadX) * 180) / Math.PI;
      rotation = heading + 360 * Math.round((rotation - heading) / 360);
      const [armX, armY] = armAt(orient ? rotation : undefined);
      return [stop, x + matrix.e - armX, y + matrix.f - armY, rotation];
    });
    if (!rows.every((row) => row.every(isNumber)))
      refuse(WHERE, 'target', 'inside nothing that is scaled to 0', element);
    const column = (index: number): number[] => rows.map((row) => row[index]);
    return stepOf(column(0), column(1), column(2), column(3));
  }

  const untranslated = stepOf([0, 1], [0, 0], [0, 0], [0, 0]);
  return new Action({
    ...untranslated,
    translation: { needed: FOR_ALL, make },
    translatedFor: FOR_ALL,
  });
}
