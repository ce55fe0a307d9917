import { createRuntime } from 'tickwright';
import { pick } from '../trial.js';
import { startDots, startFountain } from './dots.js';
import type { Order } from './render-worker.js';

/** Has a render worker draw moving dots, and resolves when it has drawn a frame. */
export async function startCanvas(arrangement: string): Promise<void> {
  const starts = {
    'logic-on-page': startDots,
    'logic-in-worker': undefined,
    emitter: startFountain,
  };
  const startOnPage = pick(starts, arrangement);
  const element = document.body.appendChild(document.createElement('canvas'));
  element.width = innerWidth;
  element.height = innerHeight;
  const canvas = element.transferControlToOffscreen();
  const shared = (await startOnPage?.(createRuntime()))?.share();
  const worker = new Worker(new URL('./render-worker.ts', import.meta.url), { type: 'module' });
  const order: Order = { canvas, shared };
  worker.postMessage(order, [canvas, ...(shared?.transfer ?? [])]);
  await new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = (event) => reject(new Error(`The render worker failed: ${event.message}`));
  });
}
