/**
 * Every motion of a damped spring is a sum of two: that from a unit offset, and that from a unit
 * velocity. This reads the time from `io[0]`, and writes their offsets at that time to `io[0]` and
 * `io[1]`. `decay` is damping / 2·mass, and `frequencySquared` is stiffness / mass.
 */
export function springResponse(io: Float64Array, decay: number, frequencySquared: number): void {
  const time = io[0];
  const gap = frequencySquared - decay * decay;
  const root = Math.sqrt(Math.abs(gap));
  let even: number;
  if (gap >= 0 || root < 1e-6) {
    const envelope = Math.exp(-decay * time);
    even = envelope * Math.cos(root * time);
    io[1] = envelope * (root < 1e-6 ? time : Math.sin(root * time) / root);
  } else {
    // This uses two decays because cosh and sinh would overflow on a heavily damped spring.
    const slow = Math.exp((-frequencySquared / (decay + root)) * time);
    const fast = Math.exp(-(decay + root) * time);
    even = (slow + fast) / 2;
    io[1] = (slow - fast) / (2 * root);
  }
  io[0] = even + decay * io[1];
}

/** Where a velocity is being measured, a spring that is past this progress counts as at rest. */
export const NEARLY_SETTLED = 1 - 1e-4;
