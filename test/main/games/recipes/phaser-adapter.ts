// phaser-adapter.ts
import * as Phaser from 'phaser';
import type { Adapter } from 'tickwright';

const SHIFTS = { r: 16, g: 8, b: 0 };
const byte = (tint: number, shift: number) => (tint >> shift) & 255;

// An image has all that is used here. Containers, shapes and graphics have no tint.
export const phaserAdapter: Adapter<Phaser.GameObjects.Image> = {
  matches: (target) => target instanceof Phaser.GameObjects.GameObject,
  read(object, channel) {
    // Phaser keeps `angle` within 180 degrees either way.
    if (channel === 'rotation') return object.angle;
    if (channel === 'opacity') return object.alpha;
    if (channel === 'visible') return object.visible ? 1 : 0;
    if (channel === 'r' || channel === 'g' || channel === 'b') {
      if (!object.setTint) throw new TypeError(`A ${object.type} has no tint.`);
      return byte(object.tintTopLeft, SHIFTS[channel]);
    }
    if (channel === 'frame') throw new TypeError('Use Phaser’s animations for frames.');
    const value: unknown = Reflect.get(object, channel);
    return typeof value === 'number' ? value : undefined;
  },
  write(object, values, changed) {
    if (changed.x) object.x = values.x;
    if (changed.y) object.y = values.y;
    if (changed.rotation) object.angle = values.rotation;
    if (changed.scaleX) object.scaleX = values.scaleX;
    if (changed.scaleY) object.scaleY = values.scaleY;
    if (changed.opacity) object.alpha = values.opacity;
    if (changed.visible) object.visible = values.visible !== 0;
    if (changed.r || changed.g || changed.b) {
      const r = changed.r ? Math.round(values.r) : byte(object.tintTopLeft, 16);
      const g = changed.g ? Math.round(values.g) : byte(object.tintTopLeft, 8);
      const b = changed.b ? Math.round(values.b) : byte(object.tintTopLeft, 0);
      object.setTint((r << 16) | (g << 8) | b);
    }
    for (const name of changed.others) Reflect.set(object, name, values[name]);
  },
  remove: (object) => object.destroy(),
  destroyed: (object) => !object.scene,
};
