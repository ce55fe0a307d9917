import { onTestFinished } from 'vitest';
import { inBrowser } from '../../support/runtimes.js';

/** Starts a worker for this test. `ask` sends a message and resolves with the worker's answer. */
export async function startThread(url: URL) {
  const waiting = [];
  const answer = (data) => waiting.shift().resolve(data);
  const fail = (error) => waiting.shift()?.reject(error);
  const next = () =>
    new Promise<{ result; error }>((resolve, reject) => waiting.push({ resolve, reject }));
  let worker;
  if (inBrowser) {
    worker = new Worker(url, { type: 'module' });
    worker.onmessage = ({ data }) => answer(data);
    worker.onerror = ({ message }) => fail(new Error(message));
  } else {
    const threads = 'node:worker_threads';
    worker = new (await import(/* @vite-ignore */ threads)).Worker(url);
    worker.on('message', answer).on('error', fail);
  }
  onTestFinished(() => void worker.terminate());
  await next();
  return {
    terminate: () => void worker.terminate(),
    async ask(message, transfer = []) {
      worker.postMessage(message, transfer);
      const { result, error } = await next();
      if (error) throw new Error(error);
      return result;
    },
  };
}
