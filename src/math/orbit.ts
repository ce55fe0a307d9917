import { RADIANS, basisFacingAway, eulerFromBasis } from './rotation.js';

/** An orbit is its centre, then its radius, zenith and azimuth at the start, then their changes. Angles are radians. */
export const ORBIT_WORDS = 9;

const direction = /* @__PURE__ */ new Float64Array(3);
const basis = /* @__PURE__ */ new Float64Array(9);

/** `given` is an orbit in degrees, with NaN for each start that is to come from the position that follows it. */
export function planOrbit(given: Float64Array, orbit: Float64Array): void {
  const x = given[ORBIT_WORDS] - given[0];
  const y = given[ORBIT_WORDS + 1] - given[1];
  const z = given[ORBIT_WORDS + 2] - given[2];
  for (let axis = 0; axis < 3; axis++) orbit[axis] = given[axis];
  orbit[3] = isNaN(given[3]) ? Math.sqrt(x * x + y * y + z * z) : given[3];
  orbit[4] = isNaN(given[4]) ? Math.atan2(Math.sqrt(x * x + y * y), z) : given[4] * RADIANS;
  orbit[5] = isNaN(given[5]) ? Math.atan2(y, x) : given[5] * RADIANS;
  orbit[6] = given[6];
  orbit[7] = given[7] * RADIANS;
  orbit[8] = given[8] * RADIANS;
}

/** Writes the three angles and the position at the progress that follows an orbit's words. */
export function poseOnOrbit(orbit: Float64Array, out: Float64Array): void {
  const t = orbit[ORBIT_WORDS];
  const radius = orbit[3] + orbit[6] * t;
  const zenith = orbit[4] + orbit[7] * t;
  const azimuth = orbit[5] + orbit[8] * t;
  const level = Math.sin(zenith);
  direction[0] = level * Math.cos(azimuth);
  direction[1] = level * Math.sin(azimuth);
  direction[2] = Math.cos(zenith);
  for (let axis = 0; axis < 3; axis++) {
    out[3 + axis] = orbit[axis] + radius * direction[axis];
    if (radius < 0) direction[axis] *= -1;
  }
  basisFacingAway(direction, basis);
  eulerFromBasis(basis, out, 0);
}
