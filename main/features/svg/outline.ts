import { traceArc } from '../../../src/actions/path/arc.js';
import { commandsOf } from '../dom/path-data.js';
import { between, distance, lineOf, type Curve } from './curve.js';

/** Curves that join end to end. */
export interface Subpath {
  curves: Curve[];
  isClosed: boolean;
}

/** An arc's curves, each of a quarter turn at most. */
function arcCurves([x, y]: number[], numbers: number[]): Curve[] {
  const [radiusX, radiusY, tiltDegrees, large, clockwise, ...end] = numbers;
  if (!(radiusX && radiusY && distance([x, y], end))) return [lineOf([x, y], end)];
  const { sweep, pointAt, tangentAt } = traceArc({
    from: { x, y },
    to: { x: end[0], y: end[1] },
    radiusX: Math.abs(radiusX),
    radiusY: Math.abs(radiusY),
    tiltDegrees,
    large: !!large,
    clockwise: !!clockwise,
  });
  // The divisor is a little over a quarter turn, so that rounding adds no curve.
  const count = Math.ceil(sweep / 1.58);
  const handle = (4 / 3) * Math.tan(sweep / count / 4);
  const pointBy = (index: number, reach: number): number[] => {
    const angle = sweep * (index / count);
    const [point, tangent] = [pointAt(angle), tangentAt(angle)];
    return [point.x + tangent.x * reach, point.y + tangent.y * reach];
  };
  return Array.from({ length: count }, (_, index) => [
    ...pointBy(index, 0),
    ...pointBy(index, handle),
    ...pointBy(index + 1, -handle),
    ...pointBy(index + 1, 0),
  ]);
}

/** Reads path data as subpaths of cubic curves. Text that is no path has none. */
export function outlineOf(data: string): Subpath[] {
  const subpaths: Subpath[] = [];
  let subpath: Subpath | undefined;
  let pen = [0, 0];
  // S and T mirror the last control point, if the command before them was of their family.
  let control = pen;
  let previous = '';
  for (const command of commandsOf(data) ?? []) {
    const name = command[0];
    const numbers = command.slice(1) as number[];
    const from = pen;
    if (name === 'H') numbers.push(from[1]);
    if (name === 'V') numbers.unshift(from[0]);
    if (name === 'S' || name === 'T') {
      const mirrors = (name === 'S' ? 'CS' : 'QT').includes(previous);
      numbers.unshift(...from.map((at, axis) => (mirrors ? 2 * at - control[axis] : at)));
    }
    pen = name === 'Z' ? (subpath?.curves[0].slice(0, 2) ?? from) : numbers.slice(-2);
    control = numbers.slice(-4, -2);
    previous = name;
    if (name === 'M') {
      subpath = undefined;
      continue;
    }
    if (!subpath || subpath.isClosed) subpaths.push((subpath = { curves: [], isClosed: false }));
    const { curves } = subpath;
    const towardsControl = (end: number[]): number[] =>
      end.map((at, axis) => between(at, control[axis], 2 / 3));
    if ('CS'.includes(name)) curves.push(from.concat(numbers));
    else if ('QT'.includes(name))
      curves.push([...from, ...towardsControl(from), ...towardsControl(pen), ...pen]);
    else if (name === 'A') curves.push(...arcCurves(from, numbers));
    else if (name !== 'Z' || distance(from, pen) || !curves.length) curves.push(lineOf(from, pen));
    subpath.isClosed = name === 'Z';
  }
  return subpaths;
}

/** Whether a subpath ends where it began, with or without a Z. */
export const isLoop = ({ curves }: Subpath): boolean =>
  distance(curves[0], curves.at(-1)!.slice(6)) < 1e-4;
