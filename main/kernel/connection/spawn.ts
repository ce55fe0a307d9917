import { nodeModule, type AnyWorker } from '../../../src/protocol/messages.js';

/** A worker that is loading. The code that talks to it is loading at the same time. */
export interface SpawnedWorker {
  /** Missing if making the worker threw. */
  readonly worker?: AnyWorker;
  /** Resolves with what was thrown, or with the worker's first error or exit, which may come at any time. */
  readonly firstFailure: Promise<unknown>;
}

/** These are taken when the package is imported, so that a test's fake timers cannot make a healthy worker look silent. */
export const { setInterval: setRealInterval, clearInterval: clearRealInterval } = globalThis;

/** Says why memory cannot be shared here, if it cannot. Some browsers need both checks. */
export function sharingObstacle(): string | undefined {
  if (globalThis.crossOriginIsolated === false) return 'the page is not cross-origin isolated';
  return typeof SharedArrayBuffer === 'function' ? undefined : 'there is no SharedArrayBuffer here';
}

/** Starts the package's own worker. Bundlers look for these lines word for word. */
function makeDefaultWorker(): object {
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

export function spawnWorker(make = makeDefaultWorker): SpawnedWorker {
  try {
    const worker = make() as AnyWorker;
    const firstFailure = new Promise((resolve) => {
      if (worker.on) for (const type of ['error', 'exit']) worker.on(type, resolve);
      else {
        (worker as Worker).addEventListener('error', (event) => {
          event.preventDefault();
          resolve(event);
        });
      }
    });
    // A value that is no worker rejects the promise before anything is listening to it.
    return { worker, firstFailure: firstFailure.catch((error: unknown) => error) };
  } catch (error) {
    return { firstFailure: Promise.resolve(error) };
  }
}
