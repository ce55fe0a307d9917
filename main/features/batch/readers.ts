import { refuseLimit } from '../../../src/check.js';
import { framesToLapse } from '../../../src/protocol/frame.js';
import type { SharedParts } from '../../../src/protocol/messages.js';
import { takeSeat } from '../../../src/protocol/ring-layout.js';
import { WeakList } from '../../../src/weak-list.js';
import { openPorts, type Kernel } from '../../kernel/seams.js';

/** Joins a batch's readers on other threads to the engine, and to each engine that replaces it. */
export class Readers {
  private resting: SharedArrayBuffer | undefined;
  /** A port lives for as long as its other end does, so a reader that was terminated leaves nothing here. */
  private readonly pagePorts = new WeakList<MessagePort>();

  constructor(
    private readonly kernel: Kernel,
    private readonly stage: number,
  ) {}

  /** `valueCount` is the batch's rows times its channels. */
  add(
    ring: SharedArrayBuffer | undefined,
    valueCount: number,
  ): Pick<SharedParts, 'seat' | 'resting' | 'port' | 'pagePort'> {
    const { connection, tickRate } = this.kernel;
    if (ring) {
      const seat =
        takeSeat(ring, framesToLapse(1000 / tickRate)) ?? refuseLimit('share', 'batchReaders');
      const resting = (this.resting ??= new SharedArrayBuffer(4 * valueCount));
      connection.commands.shareStage(this.stage, resting);
      return { seat, resting, port: undefined, pagePort: undefined };
    }
    const { port1, port2 } = openPorts();
    // A reader that has lapsed will ask the engine for its values, so this listener keeps the runtime alive.
    port1.onmessage = () => this;
    (port1 as { unref?(): void }).unref?.();
    this.pagePorts.add(port1);
    return { seat: undefined, resting: undefined, port: this.openPort(), pagePort: port2 };
  }

  private openPort(): MessagePort {
    const { port1, port2 } = openPorts();
    this.kernel.connection.commands.shareStage(this.stage, port1);
    return port2;
  }

  joinNewEngine(): void {
    if (this.resting) this.kernel.connection.commands.shareStage(this.stage, this.resting);
    for (const pagePort of this.pagePorts.newestFirst()) {
      const port = this.openPort();
      pagePort.postMessage(port, [port]);
    }
  }

  close(): void {
    this.resting = undefined;
    for (const pagePort of this.pagePorts.newestFirst()) pagePort.close();
  }
}
