import { toError } from '../../src/check.js';
import type { Report, Settings } from '../../src/protocol/messages.js';
import type { Link } from '../kernel/connection/link.js';
import { loadInlineEngine } from '../kernel/connection/own-engine.js';
import type { SpawnedWorker } from '../kernel/connection/spawn.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { Supervisor, type Receiver } from './supervisor.js';
import { linkWorker } from './worker-link.js';

async function linkInline(settings: Settings, receive: (report: Report) => void): Promise<Link> {
  const { startInline } = await loadInlineEngine();
  const engine = startInline({ ...settings, shared: false });
  const { port } = engine;
  port.onmessage = ({ data }) => receive(data);
  return {
    transport: 'inline',
    send: (message) => engine.command(message),
    acknowledge: (receipt) => port.postMessage(receipt, []),
    setWaiting() {},
    catchUp: () => engine.catchUp(),
    close() {
      port.close();
      engine.dispose();
    },
  };
}

/**
 * Starts an engine in the worker that was spawned, or with none on this thread. Given `onFallback`, a
 * worker that does not start is no failure: the engine runs on this thread, and `onFallback` hears why.
 */
export async function connect(
  kernel: Kernel,
  receiver: Receiver,
  spawned: SpawnedWorker | undefined,
  makeWorker: (() => object) | undefined,
  shared: boolean,
  onFallback: ((reason: string) => unknown) | false,
): Promise<Link> {
  const settings = { tickRate: kernel.tickRate, manual: kernel.manual, shared };
  const receive = (report: Report): void => receiver.receive(report);
  try {
    if (spawned) {
      const supervisor = new Supervisor(kernel, receiver, settings, makeWorker, spawned.worker);
      return await linkWorker(kernel, spawned, settings, supervisor);
    }
  } catch (error) {
    if (!onFallback || kernel.closed) throw error;
    const { message } = toError(error);
    onFallback(message);
    console.warn(`Tickwright is running on this thread, because no worker could start. ${message}`);
  }
  return linkInline(settings, receive);
}
