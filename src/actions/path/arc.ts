import type { Arc, Point2D } from './parse.js';

/** An arc as a function of the angle that it has swept, in radians, on the circle that its ellipse is stretched from. */
export interface TracedArc {
  /** The angle at the arc's end. */
  readonly sweep: number;
  /** The larger of the radii. */
  readonly radius: number;
  /** How far the point moves for each radian. */
  readonly tangentAt: (angle: number) => Point2D;
  readonly pointAt: (angle: number) => Point2D;
}

export function traceArc(arc: Omit<Arc, 'kind'>): TracedArc {
  const { from, to } = arc;
  const cos = Math.cos((arc.tiltDegrees * Math.PI) / 180);
  const sin = Math.sin((arc.tiltDegrees * Math.PI) / 180);

  // Work where the ellipse is the unit circle. Radii too short to span the ends grow until they do.
  const span = { x: to.x - from.x, y: to.y - from.y };
  const spanX = (cos * span.x + sin * span.y) / arc.radiusX;
  const spanY = (cos * span.y - sin * span.x) / arc.radiusY;
  const halfSpan = Math.hypot(spanX, spanY) / 2;
  const radiusX = arc.radiusX * Math.max(1, halfSpan);
  const radiusY = arc.radiusY * Math.max(1, halfSpan);
  const shortSweep = 2 * Math.asin(Math.min(1, halfSpan));
  const sweep = arc.large ? 2 * Math.PI - shortSweep : shortSweep;
  const sense = arc.clockwise ? 1 : -1;
  const startHeading = Math.atan2(spanY, spanX) - (sense * sweep) / 2;

  const tangentAt = (angle: number): Point2D => {
    const x = radiusX * Math.cos(startHeading + sense * angle);
    const y = radiusY * Math.sin(startHeading + sense * angle);
    return { x: cos * x - sin * y, y: sin * x + cos * y };
  };
  // A point is measured from the start, since the centre loses precision when radii are huge.
  const pointAt = (angle: number): Point2D => {
    if (angle === sweep) return to;
    const { x, y } = tangentAt(angle / 2);
    const length = 2 * Math.sin(angle / 2);
    return { x: from.x + x * length, y: from.y + y * length };
  };
  return { sweep, radius: Math.max(radiusX, radiusY), tangentAt, pointAt };
}
