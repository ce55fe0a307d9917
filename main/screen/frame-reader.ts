import {
  Frame,
  JITTER_MS,
  SERIAL,
  TIME,
  WRITTEN,
  framesInReach,
} from '../../src/protocol/frame.js';
import type { Ring } from '../../src/protocol/ring.js';

/** Where a reader's frames are shown. */
export interface FrameTarget {
  /** Writes a frame's values, short of `reader.tickLeft` of their changes. */
  showFrame(frame: Frame, reader: FrameReader): void;
}

/** Two threads' clocks are believed to agree while frames seem no older than this when first seen. */
const PLAUSIBLE_AGE_MS = 60;
const FRAMES_PER_ESTIMATE = 30;

/** Picks the frame for a time, from shared memory or from those posted, and tells the engine what it has shown. */
export class FrameReader {
  ring: Ring | undefined;
  /** The part of the frame's tick that has not come yet. */
  tickLeft = NaN;
  /** The engine's time that is on screen. It never goes back. */
  shown = NaN;
  private serial = 0;
  private readonly posted: Frame[] = [];
  /** This thread's clock less the engine's. */
  private skew = NaN;
  private leastAge = Infinity;
  private estimates = 0;
  private newestSeen = 0;

  /** `tickMs` is 0 on a manual clock. `acknowledge` is for posted frames. */
  constructor(
    private readonly tickMs: number,
    private readonly acknowledge: (ack: number, buffers: ArrayBuffer[]) => void,
    private readonly number = 0,
  ) {
    this.skew = this.shown = 0;
  }

  /** The latest frame. It is not locked, so only single numbers of its header may be relied on. */
  get newest(): Frame | undefined {
    return this.frames[this.pick(Infinity)];
  }

  private get frames(): readonly Frame[] {
    return this.ring?.frames ?? this.posted;
  }

  private get acked(): number {
    return this.tickLeft ? Math.max(this.serial - 1, 0) : this.serial;
  }

  receive(buffer: ArrayBuffer): void {
    this.posted.push(new Frame(buffer));
    this.giveBack(this.posted.length - (this.tickMs ? framesInReach(this.tickMs) : 1));
    this.compareClocks();
  }

  private giveBack(count: number): void {
    if (count > 0)
      this.acknowledge(
        this.acked,
        this.posted.splice(0, count).map(({ f64 }) => f64.buffer as ArrayBuffer),
      );
  }

  /** After a sleep the two clocks may differ by any amount, and then the frames' own ages say by how much. */
  private compareClocks(): void {
    const header = this.newest?.f64;
    if (!header || header[SERIAL] <= this.newestSeen) return;
    this.newestSeen = header[SERIAL];
    const age = performance.timeOrigin + performance.now() - header[WRITTEN];
    const disagree = Math.abs(age) > PLAUSIBLE_AGE_MS;
    if (age < this.skew - PLAUSIBLE_AGE_MS) this.skew = disagree ? age : 0;
    this.leastAge = Math.min(this.leastAge, age);
    if (++this.estimates % FRAMES_PER_ESTIMATE) return;
    this.skew = Math.abs(this.leastAge) > PLAUSIBLE_AGE_MS ? this.leastAge : 0;
    this.leastAge = Infinity;
  }

  /** A frame cannot have been written before the commands that it answers were sent, whatever the engine's clock says. */
  noteAnswer({ f64 }: Frame, sentAt: number): void {
    const leastSkew = performance.timeOrigin + sentAt - f64[WRITTEN];
    if (leastSkew > this.skew + PLAUSIBLE_AGE_MS) this.skew = leastSkew;
  }

  /** The engine's time at a timestamp of this thread. */
  engineTime(now: number): number {
    this.compareClocks();
    return performance.timeOrigin + now - this.skew;
  }

  /** The engine's time to show at a frame's timestamp: far enough back that the tick after it is in. */
  displayTime(now: number): number {
    return this.tickMs ? this.engineTime(now) - this.tickMs - JITTER_MS : Infinity;
  }

  /** The index of the first frame at or after a time, else of the last. */
  private pick(time: number, except = -1): number {
    const { frames } = this;
    let best = -1;
    for (let index = 0; index < frames.length; index++) {
      const { f64 } = frames[index];
      if (index === except || !f64[SERIAL] || f64[SERIAL] < this.serial) continue;
      if (best < 0) best = index;
      const chosen = frames[best].f64;
      if (f64[SERIAL] > chosen[SERIAL] ? chosen[TIME] < time : f64[TIME] >= time) best = index;
    }
    return best;
  }

  /** Shows the engine's time `time`, or as near as there are frames for. Says whether that was news. */
  read(time: number, target: FrameTarget): boolean {
    const { ring, tickMs } = this;
    let index = this.pick(time);
    // A frame that cannot be locked has just been taken by the engine.
    if (ring && index >= 0 && !ring.beginRead(index)) {
      index = this.pick(time, index);
      if (index >= 0 && !ring.beginRead(index)) return false;
    }
    if (index < 0) return false;
    const frame = this.frames[index];
    const { f64 } = frame;
    const tickLeft = tickMs && Math.min(Math.max((f64[TIME] - time) / tickMs, 0), 1);
    const news = f64[SERIAL] > this.serial || tickLeft < this.tickLeft;
    try {
      if (!news) return false;
      this.serial = f64[SERIAL];
      this.tickLeft = tickLeft;
      this.shown = f64[TIME] - tickLeft * tickMs;
      target.showFrame(frame, this);
    } finally {
      ring?.endRead(index);
    }
    if (ring) ring.ack(this.number, this.acked);
    else this.giveBack(index);
    return true;
  }
}
