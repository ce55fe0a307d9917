import { CHUNK_ROWS } from '../../simd/layout.js';
import type { FormulaChannel } from '../formula/formula.js';
import {
  Quantity,
  ZERO,
  quantityOf,
  sumOf,
  times,
  writableCopy,
  type Column,
} from '../formula/quantity.js';
import { Sums } from '../formula/sums.js';
import { NOTHING, UNIT, work, type Operand } from '../formula/workspace.js';
import type { FrameWriter } from '../frame-writer.js';
import type { ChannelFeed } from './batch-frames.js';
import type { RowRun } from './row-run.js';
import type { Rows } from './rows.js';
import { Takes, listedRows } from './takes.js';

/** In place of a share's id, for a row that obeys no To step. */
const NOBODY = 0xffff;
/** The most shares that one mix can tell apart. */
export const MOST_SHARES = NOBODY;

// A chunk has two sums: the owners' samples, and the samples of the shares that only add.
const OWNED = 0;
const ADDED = 1;

/** One run's part in a mix. */
export interface Share {
  readonly id: number;
  readonly rowRun: RowRun;
  /** The run's time when the mix was last worked out. */
  readonly time: Float64Array;
  /** For each chunk, how many rows obey it. A share that only adds has none. */
  readonly ownedIn: Uint16Array | undefined;
  readonly takes: Takes | undefined;
}

/**
 * A channel that several runs move, or that was set while one did. A row's value is the sample of the To step that
 * owns it, plus those of the runs that only add, plus an offset. Owners and offsets change only when a To step takes
 * a row, a run leaves or the channel is set, so a tick reads them and writes nothing.
 */
export class Mix {
  /** Oldest first. */
  shares: Share[] = [];
  private readonly byId: (Share | undefined)[] = [];
  /** For each row, the id of the share that owns it. At first all have the first share's, which is 0. */
  private readonly owners: Uint16Array;
  /** While every row has an owner, the first to be added may fill a whole chunk, since the others write over it. */
  private isAllOwned = true;
  private offsets = ZERO;
  private readonly sums = new Sums([OWNED, ADDED]);
  /** The sums at the moment when a To step takes its rows. */
  private readonly found = new Sums([OWNED, ADDED]);

  constructor(
    private readonly feed: ChannelFeed,
    private readonly rows: Rows,
  ) {
    this.owners = new Uint16Array(rows.count);
  }

  get bytes(): number {
    let bytes = this.owners.byteLength + (this.offsets.column?.values.byteLength ?? 0);
    for (const { takes } of this.shares) bytes += takes?.bytes ?? 0;
    return bytes;
  }

  private outputOf({ rowRun }: Share): FormulaChannel {
    return rowRun.outputFor(this.feed.channel);
  }

  private sampleOf(share: Share): Quantity {
    return share.rowRun.sample.get(this.outputOf(share).output) as Quantity;
  }

  /** The sum of the samples of the shares that only add, at their runs' present times. */
  private get added(): Quantity {
    const adders = this.shares.filter(({ ownedIn }) => !ownedIn);
    return sumOf(adders.map((share) => this.sampleOf(share)));
  }

  /** The values at the runs' present times. They do not change afterwards. */
  get values(): Quantity {
    const owned = this.shares.filter(ownsAny).map((share) => this.ownedPart(share));
    return sumOf([this.added, this.offsets, ...owned]);
  }

  /** A share's sample for the rows that it owns, and 0 for the others. */
  private ownedPart(share: Share): Quantity {
    const { owners } = this;
    const sample = this.sampleOf(share);
    if (share.ownedIn?.every((count, chunk) => count === this.rows.sizeOf(chunk))) return sample;
    const values = new Float64Array(owners.length);
    for (let row = 0; row < owners.length; row++)
      if (owners[row] === share.id) values[row] = sample.at(row);
    return quantityOf(values);
  }

  offsetAt(row: number): number {
    return this.offsets.at(row);
  }

  /** Whether a share's samples move a row. */
  moves(share: Share, row: number): boolean {
    return !share.ownedIn || this.owners[row] === share.id;
  }

