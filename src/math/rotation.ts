// Orientations are Euler angles in degrees, in XYZ order (R = Rx·Ry·Rz), as in three.js and in
// CSS's `rotateX() rotateY() rotateZ()`. These functions run on every tick, so they write into
// `out` instead of returning new arrays, and take one kind of array: a second makes them five times slower.

export const RADIANS = 0.017453292519943295;

/** Writes x, y, z, w. */
function quaternionFromEuler(euler: Float64Array, at: number, out: Float64Array): void {
  const x = (euler[at] * RADIANS) / 2;
  const y = (euler[at + 1] * RADIANS) / 2;
  const z = (euler[at + 2] * RADIANS) / 2;
  const sinX = Math.sin(x);
  const cosX = Math.cos(x);
  const sinY = Math.sin(y);
  const cosY = Math.cos(y);
  const sinZ = Math.sin(z);
  const cosZ = Math.cos(z);
  out[0] = sinX * (cosY * cosZ) + cosX * (sinY * sinZ);
  out[1] = cosX * (sinY * cosZ) - sinX * (cosY * sinZ);
  out[2] = cosX * (cosY * sinZ) + sinX * (sinY * cosZ);
  out[3] = cosX * (cosY * cosZ) - sinX * (sinY * sinZ);
}

/** Writes the nine numbers of a unit quaternion's axes, column by column. */
export function basisFromQuaternion(quaternion: Float64Array, out: Float64Array): void {
  for (let a = 0; a < 3; a++) {
    const b = (a + 1) % 3;
    const c = (a + 2) % 3;
    out[a * 3 + a] = 1 - 2 * (quaternion[b] * quaternion[b] + quaternion[c] * quaternion[c]);
    out[a * 3 + b] = 2 * (quaternion[a] * quaternion[b] + quaternion[c] * quaternion[3]);
    out[a * 3 + c] = 2 * (quaternion[a] * quaternion[c] - quaternion[b] * quaternion[3]);
  }
}

/** Writes the angles about x, y and z of three unit axes, given column by column. */
export function eulerFromBasis(basis: Float64Array, out: Float64Array, at: number): void {
  const cosY = Math.sqrt(basis[0] * basis[0] + basis[3] * basis[3]);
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
export function basisFacingAway(back: Float64Array, out: Float64Array): void {
  const level = Math.sqrt(back[0] * back[0] + back[2] * back[2]);
  const yaw = level > 1e-12 * Math.abs(back[1]) ? Math.atan2(back[0], back[2]) : 0;
  const pitch = Math.atan2(back[1], level);
  const sinYaw = Math.sin(yaw);
  const cosYaw = Math.cos(yaw);
  const sinPitch = Math.sin(pitch);
  const cosPitch = Math.cos(pitch);
  out[0] = cosYaw;
  out[1] = 0;
  out[2] = -sinYaw;
  out[3] = -sinPitch * sinYaw;
  out[4] = cosPitch;
  out[5] = -sinPitch * cosYaw;
  out[6] = cosPitch * sinYaw;
  out[7] = sinPitch;
  out[8] = cosPitch * cosYaw;
}

/** Three Euler angles of which one changes by more than this in a tick have wrapped or flipped. */
export const FLIP_DEGREES = 90;

// An arc is the short way between two orientations: the Euler angles of both, and then these.
const FIRST_QUATERNION = 6;
const LAST_QUATERNION = 10;
const ANGLE = 14;
const SINE = 15;
export const ARC_WORDS = 16;

const quaternion = /* @__PURE__ */ new Float64Array(4);
const axes = /* @__PURE__ */ new Float64Array(9);

/** `ends` has the Euler angles of the two orientations. */
export function planArc(ends: Float64Array, arc: Float64Array): void {
  for (let index = 0; index < FIRST_QUATERNION; index++) arc[index] = ends[index];
  quaternionFromEuler(ends, 0, quaternion);
  for (let part = 0; part < 4; part++) arc[FIRST_QUATERNION + part] = quaternion[part];
  quaternionFromEuler(ends, 3, quaternion);
  let dot = 0;
  for (let part = 0; part < 4; part++) dot += arc[FIRST_QUATERNION + part] * quaternion[part];
  for (let part = 0; part < 4; part++)
    arc[LAST_QUATERNION + part] = dot < 0 ? -quaternion[part] : quaternion[part];
  arc[ANGLE] = Math.acos(Math.min(1, Math.abs(dot)));
  arc[SINE] = Math.sin(arc[ANGLE]);
}

/** Writes the Euler angles at the progress that follows an arc's words. At both ends they are those that were given. */
export function eulerOnArc(arc: Float64Array, out: Float64Array): void {
  const t = arc[ARC_WORDS];
  if (t === 0 || t === 1) {
    for (let axis = 0; axis < 3; axis++) out[axis] = arc[3 * t + axis];
    return;
  }
  const angle = arc[ANGLE];
  const firstWeight = angle < 1e-6 ? 1 - t : Math.sin((1 - t) * angle) / arc[SINE];
  const lastWeight = angle < 1e-6 ? t : Math.sin(t * angle) / arc[SINE];
  for (let part = 0; part < 4; part++)
    quaternion[part] =
      arc[FIRST_QUATERNION + part] * firstWeight + arc[LAST_QUATERNION + part] * lastWeight;
  basisFromQuaternion(quaternion, axes);
  eulerFromBasis(axes, out, 0);
}
