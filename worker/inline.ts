import type { CommandMessage } from '../src/protocol/commands.js';
import type { Port, Receipt, Report, Settings } from '../src/protocol/messages.js';
import { Host } from './host.js';

/**
 * Makes two connected ports on one thread. Messages go by promise, which fake timers leave alone.
 */
function portPair(): [Port<Report, Receipt>, Port<Receipt, Report>] {
  const connect = <Incoming, Outgoing>(
    other: () => Port<Outgoing, Incoming>,
  ): Port<Incoming, Outgoing> => ({
    onmessage: null,
    postMessage: (data) => void Promise.resolve().then(() => other().onmessage?.({ data })),
    close() {
      this.onmessage = other().onmessage = null;
    },
  });
  const page: Port<Report, Receipt> = connect(() => engine);
  const engine: Port<Receipt, Report> = connect(() => page);
  return [page, engine];
}

export interface InlineEngine {
  readonly port: Port<Report, Receipt>;
  command(commands: CommandMessage): void;
  dispose(): void;
}

/** The same engine and protocol, on the calling thread. */
export function startInline(settings: Settings): InlineEngine {
  const [port, enginePort] = portPair();
  const host = new Host(settings, enginePort);
  return { port, command: (commands) => host.command(commands), dispose: () => host.dispose() };
}
