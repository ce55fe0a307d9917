import { platformGlobal } from '../../../src/platform.js';

/** Two ports that are joined to each other. */
export function openPorts(): MessageChannel {
  return new (platformGlobal<typeof MessageChannel>('MessageChannel'))();
}
