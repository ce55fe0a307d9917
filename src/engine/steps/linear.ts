import { LEAST_SCALE } from '../cells.js';
import { REWINDING, SEEKING, isWritten, type Cursor } from '../cursor.js';
import { Leaf, nearlyEqual, samples } from './leaf.js';

/** A leaf whose every channel goes in a straight line between two ends. */
export abstract class Linear extends Leaf {
  /** Writes one channel's values at progress 0 and 1 into `line`. */
  protected abstract ends(heap: Float64Array, at: number, index: number): void;

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const t = cursor.progress;
    for (let index = 0; index < this.channels.length; index++) {
      this.ends(cursor.heap, at, index);
      out[index] = t === 1 ? line[1] : line[0] + (line[1] - line[0]) * t;
    }
  }

  protected override polynomial(cursor: Cursor, index: number, terms: Float64Array): boolean {
    this.ends(cursor.heap, cursor.base + this.offset, index);
    terms[0] = line[0];
    terms[1] = line[1] - line[0];
    terms[2] = terms[3] = 0;
    return true;
  }
}

/** Where `ends` writes. */
const line = /* @__PURE__ */ new Float64Array(2);

export class By extends Linear {
  protected ends(heap: Float64Array, at: number, index: number): void {
    line[0] = heap[at + index];
    line[1] = heap[at + index] + this.params[index];
  }
}

export class To extends Linear {
  protected ends(heap: Float64Array, at: number, index: number): void {
    line[0] = heap[at + index];
    line[1] = this.params[index];
  }
}

/** Parameters: a start and an end for each channel. */
export class Tween extends Linear {
  protected ends(_heap: Float64Array, _at: number, index: number): void {
    line[0] = this.params[2 * index];
    line[1] = this.params[2 * index + 1];
  }
}

/** The angle nearest to `start` that points as `goal` does. Exactly half a turn keeps its direction. */
export function shortestTurn(start: number, goal: number): number {
  const away = goal - start;
  const turns = Math.max(0, Math.ceil((Math.abs(away) - 180) / 360 - 1e-12));
  return goal - 360 * Math.sign(away) * turns;
}

/** Turns to an angle by the shorter way round. */
export class TurnTo extends Linear {
  protected ends(heap: Float64Array, at: number, index: number): void {
    const start = heap[at + index] % 360;
    line[0] = start;
    line[1] = shortestTurn(start, this.params[index]);
  }
}

/** Goes from its parameters to the values that it finds. One more parameter makes it an entrance. */
export class From extends Linear {
  override hasFroms = true;
  override hasEntrances = this.params.length > this.channels.length;

  protected ends(heap: Float64Array, at: number, index: number): void {
    line[0] = this.params[index];
    line[1] = heap[at + index];
  }

  protected override valuesBeforeTurn(cursor: Cursor, at: number, out: Float64Array): void {
    if (!this.wasPreviewed(cursor)) return super.valuesBeforeTurn(cursor, at, out);
    for (let index = 0; index < this.channels.length; index++) out[index] = this.params[index];
  }

  /**
   * The first extra word is 1 if the step was previewed, so that its parameters show before its turn too. An entrance
   * also keeps the values that it jumped from when its turn came, since earlier steps may have moved those.
   */
  protected override extraSize(): number {
    return 1 + (this.hasEntrances ? this.channels.length : 0);
  }

  private wasPreviewed({ heap, base }: Cursor): boolean {
    return heap[base + this.offset + this.channels.length] === 1;
  }

  override prime(cursor: Cursor): void {
    if (!this.hasEntrances || !this.wasPreviewed(cursor)) return super.prime(cursor);
    const { cells, slot, heap } = cursor;
    const at = cursor.base + this.offset;
    const left = at + this.channels.length + 1;
    this.channels.forEach((channel, index) => {
      const cell = cells.find(slot, channel);
      if (!isWritten(heap, left + index)) heap[left + index] = cells.values[cell];
    });
    super.prime(cursor);
    this.channels.forEach((channel, index) => {
      if (cells.owners[cells.find(slot, channel)] === at) this.jumpToValueBeforeTurn(cursor, index);
    });
  }

