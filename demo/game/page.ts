import '../common/nav.js';
import { idleControls, type MenuKey, type ToPage, type ToWorker, VIEW } from './messages.js';
import { byId, connectFrameMeter, showProblem } from './stage.js';

const MENU_KEYS: Record<string, MenuKey | undefined> = {
  ArrowUp: 'up',
  KeyW: 'up',
  ArrowDown: 'down',
  KeyS: 'down',
  Enter: 'choose',
  Escape: 'pause',
  KeyP: 'pause',
};

const stage = byId<HTMLCanvasElement>('stage');
const worker = new Worker(new URL('./render-worker.ts', import.meta.url), { type: 'module' });
const controls = idleControls();
const held = new Set<string>();

function send(message: ToWorker, transfer: Transferable[] = []): void {
  worker.postMessage(message, transfer);
}

function sendControls(): void {
  const any = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));
  controls.move.x = any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft');
  controls.move.y = any('KeyS', 'ArrowDown') - any('KeyW', 'ArrowUp');
  controls.autoFire = held.has('Space');
  send({ type: 'controls', controls });
}

function onPointer(event: PointerEvent): void {
  const box = stage.getBoundingClientRect();
  controls.pointer.x = ((event.clientX - box.left) / box.width) * VIEW.width;
  controls.pointer.y = ((event.clientY - box.top) / box.height) * VIEW.height;
  if (event.buttons === 0) controls.pressed = undefined;
  else controls.pressed = event.pointerType === 'touch' ? 'touch' : 'mouse';
  sendControls();
}

stage.addEventListener('pointerdown', (event) => {
  stage.setPointerCapture(event.pointerId);
  onPointer(event);
  send({ type: 'click', at: controls.pointer });
});
stage.addEventListener('pointermove', onPointer);
stage.addEventListener('pointerup', onPointer);
stage.addEventListener('pointercancel', onPointer);
stage.addEventListener('keydown', (event) => {
  if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
  if (event.repeat) return;
  held.add(event.code);
  sendControls();
  const key = MENU_KEYS[event.code];
  if (key) send({ type: 'key', key });
});
stage.addEventListener('keyup', (event) => {
  held.delete(event.code);
  sendControls();
});
stage.addEventListener('blur', () => {
  held.clear();
  sendControls();
});

byId('pause').addEventListener('click', () => send({ type: 'key', key: 'pause' }));
for (const id of ['pause', 'block']) {
  byId(id).addEventListener('click', () => stage.focus({ preventScroll: true }));
}

worker.addEventListener('error', (event) => showProblem(event.message || 'the worker failed.'));
worker.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'problem') return showProblem(data.message);
  byId('mode').textContent = data.mode;
  byId('score').textContent = String(data.score);
  byId('rows').textContent = String(data.rows);
  byId('pause').textContent = data.mode === 'paused' ? 'Resume' : 'Pause';
  byId<HTMLButtonElement>('pause').disabled = data.mode === 'title' || data.mode === 'over';
});

const canvas = stage.transferControlToOffscreen();
const meter = connectFrameMeter();
send({ type: 'start', canvas, resolution: Math.min(devicePixelRatio, 2), meter }, [canvas, meter]);
stage.focus({ preventScroll: true });
