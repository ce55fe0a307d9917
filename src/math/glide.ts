/** A free glide slows by a factor of e this many times in its length. */
const DECAYS = 6;
// These are the rates of springs, in units of the rate at which a free glide slows.
const BOUNCE_RATE = 5;
const SNAP_RATE = 3.5;

/** A grid of 0 is none. With `points`, it ends on the nearest of them that is within the bounds. */
export type GlideParams = readonly [
  velocity: number,
  min: number,
  max: number,
  grid: number,
  ...points: number[],
];

/** Where a glide would stop with no bounds and no snapping. */
export function freeEnd(start: number, velocity: number, duration: number): number {
  return start + (velocity * duration) / DECAYS;
}

/** Where a glide ends that would otherwise stop at `free`. */
export function goalOf([, min, max, grid, ...points]: GlideParams, free: number): number {
  const bounded = Math.min(Math.max(free, min), max);
  const below = Math.floor(bounded / grid) * grid;
  let goal: number | undefined;
  for (const point of grid ? [below, below + grid] : points) {
    const isNearer = goal === undefined || Math.abs(point - bounded) < Math.abs(goal - bounded);
    if (point >= min && point <= max && isNearer) goal = point;
  }
  return goal ?? bounded;
}

/** A glide's value at a part of its duration. It sets off at exactly its velocity, and ends exactly on its goal. */
export function glideAt(
  params: GlideParams,
  start: number,
  duration: number,
  part: number,
): number {
  const [velocity, min, max] = params;
  const free = freeEnd(start, velocity, duration);
  const goal = goalOf(params, free);
  if (part >= 1) return goal;
  const reach = free - start;
  const way = goal - start;
  const hitsBound = reach > 0 ? goal === max : reach < 0 && goal === min;
  const bounces = hitsBound && way / reach >= 0 && way / reach < 1;
  // A critically damped spring at the rate `ratio` is a plain decay to the goal. One that has further to go than
  // its velocity would take it must be pulled there.
  const ratio = reach / way || 0;
  const rate =
    ratio >= 1 ? Math.min(ratio, BOUNCE_RATE) : SNAP_RATE - (SNAP_RATE - 1) * Math.max(ratio, 0);

  /** How far it is from the goal after some decays. */
  function offsetAt(time: number): number {
    if (!bounces) return ((reach - rate * way) * time - way) * Math.exp(-rate * time);
    const sinceHit = time + Math.log(1 - way / reach);
    if (sinceHit < 0) return reach * (1 - Math.exp(-time)) - way;
    return (reach - way) * sinceHit * Math.exp(-BOUNCE_RATE * sinceHit);
  }

  return part > 0 ? goal + offsetAt(part * DECAYS) - offsetAt(DECAYS) * part ** 2 : start;
}
