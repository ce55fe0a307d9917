import { ease, moveBy, repeatForever, yoyo } from 'tickwright';
import type { Batch, Runtime } from 'tickwright';
import { spread } from '../motion-plan.js';

const DOTS = 200;

/** Starts the canvas scene's logic on whichever thread owns `runtime`. */
export async function startDots(runtime: Runtime): Promise<Batch> {
  const column = (axis: number, range: number): Float32Array =>
    Float32Array.from({ length: DOTS }, (_, i) => spread(i, axis) * range);
  const dots = runtime.batch(DOTS, { x: column(0, 200), y: column(1, 150) });
  const sway = repeatForever(yoyo(ease(moveBy(1, { x: 110 }), 'quadOut')));
  await runtime.run(dots, sway, { stagger: 1 / DOTS }).ready;
  return dots;
}
