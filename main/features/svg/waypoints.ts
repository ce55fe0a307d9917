import { between, clamp, distance, lengthOf, pointAt, sum, type Curve } from './curve.js';

/** The x and y of a point of a path, those of the direction there, and its stop: how far along the path it is. */
export type Waypoint = readonly number[];
const STOP = 4;

/** A path of one curve has this many chords, which keeps them within about 1/50,000 of its length from it. */
const CHORDS = 200;
/** A direction is taken over this much of a curve, since at a control point that lies on its end it has none. */
const GLANCE = 1e-4;
/** A part that ends on a corner must not be turned round it by rounding. */
const ROUNDING = 1e-9;

/** Points along curves, with stops from 0 to 1. A corner or a gap is two waypoints at one stop. */
function waypointsAlong(curves: readonly Curve[]): Waypoint[] {
  const lengths = curves.map((curve) => lengthOf(curve, 4));
  const total = sum(lengths);
  const waypoints: Waypoint[] = [];
  let travelled = 0;
  curves.forEach((curve, index) => {
    const chords = Math.ceil(CHORDS * Math.sqrt(lengths[index] / total));
    for (let chord = 0; chords && chord <= chords; chord++) {
      const [behind, point, ahead] = [-GLANCE, 0, GLANCE].map((offset) =>
        pointAt(curve, clamp(chord / chords + offset)),
      );
      const span = distance(behind, ahead) || 1;
      if (chord) travelled += distance(waypoints.at(-1)!, point);
      waypoints.push([...point, ...ahead.map((at, axis) => (at - behind[axis]) / span), travelled]);
    }
  });
  return waypoints.map((waypoint) => waypoint.with(STOP, waypoint[STOP] / travelled));
}

/**
 * The waypoints from one fraction of a path to another, with stops from 0 to 1. Beyond its ends the path begins
 * again. A path of no length has none.
 */
export function waypointsOf(curves: readonly Curve[], start: number, end: number): Waypoint[] {
  const lap = waypointsAlong(curves);
  if (!lap.length) return lap;
  const [least, most] = [Math.min(start, end), Math.max(start, end)];
  const laps: Waypoint[] = [];
  // A part of no length at the path's end is there, and not at the start of the next lap.
  let count = least === most && least > 0 ? Math.ceil(least) - 1 : Math.floor(least);
  do for (const waypoint of lap) laps.push(waypoint.with(STOP, waypoint[STOP] + count));
  while (++count < most);

  const cutAt = (stop: number, index: number): Waypoint => {
    const [from, to] = [laps[index - 1], laps[index]];
    const part = clamp((stop - from[STOP]) / (to[STOP] - from[STOP]) || 0);
    return from.map((value, at) => between(value, to[at], part)).with(STOP, stop);
  };
  const last = laps.findIndex((waypoint) => waypoint[STOP] > most - ROUNDING) || 1;
  const first = Math.min(
    last,
    laps.findLastIndex((waypoint) => waypoint[STOP] < least + ROUNDING) + 1,
  );
  const part = [cutAt(least, first), ...laps.slice(first, last), cutAt(most, last)];
  const sense = end < start ? -1 : 1;
  return (sense < 0 ? part.reverse() : part).map(([x, y, aheadX, aheadY, stop], index) => [
    x,
    y,
    aheadX * sense,
    aheadY * sense,
    start === end ? index : Math.abs((stop - start) / (end - start)),
  ]);
}
