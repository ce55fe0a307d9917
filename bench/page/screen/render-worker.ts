import { attachBatch, createRuntime, type Batch } from 'tickwright';
import { startDots } from './dots.js';

export interface Order {
  canvas: OffscreenCanvas;
  /** The page's batch. Without one, the logic runs here. */
  shared: ReturnType<Batch['share']> | undefined;
}

type Source = Pick<Batch, 'count' | 'values'> & { update(now: number): boolean };

async function ownBatch(): Promise<Source> {
  const runtime = createRuntime({ autoApply: false });
  const update = (now: number): boolean => runtime.apply(now);
  // A run is ready once it is shown, which takes frames.
  let waiting = true;
  requestAnimationFrame(function pump(now) {
    if (!waiting) return;
    requestAnimationFrame(pump);
    update(now);
  });
  const { count, values } = await startDots(runtime);
  waiting = false;
  return { count, values, update };
}

async function draw({ canvas, shared }: Order): Promise<void> {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The canvas has no 2D context.');
  const source: Source = shared ? attachBatch(shared) : await ownBatch();
  context.fillStyle = '#1f5fd0';
  // The picture depends on nothing but the batch, so it changes only if the engine's values arrive.
  requestAnimationFrame(function render(now) {
    requestAnimationFrame(render);
    source.update(now);
    const { x, y, visible } = source.values;
    context.clearRect(0, 0, canvas.width, canvas.height);
    for (let i = 0; i < source.count; i++)
      if (visible?.[i] !== 0) context.fillRect(x[i], y[i], 5, 5);
  });
  requestAnimationFrame(() => self.postMessage('drawn'));
}

self.onmessage = (event: MessageEvent<Order>) => void draw(event.data).catch(reportError);
