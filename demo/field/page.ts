import {
  type Batch,
  by,
  createRuntime,
  ease,
  moveTo,
  perRow,
  repeatForever,
  spawn,
  type Timer,
  tintTo,
  yoyo,
} from 'tickwright';
import { hasGpu } from '../game/gpu.js';
import { byId, connectFrameMeter, showProblem } from '../game/stage.js';
import '../common/nav.js';
import type { ToWorker } from './messages.js';
import { layOut, outwards, type ShapeName, SHAPES } from './shapes.js';

const NAMES = Object.keys(SHAPES) as ShapeName[];
// These have channels of their own, added up in the shader: runs that share one cost far more.
const SWELL = repeatForever(yoyo(ease(by(1.1, { lift: 0.55 }), 'sineInOut')));
const PULSE = yoyo(ease(by(0.3, { glow: 1 }), 'sineInOut'));

const stage = byId<HTMLCanvasElement>('stage');
const sides = byId<HTMLSelectElement>('side');
const speed = byId<HTMLInputElement>('speed');
const instanced = byId<HTMLInputElement>('instanced');
const worker = new Worker(new URL('./render-worker.ts', import.meta.url), { type: 'module' });
const runtime = createRuntime();

let side = Number(sides.value);
let shape: ShapeName = 'Dunes';
let field: Batch = createField();
let tour: Timer | undefined;

function send(message: ToWorker, transfer: Transferable[] = []): void {
  worker.postMessage(message, transfer);
}

function createField(): Batch {
  const batch = runtime.batch(side * side, { ...layOut(shape, side), lift: 0, glow: 0 });
  runtime.run(batch, SWELL, { stagger: outwards(side, 4) });
  const shared = batch.share();
  send({ type: 'field', shared }, shared.transfer);
  return batch;
}

function morph(name: ShapeName): void {
  const { x, y, z, r, g, b } = layOut(name, side);
  const change = spawn(
    ease(moveTo(1.8, { x: perRow(x), y: perRow(y), z: perRow(z) }), 'cubicInOut'),
    tintTo(1.8, { r: perRow(r), g: perRow(g), b: perRow(b) }),
  );
  runtime.run(field, change, { stagger: outwards(side, 1.2), tag: 'morph', replace: true });
  select(name);
}

function select(name: ShapeName): void {
  shape = name;
  for (const button of byId('shapes').children) {
    button.classList.toggle('primary', button.textContent === name);
  }
  const next = NAMES[(NAMES.indexOf(name) + 1) % NAMES.length];
  tour?.stop();
  tour = runtime.schedule(() => morph(next), { delay: 8, times: 1 });
}

for (const name of NAMES) {
  const button = byId('shapes').appendChild(document.createElement('button'));
  button.textContent = name;
  button.addEventListener('click', () => morph(name));
}
select(shape);

stage.addEventListener('pointerdown', () => {
  if (runtime.playbacks(field, 'pulse').length > 0) return;
  runtime.run(field, PULSE, { stagger: outwards(side, 1), tag: 'pulse' });
});
speed.addEventListener('input', () => {
  runtime.timeScale = speed.valueAsNumber;
  // At a time scale of 0 the engine still sends frames; paused, it rests.
  if (runtime.timeScale === 0) runtime.pause();
  else runtime.resume();
});
const sendStyle = (): void => send({ type: 'style', instanced: instanced.checked });
instanced.checked = hasGpu();
instanced.addEventListener('change', sendStyle);
sendStyle();
sides.addEventListener('change', () => {
  field.dispose();
  side = Number(sides.value);
  field = createField();
});

worker.addEventListener('error', (event) => showProblem(event.message || 'the worker failed.'));
const canvas = stage.transferControlToOffscreen();
const meter = connectFrameMeter();
send({ type: 'start', canvas, meter }, [canvas, meter]);
new ResizeObserver(() => {
  const width = Math.round(stage.clientWidth * Math.min(devicePixelRatio, 2));
  send({ type: 'resize', width, height: Math.round(width / 2) });
}).observe(stage);

setInterval(() => {
  byId('transport').textContent = runtime.transport;
  byId('tick').textContent = `${runtime.stats().tickMs.toFixed(2)} ms`;
}, 500);
