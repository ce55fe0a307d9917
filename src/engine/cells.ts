import { FIRST_OTHER } from '../channels.js';
import { withRoom } from '../grow.js';

const PAGE_BITS = 6;
const PAGE = 1 << PAGE_BITS;
/** In a mask of channels: any channel beyond the known ones. */
export const OTHER_CHANNELS = 1 << FIRST_OTHER;
/** In a mask of channels: all the known ones. */
export const KNOWN_CHANNELS = OTHER_CHANNELS - 1;
/** In a node's `pending` mask: the node is listed in `unsent`. */
export const IN_UNSENT = OTHER_CHANNELS << 1;

/** A scale below this is sent as 0. A product of 0 is kept as such a number, so that it can be taken back. */
export const LEAST_SCALE = 1e-20;

/**
 * The values of one stage's nodes. A cell is one channel of one node. Cells come in pages of
 * neighbouring slots, made when first used, so a channel costs nothing where nobody animates it.
 */
export class Cells {
  values = new Float64Array(0);
  /**
   * The To step that owns the cell, as the heap address of its state. Each `set` leaves a number of
   * its own below 0, so that a step can tell one `set` from the next.
   */
  owners = new Int32Array(0);
  /** What the tick of frame `changedAt` added smoothly to the value. NaN after a jump. */
  changes = new Float32Array(0);
  /** The serial of the last frame in which the cell changed. */
  changedAt = new Uint32Array(0);
  /**
   * What `scaleBy` steps and flips have multiplied the cell by since its owner began. 0 stands for
   * 1, and the column stays empty until a factor is not 1.
   */
  factors = new Float64Array(0);

  /** By cell, what shakes and punches add to the value that is sent. */
  readonly offsets = new Map<number, number>();

  /** For each slot, the channels that a reader may not have seen yet. */
  pending = new Int32Array(0);
  /** For each slot with OTHER_CHANNELS pending, which channels those are. */
  readonly pendingOthers = new Map<number, Set<number>>();
  /** The slots with anything pending. */
  unsent = new Int32Array(0);
  unsentCount = 0;
  /** Whether anything was touched since the last frame. */
  touched = false;
  /** During a forecast, the cells that its latest step has touched. A cell may be in it several times. */
  touchLog: number[] | undefined = undefined;
  /** The serial of the frame that will carry the changes being made. */
  serial = 1;

  /** By channel and then by page of slots, the page's first cell. */
  private readonly pages: Int32Array[] = [];
  /** Page 0 is never given out, so that 0 in `pages` can mean none. */
  private used = PAGE;
  private lastSetId = 0;

  constructor(readonly stage: number) {}

  get bytes(): number {
    return this.values.length * 20 + this.factors.byteLength + this.pending.length * 8;
  }

  reserveSlots(count: number): void {
    this.pending = withRoom(this.pending, count);
    this.unsent = withRoom(this.unsent, count);
  }

  /** Makes room for this many more cells in one go. */
  reserveCells(count: number): void {
    const length = this.used + count;
    this.values = withRoom(this.values, length);
    this.owners = withRoom(this.owners, length);
    this.changes = withRoom(this.changes, length);
    this.changedAt = withRoom(this.changedAt, length);
  }

  /** The index of a node's channel in the columns. It may grow them, so read them afterwards. */
  find(slot: number, channel: number): number {
    const pages = channel < this.pages.length ? this.pages[channel] : undefined;
    const page = slot >> PAGE_BITS;
    const first = pages && page < pages.length ? pages[page] : 0;
    return (first || this.addPage(page, channel)) + (slot & (PAGE - 1));
  }

  private addPage(page: number, channel: number): number {
    const first = this.used;
    this.used += PAGE;
    // The slots after this one are likely to want the channel too, so the columns grow just once.
    // That is not so in a batch, where most rows never have cells.
    const likely = this.stage ? this.used : this.pending.length - (page + 1) * PAGE;
    if (this.used > this.values.length) this.reserveCells(Math.max(0, likely));
    this.pages[channel] = withRoom(this.pages[channel] ?? new Int32Array(0), page + 1);
    return (this.pages[channel][page] = first);
  }

  factorOf(cell: number): number {
    return (cell < this.factors.length && this.factors[cell]) || 1;
  }

  setFactor(cell: number, factor: number): void {
    if (factor !== 1) this.factors = withRoom(this.factors, cell + 1);
    if (cell < this.factors.length) this.factors[cell] = factor;
  }

  /** Whether a To step took the cell last, rather than a `set` or nothing. */
  isOwnedByStep(cell: number): boolean {
    return this.owners[cell] > 0;
  }

  /** Puts a cell in the coming frames. The caller then adds to its value and its change. */
  touch(slot: number, channel: number, cell: number): void {
    if (this.changedAt[cell] !== this.serial) {
      this.changedAt[cell] = this.serial;
      this.changes[cell] = 0;
    }
    this.touched = true;
    this.touchLog?.push(cell);
    const pending = this.pending[slot];
    if (!(pending & IN_UNSENT)) this.unsent[this.unsentCount++] = slot;
    this.pending[slot] =
      pending | IN_UNSENT | (channel < FIRST_OTHER ? 1 << channel : OTHER_CHANNELS);
    if (channel < FIRST_OTHER) return;
    const others = this.pendingOthers.get(slot);
    if (others) others.add(channel);
    else this.pendingOthers.set(slot, new Set([channel]));
  }

  /** Sets a value as a To step of no length would. With `send`, readers are told of it. */
  set(slot: number, channel: number, value: number, send: boolean): void {
    const cell = this.find(slot, channel);
    if (send) this.touch(slot, channel, cell);
    this.values[cell] = value;
    this.owners[cell] = this.lastSetId = (this.lastSetId - 1) % 2 ** 30 || -1;
    this.changes[cell] = NaN;
  }

  /** Returns a function that restores the cell to its present state. */
  snapshot(cell: number): () => void {
    const value = this.values[cell];
    const owner = this.owners[cell];
    const change = this.changes[cell];
    const changedAt = this.changedAt[cell];
    const factor = this.factorOf(cell);
    return () => {
      this.values[cell] = value;
      this.owners[cell] = owner;
      this.changes[cell] = change;
      this.changedAt[cell] = changedAt;
      this.setFactor(cell, factor);
    };
  }
}
