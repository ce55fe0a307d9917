import { progress } from '../../easing/curve.js';
import { BEFORE, EPSILON, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { TimeWarp } from './time-warp.js';

/** Plays its child forwards, and then backwards. */
export class Yoyo extends TimeWarp {
  /** Whether the move in progress ends on the way out. */
  private outward = true;

  protected warp(): void {
    // At the yoyo's end the child goes to BEFORE, which undoes even the jumps that it began with.
    if (this.duration && progress[0] >= this.duration) progress[0] = BEFORE;
    else progress[0] = Math.min(progress[0], this.duration - progress[0]);
    if (progress[0] > this.children[0].duration - EPSILON) progress[0] = this.children[0].duration;
  }

  protected override resetsInstants(cursor: Cursor): boolean {
    return this.outward && super.resetsInstants(cursor);
  }

  override advance(cursor: Cursor): void {
    const { from, to } = cursor;
    const midpoint = this.duration / 2;
    if (!midpoint && from > PRIMED) return this.retraceInstantly(cursor);
    this.outward = false;
    if (from < midpoint !== to < midpoint) {
      cursor.to = midpoint;
      super.advance(cursor);
      cursor.from = midpoint;
      cursor.to = midpoint ? to : BEFORE;
    }
    this.outward = to < midpoint;
    if (cursor.from > PRIMED || midpoint) super.advance(cursor);
  }

  /** Its end counts too: channels go back to their earlier owners there, and are taken again on the way back. */
  override findToStepStarts(low: number, high: number, starts: number[]): void {
    const { duration } = this;
    const midpoint = duration / 2;
    if (low < midpoint) super.findToStepStarts(low, Math.min(high, midpoint), starts);
    if (high > midpoint) super.findToStepStarts(Math.max(low, midpoint), high, starts);
    if (low < duration && high >= duration - EPSILON) starts.push(duration);
  }

  override describeLanes(builder: LaneBuilder): boolean {
    const midpoint = this.duration / 2;
    const away = Math.abs(builder.time - midpoint);
    if (builder.curve || away <= EPSILON || builder.time >= this.duration) return false;
    if (builder.time > midpoint) {
      builder.time = this.duration - builder.time;
      builder.secondsPerUnit *= -1;
    }
    return this.children[0].describeLanes(builder);
  }
}
