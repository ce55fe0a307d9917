import { withRoom } from '../grow.js';
import { STAGE_SIZE } from '../protocol/commands.js';
import { Cells } from './cells.js';
import { Cohorts } from './cohorts/cohorts.js';
import type { Emission } from './cursor.js';
import { FrameWriter, type FrameSink } from './frame-writer.js';
import { Lanes } from './lanes.js';

// Node flags, in the bits above the protocol's own.
/** The node's steps are advanced each tick, and its cells are up to date. */
export const AWAKE = 8;
/** If the node has lanes or a seat in a cohort, those move it, and its tracks and cells fall behind. */
export const ASLEEP = 16;
/** The node could not go into lanes when that was last tried. */
export const LANES_REFUSED = 32;
/** The bits from this one up count how often programs name the node as a target. */
export const NAMED_TARGET_UNIT = 64;

/** Whether some program names the node with `targeted`, `follow` or `lookAt`. */
export function isNamedTarget(flags: number): boolean {
  return flags >= NAMED_TARGET_UNIT;
}

/** Orders wrap at this, so that an order and a slot fit one float64 together. */
const ORDER_LIMIT = 2 ** 29;

/** An emission with its dates, on the engine's clock, and with where its rows start. */
export interface Births extends Emission {
  readonly firstClock: number;
  readonly clockSpacing: number;
  /** The emitter was at `place` at this clock, and was moving by `pace` for each unit of it. */
  readonly placedAt: number;
  readonly place: number[];
  readonly pace: number[];
}

/** What the stage of a batch or a pool has besides tracks: the rows that are moved without any. */
export interface TracklessRows {
  readonly bytes: number;
  readonly busy: boolean;
  isSingled(row: number): boolean;
  /** Gives a row its cells and its tracks, unless it has them. */
  track(row: number): void;
  /** Takes the runs that are playing to the clock. With `onlyBehind`, it leaves those that are ahead of it. */
  advance(onlyFresh: boolean, onlyBehind: boolean): void;
  /** Works out the values, and writes to a patch those that the message being applied has moved. */
  writePatch(writer: FrameWriter | undefined): void;
  endPatch(): void;
  /** Only a pool has this. */
  addBirths?(births: Births): void;
}

/** A set of nodes with its own stream of frames: all ordinary targets, one batch or one pool. */
export class Stage {
  readonly cells: Cells;
  readonly lanes: Lanes;
  readonly cohorts: Cohorts;
  readonly writer: FrameWriter;
  rows: TracklessRows | undefined = undefined;
  /** How many slots the page has given out. */
  slotCount = 0;
  flags = new Int32Array(0);
  /** The address of each node's oldest track, or 0. */
  firstTrack = new Int32Array(0);
  /** The slots of the awake nodes, up to `awakeCount`. */
  awake = new Int32Array(0);
  awakeCount = 0;
  /** Each node's place in the order of a tick. See `placeLast`. */
  order = new Int32Array(0);
  private lastOrder = 0;
  private sortBuffer = new Float64Array(0);

  /** `catchUp` brings the tracks of a node that is woken to the present. */
  constructor(
    readonly index: number,
    sink: FrameSink,
    private readonly catchUp: (stage: Stage, slot: number) => void,
  ) {
    this.cells = new Cells(index);
    this.lanes = new Lanes(this.cells);
    this.cohorts = new Cohorts(this.cells);
    this.writer = new FrameWriter(sink);
  }

  get bytes(): number {
    return (
      this.flags.length * 16 +
      this.sortBuffer.byteLength +
      this.cells.bytes +
      this.lanes.bytes +
      this.cohorts.bytes +
      (this.rows?.bytes ?? 0) +
      this.writer.sink.bytes
    );
  }

  /** Whether a tick would change anything here. */
  get busy(): boolean {
    const { cells, lanes, cohorts, rows } = this;
    return this.awakeCount > 0 || cells.touched || lanes.live || cohorts.live || !!rows?.busy;
  }

  /** Whether some lane moves a value, which is known without looking at any track. */
  get isPlainlyMoving(): boolean {
    return this.lanes.tables.some((table) => table?.live && table.channels);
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

  /** Brings a node's cells and tracks up to date. Call it before reading or changing either. */
  wake(slot: number): void {
    this.rows?.track(slot);
    const flags = this.flags[slot];
    this.flags[slot] = (flags | AWAKE) & ~ASLEEP & ~LANES_REFUSED;
    if (flags & AWAKE) return;
    this.awake[this.awakeCount++] = slot;
    if (!(flags & ASLEEP)) return;
    // This motion has been sent already, so catching up is dated to the previous frame.
    this.cells.serial--;
    this.catchUp(this, slot);
    this.cells.serial++;
    this.lanes.leave(slot);
    this.cohorts.leave(slot);
  }

  /** Puts a node that gets its first track after all others in the order of a tick. */
  placeLast(slot: number): void {
    this.order[slot] = this.lastOrder = (this.lastOrder + 1) % ORDER_LIMIT;
  }

  /** Sorts `awake` by `order`. */
  sortAwake(): void {
    const { awake, order, awakeCount } = this;
    let sorted = 1;
    while (sorted < awakeCount && order[awake[sorted - 1]] <= order[awake[sorted]]) sorted++;
    if (sorted >= awakeCount) return;
    // The front is in order already. The others are sorted on their own, then merged from the back.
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
