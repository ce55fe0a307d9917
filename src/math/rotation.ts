// Orientations are Euler angles in degrees, in XYZ order (R = Rx·Ry·Rz), as in three.js and in
// CSS's `rotateX() rotateY() rotateZ()`. These functions run on every tick, so they write into
// `out` instead of returning new arrays.

export const RADIANS = 0.017453292519943295;

type Numbers = Float64Array | number[];

/** Writes x, y, z, w. */
export function quaternionFromEuler(euler: ArrayLike<number>, at: number, out: Numbers): void {
  const x = (euler[at] * RADIANS) / 2;
  const y = (euler[at + 1] * RADIANS) / 2;
  const z = (euler[at + 2] * RADIANS) / 2;
  const cosYcosZ = Math.cos(y) * Math.cos(z);
  const sinYsinZ = Math.sin(y) * Math.sin(z);
  const sinYcosZ = Math.sin(y) * Math.cos(z);
  const cosYsinZ = Math.cos(y) * Math.sin(z);
  out[0] = Math.sin(x) * cosYcosZ + Math.cos(x) * sinYsinZ;
  out[1] = Math.cos(x) * sinYcosZ - Math.sin(x) * cosYsinZ;
  out[2] = Math.cos(x) * cosYsinZ + Math.sin(x) * sinYcosZ;
  out[3] = Math.cos(x) * cosYcosZ - Math.sin(x) * sinYsinZ;
}

/** Writes the nine numbers of a unit quaternion's axes, column by column. */
export function basisFromQuaternion(quaternion: ArrayLike<number>, out: Numbers): void {
  for (let a = 0; a < 3; a++) {
    const b = (a + 1) % 3;
    const c = (a + 2) % 3;
    out[a * 3 + a] = 1 - 2 * (quaternion[b] ** 2 + quaternion[c] ** 2);
    out[a * 3 + b] = 2 * (quaternion[a] * quaternion[b] + quaternion[c] * quaternion[3]);
    out[a * 3 + c] = 2 * (quaternion[a] * quaternion[c] - quaternion[b] * quaternion[3]);
  }
}

/** Writes the angles about x, y and z of three unit axes, given column by column. */
export function eulerFromBasis(basis: ArrayLike<number>, out: Numbers, at: number): void {
  const cosY = Math.sqrt(basis[0] ** 2 + basis[3] ** 2);
  // At ±90° about y the other two axes coincide, and x takes the whole turn.
  const locked = cosY < 1e-8;
  const x = locked ? Math.atan2(basis[5], basis[4]) : Math.atan2(-basis[7], basis[8]);
  // Adding 0 turns -0 into 0.
  out[at] = x / RADIANS + 0;
  out[at + 1] = Math.atan2(basis[6], cosY) / RADIANS + 0;
  out[at + 2] = locked ? 0 : Math.atan2(-basis[3], basis[0]) / RADIANS + 0;
}

/**
 * Writes the axes of something whose +z is the direction `back`, and whose +y is as near up as can
 * be.
 */
export function basisFacingAway(back: ArrayLike<number>, out: Numbers): void {
  const level = Math.sqrt(back[0] ** 2 + back[2] ** 2);
  const yaw = level > 1e-12 * Math.abs(back[1]) ? Math.atan2(back[0], back[2]) : 0;
  const pitch = Math.atan2(back[1], level);
  out[0] = Math.cos(yaw);
  out[1] = 0;
  out[2] = -Math.sin(yaw);
  out[3] = -Math.sin(pitch) * Math.sin(yaw);
  out[4] = Math.cos(pitch);
  out[5] = -Math.sin(pitch) * Math.cos(yaw);
  out[6] = Math.cos(pitch) * Math.sin(yaw);
  out[7] = Math.sin(pitch);
  out[8] = Math.cos(pitch) * Math.cos(yaw);
}