  /** Adds a run. The first may be at any time, and a later one must not have moved. */
  join(rowRun: RowRun): Share {
    const { rows, byId } = this;
    const { channel, isAbsolute, takenAt } = rowRun.outputFor(this.feed.channel);
    const isFirst = !byId.length;
    const free = byId.indexOf(undefined);
    const share = {
      id: free < 0 ? byId.length : free,
      rowRun,
      time: Float64Array.of(rowRun.time),
      ownedIn: isAbsolute ? new Uint16Array(rows.chunks) : undefined,
      takes: takenAt && new Takes(rowRun, channel, takenAt, rows.count),
    };
    // Before its turn a To step gives the value that it found, so the first can own the rows that it has yet to take.
    if (isFirst && share.ownedIn) share.ownedIn.set(share.ownedIn.map((_, at) => rows.sizeOf(at)));
    else if (isFirst) this.set(rowRun.starts.get(channel) as Quantity);
    if (share.takes) this.takeAtOnce(share, share.takes, isFirst);
    this.shares.push((byId[share.id] = share));
    return share;
  }

  /** Takes the rows whose turns have come already, with the starts that the run was given. */
  private takeAtOnce(share: Share, takes: Takes, isFirst: boolean): void {
    const { rows } = this;
    let added: Quantity | undefined;
    for (let chunk = 0; chunk < rows.chunks; chunk++) {
      if (!takes.turnsIn(chunk)) continue;
      if (isFirst && takes.isOverIn(chunk)) {
        takes.hasRead.fill(1, chunk * CHUNK_ROWS, (chunk + 1) * CHUNK_ROWS);
        continue;
      }
      added ??= this.added;
      work.beginChunk(chunk * CHUNK_ROWS, rows.count);
      for (let index = takes.listTurning(); index--;) {
        const row = listedRows[index];
        takes.hasRead[row] = 1;
        if (isFirst) continue;
        this.give(row, share);
        this.setOffset(row, 0 - added.at(row));
      }
    }
    takes.catchUp();
  }

  private give(row: number, share: Share): void {
    const chunk = (row / CHUNK_ROWS) | 0;
    const previous = this.owners[row] === NOBODY ? undefined : this.byId[this.owners[row]];
    if (previous?.ownedIn) previous.ownedIn[chunk]--;
    if (share.ownedIn) share.ownedIn[chunk]++;
    this.owners[row] = share.id;
  }

  private setOffset(row: number, offset: number): void {
    if (offset === this.offsets.at(row)) return;
    if (!this.offsets.column?.followers || this.offsets.offset)
      this.offsets = new Quantity(0, writableCopy(this.offsets, this.rows.count));
    (this.offsets.column as Column).write(row, offset);
  }

  /** Takes a run out, and leaves the rows where it had them. */
  leave(share: Share): void {
    const { owners } = this;
    if (!share.ownedIn) this.offsets = sumOf([this.offsets, this.sampleOf(share)]);
    else if (ownsAny(share)) {
      this.isAllOwned = false;
      this.offsets = sumOf([this.offsets, this.ownedPart(share)]);
      for (let row = 0; row < owners.length; row++)
        if (owners[row] === share.id) owners[row] = NOBODY;
    }
    this.byId[share.id] = undefined;
    this.shares = this.shares.filter((other) => other !== share);
  }

  /** Sets every row, as a To step of no length would. */
  set(values: Quantity): void {
    this.offsets = sumOf([values, times(this.added, -1)]);
    this.owners.fill(NOBODY);
    this.isAllOwned = false;
    for (const { ownedIn } of this.shares) ownedIn?.fill(0);
  }

  /** Begins on the workspace's chunk. It takes two registers. */
  open(): void {
    this.sums.open();
  }

