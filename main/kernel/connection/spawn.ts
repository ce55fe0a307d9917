import { nodeModule } from '../../../src/platform.js';
import type { AnyWorker } from '../../../src/protocol/messages.js';
import { makeDefaultWorker } from './own-engine.js';

/** A worker that is loading. The code that talks to it is loading at the same time. */
export interface SpawnedWorker {
  /** Missing if making the worker threw. */
  readonly worker?: AnyWorker;
  /** Resolves with what was thrown, or with the worker's first error or exit, which may come at any time. */
  readonly firstFailure: Promise<unknown>;
}

/**
 * A test's fake timers must not make a healthy worker look silent. So these are taken when the package is imported,
 * and in Node from its own module, since Jest can fake the globals earlier still.
 */
export const { setInterval: setRealInterval, clearInterval: clearRealInterval } =
  /* @__PURE__ */ (nodeModule('node:timers') ?? globalThis) as typeof globalThis;

/** Says why memory cannot be shared here, if it cannot. Some browsers need both checks. */
export function sharingObstacle(): string | undefined {
  if (globalThis.crossOriginIsolated === false) return 'the page is not cross-origin isolated';
  return typeof SharedArrayBuffer === 'function' ? undefined : 'there is no SharedArrayBuffer here';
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
