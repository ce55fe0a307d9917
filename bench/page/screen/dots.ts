import { ease, moveBy, repeatForever, yoyo } from 'tickwright';
import type { Batch, Runtime } from 'tickwright';
import { createPool, drift, emit, random, type Pool } from 'tickwright/game';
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

/** A row lives for less time than is left out at the start of a block, so only rows that begin in it are counted. */
export async function startFountain(runtime: Runtime): Promise<Pool> {
  const drops = createPool(runtime, DOTS, { x: 0, y: 0 });
  const fly = drift(0.1, { speed: random(200, 700), angle: random(0, 360) });
  await runtime.run({ x: 160, y: 80 }, emit(drops, { rate: 1500 }, fly)).ready;
  return drops;
}
