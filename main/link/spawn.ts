import { nodeModule } from '../../src/protocol/messages.js';

/** Starts the package's own worker. Bundlers look for these lines word for word. */
export function spawnDefault(): object {
  if (typeof Worker === 'function') {
    return new Worker(new URL('../../worker/entry.js', import.meta.url), { type: 'module' });
  }
  const threads = nodeModule('node:worker_threads') as
    { Worker: new (url: URL, options: object) => object } | undefined;
  if (!threads) throw new Error('there is no Worker here');
  // Some of the process's own options, such as --input-type, would stop a worker from starting.
  return new threads.Worker(new URL(/* @vite-ignore */ '../../worker/entry.js', import.meta.url), {
    execArgv: [],
  });
}
