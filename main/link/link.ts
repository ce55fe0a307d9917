import type { CommandMessage } from '../../src/protocol/commands.js';
import type { Receipt, Report } from '../../src/protocol/messages.js';

/** A way to an engine that has started. */
export interface Link {
  readonly transport: 'shared' | 'message' | 'inline';
  send(commands: CommandMessage, transfer: Transferable[]): void;
  acknowledge(receipt: Receipt): void;
  /** Whether the page is waiting on the engine: if so, a process stays alive and a hang is looked for. */
  expect(waiting: boolean): void;
  close(): void;
}

/** The page's end of a link. */
export interface Listener {
  receive(report: Report): void;
  /** Something went wrong, and the engine goes on. */
  report(error: unknown): void;
  /** The engine is gone. */
  fail(error: unknown): void;
  /** Seconds of silence after which the engine counts as hung. */
  patience(): number;
}
