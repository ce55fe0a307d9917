import { transfer, wrap, type Endpoint, type Remote } from 'comlink';
import type { CommandMessage } from '../../src/protocol/commands.js';
import {
  endpointOf,
  type AnyWorker,
  type Emitter,
  type EngineApi,
  type Port,
  type Receipt,
  type Report,
  type Settings,
  type Sign,
} from '../../src/protocol/messages.js';
import { VERSION } from '../../src/version.js';
import type { Link } from '../kernel/connection/link.js';
import { openPorts } from '../kernel/connection/ports.js';
import {
  clearRealInterval,
  setRealInterval,
  type SpawnedWorker,
} from '../kernel/connection/spawn.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { jsdomClosing } from './jsdom-window.js';
import { watchWorker, type WorkerNews } from './worker-watch.js';

/** A worker that gives no sign for this long counts as hung. Until then it may be busy, or held at a breakpoint. */
const SECONDS_OF_SILENCE = 20;
/** An engine that says this many times in a row that its ticks are overdue has stopped ticking. */
const MOST_STALLS = 3;

/** Browsers do not say why a worker's script did not load. */
const LIKELY_CAUSES =
  "check its address, the page's worker-src policy, and on an isolated page its Cross-Origin-Embedder-Policy header";

/** Who hears from a worker's engine once it has started. */
export interface WorkerListener {
  receive(report: Report): void;
  /** The worker is dead, and the link closed. */
  lose(error: Error): void;
}