  protected override undoStart(cursor: Cursor, at: number): void {
    const { cells, slot, heap } = cursor;
    const left = at + this.channels.length + 1;
    for (let index = 0; this.hasEntrances && index < this.channels.length; index++) {
      const cell = cells.find(slot, this.channels[index]);
      const found = heap[left + index];
      const added = cells.values[cell] - this.params[index];
      heap[left + index] = NaN;
      if (cells.owners[cell] === at && !Number.isNaN(found))
        this.jumpTo(cursor, index, found + added);
    }
    super.undoStart(cursor, at);
  }

  override preview(cursor: Cursor): void {
    const at = cursor.base + this.offset;
    if (!this.duration || (cursor.isPastHead && !this.hasEntrances)) return;
    this.readStart(cursor, at);
    cursor.heap[at + this.channels.length] = 1;
    for (let index = 0; index < this.channels.length; index++) {
      const cell = cursor.cells.find(cursor.slot, this.channels[index]);
      const hidden = cursor.hiddenValues.get(cursor.cellId(cell));
      if (hidden === undefined)
        cursor.hiddenValues.set(cursor.cellId(cell), cursor.heap[at + index]);
      // Where an earlier step shows its start already, an entrance goes to the value that was hidden.
      if (hidden !== undefined && this.hasEntrances) cursor.heap[at + index] = hidden;
      else this.jumpToValueBeforeTurn(cursor, index);
      // A cell may still name a step that has ended and had this address, and would seem to be taken already.
      if (cursor.cells.owners[cell] === at) cursor.cells.owners[cell] = 0;
    }
  }

  override advance(cursor: Cursor): void {
    // A rewind makes a step read its start values again. But a preview has overwritten the target's
    // own values in the cells, so a previewed step moves as for a seek, which keeps those it has.
    const { mode } = cursor;
    if (mode === REWINDING && this.wasPreviewed(cursor)) cursor.mode = SEEKING;
    super.advance(cursor);
    cursor.mode = mode;
  }
}

/** What stands for a product of 0. No ratio leads away from 0 itself, so nothing could take it back. */
const NEARLY_NOTHING = 1e-30;

/** Multiplies each channel by a factor, as `scaleBy` does. */
export class Multiply extends Linear {
  protected ends(heap: Float64Array, at: number, index: number): void {
    line[0] = heap[at + index];
    line[1] = heap[at + index] * this.params[index];
  }

  override readonly readsStart = true;
  override multiplies = this.writes;

  /** For each channel, how many samples its cell held when the sample came to nothing. */
  protected override extraSize(): number {
    return this.channels.length;
  }

  protected override sample(cursor: Cursor, at: number, out: Float64Array): void {
    super.sample(cursor, at, out);
    // A negative factor passes through 0, where rounding may leave a sample that is not quite that.
    const least = cursor.progress !== 1 ? 1e-12 : 0;
    for (let index = 0; index < this.channels.length; index++)
      if (Math.abs(out[index]) <= least * Math.abs(cursor.heap[at + index]))
        out[index] = NEARLY_NOTHING;
  }

  /** Only the ratios between samples matter, and a start of 0 would give none, so 1 replaces it. */
  protected override afterReadStart(cursor: Cursor, at: number): void {
    for (let index = 0; index < this.channels.length; index++)
      if (Math.abs(cursor.heap[at + index]) < LEAST_SCALE) cursor.heap[at + index] = 1;
  }

  protected override combine(cursor: Cursor, cell: number, index: number): void {
    const { cells, heap } = cursor;
    const { before, after } = samples;
    const value = cells.values[cell];
    const ratio = after[index] / before[index];
    const held = cursor.base + this.offset + this.channels.length + index;
    if (cells.isOwnedByStep(cell)) cells.setFactor(cell, cells.factorOf(cell) * ratio);
    if (after[index] === NEARLY_NOTHING) heap[held] = value / before[index];
    // What has been added since, if only by rounding, has drowned the product and must not be multiplied.
    if (before[index] === NEARLY_NOTHING && !(value && Math.abs(value) < LEAST_SCALE))
      after[index] = value + after[index] * heap[held];
    else if (!nearlyEqual(value / before[index], 1)) after[index] = value * ratio;
  }
}
