import { expose, type Endpoint } from 'comlink';
import type { AnyDefinition } from '../src/actions/custom.js';
import type { Scheduler } from '../src/engine/scheduler.js';
import { nodeModule } from '../src/platform.js';
import { endpointOf, type Emitter, type EngineApi } from '../src/protocol/messages.js';
import { VERSION } from '../src/version.js';
import { Host } from './host.js';

/** A job that takes longer than this tells the page so often that it is getting on. */
const SIGN_INTERVAL_MS = 1000;

/** Offers an engine to the thread that started this worker. */
export function listen(
  definitions?: ReadonlyMap<string, AnyDefinition>,
  setup?: (scheduler: Scheduler) => void,
): void {
  let host: Host;
  const api: EngineApi = {
    version: () => VERSION,
    start(settings, port) {
      host = new Host(settings, port, definitions);
      let signedAt = 0;
      host.engine.runner.onProgress = () => {
        if (performance.now() - signedAt < SIGN_INTERVAL_MS) return;
        signedAt = performance.now();
        port.postMessage('working', []);
      };
      // A browser tells nobody that a worker has closed itself.
      const { close } = globalThis;
      if (!parent) globalThis.close = () => (port.postMessage('closing', []), close());
      setup?.(host.engine.updates);
    },
    hasStalled: () => !!host.clock?.hasStalled,
    command: (commands) => host.command(commands),
  };
  const parent = (nodeModule('node:worker_threads') as { parentPort: Emitter | null } | undefined)
    ?.parentPort;
  expose(api, (parent ? endpointOf(parent) : globalThis) as Endpoint);
}
