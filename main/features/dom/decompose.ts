type Vector = [number, number, number];

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c]: Vector, [d, e, f]: Vector): Vector => [
  b * f - c * e,
  c * d - a * f,
  a * e - b * d,
];
const divide = (vector: Vector, by: number): Vector => vector.map((part) => part / by) as Vector;
// Adding zero turns -0 into 0, and so half a turn into 180 rather than -180.
const angle = (y: number, x: number): number => (Math.atan2(y + 0, x) * 180) / Math.PI;

/** Splits the 16 numbers of a matrix into the transform channels. Perspective is dropped. */
export function decompose(numbers: readonly number[]): number[] {
  const column = (index: number): Vector => numbers.slice(index * 4, index * 4 + 3) as Vector;
  const right = column(0);
  const down = column(1);
  const out = column(2);
  // A mirror goes to the axis that points backwards, so that `scaleX(-1)` is not half a turn.
  const mirrored = dot(cross(right, down), out) < 0;
  const flipX = mirrored && right[0] < down[1];
  const scaleX = Math.hypot(...right) * (flipX ? -1 : 1);
  const xAxis: Vector = scaleX ? divide(right, scaleX) : [1, 0, 0];
  const normal = cross(xAxis, down);
  const scaleY = Math.hypot(...normal) * (mirrored && !flipX ? -1 : 1);
  const zAxis: Vector = scaleY ? divide(normal, scaleY) : [0, 0, 1];
  const yAxis = cross(zAxis, xAxis);
  // Of the two Euler triples for one orientation, `rotateY(180deg)` wants the one past 90 degrees.
  const side = zAxis[2] < 0 && xAxis[0] < 0 ? -1 : 1;
  const cosY = Math.hypot(zAxis[1], zAxis[2]);
  const edgeOn = cosY < 1e-5;
  return [
    ...column(3),
    edgeOn ? angle(yAxis[2], yAxis[1]) : angle(-zAxis[1] * side, zAxis[2] * side),
    angle(zAxis[0], cosY * side),
    edgeOn ? 0 : angle(-yAxis[0] * side, xAxis[0] * side),
    scaleY && angle(dot(xAxis, down) / scaleY, 1),
    0,
    scaleX,
    scaleY,
    dot(out, zAxis),
    // Computed matrices have six digits: what lies beyond is noise.
  ].map((value) => Math.round(value * 1e4) / 1e4 + 0);
}
