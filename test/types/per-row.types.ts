import { moveBy, perRow, type RunOptions, type Runtime, type Values } from 'tickwright';
import { orbitCamera, springTo, type OrbitOptions, type SpringOptions } from 'tickwright';

declare const runtime: Runtime;
declare const values: Values;
declare const options: RunOptions;
const nodes = [{ x: 0 }];

runtime.set(nodes, { x: perRow([1]) });
runtime.run(nodes, moveBy(1, { x: 1 }), { stagger: perRow([1]) });
runtime.run(nodes, moveBy(1, { x: 1 }), options);

// A program that reads these types does not have to know of `perRow`.
values.x satisfies number | boolean | string;
options.stagger satisfies number | ((index: number) => number) | undefined;

declare const feel: SpringOptions<'x'>;
declare const orbit: OrbitOptions;
springTo({ x: 1 }, feel);
springTo({ x: 1 }, { mass: perRow([1]), velocity: { x: perRow([1]) } });
// @ts-expect-error A velocity must be for one of the spring's own keys.
springTo({ x: 1 }, { velocity: { y: 1 } });
orbitCamera(1, orbit);
orbitCamera(1, { center: { x: perRow([1]) }, radius: perRow([1]) });
feel.stiffness satisfies number | undefined;
orbit.radius satisfies number | undefined;

// A program may pass its own generic options on.
export function springWith<Key extends string>(
  values: Record<Key, number>,
  given: SpringOptions<Key>,
) {
  return springTo(values, given);
}
