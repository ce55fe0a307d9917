import type { Color, Material, Object3D, RGB } from 'three';
import type { Changed, FrameValues } from '../kernel/targets/adapter.js';

/** What holds a colour or an opacity: a material, or a light. */
interface Surface {
  color?: Color;
  opacity?: number;
  transparent?: boolean;
  needsUpdate?: boolean;
}

const srgb: RGB = { r: 0, g: 0, b: 0 };

function surfacesOf(target: Object3D | Material): Surface | Surface[] {
  return (target as { material?: Surface | Surface[] }).material ?? (target as Surface);
}

/** Of several materials, the first speaks for all. */
export function readLook(
  target: Object3D | Material,
  channel: 'opacity' | 'r' | 'g' | 'b',
): number {
  const surfaces = surfacesOf(target);
  const surface = Array.isArray(surfaces) ? surfaces[0] : surfaces;
  if (channel === 'opacity' && surface?.opacity !== undefined) return surface.opacity;
  if (channel !== 'opacity' && surface?.color?.isColor) {
    return surface.color.getRGB(srgb, 'srgb')[channel] * 255;
  }
  // `undefined` would start the channel from its default, and the run would show nothing.
  throw new TypeError(
    `threeAdapter: a ${target.type} has no "${channel}". Animate a mesh or material that has.`,
  );
}

function writeSurface(surface: Surface, values: FrameValues, changed: Changed): void {
  if (changed.opacity) {
    surface.opacity = values.opacity;
    // three ignores the opacity of a material that is not transparent.
    if (values.opacity < 1 && surface.transparent === false) {
      surface.transparent = true;
      surface.needsUpdate = true;
    }
  }
  const color = surface.color;
  if (color === undefined || !(changed.r || changed.g || changed.b)) return;
  // The others are put back as they were: three's round trip through sRGB is not exact.
  const { r, g, b } = color;
  color.setRGB(values.r / 255, values.g / 255, values.b / 255, 'srgb');
  if (!changed.r) color.r = r;
  if (!changed.g) color.g = g;
  if (!changed.b) color.b = b;
}

export function writeLook(
  target: Object3D | Material,
  values: FrameValues,
  changed: Changed,
): void {
  const surfaces = surfacesOf(target);
  if (!Array.isArray(surfaces)) writeSurface(surfaces, values, changed);
  else for (let i = 0; i < surfaces.length; i++) writeSurface(surfaces[i], values, changed);
}
