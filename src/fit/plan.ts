import { OPACITY, ROTATION, SCALE_X, SKEW_X } from '../channels.js';
import type { Key } from './key.js';

/** The keyframes of one element's transform, or of its opacity. */
export interface Plan {
  /** The commands that asked for it. */
  readonly seq: number;
  readonly slot: number;
  /** The channels whose values each key holds, lowest first. */
  readonly mask: number;
  /** When the first key is due, in ms since the epoch. */
  readonly time: number;
  /** The ms in one unit of the keys' times. */
  readonly unit: number;
  /** Fewer than two if nothing is going to move. */
  readonly keys: readonly Key[];
  /** What follows the last key: nothing more, the first key again, or a plan yet to be asked for. */
  readonly sequel: 'rest' | 'loop' | 'more';
}

/** Motion that does not loop is planned this far ahead, and again when half of it has been shown. */
export const HORIZON_SECONDS = 22;

/** How far keyframes may be from the engine, by channel id: in pixels, degrees, scale and opacity. */
export function toleranceOf(channel: number): number {
  if (channel < ROTATION) return 0.5;
  return channel < SCALE_X || (channel >= SKEW_X && channel < OPACITY) ? 0.25 : 0.005;
}
