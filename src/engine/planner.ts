import { FIRST_OTHER } from '../channels.js';
import { progress, type Curve } from '../easing/curve.js';
import type { Cursor } from './cursor.js';

/** A lane is left this close to either end, so that the steps themselves cross every boundary. */
export const LANE_START = 1e-10;
export const LANE_END = 1 - 1e-6;
/** In shorter steps, LANE_END would be closer to the end than times can be told apart. */
const SHORTEST = 0.01;

/** A channel's value is a polynomial of the eased progress, with at most this many terms. */
export const TERMS = 4;

// What a lane does when it runs out. Waking a node costs as much as some hundreds of ticks in a lane,
// so in a batch the commonest endless motions carry on by themselves.
/** It wakes its node. */
export const ONCE = 0;
/** It goes on from where it ended, as a repeated By step does. */
export const DRIFT = 1;
/** It goes back with the same easing, as a sequence of there and back does. */
export const SWAP = 2;
/** It retraces itself, as a yoyo does. */
export const MIRROR = 3;

/** A lane in the making. */
export class Draft {
  /** As a frame section's key. */
  key = 0;
  /** progress = (clock - begin) × rate. */
  begin = NaN;
  rate = NaN;
  curve: Curve | undefined = undefined;
  eased = NaN;
  cycle = ONCE;
  /** Whether any channel has terms beyond the first two. */
  curved = false;
  /** TERMS for each channel id. A channel beyond the known ones uses id 0. */
  readonly terms = new Float64Array(TERMS * FIRST_OTHER);
}

/**
 * Asks a node's steps what they will do until their next boundary. If all of it is polynomials
 * on separate channels, the answer is a few lanes, and the steps are left alone until one runs out.
 */
export class Planner {
  clock = NaN;
  /** The present step's own time. */
  time = NaN;
  /** Its seconds for each unit of the clock. */
  slope = NaN;
  /** The easing around it. */
  curve: Curve | undefined = undefined;
  cycle = ONCE;
  /** Its eased progress, set by `open`. */
  eased = NaN;
  /** For `add`: the channel's polynomial, from the constant term up. */
  readonly terms = new Float64Array(TERMS);

  readonly drafts: Draft[] = [];
  count = 0;
  /** The clock units until the nearest boundary that no draft ends on. */
  waiting = Infinity;
  private mask = 0;
  private begin = NaN;
  private rate = NaN;

  constructor(readonly cursor: Cursor) {}

  reset(): void {
    this.count = this.mask = 0;
    this.waiting = Infinity;
  }

  /** Asks to be woken when the present step's time has changed by this much. */
  wait(seconds: number): boolean {
    const units = seconds / this.slope;
    this.waiting = Math.min(this.waiting, units);
    return units > 0.5;
  }

  /** Begins a step that lasts until either of its ends. */
  open(step: { readonly duration: number }): boolean {
    const { duration } = step;
    const { slope, time } = this;
    progress[0] = time / duration;
    if (duration < SHORTEST || progress[0] > LANE_END) return false;
    this.rate = slope / duration;
    this.begin = this.clock - time / slope;
    this.curve?.apply();
    this.eased = progress[0];
    if (slope && !this.cycle)
      this.waiting = Math.min(this.waiting, (slope > 0 ? duration - time : -time) / slope);
    return this.waiting > 0;
  }

  /** Adds a channel to the open step. */
  add(channel: number): boolean {
    if (!this.rate) return true;
    const known = channel < FIRST_OTHER;
    if (known && this.mask & (1 << channel)) return false;
    let draft: Draft | undefined;
    for (let index = 0; index < this.count; index++) {
      const other = this.drafts[index];
      if (other.key === -channel && !known) return false;
      const together =
        other.begin === this.begin &&
        other.rate === this.rate &&
        other.curve === this.curve &&
        other.cycle === this.cycle;
      if (known && other.key > 0 && together) draft = other;
    }
    if (!draft) {
      draft = this.drafts[this.count++] ??= new Draft();
      draft.key = known ? 0 : -channel;
      draft.begin = this.begin;
      draft.rate = this.rate;
      draft.curve = this.curve;
      draft.eased = this.eased;
      draft.cycle = this.cycle;
      draft.curved = false;
    }
    if (known) {
      draft.key |= 1 << channel;
      this.mask |= 1 << channel;
    }
    const { terms } = this;
    draft.curved ||= !!(terms[2] || terms[3]);
    for (let term = 0; term < TERMS; term++)
      draft.terms[(known ? channel * TERMS : 0) + term] = terms[term];
    return true;
  }

  /** Adds a draft with no channels, if a boundary comes before any of the others ends. */
  close(): void {
    for (let index = 0; index < this.count; index++) {
      const { begin, rate, cycle } = this.drafts[index];
      if (cycle) continue;
      if (begin + (rate > 0 ? 1 / rate : 0) - this.clock <= this.waiting * (1 + 1e-9)) return;
    }
    if (this.waiting === Infinity) return;
    const draft = (this.drafts[this.count++] ??= new Draft());
    draft.key = 0;
    draft.begin = this.clock;
    draft.rate = 1 / this.waiting;
    draft.curve = undefined;
    draft.curved = false;
    draft.cycle = ONCE;
  }
}
