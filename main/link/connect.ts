import { toError } from '../../src/check.js';
import type { Settings } from '../../src/protocol/messages.js';
import type { RuntimeOptions } from '../types.js';
import type { Link, Listener } from './link.js';
import { spawnDefault } from './spawn.js';
import { linkWorker } from './worker-link.js';

/** Why memory cannot be shared here, if it cannot. Some browsers need both checks. */
export function sharingObstacle(): string | undefined {
  if (globalThis.crossOriginIsolated === false) return 'the page is not cross-origin isolated';
  return typeof SharedArrayBuffer === 'function' ? undefined : 'there is no SharedArrayBuffer here';
}

async function linkInline(settings: Settings, listener: Listener): Promise<Link> {
  const { startInline } = await import('../../worker/inline.js');
  const engine = startInline({ ...settings, shared: false });
  const { port } = engine;
  port.onmessage = ({ data }) => listener.receive(data);
  return {
    transport: 'inline',
    send: (commands) => engine.command(commands),
    acknowledge: (receipt) => port.postMessage(receipt, []),
    expect() {},
    close() {
      port.close();
      engine.dispose();
    },
  };
}

/** Starts an engine by the transport asked for. `fellBack` hears why `'auto'` ended up inline. */
export async function connect(
  { transport = 'auto', worker }: RuntimeOptions,
  settings: Settings,
  listener: Listener,
  signal: AbortSignal,
  fellBack: (reason: string) => void,
): Promise<Link> {
  if (transport === 'shared' && !settings.shared) {
    throw new Error(
      `createRuntime: transport 'shared' cannot be used: ${sharingObstacle()}. Use 'auto'.`,
    );
  }
  if (transport !== 'inline') {
    try {
      return await linkWorker((worker ?? spawnDefault)() as Worker, settings, listener, signal);
    } catch (error) {
      if (worker || transport !== 'auto' || signal.aborted) throw error;
      const { message } = toError(error);
      fellBack(message);
      console.warn(
        `Tickwright is running on this thread, because no worker could start. ${message}`,
      );
    }
  }
  return linkInline(settings, listener);
}
