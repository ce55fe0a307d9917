import { createRuntime } from 'tickwright';
import { pick } from '../trial.js';
import { startDots } from './dots.js';
import type { Order } from './render-worker.js';

/** Has a render worker draw moving dots, and resolves when it has drawn a frame. */
export async function startCanvas(arrangement: string): Promise<void> {
  const logicOnPage = pick({ 'logic-on-page': true, 'logic-in-worker': false }, arrangement);
  const element = document.body.appendChild(document.createElement('canvas'));
  element.width = innerWidth;
  element.height = innerHeight;
  const canvas = element.transferControlToOffscreen();
  const shared = logicOnPage ? (await startDots(createRuntime())).share() : undefined;
  const worker = new Worker(new URL('./render-worker.ts', import.meta.url), { type: 'module' });
  const order: Order = { canvas, shared };
  worker.postMessage(order, [canvas, ...(shared?.transfer ?? [])]);
  await new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = (event) => reject(new Error(`The render worker failed: ${event.message}`));
  });
}
