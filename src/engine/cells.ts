import { FIRST_OTHER } from '../channels.js';
import { withRoom } from '../grow.js';

const PAGE_BITS = 6;
const PAGE = 1 << PAGE_BITS;
/** In a node's `pending` mask: some channel beyond the known ones. */
export const OTHER_CHANNELS = 1 << FIRST_OTHER;
/** In a mask of channels: all the known ones. */
export const KNOWN_CHANNELS = OTHER_CHANNELS - 1;
/** In a node's `pending` mask: the node is in `unsent`. */
export const IN_UNSENT = OTHER_CHANNELS << 1;

/**
 * The values of one stage's nodes. A cell is one channel of one node. Cells come in pages of
 * neighbouring slots, made when first used, so a channel costs nothing where nobody animates it.
 */
export class Cells {
  values = new Float64Array(0);
  /** The address of the To step that owns the cell, or a number below 0 that stands for one `set`. */
  owners = new Int32Array(0);
  /** What the tick `changedAt` added smoothly. NaN after a jump. */
  changes = new Float32Array(0);
  changedAt = new Uint32Array(0);
  /** By how much `scaleBy` steps have multiplied the cell since its owner began. 0 stands for 1. Often empty. */
  factors = new Float64Array(0);

  /** For each slot, the channels that a reader may not have seen yet. */
  pending = new Int32Array(0);
  readonly pendingOthers = new Map<number, number[]>();
  /** The slots with anything pending. */
  unsent = new Int32Array(0);
  unsentCount = 0;
  /** Whether anything was touched since the last frame. */
  touched = false;
  /** The serial of the frame that changes now made belong to. */
  serial = 1;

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

  /** Finding a cell may replace the columns, so read them afterwards. */
  find(slot: number, channel: number): number {
    const pages = channel < this.pages.length ? this.pages[channel] : undefined;
    const page = slot >> PAGE_BITS;
    const first = pages && page < pages.length ? pages[page] : 0;
    return (first || this.addPage(page, channel)) + (slot & (PAGE - 1));
  }

  private addPage(page: number, channel: number): number {
    const first = this.used;
    this.used += PAGE;
    // The slots after this one are likely to want the channel too.
    if (this.used > this.values.length)
      this.reserveCells(Math.max(0, this.pending.length - (page + 1) * PAGE));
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
    const pending = this.pending[slot];
    if (!(pending & IN_UNSENT)) this.unsent[this.unsentCount++] = slot;
    this.pending[slot] =
      pending | IN_UNSENT | (channel < FIRST_OTHER ? 1 << channel : OTHER_CHANNELS);
    if (channel < FIRST_OTHER) return;
    const others = this.pendingOthers.get(slot);
    if (!others) this.pendingOthers.set(slot, [channel]);
    else if (!others.includes(channel)) others.push(channel);
  }

  /** A To step of no length. */
  set(slot: number, channel: number, value: number, send: boolean): void {
    const cell = this.find(slot, channel);
    if (send) this.touch(slot, channel, cell);
    this.values[cell] = value;
    this.owners[cell] = this.lastSetId = (this.lastSetId - 1) % 2 ** 30 || -1;
    this.changes[cell] = NaN;
  }

  /** Returns what puts a cell back as it is now. */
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
