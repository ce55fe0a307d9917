import type { CommandMessage } from '../../../src/protocol/commands.js';
import type { Receipt } from '../../../src/protocol/messages.js';

/** A way to an engine that has started. */
export interface Link {
  readonly transport: 'shared' | 'message' | 'inline';
  send(message: CommandMessage, transfer: Transferable[]): void;
  acknowledge(receipt: Receipt): void;
  /** While the page is waiting on the engine, a process stays alive and a hang is looked for. */
  setWaiting(waiting: boolean): void;
  /** An engine on this thread has been kept waiting by any stall, and a frame may come before its timer. */
  catchUp?(): void;
  close(): void;
}
