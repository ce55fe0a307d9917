import { expose, type Endpoint } from 'comlink';
import type { AnyDefinition } from '../src/actions/custom.js';
import type { Scheduler } from '../src/engine/scheduler.js';
import { endpointOf, nodeModule, type Emitter, type EngineApi } from '../src/protocol/messages.js';
import { VERSION } from '../src/version.js';
import { Host } from './host.js';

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
      setup?.(host.engine.updates);
    },
    command: (commands) => host.command(commands),
  };
  const parent = (nodeModule('node:worker_threads') as { parentPort: Emitter | null } | undefined)
    ?.parentPort;
  expose(api, (parent ? endpointOf(parent) : globalThis) as Endpoint);
}
