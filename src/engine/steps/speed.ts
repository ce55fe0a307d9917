import { PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step } from './step.js';

/** Runs its child `params[0]` times as fast. */
export class Speed extends Step {
  advance(cursor: Cursor): void {
    const rate = this.params[0];
    const child = this.children[0];
    if (cursor.from > PRIMED)
      cursor.from = cursor.from === this.duration ? child.duration : cursor.from * rate;
    if (cursor.to > PRIMED)
      cursor.to = cursor.to === this.duration ? child.duration : cursor.to * rate;
    const { secondsPerOwn, rate: outerRate } = cursor;
    cursor.secondsPerOwn /= rate;
    cursor.rate *= rate || 1;
    child.advance(cursor);
    cursor.secondsPerOwn = secondsPerOwn;
    cursor.rate = outerRate;
  }

  override prime(cursor: Cursor): void {
    const { rate } = cursor;
    cursor.rate *= this.params[0] || 1;
    super.prime(cursor);
    cursor.rate = rate;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    if (builder.curve) return false;
    builder.time *= this.params[0];
    builder.secondsPerUnit *= this.params[0];
    return this.children[0].describeLanes(builder);
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    const rate = this.params[0];
    const found = starts.length;
    this.children[0].findToStepStarts(low * rate, high * rate, starts);
    for (let index = found; index < starts.length; index++) starts[index] /= rate;
  }
}
