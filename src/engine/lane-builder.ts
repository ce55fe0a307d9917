import { FIRST_OTHER } from '../channels.js';
import { progress, type Curve } from '../easing/curve.js';
import type { Cursor } from './cursor.js';

/** A lane ends when its progress leaves this range, so that the steps cross every boundary. */
export const LANE_START = 1e-10;
export const LANE_END = 1 - 1e-6;
/** A shorter step gets no lane: its LANE_END would be too near its end to tell the times apart. */
const SHORTEST_STEP = 0.01;

/** A channel's value is a polynomial of the eased progress, with at most this many terms. */
export const TERMS = 4;

/** Each of a node's lanes is in another table, so it can have no more than this. */
export const MOST_TABLES = 255;

/** The key of a lane that moves nothing, and only wakes its node when it ends. */
const NO_CHANNELS = 0;

/** A lane that has been described, but is not in a table yet. */
export class LaneDraft {
  /** The lane's channels, as the key of a frame section. */
  key = NO_CHANNELS;
  /** The lane's progress is (clock - startClock) × rate. */
  startClock = NaN;
  rate = NaN;
  curve: Curve | undefined = undefined;
  eased = NaN;
  /** Whether any channel has terms beyond the first two. */
  cubic = false;
  /** TERMS numbers for each channel id. A channel beyond the known ones uses id 0. */
  readonly terms = new Float64Array(TERMS * FIRST_OTHER);
}

/**
 * Collects what a node's steps will do until their next boundary. Each step's `describeLanes` sets
 * the fields here for its children, and leaves add their channels. If all the motion is polynomials
 * on separate channels, the result is a few drafts.
 *
 * The methods that return a boolean return false when the node cannot go into lanes.
 */
export class LaneBuilder {
  clock = NaN;
  /** The own time of the step being described. */
  time = NaN;
  /** How far that time moves for each unit of the clock. It is below 0 going backwards. */
  secondsPerUnit = NaN;
  /** The easing around the step, if any. */
  curve: Curve | undefined = undefined;
  /** The step's eased progress, set by `beginStep`. */
  eased = NaN;
  /** The input of `addChannel`: the channel's polynomial, from the constant term up. */
  readonly terms = new Float64Array(TERMS);

  /** Only the first `count` are in use. The others are kept to be used again. */
  readonly drafts: LaneDraft[] = [];
  count = 0;
  /** The clock units until the nearest boundary, when the node must be woken. */
  untilBoundary = Infinity;
  private usedChannels = 0;
  private startClock = NaN;
  private rate = NaN;

  constructor(readonly cursor: Cursor) {}

  reset(): void {
    this.count = this.usedChannels = 0;
    this.untilBoundary = Infinity;
  }

  /**
   * Asks for the node to be woken when the step's time has changed by `seconds`. A wait of half a
   * unit or less is not worth a lane.
   */
  wakeAfter(seconds: number): boolean {
    const units = seconds / this.secondsPerUnit;
    this.untilBoundary = Math.min(this.untilBoundary, units);
    return units > 0.5;
  }

  /** Begins to describe a step, whose next boundary is the end that its time is moving towards. */
  beginStep(step: { readonly duration: number }): boolean {
    const { duration } = step;
    const { secondsPerUnit, time } = this;
    progress[0] = time / duration;
    if (duration < SHORTEST_STEP || progress[0] > LANE_END) return false;
    this.rate = secondsPerUnit / duration;
    this.startClock = this.clock - time / secondsPerUnit;
    this.curve?.apply();
    this.eased = progress[0];
    if (secondsPerUnit)
      this.untilBoundary = Math.min(
        this.untilBoundary,
        (secondsPerUnit > 0 ? duration - time : -time) / secondsPerUnit,
      );
    return this.untilBoundary > 0;
  }

  /** Adds a channel of the step, to a draft with the same timing if there is one. */
  addChannel(channel: number): boolean {
    if (!this.rate) return true;
    const known = channel < FIRST_OTHER;
    if ((known && this.usedChannels & (1 << channel)) || this.count > MOST_TABLES) return false;
    let draft: LaneDraft | undefined;
    for (let index = 0; index < this.count; index++) {
      const other = this.drafts[index];
      if (other.key === -channel && !known) return false;
      const together =
        other.startClock === this.startClock &&
        other.rate === this.rate &&
        other.curve === this.curve;
      if (known && other.key > 0 && together) draft = other;
    }
    if (!draft) {
      draft = this.drafts[this.count++] ??= new LaneDraft();
      draft.key = known ? NO_CHANNELS : -channel;
      draft.startClock = this.startClock;
      draft.rate = this.rate;
      draft.curve = this.curve;
      draft.eased = this.eased;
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

  /** Adds a draft that only waits, if the nearest boundary comes before any draft ends. */
  finish(): void {
    for (let index = 0; index < this.count; index++) {
      const { startClock, rate } = this.drafts[index];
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
  }
}
