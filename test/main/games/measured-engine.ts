import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';

/** A runtime's `worker` option, and what asks that worker for the bytes that it holds. */
export function measuredEngine() {
  const { port1: probe, port2 } = new MessageChannel();
  onTestFinished(() => probe.close());
  return {
    worker: () =>
      new Worker(new URL('./measured-engine.worker.js', import.meta.url), {
        workerData: { probe: port2 },
        transferList: [port2],
      }),
    engineBytes: async () => {
      probe.postMessage('measure');
      const [bytes] = await once(probe, 'message');
      return bytes;
    },
  };
}
