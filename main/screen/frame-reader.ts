import {
  CLOCK,
  CLOCK_STEP,
  Frame,
  IDLE,
  SERIAL,
  TIME,
  framesInReach,
} from '../../src/protocol/frame.js';
import { NOT_LOCKED, type Ring } from '../../src/protocol/ring.js';

/** Where a reader's frames are shown. */
export interface FrameTarget {
  /** Writes a frame's values, short of `reader.tickLeft` of their changes. */
  showFrame(frame: Frame, reader: FrameReader): void;
}

/**
 * Picks the frame for a moment, from shared memory or from those posted, and tells the engine what it has
 * shown. The page gives moments on the engine's clock. Another thread does not have that, and gives wall times.
 */
export class FrameReader {
  ring: Ring | undefined;
  /** A larger ring, which takes over when the screen reaches its first frame. */
  nextRing: Ring | undefined;
  /** The part of the frame's tick that has not come yet. */
  tickLeft = NaN;
  /** The moment that the values are at: the one that was asked for, unless there is no frame for that. */
  shown = NaN;
  /** Every tick up to this moment has been shown, at least in part. */
  covered = NaN;
  /** Whether `covered` lies beyond the frames, on the word of an idle engine. A run may have started since. */
  isPastFrames = true;
  /** Whether the engine wrote over the last frame while it was being shown. Only another thread's reader can be so slow. */
  wasTorn = false;
  private serial = 0;
  private readonly posted: Frame[] = [];
  /** The word of a frame's header that says at which moment its tick ends. */
  private readonly endWord: number;

  /** `tickMs` is 0 on a manual clock. `acknowledge` is for posted frames. */
  constructor(
    private readonly tickMs: number,
    private readonly acknowledge: (ack: number, buffers: ArrayBuffer[]) => void,
    byWallTime = false,
  ) {
    this.shown = this.covered = 0;
    this.endWord = byWallTime ? TIME : CLOCK;
  }

  /** The latest frame. It is not locked, so only single numbers of its header may be relied on. */
  get newest(): Frame | undefined {
    const frames = this.nextRing?.frames ?? this.frames;
    return frames[this.lastBegun(frames, Infinity)];
  }

  private get frames(): readonly Frame[] {
    return this.ring?.frames ?? this.posted;
  }

  /** The serial that has been shown in full. */
  get acked(): number {
    return this.tickLeft ? Math.max(this.serial - 1, 0) : this.serial;
  }

  receive(buffer: ArrayBuffer): void {
    this.posted.push(new Frame(buffer));
    this.giveBack(this.posted.length - (this.tickMs ? framesInReach(this.tickMs) : 1));
  }

  /** Gives back the oldest of the frames that were posted, or all. */
  giveBack(count = this.posted.length): void {
    if (count > 0)
      this.acknowledge(
        this.acked,
        this.posted.splice(0, count).map(({ f64 }) => f64.buffer as ArrayBuffer),
      );
  }

  /** The index of the newest frame whose tick has begun by a moment, and that is not behind the screen. Or -1. */
  private lastBegun(frames: readonly Frame[], moment: number): number {
    let best = -1;
    for (let index = 0, least = Math.max(this.serial, 1); index < frames.length; index++) {
      const { f64 } = frames[index];
      const end = f64[this.endWord];
      const length = this.endWord === TIME ? this.tickMs : f64[CLOCK_STEP];
      if (f64[SERIAL] < least || !(end <= moment || end - length < moment)) continue;
      least = f64[SERIAL];
      best = index;
    }
    return best;
  }

  /** The index of the oldest frame after a serial, or -1. */
  private firstAfter(serial: number): number {
    const { frames } = this;
    let best = -1;
    for (let index = 0; index < frames.length; index++) {
      const own = frames[index].f64[SERIAL];
      if (own > serial && (best < 0 || own < frames[best].f64[SERIAL])) best = index;
    }
    return best;
  }

  /**
   * Shows a moment, or as near as there are frames for, and says whether that was news. Where its frame
   * is gone, a later moment will do, up to `latest`. If that is Infinity, the next frame passes for the moment.
   */
  read(moment: number, latest: number, target: FrameTarget): boolean {
    const { nextRing, endWord } = this;
    if (nextRing && (!this.ring || this.lastBegun(nextRing.frames, latest) >= 0))
      [this.ring, this.nextRing] = [nextRing, undefined];
    const { frames } = this;
    let index = this.lastBegun(frames, moment);
    let isGap = false;
    if (index < 0 || frames[index].f64[endWord] < moment) {
      const serial = index < 0 ? this.serial : frames[index].f64[SERIAL];
      const next = this.firstAfter(serial);
      isGap = next >= 0 && (index < 0 || frames[next].f64[SERIAL] > serial + 1);
      if (isGap && this.lastBegun([frames[next]], latest) === 0) {
        index = next;
        isGap = false;
      }
    }
    const endBeforeGap = index < 0 ? (this.serial ? Infinity : 0) : frames[index].f64[endWord];
    const news = index >= 0 && this.showFrameAt(index, moment, latest === Infinity, target);
    if (moment === Infinity) return news;
    this.shown = Math.max(this.shown, Math.min(this.covered, moment));
    if (!this.serial) this.shown = moment;
    // The events of frames that were skipped wait for the next one.
    if (isGap) this.covered = Math.min(this.covered, endBeforeGap);
    else if (!this.serial) this.covered = moment;
    return news;
  }

  private showFrameAt(
    index: number,
    moment: number,
    isStandingStill: boolean,
    target: FrameTarget,
  ): boolean {
    const { ring } = this;
    // A frame that cannot be locked has just been taken by the engine.
    const ticket = ring ? ring.beginRead(index) : 0;
    if (ticket === NOT_LOCKED) return false;
    const frame = this.frames[index];
    const { f64 } = frame;
    const end = f64[this.endWord];
    const length = this.endWord === TIME ? this.tickMs : f64[CLOCK_STEP];
    const tickLeft = length && Math.min(Math.max((end - moment) / length, 0), 1);
    try {
      this.isPastFrames = !!f64[IDLE] && moment > end && moment < Infinity;
      const withinTick = Math.min(Math.max(moment, end - length), end);
      this.covered = this.isPastFrames ? moment : withinTick;
      this.shown = isStandingStill ? Math.min(this.covered, moment) : this.covered;
      if (f64[SERIAL] <= this.serial && !(tickLeft < this.tickLeft)) return false;
      this.serial = f64[SERIAL];
      this.tickLeft = tickLeft;
      target.showFrame(frame, this);
    } finally {
      this.wasTorn = !!ring && !ring.endRead(index, ticket);
      if (this.wasTorn) this.serial = 0;
    }
    if (ring) ring.ack(this.acked);
    else this.giveBack(index);
    return true;
  }

  /** Calls `use` with the frame on screen, and says whether that was still there. */
  reread(use: (frame: Frame) => void): boolean {
    const { ring, frames, serial } = this;
    const index = frames.findIndex(({ f64 }) => f64[SERIAL] === serial);
    if (!serial || index < 0) return !serial;
    const ticket = ring ? ring.beginRead(index) : 0;
    if (ticket === NOT_LOCKED) return false;
    const isSame = frames[index].f64[SERIAL] === serial;
    try {
      if (isSame) use(frames[index]);
    } finally {
      ring?.endRead(index, ticket);
    }
    return isSame;
  }
}
