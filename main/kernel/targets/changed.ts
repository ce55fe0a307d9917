import type { Changed } from './adapter.js';

/** The flags are written out, since an object built key by key becomes a hash table, which adapters read slowly. */
export function changedOf(mask: number, others: readonly string[]): Changed {
  const has = (channel: number): boolean => !!(mask & (1 << channel));
  // prettier-ignore
  return {
    x: has(0), y: has(1), z: has(2), rotation: has(3), rotationX: has(4), rotationY: has(5),
    scaleX: has(6), scaleY: has(7), scaleZ: has(8), skewX: has(9), skewY: has(10),
    opacity: has(11), r: has(12), g: has(13), b: has(14), visible: has(15), others,
  };
}
