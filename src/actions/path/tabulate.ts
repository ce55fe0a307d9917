import { distanceBetween, type Chord, type Vector } from './flatten.js';

interface Placement {
  readonly point: Vector;
  readonly rotation: number;
  readonly rotationY: number;
}

interface Waypoint extends Placement {
  readonly travelled: number;
}

/** Headings closer than this many degrees are a smooth join, not a corner. */
const SAME_HEADING = 1e-6;

function degreesOf(y: number, x: number): number {
  return (Math.atan2(y, x) * 180) / Math.PI;
}

/** Adds whole turns to an angle, to bring it as near as can be to the previous one. */
function unwrapAngle(degrees: number, previous: number | undefined): number {
  return previous === undefined ? degrees : degrees + 360 * Math.round((previous - degrees) / 360);
}

function facingInPlane(
  point: Vector,
  { x, y }: Vector,
  previous: Placement | undefined,
): Placement {
  return { point, rotation: unwrapAngle(degreesOf(y, x), previous?.rotation), rotationY: 0 };
}

/** In XYZ order with no turn about x, `rotationY` steers and `rotation` climbs, so +y stays up. */
function facingInSpace(
  point: Vector,
  { x, y, z = 0 }: Vector,
  previous: Placement | undefined,
): Placement {
  const level = Math.hypot(x, z);
  // Straight up or down any steering faces the right way, so the last one is kept.
  const steering = level === 0 ? (previous?.rotationY ?? 0) : degreesOf(0 - z, x);
  return {
    point,
    rotation: degreesOf(y, level),
    rotationY: unwrapAngle(steering, previous?.rotationY),
  };
}

function differ(a: Placement, b: Placement, orient: boolean): boolean {
  const turn = Math.abs(a.rotation - b.rotation) + Math.abs(a.rotationY - b.rotationY);
  return distanceBetween(a.point, b.point) > 0 || (orient && turn > SAME_HEADING);
}

/**
 * Lays one or more chords out by distance travelled, which is what makes the speed constant. A gap
 * or a corner is two waypoints at one stop. A path of no length stays at its last point, and gives
 * no rotation.
 */
export function tabulate(
  chords: readonly Chord[],
  orient: boolean,
): { stops: number[]; columns: Record<string, number[]> } {
  const last = chords.at(-1)!.to;
  const spatial = last.z !== undefined;
  const facing = spatial ? facingInSpace : facingInPlane;
  const waypoints: Waypoint[] = [];
  let travelled = 0;
  for (const { from, to, startTangent, endTangent } of chords) {
    const length = distanceBetween(from, to);
    if (length === 0) continue;
    const previous = waypoints.at(-1);
    const start = facing(from, startTangent, previous);
    if (!previous || differ(previous, start, orient)) waypoints.push({ ...start, travelled });
    travelled += length;
    waypoints.push({ ...facing(to, endTangent, start), travelled });
  }

  const moves = travelled > 0;
  const points = moves ? waypoints.map((waypoint) => waypoint.point) : [last, last];
  const columns: Record<string, number[]> = {
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
  };
  if (spatial) columns.z = points.map((point) => point.z ?? 0);
  if (orient && moves) {
    columns.rotation = waypoints.map((waypoint) => waypoint.rotation);
    if (spatial) {
      columns.rotationX = waypoints.map(() => 0);
      columns.rotationY = waypoints.map((waypoint) => waypoint.rotationY);
    }
  }
  return {
    stops: moves ? waypoints.map((waypoint) => waypoint.travelled / travelled) : [0, 1],
    columns,
  };
}
