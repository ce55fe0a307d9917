import { LIMITS } from '../limits.js';
import type { Action } from './action.js';
import { flatten, straight, type Chord, type Vector } from './path/flatten.js';
import { parsePath } from './path/parse.js';
import { tabulate } from './path/tabulate.js';
import { table } from './table.js';

function* chordsThrough(points: readonly Vector[]): Generator<Chord, void> {
  const axes = points[0]?.z === undefined ? (['x', 'y'] as const) : (['x', 'y', 'z'] as const);
  let previous: Vector | undefined;
  for (const [index, point] of points.entries()) {
    for (const axis of axes) {
      const value: unknown = point?.[axis];
      if (!Number.isFinite(value)) {
        throw new TypeError(
          `followPath: "path[${index}].${axis}" must be a finite number, got ${String(value)}. ` +
            `Give each point as { ${axes.join(', ')} }.`,
        );
      }
    }
    if (axes.length === 2 && point.z !== undefined) {
      throw new TypeError(
        `followPath: "path[${index}].z" is ${point.z}, but the first point has no z. ` +
          'Give z for every point or for none.',
      );
    }
    yield straight(previous ?? point, point);
    previous = point;
  }
}

function chordsOf(path: string | readonly Vector[]): Chord[] {
  if (typeof path !== 'string' && !(Array.isArray(path) && path.length > 0)) {
    throw new TypeError(
      `followPath: "path" must be SVG path data or a list of points, got ${String(path)}. ` +
        'Give "M0 0 L100 50", or [{ x: 0, y: 0 }, { x: 100, y: 50 }].',
    );
  }
  const chords: Chord[] = [];
  for (const chord of typeof path === 'string' ? flatten(parsePath(path)) : chordsThrough(path)) {
    if (chords.push(chord) > LIMITS.pathPoints) {
      throw new RangeError(
        `followPath: "path" has more than the limit of ${LIMITS.pathPoints} points, counting ` +
          'those that its curves are flattened to. Simplify it, or split it into a sequence.',
      );
    }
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
  seconds: number,
  path: string | readonly { readonly x: number; readonly y: number; readonly z?: number }[],
  options: { readonly orient?: boolean } = {},
): Action {
  const { orient = false } = options;
  const { stops, columns } = tabulate(chordsOf(path), orient);
  return table('followPath', seconds, stops, columns);
}
