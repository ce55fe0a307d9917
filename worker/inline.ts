import type { CommandMessage } from '../src/protocol/commands.js';
import type { Port, Receipt, Report, Settings } from '../src/protocol/messages.js';
import { Host } from './host.js';

/** The end of a channel within one thread. Messages go by promise, which fake timers leave alone. */
class LocalPort<Incoming, Outgoing> implements Port<Incoming, Outgoing> {
  onmessage: Port<Incoming, Outgoing>['onmessage'] = null;
  private readonly inbox: Incoming[] = [];

  constructor(private readonly other: () => LocalPort<Outgoing, Incoming>) {}

  postMessage(data: Outgoing): void {
    const other = this.other();
    other.inbox.push(data);
    void Promise.resolve().then(() => other.deliver());
  }

  deliver(): void {
    for (let data; (data = this.inbox.shift());) this.onmessage?.({ data });
  }

  close(): void {
    this.onmessage = this.other().onmessage = null;
  }
}

export interface InlineEngine {
  readonly port: Port<Report, Receipt>;
  command(commands: CommandMessage): void;
  /** Runs the ticks that are overdue, and delivers their reports before it returns. */
  catchUp(): void;
  dispose(): void;
}

/** The same engine and protocol, on the calling thread. */
export function startInline(settings: Settings): InlineEngine {
  const port: LocalPort<Report, Receipt> = new LocalPort(() => enginePort);
  const enginePort: LocalPort<Receipt, Report> = new LocalPort(() => port);
  const host = new Host(settings, enginePort);
  return {
    port,
    command: (commands) => host.command(commands),
    catchUp() {
      if (host.clock?.runOverdue()) port.deliver();
    },
    dispose: () => host.dispose(),
  };
}
