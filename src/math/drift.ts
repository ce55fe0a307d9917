/** Below this product of drag and time, the closed form loses digits, and a series takes its place. */
const SMALL = 1e-4;

/**
 * Turns a time in `io[0]` and a drag in `io[1]` into how far a unit velocity has carried, and how far a unit
 * gravity has. A fraction passed to a call that is not inlined would be boxed.
 */
export function driftResponse(io: Float64Array): void {
  const time = io[0];
  const drag = io[1];
  const loss = drag * time;
  if (Math.abs(loss) < SMALL) {
    io[0] = time * (1 - loss / 2 + (loss * loss) / 6);
    io[1] = time * time * (1 / 2 - loss / 6 + (loss * loss) / 24);
  } else {
    io[0] = -Math.expm1(-loss) / drag;
    io[1] = (time - io[0]) / drag;
  }
}
