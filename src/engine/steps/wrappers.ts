import { curveFor, progress, type Curve } from '../../easing/curve.js';
import { OTHER_CHANNELS } from '../cells.js';
import { BEFORE, EPSILON, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step, type StepParts, type CellUse } from './step.js';

export class Speed extends Step {
  advance(cursor: Cursor): void {
    const rate = this.params[0];
    const child = this.children[0];
    if (cursor.from > PRIMED)
      cursor.from = cursor.from === this.duration ? child.duration : cursor.from * rate;
    if (cursor.to > PRIMED)
      cursor.to = cursor.to === this.duration ? child.duration : cursor.to * rate;
    child.advance(cursor);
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

export class Targeted extends Step {
  constructor(
    parts: StepParts,
    private readonly ref: number,
    private readonly reduced: boolean,
  ) {
    super(parts);
    // The other target may turn out to be the run's own, so its known channels count too.
    this.writes |= OTHER_CHANNELS;
    if (this.owns) this.owns |= OTHER_CHANNELS;
  }

  private onTarget(cursor: Cursor, method: 'advance' | 'prime' | 'preview'): void {
    const { cells, slot, reduced } = cursor;
    cursor.setTarget(this.ref);
    cursor.reduced = this.reduced;
    this.children[0][method](cursor);
    cursor.cells = cells;
    cursor.slot = slot;
    cursor.reduced = reduced;
  }

  advance(cursor: Cursor): void {
    this.onTarget(cursor, 'advance');
  }

  override prime(cursor: Cursor): void {
    this.onTarget(cursor, 'prime');
  }

  override preview(cursor: Cursor): void {
    this.onTarget(cursor, 'preview');
  }

  override collectUses(uses: CellUse[]): void {
    super.collectUses(uses, this.ref);
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    this.children[0].findToStepStarts(low, high, starts);
  }
}

/**
 * Gives its child a time that may go back while its own goes forward. Its one word of state is the
 * furthest the child has been, short of which instants do not act again.
 */
abstract class TimeWarp extends Step {
  /** Turns its own time in `progress[0]` into the child's. */
  protected abstract warp(): void;

  protected override stateSize(): number {
    return +this.hasInstants;
  }

  /** Moves the child from `cursor.from` to `cursor.to`, both in the child's time. */
  protected moveChild(cursor: Cursor): void {
    const outermost = !cursor.warpEnd;
    if (outermost) {
      cursor.warpStart = cursor.base + this.offset;
      cursor.warpEnd = cursor.base + this.stateEnd;
    }
    this.moveOnce(cursor);
    if (outermost) cursor.warpEnd = 0;
  }

  /** Moves the child so that each instant acts only the first time it is passed. */
  private moveOnce(cursor: Cursor): void {
    const child = this.children[0];
    if (cursor.from === BEFORE && cursor.to === BEFORE && !this.hasInstants) return;
    if (!this.hasInstants) return child.advance(cursor);
    const { from, to, heap } = cursor;
    const at = cursor.base + this.offset;
    const furthest = heap[at];
    heap[at] = furthest > to && !this.resetsInstants(cursor) ? furthest : to;
    if (from === BEFORE && to === BEFORE) return;
    if (furthest > from && to > from) {
      const { retracing } = cursor;
      cursor.retracing = true;
      cursor.to = Math.min(to, furthest);
      child.advance(cursor);
      cursor.retracing = retracing;
      if (to <= furthest) return;
      cursor.from = furthest;
      cursor.to = to;
    }
    child.advance(cursor);
  }

  /** Whether the child's going back makes its instants due again. */
  protected resetsInstants(cursor: Cursor): boolean {
    return cursor.rearming || cursor.to === BEFORE;
  }

  advance(cursor: Cursor): void {
    if (cursor.from > PRIMED) {
      progress[0] = cursor.from;
      this.warp();
      cursor.from = progress[0];
    }
    if (cursor.to > PRIMED) {
      progress[0] = cursor.to;
      this.warp();
      cursor.to = progress[0];
    }
    this.moveChild(cursor);
  }

  /** For one of no length, whose child went out and back at once: going back past it does so again. */
  protected retraceInstantly(cursor: Cursor): void {
    if (cursor.to !== BEFORE || cursor.from <= PRIMED) return;
    cursor.from = BEFORE;
    cursor.to = 0;
    this.moveChild(cursor);
    cursor.from = 0;
    cursor.to = BEFORE;
    this.moveChild(cursor);
  }

  private childTime(time: number): number {
    progress[0] = time;
    this.warp();
    return progress[0];
  }

  override findToStepStarts(low: number, high: number, starts: number[]): void {
    // In pieces short enough for the child's time to go one way in each.
    const pieces = Math.ceil((64 * (high - low)) / this.duration) || 0;
    for (let piece = 0; piece < Math.min(pieces, 128); piece++) {
      const first = low + ((high - low) * piece) / pieces;
      const last = low + ((high - low) * (piece + 1)) / pieces;
      const ends = [this.childTime(first), this.childTime(last)];
      const inner: number[] = [];
      this.children[0].findToStepStarts(
        Math.max(Math.min(...ends), 0),
        Math.max(...ends, 0),
        inner,
      );
      for (const start of inner) {
        let [early, late] = [first, last];
        while (late - early > EPSILON * Math.max(1, late * 1e-6)) {
          const middle = (early + late) / 2;
          if (this.childTime(middle) + EPSILON >= start === ends[1] > ends[0]) late = middle;
          else early = middle;
        }
        starts.push(late);
      }
    }
  }
}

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
    const { jumping } = cursor;
    cursor.jumping ||= this.curve.hasJumps;
    super.advance(cursor);
    cursor.jumping = jumping;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    if (builder.curve || this.curve.hasJumps) return false;
    builder.curve = this.curve;
    return this.children[0].describeLanes(builder);
  }
}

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

export class Yoyo extends TimeWarp {
  /** Whether the move in progress ends on the way out. */
  private outward = true;

  protected warp(): void {
    // At its end even the child's first jumps are undone, so that it is back where it began.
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
