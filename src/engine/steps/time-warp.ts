import { progress } from '../../easing/curve.js';
import { BEFORE, EPSILON, PRIMED, SEEKING_BACK, type Cursor } from '../cursor.js';
import { Step } from './step.js';

/**
 * A step that gives its child a time that may go back while its own goes forward. If the child has
 * instants, one word of state holds the furthest that it has been, and instants before that time do
 * not act again.
 */
export abstract class TimeWarp extends Step {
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

  /** Whether this move back lets the child's instants act again when they are next passed. */
  protected resetsInstants(cursor: Cursor): boolean {
    return cursor.mode === SEEKING_BACK || cursor.to === BEFORE;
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

  /**
   * Goes back past a warp of no length. Its child went out and back in one moment, so undoing that
   * takes the child out and back again.
   */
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
    // The range is searched in pieces, short enough for the child's time to go one way in each.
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
