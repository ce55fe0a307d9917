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
import type { Link, Listener } from './link.js';

const SECONDS_TO_START = 20;
// Taken now, so that a test's fake timers cannot make a healthy worker look silent.
const { setInterval, clearInterval } = globalThis;

type AnyWorker = Worker & Partial<Emitter> & { ref?(): void; unref?(): void };

/**
 * Starts an engine in a worker. comlink's calls never settle when a worker is gone, so every way of
 * losing one is watched for here. Rejects if it does not start, or `signal` ends the wait.
 */
export function linkWorker(
  worker: AnyWorker,
  settings: Settings,
  listener: Listener,
  signal: AbortSignal,
): Promise<Link> {
  return new Promise((resolve, reject) => {
    const api = wrap<EngineApi>((worker.on ? endpointOf(worker as Emitter) : worker) as Endpoint);
    const { port1, port2 } = new MessageChannel();
    const port = port1 as Port<Report, Receipt>;
    let started = false;
    let closed = false;
    let watch: ReturnType<typeof setInterval> | undefined;
    // Counted in checks rather than time, so that a stall of this thread is not blamed on the worker.
    let silence = 0;

    const hear = (): void => void (silence = 0);
    function check(): void {
      if (++silence > (started ? listener.patience() : SECONDS_TO_START))
        lose(`did not answer for ${silence - 1} seconds`);
      else if (started) void api.version().then(hear);
    }
    function expect(waiting: boolean): void {
      if (waiting === (watch !== undefined) || (waiting && closed)) return;
      hear();
      clearInterval(watch);
      watch = waiting ? setInterval(check, 1000) : undefined;
      for (const handle of [worker, port]) handle[waiting ? 'ref' : 'unref']?.();
    }
    function close(): void {
      closed = true;
      expect(false);
      port.close();
      worker.terminate();
    }
    function lose(what: string, cause?: unknown): void {
      if (closed) return;
      close();
      const detail = cause instanceof Error ? `: ${cause.message}` : '';
      (started ? listener.fail.bind(listener) : reject)(
        new Error(`Tickwright's worker ${what}${detail}.`, { cause }),
      );
    }

    if (worker.on) {
      worker.on('error', (error) => lose(started ? 'threw' : 'did not load', error));
      worker.on('exit', () => lose('ended'));
    } else {
      worker.addEventListener('error', (event) => {
        event.preventDefault();
        const error = event.message ? new Error(event.message) : undefined;
        if (started) listener.report(new Error(`Tickwright's worker threw: ${event.message}`));
        else
          lose(
            `did not load${error ? '' : " (check its address, the page's worker-src policy, and on an isolated page its Cross-Origin-Embedder-Policy header)"}`,
            error,
          );
      });
    }
    signal.addEventListener('abort', () => started || lose('was disposed'));
    port.onmessage = ({ data }) => {
      hear();
      if (!closed) listener.receive(data);
    };
    expect(true);

    async function start(): Promise<void> {
      const version = await api.version();
      if (version !== VERSION)
        return lose(
          `is version ${version}, but the page is version ${VERSION}. Serve both from one install`,
        );
      await api.start(settings, transfer(port2 as Port<Receipt, Report>, [port2]));
      started = true;
      hear();
      resolve({
        transport: settings.shared ? 'shared' : 'message',
        send: (commands, buffers) =>
          void api
            .command(transfer(commands, buffers))
            .catch((error: unknown) => lose('failed', error)),
        acknowledge: (receipt) => port.postMessage(receipt, receipt.buffers),
        expect,
        close,
      });
    }
    start().catch((error: unknown) => lose('did not start', error));
  });
}
