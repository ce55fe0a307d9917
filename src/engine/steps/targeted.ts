import { OTHER_CHANNELS } from '../cells.js';
import type { Cursor } from '../cursor.js';
import { Step, type CellUse, type StepParts } from './step.js';

/** Runs its child on a named target, in place of the run's own. */
export class Targeted extends Step {
  constructor(
    parts: StepParts,
    private readonly ref: number,
    private readonly isElement: boolean,
  ) {
    super(parts);
    // The named target may turn out to be the run's own, so the child's known channels stay in the
    // masks.
    this.writes |= OTHER_CHANNELS;
    if (this.owns) this.owns |= OTHER_CHANNELS;
  }

  private onTarget(cursor: Cursor, method: 'advance' | 'prime' | 'preview'): void {
    const { cells, slot, isElement, hasSharedTarget } = cursor;
    cursor.hasSharedTarget = true;
    cursor.setTarget(this.ref);
    cursor.isElement = this.isElement;
    this.children[0][method](cursor);
    cursor.cells = cells;
    cursor.slot = slot;
    cursor.isElement = isElement;
    cursor.hasSharedTarget = hasSharedTarget;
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
