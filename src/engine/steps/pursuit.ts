// The steps that go after another node at a pace of their own. Where they are depends on where that node has been,
// so they cannot be worked out from the time alone.

import { ROTATION, X, Y, Z } from '../../channels.js';
import {
  CHASE_SECONDS,
  CHASE_SPEED,
  CHASE_WORDS,
  HEADING,
  TURN_RATE,
  WAY,
  stepChase,
} from '../../math/chase.js';
import { PRIMED, REWINDING, type Cursor } from '../cursor.js';
import { Watcher, watchedPosition } from './spatial.js';

/** Its state, after the cached sample, is each channel's latest velocity, and then a heading. */
abstract class Pursuit extends Watcher {
  /** The time that the move in progress covers. */
  protected seconds = NaN;
  private isStarting = false;

  /** Changes `out` from the last sample to the one `seconds` on. */
  protected abstract pursue(cursor: Cursor, out: Float64Array): void;

  protected override extraSize(): number {
    return 2 * this.channels.length + 1;
  }

  override advance(cursor: Cursor): void {
    this.isStarting = cursor.from <= PRIMED;
    this.seconds = cursor.to - (this.isStarting ? 0 : cursor.from);
    super.advance(cursor);
  }

  /** Reduced motion has no end to jump to here, and a second sample would be a second step. */
  protected override evaluate(cursor: Cursor, at: number, out: Float64Array): void {
    const { reduces } = cursor;
    cursor.reduces = false;
    super.evaluate(cursor, at, out);
    cursor.reduces = reduces;
  }

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { heap } = cursor;
    const { seconds, isStarting } = this;
    const count = this.channels.length;
    const last = isStarting ? at : at + count;
    for (let index = 0; index < count; index++) out[index] = heap[last + index];
    if (isStarting) {
      heap.fill(0, at + 2 * count, at + 3 * count + 1);
      this.seconds = 0;
      this.pursue(cursor, out);
      this.seconds = seconds;
      this.isStarting = false;
    } else if (seconds > 0) {
      this.pursue(cursor, out);
      for (let index = 0; index < count; index++)
        heap[at + 2 * count + index] = (out[index] - heap[last + index]) / seconds;
    } else if (cursor.mode === REWINDING) {
      // A rewind takes back a tick or two, for which the latest velocity will do. A seek back leaves it where it is.
      for (let index = 0; index < count; index++)
        out[index] += heap[at + 2 * count + index] * seconds;
    }
  }

  /** A channel's value with what other steps have added. */
  protected cellValue({ cells, slot }: Cursor, channel: number): number {
    const cell = cells.find(slot, channel);
    return cells.values[cell];
  }
}

/** Parameters: those of `Follow`, the lag, and half the dead zone's width and height. */
export class LaggingFollow extends Pursuit {
  protected pursue(cursor: Cursor, out: Float64Array): void {
    const { params } = this;
    const lag = params[6];
    const part = lag ? -Math.expm1(-this.seconds / lag) : 1;
    this.readWatched(cursor, 2);
    for (let axis = X; axis <= Y; axis++) {
      const centred = params[3 * axis] - watchedPosition[axis];
      const slack = params[7 + axis];
      const nearest = Math.min(Math.max(out[axis], centred - slack), centred + slack);
      const goal = Math.min(Math.max(nearest, params[3 * axis + 1]), params[3 * axis + 2]);
      out[axis] = part === 1 ? goal : out[axis] + (goal - out[axis]) * part;
    }
  }
}

const io = /* @__PURE__ */ new Float64Array(CHASE_WORDS);

/** Channels: x, y, and perhaps z or the rotation. Parameters: the speed and the turn rate. */
export class Chase extends Pursuit {
  protected pursue(cursor: Cursor, out: Float64Array): void {
    const { channels, params, seconds } = this;
    if (!seconds) return;
    const axes = channels[2] === Z ? 3 : 2;
    const turns = channels[2] === ROTATION;
    const headingAt = cursor.base + this.offset + 3 * channels.length;
    const heading = turns ? this.cellValue(cursor, ROTATION) : cursor.heap[headingAt];
    this.readWatched(cursor, axes);
    io[WAY + 2] = 0;
    for (let axis = X; axis < axes; axis++)
      io[WAY + axis] = watchedPosition[axis] - this.cellValue(cursor, axis);
    io[HEADING] = heading;
    io[CHASE_SPEED] = params[0];
    io[TURN_RATE] = params[1];
    io[CHASE_SECONDS] = seconds;
    stepChase(io);
    for (let axis = X; axis < axes; axis++) {
      const hasArrived = io[WAY + axis] === watchedPosition[axis] - out[axis];
      out[axis] = hasArrived ? watchedPosition[axis] : out[axis] + io[WAY + axis];
    }
    if (turns) out[2] += io[HEADING] - heading;
    else cursor.heap[headingAt] = io[HEADING];
  }
}