/** The way to an engine in a worker. comlink's calls never settle when a worker is gone, so this watches for that. */
class WorkerLink implements Link {
  readonly transport: Link['transport'];
  private readonly api: Remote<EngineApi>;
  private readonly port: Port<Report | Sign, Receipt>;
  private readonly enginePort: MessagePort;
  private readonly endWorker: () => void;
  /** Rejects the start, until that is over. */
  private refuse: ((error: Error) => void) | undefined;
  private isClosed = false;
  private watchdog: ReturnType<typeof setInterval> | undefined;
  /** Silence is counted in checks rather than time, so that a stall of this thread is not blamed on the worker. */
  private silentChecks = 0;
  private stalls = 0;
  private isAsking = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly worker: AnyWorker,
    private readonly settings: Settings,
    private readonly listener: WorkerListener,
  ) {
    const { lifeline } = kernel.connection;
    const { port1, port2 } = openPorts();
    this.transport = settings.shared ? 'shared' : 'message';
    this.api = wrap((worker.on ? endpointOf(worker as Emitter) : worker) as Endpoint);
    this.port = port1 as Port<Report | Sign, Receipt>;
    this.enginePort = port2;
    this.endWorker = watchWorker(worker, this.port, lifeline.weak(this.hear));
    lifeline.own(this.endWorker);
    const closing = jsdomClosing();
    if (closing?.aborted) this.close();
    else lifeline.listen(closing, 'abort', () => this.close());
  }

  /** It rejects if the engine does not start, or the link is closed first. */
  start(firstFailure: SpawnedWorker['firstFailure']): Promise<void> {
    return new Promise((resolve, reject) => {
      this.refuse = reject;
      const { lifeline } = this.kernel.connection;
      void firstFailure.then(lifeline.weak(this.failToLoad));
      lifeline.own(this.abandonStart);
      this.setWaiting(true);
      this.shakeHands().then(resolve, (error: unknown) => this.lose('did not start', error));
    });
  }

  private async shakeHands(): Promise<void> {
    const { api, enginePort } = this;
    const version = await api.version();
    if (version !== VERSION)
      return this.lose(
        `is version ${version}, but the page is version ${VERSION}. Serve both from one install`,
      );
    await api.start(
      this.settings,
      transfer(enginePort as Port<Receipt, Report | Sign>, [enginePort]),
    );
    this.kernel.connection.lifeline.forget(this.abandonStart);
    this.refuse = undefined;
    this.silentChecks = 0;
  }

  private readonly abandonStart = (): void => this.lose('was disposed');

  /** Node gives an exit code or an Error, and a browser an event. */
  private readonly failToLoad = (failure: unknown): void => {
    if (!this.refuse) return;
    if (typeof failure === 'number') return this.lose('ended');
    if (this.worker.on) return this.lose('did not load', failure);
    const { message } = failure as ErrorEvent;
    if (message) this.lose('did not load', new Error(message));
    else this.lose(`did not load (${LIKELY_CAUSES})`);
  };

  private readonly hear = (news: WorkerNews): void => {
    if (this.isClosed) return;
    if (news.kind === 'message') {
      this.silentChecks = 0;
      if (news.data === 'closing') this.lose('ended');
      else if (news.data !== 'working') this.listener.receive(news.data);
    } else if (news.kind === 'ended') this.lose('ended');
    // Until the engine has started, `failToLoad` hears of errors.
    else if (this.refuse) return;
    else if (news.kind === 'died') this.lose('threw', news.cause);
    else this.kernel.report(new Error(`Tickwright's worker threw: ${String(news.cause)}`));
  };

  private readonly check = (): void => {
    // Making room for millions of nodes takes a while, and gives no sign.
    if (++this.silentChecks > SECONDS_OF_SILENCE + this.kernel.stores.size / 100_000)
      return this.lose(`did not answer for ${this.silentChecks - 1} seconds`);
    // One question at a time, or a worker that was busy would answer several at once.
    if (!this.refuse && !this.isAsking) void this.askWhetherStalled();
  };

  private async askWhetherStalled(): Promise<void> {
    this.isAsking = true;
    this.stalls = (await this.api.hasStalled()) ? this.stalls + 1 : 0;
    this.isAsking = false;
    this.silentChecks = 0;
    if (this.stalls >= MOST_STALLS) this.lose('stopped ticking');
  }

  private lose(what: string, cause?: unknown): void {
    if (this.isClosed) return;
    this.close();
    const detail = cause instanceof Error ? `: ${cause.message}` : '';
    const error = new Error(`Tickwright's worker ${what}${detail}.`, { cause });
    if (this.refuse) this.refuse(error);
    else this.listener.lose(error);
  }

  send(message: CommandMessage, buffers: Transferable[]): void {
    this.api
      .command(transfer(message, buffers))
      .catch((error: unknown) => this.lose('failed', error));
  }

  acknowledge(receipt: Receipt): void {
    this.port.postMessage(receipt, receipt.buffers);
  }

  /** The watchdog's timer also keeps the runtime from being collected while it has something to wait for. */
  setWaiting(waiting: boolean): void {
    if (waiting === (this.watchdog !== undefined) || (waiting && this.isClosed)) return;
    this.silentChecks = 0;
    clearRealInterval(this.watchdog);
    this.watchdog = waiting ? setRealInterval(this.check, 1000) : undefined;
    for (const handle of [this.worker, this.port]) handle[waiting ? 'ref' : 'unref']?.();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.setWaiting(false);
    this.endWorker();
    const { lifeline } = this.kernel.connection;
    for (const given of [this.hear, this.failToLoad, this.abandonStart, this.endWorker])
      lifeline.forget(given);
  }
}

/** Starts an engine in a worker. It rejects if the engine does not start, or the runtime is disposed first. */
export async function linkWorker(
  kernel: Kernel,
  { worker, firstFailure }: SpawnedWorker,
  settings: Settings,
  listener: WorkerListener,
): Promise<Link> {
  if (!worker) throw await firstFailure;
  try {
    const link = new WorkerLink(kernel, worker, settings, listener);
    await link.start(firstFailure);
    return link;
  } catch (error) {
    // A link that could not even be made has not taken charge of the worker. The user's factory may have given no worker.
    worker.terminate?.();
    throw error;
  }
}
