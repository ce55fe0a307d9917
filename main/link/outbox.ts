import { CommandWriter } from '../../src/protocol/command-writer.js';
import type { CommandMessage } from '../../src/protocol/commands.js';
import { HEADER_WORDS, COMMAND_TIME_WORDS, type Frame } from '../../src/protocol/frame.js';
import type { Link } from './link.js';

/** Where on the engine's clock one task's commands took effect. Infinity until a frame has said. */
export interface Landing {
  readonly seq: number;
  /** The clock before the tick that followed them. */
  before: number;
  /** The clock at which the runs they started are at time 0. */
  start: number;
}

/** Collects commands, and sends them once a task, or once there is an engine. */
export class Outbox {
  link: Link | undefined;
  /** Of the commands being collected. */
  landing: Landing = { seq: 1, before: Infinity, start: Infinity };
  transfer: Transferable[] = [];
  /** The most slots that stage 0 has had. */
  slots = 0;
  private readonly writer = new CommandWriter();
  private readonly inFlight: Landing[] = [];
  private queued = false;
  /** When the commands in `inFlight` were sent. */
  private readonly sentAt = new WeakMap<Landing, number>();

  /** `review` may add commands just before they go. */
  constructor(private readonly review: () => void) {}

  /** Of the commands being collected. */
  get seq(): number {
    return this.landing.seq;
  }

  get empty(): boolean {
    return this.writer.empty;
  }

  /** Where to write commands. They go at the end of this task. */
  get commands(): CommandWriter {
    if (!this.queued) {
      this.queued = true;
      void Promise.resolve().then(() => {
        this.queued = false;
        this.flush();
      });
    }
    return this.writer;
  }

  /** For when there will never be an engine. */
  discard(): void {
    if (!this.empty) this.writer.take();
  }

  flush(step?: CommandMessage['step']): void {
    this.review();
    const { link, landing, transfer } = this;
    if (!link || (this.empty && !step)) return;
    const { chunks, objects } = this.writer.take();
    this.inFlight.push(landing);
    this.sentAt.set(landing, performance.now());
    this.landing = { seq: landing.seq + 1, before: Infinity, start: Infinity };
    this.transfer = [];
    link.expect(true);
    link.send({ seq: landing.seq, chunks, objects, slots: this.slots, step }, [
      ...chunks.map(({ buffer }) => buffer),
      ...transfer,
    ]);
  }

  /** For how many seconds commands `seq` have been on their way to the screen; 0 once they are there. */
  secondsInFlight(seq: number): number {
    const landing = this.inFlight.find((sent) => sent.seq === seq);
    const since = landing && this.sentAt.get(landing);
    return since ? (performance.now() - since) / 1000 : 0;
  }

  /** Learns from a frame of stage 0 where commands landed. */
  land({ f64, i32 }: Frame): void {
    let at = HEADER_WORDS + 1;
    for (let count = i32[2 * HEADER_WORDS + 1]; count--; at += COMMAND_TIME_WORDS) {
      const [landing] = this.inFlight;
      if (landing?.seq !== f64[at]) continue;
      landing.before = f64[at + 1];
      landing.start = f64[at + 2];
      this.inFlight.shift();
    }
  }
}
