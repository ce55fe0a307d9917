import { seedOf } from '../../math/random.js';
import * as param from '../../protocol/pool.js';
import {
  BEFORE,
  EPSILON,
  FINISH_TICK,
  PLAYING,
  PRIMED,
  isWritten,
  type Cursor,
} from '../cursor.js';
import { Step } from './step.js';

/** Starts a pool's rows: a burst when its turn comes, and then a stream. Its one word of state is its seed. */
export class Emit extends Step {
  override hasInstants = true;
  override needsEachTick = true;

  protected override stateSize(): number {
    return 1;
  }

  advance(cursor: Cursor): void {
    const { from, to } = cursor;
    if (to === BEFORE || cursor.mode !== PLAYING || cursor.retracing) return;
    const rate = this.params[param.EMIT_RATE];
    const burst = this.params[param.EMIT_BURST];
    if (from <= PRIMED && burst) this.addRows(cursor, 0, burst, 0, 0);
    // A stream that is finished by command has no time in which to come.
    if (!rate || cursor.tick === FINISH_TICK) return;
    const sent = this.streamedBy(from);
    const due = this.streamedBy(to);
    if (due > sent) this.addRows(cursor, burst + sent, due - sent, (sent + 1) / rate, 1 / rate);
  }

  private streamedBy(time: number): number {
    const held = Math.min(Math.max(time, 0), this.duration);
    return held && Math.floor((held + EPSILON) * this.params[param.EMIT_RATE]);
  }

  /** The rows from place `first` of its stream begin at its own time `time`, and are `spacing` apart. */
  private addRows(
    cursor: Cursor,
    first: number,
    count: number,
    time: number,
    spacing: number,
  ): void {
    const { params } = this;
    const { heap, context, secondsPerOwn } = cursor;
    const at = cursor.base + this.offset;
    const seed = params[param.EMIT_SEED];
    if (!isWritten(heap, at)) heap[at] = Number.isNaN(seed) ? context.newSeed() : seedOf(seed);
    const age = cursor.overrun + (cursor.to - time) * secondsPerOwn;
    context.addRows({
      stage: params[param.EMIT_STAGE],
      action: params[param.EMIT_ACTION],
      ref: cursor.ref,
      axes: params[param.EMIT_AXES],
      seed: heap[at],
      first,
      count,
      age: age > 0 && age < Infinity ? age : 0,
      spacing: spacing * secondsPerOwn,
    });
  }
}
