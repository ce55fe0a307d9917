import { checkNumber, checkObject, checkType, refuse, refuseLimit } from '../check.js';
import { checkOptions } from '../options.js';
import { LIMITS } from '../limits.js';
import type { Plain, Seconds } from './action.js';
import { flatten, straight, type Chord, type Vector } from './path/flatten.js';
import { parsePath } from './path/parse.js';
import { tabulate } from './path/tabulate.js';
import { table } from './table.js';

const WHERE = 'followPath';

function* chordsThrough(points: readonly Vector[]): Generator<Chord, void> {
  const spatial = points[0]?.z !== undefined;
  let previous: Vector | undefined;
  for (const [index, point] of points.entries()) {
    const name = `path[${index}]`;
    const { x, y, z } = checkObject(WHERE, name, point);
    checkNumber(WHERE, `${name}.x`, x);
    checkNumber(WHERE, `${name}.y`, y);
    if (spatial) checkNumber(WHERE, `${name}.z`, z);
    else if (z !== undefined) {
      refuse(WHERE, `${name}.z`, 'left out', z, 'Give z for every point or for none.');
    }
    yield straight(previous ?? point, point);
    previous = point;
  }
}

function chordsOf(path: string | readonly Vector[]): Chord[] {
  if (typeof path !== 'string') {
    if (!Array.isArray(path) || path.length === 0) {
      const remedy = "For an element, use followPath from 'tickwright/svg'.";
      refuse(
        WHERE,
        'path',
        'SVG path data or an array of one or more { x, y } points',
        path,
        remedy,
      );
    }
    if (path.length > LIMITS.pathPoints) refuseLimit(WHERE, 'pathPoints');
    return [...chordsThrough(path)];
  }
  const chords: Chord[] = [];
  for (const chord of flatten(parsePath(path))) {
    if (chords.push(chord) > LIMITS.pathPoints) refuseLimit(WHERE, 'pathPoints');
  }
  return chords;
}

/**
 * Moves along a path at constant speed. Coordinates are absolute, so the target starts at the
 * path's first point, and it jumps from one subpath to the next.
 * @param path SVG path data, or 2D or 3D points that are joined by straight lines.
 * @param options With `orient`, the target's +x faces along the path. That sets `rotation`, and in
 * 3D also `rotationX` and `rotationY`, keeping +y up.
 * @example runtime.run(plane, followPath(2, 'M0 0 C80 -90 160 90 240 0', { orient: true }));
 */
export function followPath(
  seconds: Seconds,
  path: string | readonly { readonly x: number; readonly y: number; readonly z?: number }[],
  options: { readonly orient?: boolean } = {},
): Plain {
  const { orient = false } = checkOptions(WHERE, options, ['orient']);
  checkType(WHERE, 'orient', orient, 'boolean');
  const { stops, columns } = tabulate(chordsOf(path), orient);
  return table(WHERE, seconds, stops, columns);
}