  /** Adds a share's samples to the workspace's chunk. The shares must come oldest first. */
  add(share: Share, sample: Operand, sums = this.sums): void {
    const { f64, first, count, used, loops } = work;
    const owned = share.ownedIn?.[first / CHUNK_ROWS];
    if (owned === undefined) sums.apply(loops.addProduct, ADDED, sample, UNIT);
    else if (owned === count || (owned && this.isAllOwned && sums.operands[OWNED] === NOTHING))
      sums.operands[OWNED] = work.copy(sums.registers[OWNED], sample);
    else if (owned) {
      const { owners } = this;
      const { id } = share;
      const out = sums.spread(OWNED);
      const gap = work.spread(sample) - out;
      // A branch on the owner could not be foreseen, so it picks the address instead.
      for (let index = 0; index < count; index++)
        f64[out + index] = f64[out + index + gap * +(owners[first + index] === id)];
    }
    work.used = used;
  }

  /** Lets a share's To step take the rows of the workspace's chunk whose turns have come. Call it before `add`. */
  takeRows(share: Share, tickRate: number): void {
    const { takes, rowRun } = share;
    if (!takes?.turnsIn(work.first / CHUNK_ROWS)) return;
    const count = takes.listTurning();
    if (takes.isGoingBack) {
      // The rows stay with the step. Only one that was never shown forgets what it read.
      for (let index = 0; rowRun.isRewinding && index < count; index++)
        takes.hasRead[listedRows[index]] = 0;
      return;
    }
    if (!count) return;
    const { f64, first, used } = work;
    const { owners, feed } = this;
    const { starts, velocities, hasRead } = takes;
    this.sumFound(share);
    const owned = this.found.spread(OWNED) - first;
    const added = this.found.spread(ADDED) - first;
    for (let index = 0; index < count; index++) {
      const row = listedRows[index];
      const isOwn = owners[row] === share.id;
      if (!hasRead[row]) {
        const sample = isOwn ? starts.values[row] : f64[owned + row];
        const value = sample + (f64[added + row] + this.offsets.at(row));
        starts.write(row, value);
        velocities?.write(row, feed.changeTo(row, value) * tickRate);
        hasRead[row] = 1;
      } else if (isOwn) continue;
      // A step that starts again keeps its first start, and jumps to that if the row has been taken since.
      else feed.latest.values[row] = NaN;
      this.give(row, share);
      this.setOffset(row, 0 - f64[added + row]);
    }
    work.used = used;
  }

  /** Fills `found`. The older runs have moved in this tick when a To step takes a row, and the newer have not. */
  private sumFound(taker: Share): void {
    const { sums, found, shares } = this;
    found.open();
    for (let output = OWNED; output <= ADDED; output++)
      found.operands[output] = work.copy(found.registers[output], sums.operands[output]);
    for (let index = shares.indexOf(taker) + 1, { used } = work; index < shares.length; index++) {
      const newer = shares[index];
      if (newer.ownedIn?.[work.first / CHUNK_ROWS] === 0) continue;
      const { operands } = newer.rowRun.evaluate(newer.time);
      this.add(newer, operands[this.outputOf(newer).output], found);
      work.used = used;
    }
  }

  /** Gives the feed the workspace's chunk, once every share has been added. */
  close(serial: number, writer: FrameWriter | undefined): void {
    const { sums, offsets } = this;
    const { used } = work;
    const { operands } = sums;
    if (operands[OWNED] === NOTHING)
      this.feed.take(operands[ADDED], work.load(offsets), serial, writer);
    else {
      sums.add(ADDED, offsets);
      this.feed.take(operands[OWNED], operands[ADDED], serial, writer);
    }
    work.used = used;
  }
}

function ownsAny({ ownedIn }: Share): boolean {
  return !!ownedIn?.some((count) => count > 0);
}

/** Whether a share has more To steps than a mix can follow. Its run has ended, and must get tracks to move again. */
export function isInert({ ownedIn, takes }: Share): boolean {
  return !!ownedIn && !takes;
}

/** Whether a share has any part in a chunk's values, or may come to. */
export function mattersIn({ ownedIn, takes }: Share, chunk: number): boolean {
  return !ownedIn || ownedIn[chunk] > 0 || !!takes?.turnsIn(chunk);
}
