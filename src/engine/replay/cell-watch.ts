import type { Cursor } from '../cursor.js';
import type { CellUse } from '../steps/step.js';

/** Whether two values are the same but for the rounding of a frame, or of a spring's measured velocity. */
export function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-5 * (1 + Math.abs(a));
}

/**
 * Notices when anything but a track moves the track's cells. Its words are 1 while nothing has, and then the value
 * that the track's last move left in each cell.
 */
export class CellWatch {
  readonly size: number;

  /** `offset` is where its words begin, from the cursor's base. */
  constructor(
    private readonly uses: readonly CellUse[],
    private readonly offset: number,
  ) {
    this.size = 1 + uses.length;
  }

  start({ heap, base }: Cursor): void {
    heap[base + this.offset] = 1;
  }

  isUndisturbed({ heap, base }: Cursor): boolean {
    return heap[base + this.offset] === 1;
  }

  beforeMove(cursor: Cursor): void {
    const { heap, ref } = cursor;
    const at = cursor.base + this.offset;
    for (let index = 0; index < this.uses.length && heap[at] === 1; index++) {
      const cell = cursor.goToCell(this.uses[index], ref);
      if (!isClose(cursor.cells.values[cell], heap[at + 1 + index])) heap[at] = 0;
    }
    cursor.setTarget(ref);
  }

  afterMove(cursor: Cursor): void {
    const { heap, ref } = cursor;
    const at = cursor.base + this.offset;
    for (let index = 0; index < this.uses.length && heap[at] === 1; index++) {
      const cell = cursor.goToCell(this.uses[index], ref);
      heap[at + 1 + index] = cursor.cells.values[cell];
    }
    cursor.setTarget(ref);
  }
}
