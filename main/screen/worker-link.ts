import { transfer, wrap, type Endpoint } from 'comlink';
import {
  endpointOf,
  type Emitter,
  type EngineApi,
  type Port,
  type Receipt,
  type Report,
  type Settings,
} from '../../src/protocol/messages.js';
import { VERSION } from '../../src/version.js';
import type { Link } from '../kernel/connection/link.js';
import {
  clearRealInterval,
  setRealInterval,
  type SpawnedWorker,
} from '../kernel/connection/spawn.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { failKernel } from '../kernel/runs/release.js';

const SECONDS_TO_START = 20;
/** Browsers do not say why a worker's script did not load. */
const LIKELY_CAUSES =
  "check its address, the page's worker-src policy, and on an isolated page its Cross-Origin-Embedder-Policy header";

/** The seconds of silence after which a running engine counts as hung. Starting or seeking millions of nodes takes a while. */
function secondsToAnswer({ stores, connection }: Kernel): number {
  const nodes = stores.byStage.reduce((count, store) => count + (store?.whole ? store.size : 0), 0);
  return 5 + (nodes + connection.slotCount) / 100_000;
}

/**
 * Starts an engine in a worker. comlink's calls never settle when a worker is gone, so every way of
 * losing one is watched for here. It rejects if the engine does not start, or the runtime is disposed first.
 */
export async function linkWorker(
  kernel: Kernel,
  { worker, firstFailure }: SpawnedWorker,
  settings: Settings,
  receive: (report: Report) => void,
): Promise<Link> {
  if (!worker) throw await firstFailure;
  return new Promise((resolve, reject) => {
    const api = wrap<EngineApi>((worker.on ? endpointOf(worker as Emitter) : worker) as Endpoint);
    const { port1, port2 } = new MessageChannel();
    const port = port1 as Port<Report, Receipt>;
    let started = false;
    let closed = false;
    let watchdog: ReturnType<typeof setInterval> | undefined;
    // Silence is counted in checks rather than time, so that a stall of this thread is not blamed on the worker.
    let silentChecks = 0;

    const noteAlive = (): void => void (silentChecks = 0);
    function check(): void {
      if (++silentChecks > (started ? secondsToAnswer(kernel) : SECONDS_TO_START))
        lose(`did not answer for ${silentChecks - 1} seconds`);
      else if (started) void api.version().then(noteAlive);
    }
    function setWaiting(waiting: boolean): void {
      if (waiting === (watchdog !== undefined) || (waiting && closed)) return;
      noteAlive();
      clearRealInterval(watchdog);
      watchdog = waiting ? setRealInterval(check, 1000) : undefined;
      for (const handle of [worker, port]) handle?.[waiting ? 'ref' : 'unref']?.();
    }
    function close(): void {
      closed = true;
      setWaiting(false);
      port.close();
      worker?.terminate();
    }
    function lose(what: string, cause?: unknown): void {
      if (closed) return;
      close();
      const detail = cause instanceof Error ? `: ${cause.message}` : '';
      const error = new Error(`Tickwright's worker ${what}${detail}.`, { cause });
      if (started) failKernel(kernel, error);
      else reject(error);
    }

    // Node gives an exit code or an Error, and a browser an event.
    void firstFailure.then((failure) => {
      if (started) return;
      if (typeof failure === 'number') return lose('ended');
      if (worker.on) return lose('did not load', failure);
      const { message } = failure as ErrorEvent;
      if (message) lose('did not load', new Error(message));
      else lose(`did not load (${LIKELY_CAUSES})`);
    });
    if (worker.on) {
      worker.on('error', (error) => started && lose('threw', error));
      worker.on('exit', () => started && lose('ended'));
    } else {
      (worker as Worker).addEventListener('error', ({ message }) => {
        if (started) kernel.report(new Error(`Tickwright's worker threw: ${message}`));
      });
    }
    kernel.observe({ closed: () => started || lose('was disposed') });
    port.onmessage = ({ data }) => {
      noteAlive();
      if (!closed) receive(data);
    };
    setWaiting(true);

    async function start(): Promise<void> {
      const version = await api.version();
      if (version !== VERSION)
        return lose(
          `is version ${version}, but the page is version ${VERSION}. Serve both from one install`,
        );
      await api.start(settings, transfer(port2 as Port<Receipt, Report>, [port2]));
      started = true;
      noteAlive();
      resolve({
        transport: settings.shared ? 'shared' : 'message',
        send: (message, buffers) =>
          void api
            .command(transfer(message, buffers))
            .catch((error: unknown) => lose('failed', error)),
        acknowledge: (receipt) => port.postMessage(receipt, receipt.buffers),
        setWaiting,
        close,
      });
    }
    start().catch((error: unknown) => lose('did not start', error));
  });
}
