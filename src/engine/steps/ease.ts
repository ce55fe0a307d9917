import { curveFor, progress, type Curve } from '../../easing/curve.js';
import type { Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import type { StepParts } from './step.js';
import { TimeWarp } from './time-warp.js';

/** Passes its child's time through an easing curve. */
export class Ease extends TimeWarp {
  readonly curve: Curve;

  constructor(parts: StepParts) {
    super(parts);
    this.curve = curveFor(parts.params);
  }

  protected warp(): void {
    const { duration } = this;
    progress[0] = duration ? Math.min(Math.max(progress[0] / duration, 0), 1) : 1;
    this.curve.apply();
    progress[0] *= duration;
  }

  override advance(cursor: Cursor): void {
    const { jumping, secondsPerOwn } = cursor;
    cursor.secondsPerOwn = 0;
    cursor.jumping ||= this.curve.hasJumps;
    super.advance(cursor);
    cursor.jumping = jumping;
    cursor.secondsPerOwn = secondsPerOwn;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    if (builder.curve || this.curve.hasJumps) return false;
    builder.curve = this.curve;
    return this.children[0].describeLanes(builder);
  }
}
