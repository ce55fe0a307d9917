import { Y } from '../../channels.js';
import { progress, segmentEnd } from '../../easing/curve.js';
import { springResponse } from '../../math/spring.js';
import type { Cursor } from '../cursor.js';
import { Leaf } from './leaf.js';
import type { StepParts } from './step.js';

/** A leaf that goes by points. The first parameter says if they are offsets from the start. */
abstract class PointsLeaf extends Leaf {
  constructor(parts: StepParts) {
    super(parts, !parts.params[0]);
  }
}

/** Parameters: relative, the height, the number of hops, then an end for each channel. */
export class Jump extends PointsLeaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params, channels } = this;
    const t = cursor.progress;
    const hop = (t * params[2]) % 1;
    for (let index = 0; index < channels.length; index++) {
      const start = cursor.heap[at + index];
      const end = this.owns ? params[3 + index] : start + params[3 + index];
      const lift = channels[index] === Y ? 4 * params[1] * hop * (1 - hop) : 0;
      out[index] = t === 1 ? end : start + (end - start) * t + lift;
    }
  }

  /** If the last hop is not whole, y drops to the end point at once. */
  protected override jumped(cursor: Cursor, index: number): boolean {
    return cursor.progress === 1 && this.channels[index] === Y && this.params[2] % 1 > 0;
  }
}

const cubic = /* @__PURE__ */ new Float64Array(4);

/** Parameters: relative, one unused, then two control points and the end for each channel. */
export class Bezier extends PointsLeaf {
  protected override polynomial(cursor: Cursor, index: number, terms: Float64Array): boolean {
    const { params } = this;
    const start = cursor.heap[cursor.base + this.offset + index];
    const origin = this.owns ? start : 0;
    const first = params[2 + 3 * index] - origin;
    const second = params[3 + 3 * index] - origin;
    terms[0] = start;
    terms[1] = 3 * first;
    terms[2] = 3 * (second - 2 * first);
    terms[3] = params[4 + 3 * index] - origin + 3 * (first - second);
    return true;
  }

  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const t = cursor.progress;
    for (let index = 0; index < this.channels.length; index++) {
      this.polynomial(cursor, index, cubic);
      const end = this.params[4 + 3 * index] + (this.owns ? 0 : cubic[0]);
      out[index] = t === 1 ? end : cubic[0] + ((cubic[3] * t + cubic[2]) * t + cubic[1]) * t;
    }
  }
}

/** A cardinal spline. Parameters: relative, the tension, then all the points for each channel. */
export class Spline extends PointsLeaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params, channels } = this;
    const count = (params.length - 2) / channels.length;
    const last = count - 1;
    const along = cursor.progress * last;
    // As in cocos, an overshoot curls round the end point rather than extending the last segment.
    const segment = Math.trunc(along);
    const t = along - segment;
    const slope = (1 - params[1]) / 2;
    const arrive = t * t * (3 - 2 * t);
    const leaveWeight = slope * t * (1 - t) * (1 - t);
    const enterWeight = slope * t * t * (t - 1);
    for (let index = 0; index < channels.length; index++) {
      const first = 2 + index * count;
      const p0 = params[first + Math.max(0, Math.min(last, segment - 1))];
      const p1 = params[first + Math.max(0, Math.min(last, segment))];
      const p2 = params[first + Math.max(0, Math.min(last, segment + 1))];
      const p3 = params[first + Math.max(0, Math.min(last, segment + 2))];
      const point = p1 + (p2 - p1) * arrive + (p2 - p0) * leaveWeight + (p3 - p1) * enterWeight;
      out[index] = this.owns ? point : point + cursor.heap[at + index];
    }
  }
}

/**
 * Straight lines between values at stops. Parameters: the stops, then a column for each channel.
 */
export class Table extends Leaf {
  /** The segments of the last two samples. */
  private previous = 0;
  private latest = 0;

  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const { params, channels } = this;
    const count = params.length / (channels.length + 1);
    progress[0] = cursor.progress;
    const end = segmentEnd(params, count);
    const width = params[end] - params[end - 1];
    const part = width
      ? (cursor.progress - params[end - 1]) / width
      : +(cursor.progress >= params[end]);
    this.previous = this.latest;
    this.latest = end;
    for (let index = 0; index < channels.length; index++) {
      const next = params[(index + 1) * count + end];
      const first = params[(index + 1) * count + end - 1];
      out[index] = part === 1 ? next : first + (next - first) * part;
    }
  }

  /**
   * Two different values at one stop are a jump, so this looks for such a pair between the samples.
   */
  protected override jumped(_cursor: Cursor, index: number): boolean {
    const { params, previous, latest } = this;
    const column = ((index + 1) * params.length) / (this.channels.length + 1);
    for (let end = Math.min(previous, latest) + 1; end < Math.max(previous, latest); end++) {
      if (params[end] === params[end - 1] && params[column + end] !== params[column + end - 1])
        return true;
    }
    return false;
  }
}

const response = /* @__PURE__ */ new Float64Array(2);

/**
 * Parameters: decay, frequency squared, the goals, the velocities. Its extra state is its start
 * velocities.
 */
export class Spring extends Leaf {
  override hasSprings = true;

  protected override extraSize(): number {
    return this.channels.length;
  }

  protected override afterReadStart(cursor: Cursor, at: number): void {
    const { cells, slot } = cursor;
    const count = this.channels.length;
    for (let index = 0; index < count; index++) {
      const given = this.params[2 + count + index];
      const cell = cells.find(slot, this.channels[index]);
      // A given velocity comes first, then a measured one, then what older tracks did in this tick.
      const fromOthers =
        cells.changedAt[cell] === cells.serial
          ? cells.changes[cell] * cursor.changeToVelocity || 0
          : 0;
      cursor.heap[at + count + index] = Number.isNaN(given)
        ? (cursor.velocities.get(cursor.cellId(cell)) ?? fromOthers) / cursor.rate
        : given;
    }
  }

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params } = this;
    const { heap, progress: t } = cursor;
    const count = this.channels.length;
    response[0] = Math.max(t, 0) * this.duration;
    springResponse(response, params[0], params[1]);
    for (let index = 0; index < count; index++) {
      const start = heap[at + index];
      const goal = params[2 + index];
      out[index] =
        t >= 1
          ? goal
          : start + (goal - start) * (1 - response[0]) + heap[at + count + index] * response[1];
    }
  }
}
