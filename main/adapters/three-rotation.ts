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

function mirrorOf(object: Object3D): Mirror {
  let mirror = mirrors.get(object);
  if (mirror === undefined || !mirror.orientation.equals(object.quaternion)) {
    const angles = object.rotation.clone().reorder('XYZ');
    const { x, y, z } = angles;
    // Of the two triples for one orientation, an upright object's is the one that turns about y alone.
    if (Math.abs(x) + Math.abs(z) > Math.PI)
      angles.set(
        x - Math.sign(x) * Math.PI,
        (Math.sign(y) || 1) * Math.PI - y,
        z - Math.sign(z) * Math.PI,
      );
    mirror = { angles, orientation: object.quaternion.clone() };
    mirrors.set(object, mirror);
  }
  return mirror;
}

/** The object's rotation in XYZ order, which is the order of the rotation channels. */
export function anglesOf(object: Object3D): Euler {
  return object.rotation.order === 'XYZ' ? object.rotation : mirrorOf(object).angles;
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
    setAngles(rotation, values, changed);
    return;
  }
  const { angles, orientation } = mirrorOf(object);
  setAngles(angles, values, changed);
  object.quaternion.copy(orientation.setFromEuler(angles));
}
