import { FIRST_OTHER } from '../channels.js';
import { progress, type Curve } from '../easing/curve.js';
import type { Cursor } from './cursor.js';

/** A lane is left this close to either end, so that the steps themselves cross every boundary. */
export const LANE_START = 1e-10;
export const LANE_END = 1 - 1e-6;
/** In shorter steps, LANE_END would be closer to the end than times can be told apart. */
const SHORTEST_STEP = 0.01;

/** A channel's value is a polynomial of the eased progress, with at most this many terms. */
export const TERMS = 4;

// What a lane does when it runs out. Waking a node costs as much as some hundreds of ticks in a lane,
// so in a batch the commonest endless motions carry on by themselves.
/** It wakes its node. */
export const ONCE = 0;
/** It goes on from where it ended, as a repeated By step does. */
export const CARRY_ON = 1;
/** It goes back with the same easing, as a sequence of there and back does. */
export const THERE_AND_BACK = 2;
/** It retraces itself, as a yoyo does. */
export const MIRROR = 3;

/** The key of a lane that moves nothing, and only wakes its node when it ends. */
const NO_CHANNELS = 0;

/** A lane in the making. */
export class LaneDraft {
  /** As a frame section's key. */
  key = NO_CHANNELS;
  /** progress = (clock - begin) × rate. */
  startClock = NaN;
  rate = NaN;
  curve: Curve | undefined = undefined;
  eased = NaN;
  cycle = ONCE;
  /** Whether any channel has terms beyond the first two. */
  cubic = false;
  /** TERMS for each channel id. A channel beyond the known ones uses id 0. */
  readonly terms = new Float64Array(TERMS * FIRST_OTHER);
}

/**
 * Asks a node's steps what they will do until their next boundary. If all of it is polynomials
 * on separate channels, the answer is a few lanes, and the steps are left alone until one runs out.
 */
export class LaneBuilder {
  clock = NaN;
  /** The present step's own time. */
  time = NaN;
  /** Its seconds for each unit of the clock. */
  secondsPerUnit = NaN;
  /** The easing around it. */
  curve: Curve | undefined = undefined;
  cycle = ONCE;
  /** Its eased progress, set by `open`. */
  eased = NaN;
  /** For `add`: the channel's polynomial, from the constant term up. */
  readonly terms = new Float64Array(TERMS);

  readonly drafts: LaneDraft[] = [];
  count = 0;
  /** The clock units until the nearest boundary that no draft ends on. */
  untilBoundary = Infinity;
  private usedChannels = 0;
  private startClock = NaN;
  private rate = NaN;

  constructor(readonly cursor: Cursor) {}

  reset(): void {
    this.count = this.usedChannels = 0;
    this.untilBoundary = Infinity;
  }

  /** Asks to be woken when the present step's time has changed by this much. */
  wakeAfter(seconds: number): boolean {
    const units = seconds / this.secondsPerUnit;
    this.untilBoundary = Math.min(this.untilBoundary, units);
    return units > 0.5;
  }

  /** Begins a step that lasts until either of its ends. */
  beginStep(step: { readonly duration: number }): boolean {
    const { duration } = step;
    const { secondsPerUnit, time } = this;
    progress[0] = time / duration;
    if (duration < SHORTEST_STEP || progress[0] > LANE_END) return false;
    this.rate = secondsPerUnit / duration;
    this.startClock = this.clock - time / secondsPerUnit;
    this.curve?.apply();
    this.eased = progress[0];
    if (secondsPerUnit && !this.cycle)
      this.untilBoundary = Math.min(
        this.untilBoundary,
        (secondsPerUnit > 0 ? duration - time : -time) / secondsPerUnit,
      );
    return this.untilBoundary > 0;
  }

  /** Adds a channel to the open step. */
  addChannel(channel: number): boolean {
    if (!this.rate) return true;
    const known = channel < FIRST_OTHER;
    if (known && this.usedChannels & (1 << channel)) return false;
    let draft: LaneDraft | undefined;
    for (let index = 0; index < this.count; index++) {
      const other = this.drafts[index];
      if (other.key === -channel && !known) return false;
      const together =
        other.startClock === this.startClock &&
        other.rate === this.rate &&
        other.curve === this.curve &&
        other.cycle === this.cycle;
      if (known && other.key > 0 && together) draft = other;
    }
    if (!draft) {
      draft = this.drafts[this.count++] ??= new LaneDraft();
      draft.key = known ? NO_CHANNELS : -channel;
      draft.startClock = this.startClock;
      draft.rate = this.rate;
      draft.curve = this.curve;
      draft.eased = this.eased;
      draft.cycle = this.cycle;
      draft.cubic = false;
    }
    if (known) {
      draft.key |= 1 << channel;
      this.usedChannels |= 1 << channel;
    }
    const { terms } = this;
    draft.cubic ||= !!(terms[2] || terms[3]);
    for (let term = 0; term < TERMS; term++)
      draft.terms[(known ? channel * TERMS : 0) + term] = terms[term];
    return true;
  }

  /** Adds a draft with no channels, if a boundary comes before any of the others ends. */
  finish(): void {
    for (let index = 0; index < this.count; index++) {
      const { startClock, rate, cycle } = this.drafts[index];
      if (cycle) continue;
      if (startClock + (rate > 0 ? 1 / rate : 0) - this.clock <= this.untilBoundary * (1 + 1e-9))
        return;
    }
    if (this.untilBoundary === Infinity) return;
    const draft = (this.drafts[this.count++] ??= new LaneDraft());
    draft.key = NO_CHANNELS;
    draft.startClock = this.clock;
    draft.rate = 1 / this.untilBoundary;
    draft.curve = undefined;
    draft.cubic = false;
    draft.cycle = ONCE;
  }
}
