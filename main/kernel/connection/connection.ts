import type { CommandMessage } from '../../../src/protocol/commands.js';
import { CommandEncoder } from './command-encoder.js';
import { Lifeline } from './lifeline.js';
import type { Link } from './link.js';
import type { CommandTime, PageClock } from './page-clock.js';
import { Programs } from './programs.js';

const unknownTime = (): CommandTime => ({ before: Infinity, start: Infinity });

/** The page's side of one engine. It collects commands, and sends them as one message for each task. */
export class Connection {
  /** Commands wait until there is a link. */
  link: Link | undefined;
  closed = false;
  /** Whether frames are to come through shared memory. */
  sharesMemory = false;
  readonly programs: Programs;
  readonly lifeline = new Lifeline();
  /** The number of the message that is being collected. */
  seq = 1;
  /** On an undated clock, the times of the messages that no frame on screen has answered yet, by seq. */
  readonly untimed = new Map<number, CommandTime>();
  /** The most slots that stage 0 has had. */
  slotCount = 0;
  private readonly encoder = new CommandEncoder();
  /** The dates of the message that is being collected. */
  private readonly dates: CommandTime[] = [];
  private undatedTime = unknownTime();
  private flushQueued = false;
  /** A manual step that waits for a link. */
  private step: CommandMessage['step'];

  /** `beforeFlush` may add commands just before they go. `refOf` is for {@link Programs}. */
  constructor(
    private readonly clock: PageClock,
    private readonly beforeFlush: () => void,
    refOf: (target: object) => number,
  ) {
    this.programs = new Programs(this, refOf);
  }

  get empty(): boolean {
    return this.encoder.empty;
  }

  /** When a command that is written now takes effect. */
  get commandTime(): CommandTime {
    return this.clock.dated ? this.clock.date : this.undatedTime;
  }

  /** What is written here goes at the end of this task. */
  get commands(): CommandEncoder {
    const { clock, dates, encoder } = this;
    if (!this.flushQueued) this.queueFlush();
    if (clock.dated && clock.date !== dates[dates.length - 1])
      encoder.date(dates.push(clock.date) - 1);
    return encoder;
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

  flush(step = this.step): void {
    this.beforeFlush();
    const { link, encoder, clock, seq } = this;
    clock.settle();
    if (this.closed) encoder.take();
    this.step = link ? undefined : step;
    if (!link || (encoder.empty && !step)) return;
    const { chunks, objects, transfer } = encoder.take();
    const dates = this.dates.splice(0).map(({ before }) => before);
    const reading = clock.manual ? undefined : clock.line.read(performance.now());
    if (!clock.dated) this.untimed.set(seq, this.undatedTime);
    this.undatedTime = unknownTime();
    this.seq++;
    link.setWaiting(true);
    link.send({ seq, chunks, objects, dates, reading, slots: this.slotCount, step }, transfer);
  }

  attach(link: Link): void {
    if (this.closed) return link.close();
    this.link = link;
    this.clock.setPace(false);
    this.flush();
  }

  /** The engine is gone. The clock stands, and commands wait, until there is another. */
  detach(): void {
    this.link?.close();
    this.link = undefined;
    this.clock.setPace(true);
  }

  /** Drops the commands that have not gone. They were meant for an engine that knew of earlier ones. */
  discardCommands(): void {
    this.encoder.take();
    this.dates.length = 0;
    this.untimed.clear();
  }

  close(): void {
    this.closed = true;
    this.lifeline.end();
    this.link?.close();
    this.link = undefined;
  }
}
