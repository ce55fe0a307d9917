/**
 * The two motions that every motion of a damped spring is a sum of. Reads the time from `io[0]`, and
 * leaves there what remains of a unit offset; `io[1]` gets the offset that a unit velocity has made.
 * `decay` is damping / 2·mass, and `frequencySquared` is stiffness / mass.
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
    // Two decays rather than cosh and sinh, which overflow on a heavily damped spring.
    const slow = Math.exp((-frequencySquared / (decay + root)) * time);
    const fast = Math.exp(-(decay + root) * time);
    even = (slow + fast) / 2;
    io[1] = (slow - fast) / (2 * root);
  }
  io[0] = even + decay * io[1];
}
