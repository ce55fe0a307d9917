import { RADIANS } from './rotation.js';

// The numbers that a chase is worked out in. They travel in an array, since a fraction passed to a call is boxed.
/** The way to the target along x, y and z. A step leaves its own move in these three. */
export const WAY = 0;
/** Degrees from +x towards +y. A step turns it. */
export const HEADING = 3;
export const CHASE_SPEED = 4;
/** Degrees a second, or Infinity for a chaser that needs no heading. */
export const TURN_RATE = 5;
export const CHASE_SECONDS = 6;
export const CHASE_WORDS = 7;

/** A longer step, such as a seek's, is cut up so that its turn is a curve. */
const LONGEST_SECONDS = 1 / 20;
const MOST_CUTS = 1000;

/** Takes one step of a chase. A chaser that needs no heading stops on its target. */
export function stepChase(io: Float64Array): void {
  const reach = io[CHASE_SPEED] * io[CHASE_SECONDS];
  const wayX = io[WAY];
  const wayY = io[WAY + 1];
  if (io[TURN_RATE] === Infinity) {
    const distance = Math.sqrt(wayX * wayX + wayY * wayY + io[WAY + 2] * io[WAY + 2]);
    if (distance > reach) for (let axis = 0; axis < 3; axis++) io[WAY + axis] *= reach / distance;
    return;
  }
  const cuts = Math.min(Math.ceil(io[CHASE_SECONDS] / LONGEST_SECONDS), MOST_CUTS);
  const mostTurn = (io[TURN_RATE] * io[CHASE_SECONDS]) / cuts;
  let movedX = 0;
  let movedY = 0;
  for (let cut = 0; cut < cuts; cut++) {
    const gap = Math.atan2(wayY - movedY, wayX - movedX) / RADIANS - io[HEADING];
    const shortest = gap - 360 * Math.round(gap / 360);
    io[HEADING] += Math.min(Math.max(shortest, -mostTurn), mostTurn);
    movedX += (Math.cos(io[HEADING] * RADIANS) * reach) / cuts;
    movedY += (Math.sin(io[HEADING] * RADIANS) * reach) / cuts;
  }
  io[WAY] = movedX;
  io[WAY + 1] = movedY;
  io[WAY + 2] = 0;
}
