import type { Euler, Object3D, Quaternion } from 'three';
import type { Changed, FrameValues } from '../kernel/targets/adapter.js';
import { RADIANS_PER_DEGREE } from './properties.js';

/** The XYZ angles of an object that keeps another order, and the orientation they stand for. */
interface Mirror {
  readonly angles: Euler;
  readonly orientation: Quaternion;
}

// Angles taken afresh from the quaternion each frame would flip as y passes 90 degrees.
const mirrors = /* @__PURE__ */ new WeakMap<Object3D, Mirror>();

/** Of the two triples for one orientation, an upright object's is the one that turns about y alone. */
function makeUpright(angles: Euler): Euler {
  const { x, y, z } = angles;
  if (Math.abs(x) + Math.abs(z) <= Math.PI) return angles;
  return angles.set(
    x - Math.sign(x) * Math.PI,
    (Math.sign(y) || 1) * Math.PI - y,
    z - Math.sign(z) * Math.PI,
  );
}

function mirrorOf(object: Object3D): Mirror {
  let mirror = mirrors.get(object);
  if (mirror === undefined || !mirror.orientation.equals(object.quaternion)) {
    const angles = makeUpright(object.rotation.clone().reorder('XYZ'));
    mirror = { angles, orientation: object.quaternion.clone() };
    mirrors.set(object, mirror);
  }
  return mirror;
}

let scratch: Quaternion | undefined;

/**
 * Whether three has worked an object's angles out from its quaternion, and has turned it over to keep y within
 * 90 degrees. Angles that were set as such give the very quaternion that the object has.
 */
function isTurnedOver({ rotation, quaternion }: Object3D): boolean {
  if (Math.abs(rotation.x) + Math.abs(rotation.z) <= Math.PI) return false;
  if (Math.abs(rotation.y) > Math.PI / 2) return false;
  return !(scratch ??= quaternion.clone()).setFromEuler(rotation).equals(quaternion);
}

/** The object's rotation in XYZ order, which is the order of the rotation channels. */
export function anglesOf(object: Object3D): Euler {
  if (object.rotation.order !== 'XYZ') return mirrorOf(object).angles;
  return isTurnedOver(object) ? makeUpright(object.rotation.clone()) : object.rotation;
}

/** One `set` for all axes, because three works out the quaternion again at each change. */
function setAngles(angles: Euler, values: FrameValues, changed: Changed): void {
  angles.set(
    changed.rotationX ? values.rotationX * RADIANS_PER_DEGREE : angles.x,
    changed.rotationY ? values.rotationY * RADIANS_PER_DEGREE : angles.y,
    changed.rotation ? values.rotation * RADIANS_PER_DEGREE : angles.z,
  );
}

export function writeRotation(object: Object3D, values: FrameValues, changed: Changed): void {
  const rotation = object.rotation;
  if (rotation.order === 'XYZ') {
    const setsAll = changed.rotationX && changed.rotationY && changed.rotation;
    if (!setsAll && isTurnedOver(object)) makeUpright(rotation);
    setAngles(rotation, values, changed);
    return;
  }
  const { angles, orientation } = mirrorOf(object);
  setAngles(angles, values, changed);
  object.quaternion.copy(orientation.setFromEuler(angles));
}
