import { nodeModule } from '../../../src/platform.js';

/** Two ports that are joined to each other. Jest's jsdom hides the global, and Node's module still has it. */
export function openPorts(): MessageChannel {
  const platform =
    typeof MessageChannel === 'function' ? globalThis : nodeModule('node:worker_threads');
  return new (platform as typeof globalThis).MessageChannel();
}
