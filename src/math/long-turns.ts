// A batch's values are float32, in which an angle that grows without end would come to move in steps.

import { isAngle } from '../channels.js';

/** From here on, a float32 is coarser than an eighth of a degree. */
export const COARSE_DEGREES = 2 ** 20;
/** What is dropped from a coarse angle, as often as it goes: the most whole turns that are under 2¹² degrees. */
export const DROPPED_DEGREES = 11 * 360;

/** A channel's value as a batch shows it. */
export function withoutLongTurns(channel: number, value: number): number {
  if (Math.abs(value) < COARSE_DEGREES || !isAngle(channel)) return value;
  return value - Math.trunc(value / DROPPED_DEGREES) * DROPPED_DEGREES;
}
