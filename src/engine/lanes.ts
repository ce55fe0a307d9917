import { lowestChannel } from '../channels.js';
import { withRoom } from '../grow.js';
import type { Cells } from './cells.js';
import { LaneTable } from './lane-table.js';
import type { Draft, Planner } from './planner.js';

// A lane's handle is its table's index and its row in one integer. Index 0 is unused, so 0 is none.
const ROW_BITS = 23;
const ROW_MASK = (1 << ROW_BITS) - 1;
const MOST_TABLES = 255;

/** The same for all the lanes that one table holds. */
function kindOf({ key, curved }: Draft | LaneTable): number {
  return 2 * key + +curved;
}

/** One stage's lanes: a table for each set of channels, and a list through them for each node. */
export class Lanes {
  readonly tables: (LaneTable | undefined)[] = [undefined];
  private readonly indexOf = new Map<number, number>();
  private first = new Int32Array(0);

  constructor(private readonly cells: Cells) {}

  get bytes(): number {
    let bytes = this.first.byteLength;
    for (const table of this.tables) bytes += table?.bytes ?? 0;
    return bytes;
  }

  get live(): boolean {
    for (const table of this.tables) if (table?.live) return true;
    return false;
  }

  reserveSlots(count: number): void {
    this.first = withRoom(this.first, count);
  }

  private tableOf(handle: number): LaneTable {
    return this.tables[handle >> ROW_BITS] as LaneTable;
  }

  /** Puts a node into the planner's lanes, unless there are too many kinds of lane already. */
  enter(slot: number, { drafts, count }: Planner, expected: number): boolean {
    if (this.indexOf.size + count > MOST_TABLES) return false;
    for (let index = 0; index < count; index++) {
      const { key } = drafts[index];
      let handle = this.first[slot];
      while (handle && kindOf(this.tableOf(handle)) !== kindOf(drafts[index]))
        handle = this.tableOf(handle).next[handle & ROW_MASK];
      handle ||= this.addRow(slot, drafts[index], expected);
      this.tableOf(handle).fill(handle & ROW_MASK, slot, drafts[index]);
      // The lane sends these channels from now on, and the cells fall behind.
      if (key > 0) this.cells.pending[slot] &= ~key;
      const others = key < 0 ? this.cells.pendingOthers.get(slot) : undefined;
      if (others?.includes(-key)) others.splice(others.indexOf(-key), 1);
    }
    return true;
  }

  private addRow(slot: number, draft: Draft, expected: number): number {
    let index = this.indexOf.get(kindOf(draft));
    if (!index) {
      index = this.tables.indexOf(undefined, 1);
      if (index < 0) index = this.tables.length;
      this.indexOf.set(kindOf(draft), index);
    }
    const table = (this.tables[index] ??= new LaneTable(
      draft.key,
      draft.curved,
      this.cells.stage > 0,
    ));
    const row = table.append(expected);
    table.next[row] = this.first[slot];
    return (this.first[slot] = (index << ROW_BITS) | row);
  }

  /** Ends a node's lanes, and leaves it to its cells to send their channels. */
  leave(slot: number): void {
    const { cells } = this;
    for (let handle = this.first[slot]; handle;) {
      const table = this.tableOf(handle);
      const row = handle & ROW_MASK;
      handle = table.next[row];
      if (table.slots[row] < 0) continue;
      table.end(row);
      if (table.key < 0) cells.touch(slot, -table.key, cells.find(slot, -table.key));
      for (let mask = Math.max(table.key, 0); mask; mask &= mask - 1) {
        cells.touch(slot, lowestChannel(mask), cells.find(slot, lowestChannel(mask)));
      }
    }
  }

  /** Closes the gaps in tables that are mostly gaps, so that a tick's cost follows what moves. */
  tidy(): void {
    for (let index = 1; index < this.tables.length; index++) {
      const table = this.tables[index];
      if (!table || table.live * 5 >= table.count) continue;
      let kept = 0;
      for (let row = 0; row < table.count; row++) {
        const slot = table.slots[row];
        const handle = (index << ROW_BITS) | row;
        if (slot < 0) this.relink(~slot, handle, table.next[row]);
        else {
          table.copy(row, kept);
          this.relink(slot, handle, (index << ROW_BITS) | kept++);
        }
      }
      table.truncate(kept);
      // A few empty tables stay, since what emptied them often comes round again.
      if (kept || this.indexOf.size < 16) continue;
      this.tables[index] = undefined;
      this.indexOf.delete(kindOf(table));
    }
  }

  private relink(slot: number, handle: number, replacement: number): void {
    let previous = this.first[slot];
    if (previous === handle) {
      this.first[slot] = replacement;
      return;
    }
    while (this.tableOf(previous).next[previous & ROW_MASK] !== handle)
      previous = this.tableOf(previous).next[previous & ROW_MASK];
    this.tableOf(previous).next[previous & ROW_MASK] = replacement;
  }
}
