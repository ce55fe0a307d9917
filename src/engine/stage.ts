import { withRoom } from '../grow.js';
import { STAGE_SIZE } from '../protocol/commands.js';
import { Cells } from './cells.js';
import { FrameWriter, type FrameSink } from './frame-writer.js';
import { Lanes } from './lanes.js';

// Node flags, after the protocol's own.
/** Its steps are advanced each tick, and its cells are up to date. */
export const AWAKE = 4;
/** It is in lanes, and its tracks and cells have fallen behind. */
export const IN_LANES = 8;
/** It could not go into lanes when that was last tried. */
export const LANES_REFUSED = 16;
/** From this bit on, a count of the programs that reach it from other targets. */
export const NAMED_TARGET_UNIT = 32;

/** Whether some program names the node with `targeted`, `follow` or `lookAt`. */
export function isNamedTarget(flags: number): boolean {
  return flags >= NAMED_TARGET_UNIT;
}

/** An order and a slot must fit one float64 together. */
const ORDER_LIMIT = 2 ** 29;

/** A set of nodes with its own stream of frames: all ordinary targets, or one batch. */
export class Stage {
  readonly cells: Cells;
  readonly lanes: Lanes;
  readonly writer: FrameWriter;
  /** How many slots the page has given out. */
  slotCount = 0;
  flags = new Int32Array(0);
  /** The address of each node's oldest track, or 0. */
  firstTrack = new Int32Array(0);
  awake = new Int32Array(0);
  awakeCount = 0;
  /** When each node last became busy. */
  order = new Int32Array(0);
  private lastOrder = 0;
  private sortBuffer = new Float64Array(0);

  /** `catchUp` brings the tracks of a node that leaves its lanes to the present. */
  constructor(
    readonly index: number,
    sink: FrameSink,
    private readonly catchUp: (stage: Stage, slot: number) => void,
  ) {
    this.cells = new Cells(index);
    this.lanes = new Lanes(this.cells);
    this.writer = new FrameWriter(sink);
  }

  get bytes(): number {
    return (
      this.flags.length * 16 +
      this.sortBuffer.byteLength +
      this.cells.bytes +
      this.lanes.bytes +
      this.writer.sink.bytes
    );
  }

  /** Lanes change nothing unless `timePasses`. */
  isBusy(timePasses: boolean): boolean {
    return this.awakeCount > 0 || this.cells.touched || (timePasses && this.lanes.live);
  }

  reserveSlots(count: number): void {
    if (count <= this.flags.length) return;
    this.flags = withRoom(this.flags, count);
    const { length } = this.flags;
    this.firstTrack = withRoom(this.firstTrack, length);
    this.awake = withRoom(this.awake, length);
    this.order = withRoom(this.order, length);
    this.cells.reserveSlots(length);
    this.lanes.reserveSlots(length);
  }

  /** Must come before anything reads or changes a node's cells or tracks. */
  wake(slot: number): void {
    const flags = this.flags[slot];
    this.flags[slot] = (flags | AWAKE) & ~IN_LANES & ~LANES_REFUSED;
    if (flags & AWAKE) return;
    this.awake[this.awakeCount++] = slot;
    if (!(flags & IN_LANES)) return;
    // What the lanes did belongs to frames already written.
    this.cells.serial--;
    this.catchUp(this, slot);
    this.cells.serial++;
    this.lanes.leave(slot);
  }

  /** Nodes take their turns in the order in which they became busy. */
  placeLast(slot: number): void {
    this.order[slot] = this.lastOrder = (this.lastOrder + 1) % ORDER_LIMIT;
  }

  sortAwake(): void {
    const { awake, order, awakeCount } = this;
    let sorted = 1;
    while (sorted < awakeCount && order[awake[sorted - 1]] <= order[awake[sorted]]) sorted++;
    if (sorted >= awakeCount) return;
    // Those woken since the last tick are sorted on their own, then merged in from the back.
    let unsorted = awakeCount - sorted;
    const packed = (this.sortBuffer = withRoom(this.sortBuffer, unsorted));
    for (let index = 0; index < unsorted; index++)
      packed[index] = order[awake[sorted + index]] * STAGE_SIZE + awake[sorted + index];
    packed.subarray(0, unsorted).sort();
    while (unsorted) {
      const slot =
        packed[unsorted - 1] - Math.floor(packed[unsorted - 1] / STAGE_SIZE) * STAGE_SIZE;
      if (sorted && order[awake[sorted - 1]] > order[slot])
        awake[sorted + unsorted - 1] = awake[--sorted];
      else awake[sorted + --unsorted] = slot;
    }
  }
}
