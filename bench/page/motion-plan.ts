// The motion that every contender is given: the same numbers on each run, different for each node.

export interface Pose {
  x: number;
  y: number;
  rotation: number;
}

/** Where each node starts and goes, and in how many seconds. Rotation is in degrees. */
export interface MotionPlan {
  from: Pose[];
  to: Pose[];
  seconds: number[];
}

export const RADIANS = Math.PI / 180;

/** The easing of every scene. It moves from the first frame, which the movement check needs. */
export const quadOut = (t: number): number => t * (2 - t);

/** A number in 0..1 that spreads evenly as the index grows. Each `axis` gives another order. */
export function spread(index: number, axis: number): number {
  return ((index + 1) * Math.sqrt(2 + axis * 1.37)) % 1;
}

/** By default, long enough that the slowest peer is still moving when it is measured. */
export function planMotion(count: number, shortestSeconds = 120): MotionPlan {
  const each = <T>(make: (index: number) => T): T[] =>
    Array.from({ length: count }, (_, index) => make(index));
  return {
    from: each((i) => ({ x: spread(i, 0) * 100, y: spread(i, 1) * 100, rotation: spread(i, 2) })),
    to: each((i) => ({
      x: 1000 + spread(i, 3) * 1000,
      y: 1000 + spread(i, 4) * 1000,
      rotation: 90 + spread(i, 5) * 80,
    })),
    seconds: each((i) => shortestSeconds * (1 + spread(i, 6))),
  };
}

export function objectsAt(poses: Pose[]): Pose[] {
  return poses.map(({ x, y, rotation }) => ({ x, y, rotation }));
}

/** One array for each of x, y and rotation. */
export function columnsOf(poses: Pose[]): Record<keyof Pose, Float32Array> {
  return {
    x: Float32Array.from(poses, (pose) => pose.x),
    y: Float32Array.from(poses, (pose) => pose.y),
    rotation: Float32Array.from(poses, (pose) => pose.rotation),
  };
}
