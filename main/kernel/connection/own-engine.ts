// The script-tag build has its own copy of the engine, and puts main/script-tag/own-engine.ts in this module's place.
import { nodeModule } from '../../../src/platform.js';

/** Starts the package's own worker. Bundlers look for these lines word for word. */
export function makeDefaultWorker(): object {
  // Deno has both kinds of worker, and only Node's kind can let a process exit.
  if (typeof Worker === 'function' && !('Deno' in globalThis)) {
    return new Worker(new URL('../../../worker/entry.js', import.meta.url), { type: 'module' });
  }
  const threads = nodeModule('node:worker_threads') as
    { Worker: new (url: URL, options: object) => object } | undefined;
  if (!threads) throw new Error('there is no Worker here');
  // Some of the process's own options, such as --input-type, would stop a worker from starting.
  return new threads.Worker(
    new URL(/* @vite-ignore */ '../../../worker/entry.js', import.meta.url),
    {
      execArgv: [],
    },
  );
}

/** The same engine for this thread, which most pages never fetch. */
export function loadInlineEngine(): Promise<typeof import('../../../worker/inline.js')> {
  return import('../../../worker/inline.js');
}
