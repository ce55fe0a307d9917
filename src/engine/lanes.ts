import { lowestChannel } from '../channels.js';
import { withRoom } from '../grow.js';
import { isOtherChannel } from '../protocol/frame.js';
import type { Cells } from './cells.js';
import { MOST_TABLES, type LaneBuilder, type LaneDraft } from './lane-builder.js';
import { LaneTable } from './lane-table.js';

// A lane's handle is its table's index and its index in that table, in one integer. There is no
// table 0, so a handle of 0 means none.
const LANE_BITS = 23;
const LANE_MASK = (1 << LANE_BITS) - 1;
/**
 * An empty table stays while there are fewer than this, since the same motion often comes again.
 */
const TABLES_KEPT = 16;
/** The targets of a smaller table stay in the cache in any order. */
const FEWEST_SORTED = 8192;
const STRAYS_WORTH_SORTING = 8;

/** A number that is equal for the lanes that belong in one table. */
function kindOf({ key, cubic }: LaneDraft | LaneTable): number {
  return 2 * key + +cubic;
}

/** One stage's lanes: a table for each set of channels, and for each node a list of its lanes. */
export class Lanes {
  readonly tables: (LaneTable | undefined)[] = [undefined];
  /** The index in `tables`, by `kindOf`. */
  private readonly indexOf = new Map<number, number>();
  /** For each slot, the handle of the node's first lane, live or ended. */
  private firstLane = new Int32Array(0);
  /** Each table's count at the last tick. */
  private readonly countsSeen: number[] = [];

  constructor(private readonly cells: Cells) {}

  get bytes(): number {
    let bytes = this.firstLane.byteLength;
    for (const table of this.tables) bytes += table?.bytes ?? 0;
    return bytes;
  }

  get live(): boolean {
    for (const table of this.tables) if (table?.live) return true;
    return false;
  }

  reserveSlots(count: number): void {
    this.firstLane = withRoom(this.firstLane, count);
  }

  private tableOf(handle: number): LaneTable {
    return this.tables[handle >> LANE_BITS] as LaneTable;
  }

  /**
   * Starts the builder's drafts as a node's lanes. Returns false, and starts none, if there might
   * be too many tables. `expected` is how many more nodes may follow.
   */
  enter(slot: number, { drafts, count }: LaneBuilder, expected: number): boolean {
    if (this.indexOf.size + count > MOST_TABLES) return false;
    for (let index = 0; index < count; index++) {
      const { key } = drafts[index];
      let handle = this.firstLane[slot];
      while (handle && kindOf(this.tableOf(handle)) !== kindOf(drafts[index]))
        handle = this.tableOf(handle).next[handle & LANE_MASK];
      handle ||= this.addLane(slot, drafts[index], expected);
      this.tableOf(handle).fill(handle & LANE_MASK, slot, drafts[index]);
      // The lane sends these channels from here on, so the cells, which fall behind, must not.
      if (key > 0) this.cells.pending[slot] &= ~key;
      if (isOtherChannel(key)) this.cells.pendingOthers.get(slot)?.delete(-key);
    }
    return true;
  }

  private addLane(slot: number, draft: LaneDraft, expected: number): number {
    let index = this.indexOf.get(kindOf(draft));
    if (!index) {
      index = this.tables.indexOf(undefined, 1);
      if (index < 0) index = this.tables.length;
      this.indexOf.set(kindOf(draft), index);
    }
    const table = (this.tables[index] ??= new LaneTable(draft.key, draft.cubic));
    const lane = table.append(slot, expected);
    table.next[lane] = this.firstLane[slot];
    return (this.firstLane[slot] = (index << LANE_BITS) | lane);
  }

  /** Ends a node's lanes, and marks their channels to be sent from the cells again. */
  leave(slot: number): void {
    const { cells } = this;
    for (let handle = this.firstLane[slot]; handle;) {
      const table = this.tableOf(handle);
      const lane = handle & LANE_MASK;
      handle = table.next[lane];
      if (table.slots[lane] < 0) continue;
      table.end(lane);
      if (isOtherChannel(table.key)) cells.touch(slot, -table.key, cells.find(slot, -table.key));
      for (let mask = Math.max(table.key, 0); mask; mask &= mask - 1) {
        cells.touch(slot, lowestChannel(mask), cells.find(slot, lowestChannel(mask)));
      }
    }
  }

  /** Removes ended lanes from tables that are mostly ended, so a tick's cost follows what moves. */
  compact(): void {
    for (let index = 1; index < this.tables.length; index++) {
      const table = this.tables[index];
      if (!table || table.live * 5 >= table.count) continue;
      let kept = 0;
      for (let lane = 0; lane < table.count; lane++) {
        const slot = table.slots[lane];
        const handle = (index << LANE_BITS) | lane;
        if (slot < 0) this.relink(~slot, handle, table.next[lane]);
        else {
          table.copy(lane, kept);
          this.relink(slot, handle, (index << LANE_BITS) | kept++);
        }
      }
      table.truncate(kept);
      if (kept || this.indexOf.size < TABLES_KEPT) continue;
      this.tables[index] = undefined;
      this.indexOf.delete(kindOf(table));
    }
  }

  /**
   * Puts a large table in the order of its slots, once lanes have stopped joining it. After a scattered stagger
   * the page would otherwise write its targets in an order that misses the cache, and take four times as long.
   */
  sortSettled(): void {
    const { firstLane } = this;
    for (let index = 1; index < this.tables.length; index++) {
      const table = this.tables[index];
      if (!table?.channels) continue;
      const isSettled = table.count === this.countsSeen[index];
      this.countsSeen[index] = table.count;
      const isWorthIt = table.count >= Math.max(FEWEST_SORTED, firstLane.length / 16);
      if (!isSettled || !isWorthIt || table.strays < STRAYS_WORTH_SORTING) continue;
      const order = new Int32Array(table.count);
      for (let slot = 0, sorted = 0; sorted < order.length; slot++) {
        let handle = firstLane[slot];
        while (handle && handle >> LANE_BITS !== index)
          handle = this.tableOf(handle).next[handle & LANE_MASK];
        if (!handle) continue;
        order[sorted] = handle & LANE_MASK;
        this.relink(slot, handle, (index << LANE_BITS) | sorted++);
      }
      table.reorder(order);
    }
  }

  /** Makes whatever points at `handle` in a node's list point at `replacement`. */
  private relink(slot: number, handle: number, replacement: number): void {
    let previous = this.firstLane[slot];
    if (previous === handle) {
      this.firstLane[slot] = replacement;
      return;
    }
    while (this.tableOf(previous).next[previous & LANE_MASK] !== handle)
      previous = this.tableOf(previous).next[previous & LANE_MASK];
    this.tableOf(previous).next[previous & LANE_MASK] = replacement;
  }
}
