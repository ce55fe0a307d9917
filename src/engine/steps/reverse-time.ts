import { progress } from '../../easing/curve.js';
import { BEFORE, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { TimeWarp } from './time-warp.js';

/** Jumps to its child's end, and plays the child backwards from there. */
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
      // A child of no length is at its end at time 0, so only BEFORE takes it back to its start.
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
