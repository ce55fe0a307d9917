import type { CommandMessage } from '../../../src/protocol/commands.js';
import { CommandEncoder } from './command-encoder.js';
import type { Link } from './link.js';
import { Programs } from './programs.js';

/** When the commands of one message took effect. The two clock readings are Infinity until a frame has told them. */
export interface CommandTime {
  readonly seq: number;
  /** When the message was sent, by `performance.now()`. */
  sentAt: number;
  /** The engine's clock before the tick that followed the commands. */
  before: number;
  /** The engine's clock at which the runs that the commands started are at time 0. */
  start: number;
}

const unknownTime = (seq: number): CommandTime => ({
  seq,
  sentAt: NaN,
  before: Infinity,
  start: Infinity,
});

/** The page's side of one engine. It collects commands, and sends them as one message for each task. */
export class Connection {
  /** Commands wait until there is a link. */
  link: Link | undefined;
  closed = false;
  readonly programs: Programs;
  /** The time of the message that is being collected. */
  commandTime = unknownTime(1);
  /** The times of the messages that were sent, and that no frame on screen has answered yet. Oldest first. */
  readonly inFlight: CommandTime[] = [];
  /** The most slots that stage 0 has had. */
  slotCount = 0;
  private readonly encoder = new CommandEncoder();
  private flushQueued = false;

  /** `beforeFlush` may add commands just before they go. `refOf` is for {@link Programs}. */
  constructor(
    private readonly beforeFlush: () => void,
    refOf: (target: object) => number,
  ) {
    this.programs = new Programs(this, refOf);
  }

  /** The number of the message that is being collected. */
  get seq(): number {
    return this.commandTime.seq;
  }

  get empty(): boolean {
    return this.encoder.empty;
  }

  /** What is written here goes at the end of this task. */
  get commands(): CommandEncoder {
    if (!this.flushQueued) this.queueFlush();
    return this.encoder;
  }

  queueFlush(): void {
    if (this.flushQueued) return;
    this.flushQueued = true;
    // Fake timers may replace queueMicrotask, but they leave promises alone.
    void Promise.resolve().then(() => {
      this.flushQueued = false;
      this.flush();
    });
  }

  flush(step?: CommandMessage['step']): void {
    this.beforeFlush();
    const { link, commandTime, encoder } = this;
    if (this.closed) encoder.take();
    if (!link || (encoder.empty && !step)) return;
    const { chunks, objects, transfer } = encoder.take();
    const { seq } = commandTime;
    commandTime.sentAt = performance.now();
    this.inFlight.push(commandTime);
    this.commandTime = unknownTime(seq + 1);
    link.setWaiting(true);
    link.send({ seq, chunks, objects, slots: this.slotCount, step }, transfer);
  }

  attach(link: Link): void {
    if (this.closed) return link.close();
    this.link = link;
    this.flush();
  }

  close(): void {
    this.closed = true;
    this.link?.close();
    this.link = undefined;
  }
}
