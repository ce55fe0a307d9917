import { progress } from '../../easing/curve.js';
import { BEFORE, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { TimeWarp } from './time-warp.js';

export class ReverseTime extends TimeWarp {
  protected warp(): void {
    progress[0] = this.duration - progress[0];
  }

  protected override resetsInstants(cursor: Cursor): boolean {
    return cursor.to === BEFORE;
  }

  override advance(cursor: Cursor): void {
    const { from, to, jumping } = cursor;
    if (from <= PRIMED && to > PRIMED) {
      cursor.jumping = true;
      cursor.to = this.duration;
      this.moveChild(cursor);
      cursor.jumping = jumping;
      cursor.from = 0;
      // With no length, there is no time at which to be back at the start but before it.
      cursor.to = this.duration ? to : BEFORE;
    } else if (!this.duration) return this.retraceInstantly(cursor);
    super.advance(cursor);
  }

  override describeLanes(builder: LaneBuilder): boolean {
    builder.time = this.duration - builder.time;
    builder.secondsPerUnit *= -1;
    return !builder.curve && this.children[0].describeLanes(builder);
  }
}
