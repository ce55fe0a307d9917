import { VISIBLE } from '../../channels.js';
import { EPSILON, type Cursor } from '../cursor.js';
import { Series } from './series.js';
import { Delay } from './signals.js';
import type { Step, StepParts } from './step.js';

/** A `from` still counts as first when only labels, callbacks, `show`, `hide` or a stagger come before it. */
function isPreamble(step: Step): boolean {
  if (step instanceof Delay && step.params.length) return true;
  return !(step.duration || step.children.length || step.writes & ~(1 << VISIBLE));
}

/** Where it stands for a repeat whose laps are written out, it has that repeat's parameter. */
export class Sequence extends Series {
  /** The time at which each child begins. */
  private readonly starts: number[] = [];

  constructor(parts: StepParts) {
    super(parts);
    this.measure();
  }

  /** How many of its children take a turn. A count that differs by row leaves some laps out. */
  get turns(): number {
    return this.params.length ? this.params[0] : this.children.length;
  }

  private measure(): void {
    let start = 0;
    for (let turn = 0; turn < this.children.length; turn++) {
      this.starts[turn] = start;
      start += this.children[turn].duration;
    }
  }

  override remeasure(): void {
    super.remeasure();
    this.measure();
  }

  override preview(cursor: Cursor): void {
    const { isPastHead } = cursor;
    for (const child of this.children) {
      if (!cursor.isPastHead || child.hasEntrances) child.preview(cursor);
      cursor.isPastHead ||= !isPreamble(child);
    }
    cursor.isPastHead = isPastHead;
  }

  protected turnAt(timeIo: Float64Array): number {
    const { starts } = this;
    const time = Math.max(timeIo[0], 0) + EPSILON;
    let low = 0;
    let high = this.turns - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= time) low = middle;
      else high = middle - 1;
    }
    timeIo[0] -= starts[low];
    return low;
  }

  childOf(turn: number): Step {
    return this.children[turn];
  }

  startOf(turn: number): number {
    return this.starts[turn];
  }
}
