import { refuseLimit } from '../../check.js';
import { LIMITS } from '../../limits.js';
import { traceArc } from './arc.js';
import { between, type Arc, type Point2D, type Segment } from './parse.js';

/** A point or a direction. Without `z` it lies in the plane. */
export interface Vector extends Point2D {
  readonly z?: number | undefined;
}

/** A straight line that stands in for a short part of the path, and the path's tangents there. */
export interface Chord {
  readonly from: Vector;
  readonly to: Vector;
  readonly startTangent: Vector;
  readonly endTangent: Vector;
}

/** How far a chord may lie from its curve. */
const MAX_DISTANCE = 0.05;
/** How far the tangent may turn along one chord, in radians: 3 degrees. */
const MAX_TURN = 0.0523;
/** At a cusp the tangent flips however short the chord, so halving for the turn has to end. */
const TURN_DEPTH = 16;
/** Halving goes this deep only for coordinates so large that rounding exceeds MAX_DISTANCE. */
const DISTANCE_DEPTH = 32;

function mustSplit(distance: number, turn: number, depth: number): boolean {
  // Halving a chord quarters its distance, so a hopeless curve is known before it is flattened.
  if (Math.sqrt(distance / MAX_DISTANCE) > LIMITS.pathPoints)
    refuseLimit('followPath', 'pathPoints');
  return (
    (distance > MAX_DISTANCE && depth < DISTANCE_DEPTH) || (turn > MAX_TURN && depth < TURN_DEPTH)
  );
}

function difference(from: Vector, to: Vector): Vector {
  return { x: to.x - from.x, y: to.y - from.y, z: (to.z ?? 0) - (from.z ?? 0) };
}

export function distanceBetween(from: Vector, to: Vector): number {
  return Math.hypot(to.x - from.x, to.y - from.y, (to.z ?? 0) - (from.z ?? 0));
}

function angleBetween(a: Point2D, b: Point2D): number {
  return Math.abs(Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));
}

function distanceToChord(point: Point2D, from: Point2D, to: Point2D): number {
  const { x, y } = difference(from, to);
  const fraction = ((point.x - from.x) * x + (point.y - from.y) * y) / (x * x + y * y) || 0;
  return distanceBetween(point, between(from, to, Math.min(1, Math.max(0, fraction))));
}

/** The chord of a straight line. */
export function straight(from: Vector, to: Vector): Chord {
  const tangent = difference(from, to);
  return { from, to, startTangent: tangent, endTangent: tangent };
}

function* flattenCubic(
  a: Point2D,
  b: Point2D,
  c: Point2D,
  d: Point2D,
  depth: number,
): Generator<Chord, void> {
  // A control point on top of its neighbour, give or take rounding, says nothing of direction.
  const noise = 1e-9 * (distanceBetween(a, b) + distanceBetween(b, c) + distanceBetween(c, d));
  const legs = [difference(a, b), difference(b, c), difference(c, d)].filter(
    (leg) => Math.hypot(leg.x, leg.y) > noise,
  );
  // The curve stays within its control polygon's hull, and turns no more than the polygon does.
  const distance = Math.max(distanceToChord(b, a, d), distanceToChord(c, a, d));
  const turn = legs.reduce((sum, leg, index) => sum + angleBetween(legs[index - 1] ?? leg, leg), 0);
  if (!mustSplit(distance, turn, depth)) {
    const whole = difference(a, d);
    yield { from: a, to: d, startTangent: legs[0] ?? whole, endTangent: legs.at(-1) ?? whole };
    return;
  }
  const ab = between(a, b, 0.5);
  const bc = between(b, c, 0.5);
  const cd = between(c, d, 0.5);
  const abc = between(ab, bc, 0.5);
  const bcd = between(bc, cd, 0.5);
  const middle = between(abc, bcd, 0.5);
  yield* flattenCubic(a, ab, abc, middle, depth + 1);
  yield* flattenCubic(middle, bcd, cd, d, depth + 1);
}

function flattenArc(arc: Arc): Generator<Chord, void> {
  const { sweep, radius, tangentAt, pointAt } = traceArc(arc);

  function* split(start: number, end: number, depth: number): Generator<Chord, void> {
    const startTangent = tangentAt(start);
    const endTangent = tangentAt(end);
    const distance = radius * 2 * Math.sin((end - start) / 4) ** 2;
    // Past half a lap the end tangents come together again, and no longer measure the turn.
    const turn = end - start > Math.PI ? Math.PI : angleBetween(startTangent, endTangent);
    if (mustSplit(distance, turn, depth)) {
      yield* split(start, (start + end) / 2, depth + 1);
      yield* split((start + end) / 2, end, depth + 1);
    } else {
      yield { from: pointAt(start), to: pointAt(end), startTangent, endTangent };
    }
  }
  return split(0, sweep, 0);
}

/** Turns segments into chords, in order. A move gives a chord of no length. */
export function* flatten(segments: Iterable<Segment>): Generator<Chord, void> {
  for (const segment of segments) {
    if (segment.kind === 'move') yield straight(segment.to, segment.to);
    else if (segment.kind === 'line') yield straight(segment.from, segment.to);
    else if (segment.kind === 'cubic') yield* flattenCubic(...segment.points, 0);
    else yield* flattenArc(segment);
  }
}
