import { OWN_TARGET } from '../../protocol/commands.js';
import type { Cursor } from '../cursor.js';
import { historiesIn } from '../steps/repeat.js';
import type { LapHistory } from '../steps/lap-history.js';
import { usesOf, type CellUse, type Step } from '../steps/step.js';

/** A cell's value, owner and factor. */
const CELL_WORDS = 3;

/** Writes down where one of an action's tracks is, and puts it back there: its time, its state and its cells. */
export class Snapshots {
  /** The words in one snapshot. */
  readonly size: number;
  readonly uses: readonly CellUse[];
  private readonly stateSize: number;
  private readonly histories: readonly LapHistory[];

  constructor(root: Step) {
    this.uses = usesOf(root, OWN_TARGET);
    this.stateSize = root.stateEnd;
    this.histories = historiesIn(root);
    this.size = 1 + this.stateSize + CELL_WORDS * this.uses.length;
  }

  /** Calls `visit` with the cursor on each use's target, and lists the results. */
  mapCells<T>(cursor: Cursor, visit: (cell: number, index: number) => T): T[] {
    const { ref } = cursor;
    const results = this.uses.map((use, index) => visit(cursor.goToCell(use, ref), index));
    cursor.setTarget(ref);
    return results;
  }

  /** Writes a snapshot of the track, whose time is `cursor.from`. */
  write(cursor: Cursor, snapshot: Float64Array): void {
    const { heap, base } = cursor;
    snapshot[0] = cursor.from;
    snapshot.set(heap.subarray(base, base + this.stateSize), 1);
    this.mapCells(cursor, (cell, index) => {
      const at = 1 + this.stateSize + CELL_WORDS * index;
      snapshot[at] = cursor.cells.values[cell];
      snapshot[at + 1] = cursor.cells.owners[cell];
      snapshot[at + 2] = cursor.cells.factorOf(cell);
    });
  }

  /** Puts the track back, and leaves its time in `cursor.from`. */
  read(cursor: Cursor, snapshot: Float64Array): void {
    cursor.from = snapshot[0];
    cursor.heap.set(snapshot.subarray(1, 1 + this.stateSize), cursor.base);
    this.mapCells(cursor, (cell, index) => {
      const at = 1 + this.stateSize + CELL_WORDS * index;
      cursor.cells.values[cell] = snapshot[at];
      cursor.cells.owners[cell] = snapshot[at + 1];
      cursor.cells.setFactor(cell, snapshot[at + 2]);
    });
  }

  /** Takes a snapshot of the track and of its repeats' histories, and returns a function that puts them back. */
  take(cursor: Cursor): () => void {
    const snapshot = new Float64Array(this.size);
    this.write(cursor, snapshot);
    const restorers = this.histories.map((history) => history.snapshot(cursor));
    return () => {
      this.read(cursor, snapshot);
      for (const restore of restorers) restore();
    };
  }
}
