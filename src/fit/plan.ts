import { OPACITY, ROTATION, SCALE_X, SKEW_X } from '../channels.js';

/**
 * Motion that does not loop is planned this far ahead, and again when half of it has been shown.
 */
export const HORIZON_SECONDS = 22;

/**
 * How far keyframes may be from the engine, by channel id: in pixels, degrees, scale and opacity.
 */
export function toleranceOf(channel: number): number {
  if (channel < ROTATION) return 0.5;
  return channel < SCALE_X || (channel >= SKEW_X && channel < OPACITY) ? 0.25 : 0.005;
}
