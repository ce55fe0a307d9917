import { distanceBetween, type Chord, type Vector } from './flatten.js';

interface Pose {
  readonly point: Vector;
  readonly rotation: number;
  readonly rotationY: number;
}

interface Row extends Pose {
  readonly travelled: number;
}

/** Headings closer than this many degrees are a smooth join, not a corner. */
const SAME_HEADING = 1e-6;

function degreesOf(y: number, x: number): number {
  return (Math.atan2(y, x) * 180) / Math.PI;
}

function nearestLap(degrees: number, previous: number | undefined): number {
  return previous === undefined ? degrees : degrees + 360 * Math.round((previous - degrees) / 360);
}

function facingInPlane(point: Vector, { x, y }: Vector, previous: Pose | undefined): Pose {
  return { point, rotation: nearestLap(degreesOf(y, x), previous?.rotation), rotationY: 0 };
}

/** In XYZ order with no turn about x, `rotationY` steers and `rotation` climbs, so +y stays up. */
function facingInSpace(point: Vector, { x, y, z = 0 }: Vector, previous: Pose | undefined): Pose {
  const level = Math.hypot(x, z);
  // Straight up or down any steering faces the right way, so the last one is kept.
  const steering = level === 0 ? (previous?.rotationY ?? 0) : degreesOf(0 - z, x);
  return {
    point,
    rotation: degreesOf(y, level),
    rotationY: nearestLap(steering, previous?.rotationY),
  };
}

function differ(a: Pose, b: Pose, orient: boolean): boolean {
  const turn = Math.abs(a.rotation - b.rotation) + Math.abs(a.rotationY - b.rotationY);
  return distanceBetween(a.point, b.point) > 0 || (orient && turn > SAME_HEADING);
}

/**
 * Lays one or more chords out by distance travelled, which is what makes the speed constant. A gap
 * or a corner is two rows at one stop. A path of no length holds its last point and faces nowhere.
 */
export function tabulate(
  chords: readonly Chord[],
  orient: boolean,
): { stops: number[]; columns: Record<string, number[]> } {
  const last = chords.at(-1)!.to;
  const spatial = last.z !== undefined;
  const facing = spatial ? facingInSpace : facingInPlane;
  const rows: Row[] = [];
  let travelled = 0;
  for (const { from, to, startTangent, endTangent } of chords) {
    const length = distanceBetween(from, to);
    if (length === 0) continue;
    const previous = rows.at(-1);
    const start = facing(from, startTangent, previous);
    if (!previous || differ(previous, start, orient)) rows.push({ ...start, travelled });
    travelled += length;
    rows.push({ ...facing(to, endTangent, start), travelled });
  }

  const moves = travelled > 0;
  const points = moves ? rows.map((row) => row.point) : [last, last];
  const columns: Record<string, number[]> = {
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
  };
  if (spatial) columns.z = points.map((point) => point.z ?? 0);
  if (orient && moves) {
    columns.rotation = rows.map((row) => row.rotation);
    if (spatial) {
      columns.rotationX = rows.map(() => 0);
      columns.rotationY = rows.map((row) => row.rotationY);
    }
  }
  return { stops: moves ? rows.map((row) => row.travelled / travelled) : [0, 1], columns };
}
