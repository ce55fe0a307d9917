import { refuseLimit } from '../check.js';
import { withRoom } from '../grow.js';
import { LIMITS } from '../limits.js';
import { EVENT_SIZE, FIRED, KIND } from '../protocol/events.js';

/** Events that the page has not been sent yet. */
export class EventLog {
  /** The event that `add` records. The caller fills in every field but its kind. */
  readonly next = new Float64Array(EVENT_SIZE);
  /** Set during a forecast, whose events have not really happened and are discarded. */
  muted = false;
  private errors: Error[] = [];
  private readonly ready = new EventBuffer();
  /** Timers' events wait here until the tick ends, because timers fire after everything else. */
  private readonly timers = new EventBuffer();
  private callbacksInTick = 0;

  get any(): boolean {
    return this.ready.length > 0;
  }

  add(kind: number, error?: Error): void {
    if (this.muted) return;
    if (error) this.errors.push(error);
    if (kind <= FIRED && ++this.callbacksInTick > LIMITS.callbacksPerTick)
      refuseLimit('callFunc', 'callbacksPerTick');
    this.next[KIND] = kind;
    (kind === FIRED ? this.timers : this.ready).append(this.next);
  }

  endTick(): void {
    this.callbacksInTick = 0;
    if (this.timers.length) this.ready.append(this.timers.take());
  }

  take(): { events: Float64Array<ArrayBuffer>; errors: Error[] } {
    const { errors } = this;
    this.errors = [];
    return { events: this.ready.take(), errors };
  }
}

class EventBuffer {
  length = 0;
  private numbers = new Float64Array(0);

  append(more: Float64Array): void {
    if (this.length + more.length > this.numbers.length)
      this.numbers = withRoom(this.numbers, 2 * (this.length + more.length));
    this.numbers.set(more, this.length);
    this.length += more.length;
  }

  take(): Float64Array<ArrayBuffer> {
    const taken = this.numbers.subarray(0, this.length);
    this.numbers = new Float64Array(0);
    this.length = 0;
    return taken;
  }
}
