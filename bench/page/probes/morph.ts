// A cloud of points that goes from one shape to the next.
import { ease, perRow, to, type Batch, type Playback, type Runtime } from 'tickwright';
import { beforePaint, chargeSince, meter, nextFrame, passFrames, sleep } from '../meter.js';
import { spread } from '../motion-plan.js';
import { warmRuntime } from '../tickwright.js';

const CHANNELS = ['x', 'y', 'r', 'g', 'b'];
const SECONDS = 4;

let runtime: Runtime;
let batch: Batch;
let playback: Playback;
/** In the first shape every value is low and in the second high, so a row's direction tells where it is going. */
let shapes: Float32Array[][];
let delays: Float32Array;
let turn = 0;
let seeks = 0;

export async function prepare(count: number): Promise<void> {
  const column = (axis: number, least: number, range: number): Float32Array =>
    new Float32Array(count).map((_, row) => least + spread(row, axis) * range);
  shapes = [0, 235].map((least) => CHANNELS.map((_, axis) => column(axis, least, 20)));
  delays = column(6, 0, 0.2).fill(0, 0, 1);
  runtime = await warmRuntime();
}

/** The ms that it takes to copy a morph's arrays. */
export async function copy(): Promise<number> {
  await passFrames(3);
  const began = performance.now();
  const copies = [...shapes[0], delays].map((column) => column.slice());
  return copies.length && performance.now() - began;
}

export async function makeBatch(): Promise<void> {
  batch = runtime.batch(delays.length, Object.fromEntries(CHANNELS.map((name) => [name, 128])));
  await sleep(300);
}

/** The main thread's ms in the calls, and the frames until the first row heads for its new goal. */
export async function morph(replace: boolean): Promise<{ ms: number; frames: number }> {
  await nextFrame();
  await sleep(0);
  const shape = shapes[turn++ % 2];
  meter.busyMs = 0;
  const began = performance.now();
  const goals = Object.fromEntries(CHANNELS.map((name, index) => [name, perRow(shape[index])]));
  const options = { stagger: perRow(delays), tag: 'morph', replace };
  playback = runtime.run(batch, ease(to(SECONDS, goals), 'quadOut'), options);
  await chargeSince(began);
  const ms = meter.busyMs;
  const distance = (): number => Math.abs(batch.values.x[0] - shape[0][0]);
  let frames = 0;
  for (let last = Infinity, now = distance(); !frames || now >= last; now = distance()) {
    last = now;
    await nextFrame();
    await beforePaint();
    frames++;
  }
  await sleep(500);
  return { ms, frames };
}

/** The ms from a seek until its values are there. */
export async function seek(): Promise<number> {
  playback.pause();
  await sleep(200);
  const before = batch.values.x[0];
  const began = performance.now();
  playback.seek(1 + (seeks++ % 2));
  while (batch.values.x[0] === before) await sleep(0);
  return performance.now() - began;
}
