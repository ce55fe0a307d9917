import type { Color, RGB } from 'three';
import type { Changed, FrameValues } from '../kernel/targets/adapter.js';
import { readNumber, writeNumber } from './properties.js';

// A colour's own `r`, `g` and `b` are linear and go up to 1, and `to` writes them as it does on any object. So a tint,
// which is in sRGB bytes, has channels of its own.

export const TINT_CHANNELS: readonly string[] = ['srgbRed', 'srgbGreen', 'srgbBlue'];
const PARTS = ['r', 'g', 'b'] as const;

const srgb: RGB = { r: 0, g: 0, b: 0 };

export function readColor(color: Color, channel: string): number | undefined {
  const part = PARTS[TINT_CHANNELS.indexOf(channel)];
  return part ? color.getRGB(srgb, 'srgb')[part] * 255 : readNumber(color, channel);
}

export function writeColor(color: Color, values: FrameValues, changed: Changed): void {
  for (const part of PARTS) if (changed[part]) color[part] = values[part];
  for (const name of changed.others) {
    const part = PARTS[TINT_CHANNELS.indexOf(name)];
    if (!part) {
      writeNumber(color, name, values[name]);
      continue;
    }
    // The others are put back as they were: three's round trip through sRGB is not exact.
    const { r, g, b } = color;
    const level = Math.min(Math.max(values[name] / 255, 0), 1);
    const linear = color.setRGB(level, level, level, 'srgb')[part];
    color.setRGB(r, g, b)[part] = linear;
  }
}
