import type { Color, EventDispatcher, Material, Object3D, PerspectiveCamera } from 'three';
import { DEGREES_PER_RADIAN, readNumber, writeNumber } from './properties.js';
import { TINT_CHANNELS, readColor, writeColor } from './three-color.js';
import { readLook, writeLook } from './three-look.js';
import { anglesOf, writeRotation } from './three-rotation.js';
import type { Adapter, BuiltInAdapter, Changed, FrameValues } from '../kernel/targets/adapter.js';

type ThreeObject = Object3D | Material;

// three announces disposal but keeps no flag. A mark on the object is far cheaper to ask about
// before each write than a WeakSet.
const DISPOSED = /* @__PURE__ */ Symbol('disposed');

function markDisposed(event: { target: object }): void {
  Object.defineProperty(event.target, DISPOSED, { value: true, configurable: true });
}

function isObject3D(target: object): target is Object3D {
  return (target as Partial<Object3D>).isObject3D === true;
}

function isColor(target: object): target is Color {
  return (target as Partial<Color>).isColor === true;
}

function readObject3D(object: Object3D, channel: string): number | undefined {
  switch (channel) {
    case 'x':
    case 'y':
    case 'z':
      return object.position[channel];
    case 'rotationX':
      return anglesOf(object).x * DEGREES_PER_RADIAN;
    case 'rotationY':
      return anglesOf(object).y * DEGREES_PER_RADIAN;
    case 'rotation':
      return anglesOf(object).z * DEGREES_PER_RADIAN;
    case 'scaleX':
      return object.scale.x;
    case 'scaleY':
      return object.scale.y;
    case 'scaleZ':
      return object.scale.z;
    default:
      return readNumber(object, channel);
  }
}

function readMaterial(material: Material, channel: string): number | undefined {
  const value = readNumber(material, channel);
  return channel === 'rotation' && value !== undefined ? value * DEGREES_PER_RADIAN : value;
}

function read(target: ThreeObject | Color, channel: string): number | undefined {
  if (isColor(target)) return readColor(target, channel);
  // three adds a listener only once, however often it is given.
  (target as EventDispatcher<{ dispose: object }>).addEventListener('dispose', markDisposed);
  switch (channel) {
    case 'visible':
      return target.visible ? 1 : 0;
    case 'opacity':
    case 'r':
    case 'g':
    case 'b':
      return readLook(target, channel);
    default:
      return isObject3D(target) ? readObject3D(target, channel) : readMaterial(target, channel);
  }
}

function writeOthers(target: ThreeObject, values: FrameValues, names: readonly string[]): void {
  for (let i = 0; i < names.length; i++) writeNumber(target, names[i], values[names[i]]);
  // A camera's fov, zoom, near and the rest do nothing until this is called.
  (target as Partial<PerspectiveCamera>).updateProjectionMatrix?.();
}

function write(target: ThreeObject | Color, values: FrameValues, changed: Changed): void {
  if (isObject3D(target)) {
    const position = target.position;
    if (changed.x) position.x = values.x;
    if (changed.y) position.y = values.y;
    if (changed.z) position.z = values.z;
    if (changed.rotation || changed.rotationX || changed.rotationY) {
      writeRotation(target, values, changed);
    }
    if (changed.scaleX) target.scale.x = values.scaleX;
    if (changed.scaleY) target.scale.y = values.scaleY;
    if (changed.scaleZ) target.scale.z = values.scaleZ;
  } else if (isColor(target)) {
    return writeColor(target, values, changed);
  } else if (changed.rotation) {
    writeNumber(target, 'rotation', values.rotation / DEGREES_PER_RADIAN);
  }
  if (changed.visible) target.visible = values.visible !== 0;
  if (changed.opacity || changed.r || changed.g || changed.b) writeLook(target, values, changed);
  if (changed.others.length !== 0) writeOthers(target, values, changed.others);
}

const adapter: BuiltInAdapter<ThreeObject | Color> = {
  matches: (target) =>
    isObject3D(target) || isColor(target) || (target as Partial<Material>).isMaterial === true,
  read,
  write,
  remove(target) {
    if (isObject3D(target)) target.removeFromParent();
  },
  destroyed: (target) => (target as { [DISPOSED]?: true })[DISPOSED] === true,
  revive: (target) => void Reflect.deleteProperty(target, DISPOSED),
  tintChannelsOf: (target) => (isColor(target) ? TINT_CHANNELS : undefined),
};

/**
 * Animates three.js objects (meshes, groups, lights, cameras), materials and colours. Degrees become
 * radians, `opacity` and the sRGB bytes `r` `g` `b` go to the material or the light, and any other
 * numeric property (`fov`, `intensity`, `roughness`) goes by its own name. `dispose()` ends the
 * runs that an object has then.
 * @example
 * const runtime = createRuntime({ adapters: [threeAdapter] });
 * runtime.run(camera, orbitCamera(8, { center: { x: 0, y: 0, z: 0 }, radius: 9, deltaAngleZ: 360 }));
 */
export const threeAdapter: Adapter<Object3D | Material> = adapter;
