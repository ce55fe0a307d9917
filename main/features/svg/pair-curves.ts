// Cuts two subpaths into curves that correspond one to one. Neither changes its shape.

import type { Vector } from '../dom/geometry.js';
import { lengthOf, partOf, pointAt, sum, type Curve } from './curve.js';
import { isLoop, type Subpath } from './outline.js';

/** Curves, and how far along them each one starts, from 0. The last stop is their end, at 1. */
interface Measured {
  readonly curves: readonly Curve[];
  readonly stops: readonly number[];
}

/** Two subpaths are compared at about this many points. */
const PROBES = 48;
/** Two corners become one another if they are nearer than this part of a curve. */
const NEAR = 0.3;

export const reversed = (curves: readonly Curve[]): Curve[] =>
  curves.map((curve) => partOf(curve, 1, 0)).reverse();

/** If `evenly`, each curve counts the same, whatever its length. */
function measure(curves: readonly Curve[], evenly: boolean): Measured {
  const stops = [0];
  let total = 0;
  // Where there are many curves, each is nearly straight.
  const chords = Math.ceil(PROBES / curves.length);
  // A curve of no length still needs a place of its own.
  for (const curve of curves) stops.push((total += evenly ? 1 : lengthOf(curve, chords) + 1e-6));
  return { curves, stops: stops.map((stop) => stop / total) };
}

/** The parameter of a curve at a place along all of them. */
const parameterAt = ({ stops }: Measured, index: number, place: number): number =>
  (place - stops[index]) / (stops[index + 1] - stops[index]) || 0;

/** Evenly spaced points, as seen from their own middle. */
function samplesOf(measured: Measured, count: number): Vector[] {
  let index = 0;
  const points = Array.from({ length: count }, (_, sample) => {
    const place = (sample + 0.5) / count;
    while (measured.stops[index + 1] < place) index++;
    return pointAt(measured.curves[index], parameterAt(measured, index, place));
  });
  const [left, top] = [0, 1].map((axis) => sum(points.map((point) => point[axis])) / count);
  return points.map((point) => [point[0] - left, point[1] - top]);
}

/** The same loop, begun at a place along it, or at a corner that is near that place. */
function begunAt(measured: Measured, place: number): Measured {
  const { curves, stops } = measured;
  let index = stops.findLastIndex((stop) => stop <= place);
  const at = parameterAt(measured, index, place);
  const isCut = Math.min(at, 1 - at) > NEAR;
  if (!isCut) place = stops[(index += Math.round(at))];
  const [head, tail] = isCut
    ? [[partOf(curves[index], at, 1)], [partOf(curves[index], 0, at)]]
    : [curves.slice(index, index + 1), []];
  return {
    curves: [...head, ...curves.slice(index + 1), ...curves.slice(0, index), ...tail],
    stops: [
      0,
      ...stops.slice(index + 1).map((stop) => stop - place),
      ...stops.slice(1, index + 1).map((stop) => stop + 1 - place),
      ...tail.map(() => 1),
    ],
  };
}

/** Of some ways to go round a subpath, the one whose points are nearest to those of `fixed`. A loop may begin anywhere. */
function nearest(fixed: Measured, ways: readonly Measured[], loops: boolean): Measured {
  const corners = Math.max(fixed.curves.length, ways[0].curves.length);
  const count = corners * Math.ceil(PROBES / corners);
  const stride = Math.floor(count / PROBES);
  const wanted = samplesOf(fixed, count);
  let [least, best, bestShift] = [Infinity, ways[0], 0];
  for (const way of ways) {
    const points = samplesOf(way, count);
    for (let shift = 0; shift < (loops ? count : 1); shift++) {
      let cost = 0;
      for (let sample = 0; sample < count && cost < least; sample += stride) {
        const point = points[(sample + shift) % count];
        cost += (point[0] - wanted[sample][0]) ** 2 + (point[1] - wanted[sample][1]) ** 2;
      }
      if (cost < least) {
        least = cost;
        best = way;
        bestShift = shift;
      }
    }
  }
  return begunAt(best, bestShift / count);
}

/** Walks along both, and cuts each where the other has a corner, unless it has one nearby itself. */
function cutAlike(sides: readonly Measured[]): Curve[][] {
  const cut: Curve[][] = [[], []];
  const indices = [0, 0];
  const parameters = [0, 0];
  const stopOf = (side: number, ahead: number): number => sides[side].stops[indices[side] + ahead];
  const isLast = (side: number): boolean => indices[side] === sides[side].curves.length - 1;
  while (indices[0] < sides[0].curves.length) {
    // The side that `leads` has the next corner.
    const leads = +(isLast(0) || (!isLast(1) && stopOf(1, 1) < stopOf(0, 1)));
    const corner = stopOf(leads, 1);
    const other = stopOf(1 - leads, 1);
    const reach = NEAR * Math.max(corner - stopOf(leads, 0), other - stopOf(1 - leads, 0));
    const meet = isLast(1 - leads)
      ? isLast(leads)
      : other - corner < Math.min(reach, Math.abs(stopOf(leads, 2) - other));
    sides.forEach((measured, side) => {
      const index = indices[side];
      const ends = meet || side === leads;
      const from = parameters[side];
      const to = ends ? 1 : Math.max(from, parameterAt(measured, index, corner));
      const curve = measured.curves[index];
      cut[side].push(ends && !from ? curve : partOf(curve, from, to));
      parameters[side] = ends ? 0 : to;
      indices[side] += +ends;
    });
  }
  return cut;
}

/**
 * Gives the curves of the start, and as many of the goal. Two loops keep their directions, on which their holes
 * depend. Subpaths with the same number of curves were likely drawn for one another, so those pair corner by corner.
 */
export function pairCurves(start: Subpath, goal: Subpath): Curve[][] {
  const [startLoops, goalLoops] = [start, goal].map(isLoop);
  // A loop that opens is cut where that suits the goal.
  if (startLoops && !goalLoops) return pairCurves(goal, start).reverse();
  const evenly = start.curves.length === goal.curves.length;
  const fixed = measure(start.curves, evenly);
  const ways = startLoops ? [goal.curves] : [goal.curves, reversed(goal.curves)];
  const measured = ways.map((curves) => measure(curves, evenly));
  return cutAlike([fixed, nearest(fixed, measured, goalLoops)]);
}
