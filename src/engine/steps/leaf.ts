import { FIRST_OTHER, OPACITY } from '../../channels.js';
import { OTHER_CHANNELS } from '../cells.js';
import { BEFORE, PRIMED, REWINDING, SEEKING_BACK, isWritten, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step, type CellUse, type StepParts } from './step.js';

/** Beyond this a value's change would not fit a frame. */
const LARGEST_VALUE = 1e37;

// The words of state that a To step keeps for each channel, if the channel may change owner.
/** The owner to restore when time goes back past the step's start. NaN if it is not to be restored. */
const PREVIOUS_OWNER = 0;
/** The cell's factor under that owner. */
const PREVIOUS_FACTOR = 1;
/** 1 if the step lost the channel before its first write. It then has nothing to undo, and never writes. */
const NEVER_WROTE = 2;
const OWNER_WORDS = 3;

/** Scratch for the two samples of a move, and a third for reduced motion. One leaf moves at a time. */
export const samples = {
  before: new Float64Array(16),
  after: new Float64Array(16),
  spare: new Float64Array(16),
};

/**
 * A step that writes channels. A kind of leaf says only what its values are at a given progress when
 * it is alone. This class adds how it shares a channel: it moves a cell by the difference between
 * two such samples, so what others did to the cell stays, and a To step yields to a later one.
 *
 * State: a start value for each channel; `extraSize` words; and, among rivals, each channel's
 * previous owner and stretch, to hand back when time goes back past the start, and whether it lost
 * the channel before it ever wrote it.
 */
export abstract class Leaf extends Step {
  protected readonly channels: readonly number[];
  /** Whether its effect depends on the value that it starts from. */
  protected readonly readsStart: boolean;
  private restoresOwner = false;

  constructor(parts: StepParts, isTo: boolean) {
    super(parts);
    this.channels = parts.channels;
    this.readsStart = isTo;
    for (const channel of parts.channels)
      this.writes |= channel < FIRST_OTHER ? 1 << channel : OTHER_CHANNELS;
    this.owns = isTo ? this.writes : 0;
    const count = parts.channels.length;
    if (count <= samples.before.length) return;
    for (const name of ['before', 'after', 'spare'] as const)
      samples[name] = new Float64Array(count);
  }

  /** Writes the values at `cursor.progress`. The start values are in the heap from `at` on. */
  protected abstract sample(cursor: Cursor, at: number, out: Float64Array): void;

  protected extraSize(): number {
    return 0;
  }

  /** Called once the start values are read. */
  protected afterReadStart(_cursor: Cursor, _at: number): void {}

  /** The values before its turn. */
  protected valuesBeforeTurn(cursor: Cursor, at: number, out: Float64Array): void {
    for (let index = 0; index < this.channels.length; index++) out[index] = cursor.heap[at + index];
  }

  /** Whether a channel got from `samples.before` to `samples.after` by a jump. */
  protected jumped(_cursor: Cursor, _index: number): boolean {
    return false;
  }

  protected override stateSize(changesOwner: boolean): number {
    this.restoresOwner = changesOwner && !!this.owns;
    return this.channels.length * (this.restoresOwner ? 1 + OWNER_WORDS : 1) + this.extraSize();
  }

  override collectUses(uses: CellUse[], ref: number): void {
    for (const channel of this.channels) uses.push({ ref, channel, readsStart: this.readsStart });
  }

  /** Writes a channel's values, when it is alone, as a polynomial of the progress, if they are one. */
  protected polynomial(_cursor: Cursor, _index: number, _terms: Float64Array): boolean {
    return false;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    const { cursor, terms } = builder;
    const { cells, slot } = cursor;
    const { channels, owns } = this;
    if (cursor.reduced || !builder.beginStep(this)) return false;
    const t = builder.eased;
    for (let index = 0; index < channels.length; index++) {
      if (!this.polynomial(cursor, index, terms) || !(Math.abs(terms[1]) < LARGEST_VALUE))
        return false;
      const cell = cells.find(slot, channels[index]);
      if (owns && !this.mayWrite(cursor, cell, index, false)) {
        // Its next lap takes the channel back, which a lane would not.
        if (builder.cycle) return false;
        continue;
      }
      const value = cells.values[cell];
      const moved = ((terms[3] * t + terms[2]) * t + terms[1]) * t;
      const alone = nearlyEqual(value, terms[0] + moved);
      // What others have added stays in a lane, but what they have multiplied cannot.
      if (this.readsStart && !(owns ? cells.factorOf(cell) === 1 : alone && Math.abs(value) > 1e-6))
        return false;
      if (!alone && owns && builder.cycle) return false;
      if (!alone) terms[0] = value - moved;
      if ((terms[1] || terms[2] || terms[3]) && !builder.addChannel(channels[index])) return false;
    }
    return true;
  }

  protected readStart(cursor: Cursor, at: number): void {
    const { cells, slot, heap } = cursor;
    for (let index = 0; index < this.channels.length; index++) {
      const cell = cells.find(slot, this.channels[index]);
      heap[at + index] = cells.values[cell];
    }
    this.afterReadStart(cursor, at);
  }

  override prime(cursor: Cursor): void {
    const { cells, slot, heap } = cursor;
    const { channels } = this;
    const at = cursor.base + this.offset;
    const startedBefore = isWritten(heap, at);
    if (!startedBefore) this.readStart(cursor, at);
    if (!this.owns) return;
    const ownerState = at + channels.length + this.extraSize();
    for (let index = 0; index < channels.length; index++) {
      const cell = cells.find(slot, channels[index]);
      const owner = cells.owners[cell];
      const saved = ownerState + OWNER_WORDS * index;
      if (startedBefore && owner === at) continue;
      // Beginning again, it finds the channel as it left it, or taken. Going back, it leaves it taken.
      const taken =
        startedBefore && !(this.restoresOwner && owner === heap[saved + PREVIOUS_OWNER]);
      if (taken && cursor.retracing) continue;
      if (taken && this.duration) this.jumpToValueBeforeTurn(cursor, index);
      if (this.restoresOwner) {
        heap[saved + PREVIOUS_OWNER] = owner;
        heap[saved + PREVIOUS_FACTOR] = cells.factorOf(cell);
        heap[saved + NEVER_WROTE] = 0;
      }
      cells.owners[cell] = at;
      cells.setFactor(cell, 1);
    }
  }

  protected jumpToValueBeforeTurn(cursor: Cursor, index: number): void {
    const { cells, slot } = cursor;
    const cell = cells.find(slot, this.channels[index]);
    this.valuesBeforeTurn(cursor, cursor.base + this.offset, samples.after);
    if (nearlyEqual(cells.values[cell], samples.after[index])) return;
    cells.touch(slot, this.channels[index], cell);
    cells.values[cell] = samples.after[index];
    cells.changes[cell] = NaN;
  }

  advance(cursor: Cursor): void {
    const { from, to } = cursor;
    const { duration } = this;
    const at = cursor.base + this.offset;
    if (from === BEFORE) this.prime(cursor);
    if (from <= PRIMED) {
      if (to === BEFORE) return this.undoStart(cursor, at);
      // A step of no length jumps from wherever the cell is by now.
      if (!duration) this.readStart(cursor, at);
      this.valuesBeforeTurn(cursor, at, samples.before);
      cursor.progress = duration ? 0 : 1;
      this.evaluate(cursor, at, samples.after);
      this.commit(cursor, true);
      if (!duration || !to) return;
    } else if (!duration && to !== BEFORE) return;

    cursor.progress = from <= PRIMED ? 0 : duration ? from / duration : 1;
    this.evaluatePrevious(cursor, at, samples.before);
    cursor.progress = to / duration;
    if (to === BEFORE) this.valuesBeforeTurn(cursor, at, samples.after);
    else this.evaluate(cursor, at, samples.after);
    this.commit(cursor, false);
    if (to === BEFORE) this.undoStart(cursor, at);
  }

  /** The values where it last was. */
  protected evaluatePrevious(cursor: Cursor, at: number, out: Float64Array): void {
    this.evaluate(cursor, at, out);
  }

  protected evaluate(cursor: Cursor, at: number, out: Float64Array): void {
    this.sample(cursor, at, out);
    if (!cursor.reduced || cursor.progress <= 0) return;
    cursor.progress = 1;
    this.sample(cursor, at, samples.spare);
    for (let index = 0; index < this.channels.length; index++) {
      if (this.channels[index] < OPACITY) out[index] = samples.spare[index];
    }
  }

  /** Moves each cell as from `samples.before` to `samples.after`. */
  private commit(cursor: Cursor, starting: boolean): void {
    const { cells, slot } = cursor;
    const { before, after } = samples;
    // Read once: `this` has many shapes here, which makes each read of a field slow.
    const { channels, owns, readsStart, duration } = this;
    const jump = starting || cursor.jumping || cursor.reduced || !duration;
    for (let index = 0; index < channels.length; index++) {
      if (before[index] === after[index]) continue;
      const cell = cells.find(slot, channels[index]);
      if (owns && !this.mayWrite(cursor, cell, index, starting)) continue;
      const value = cells.values[cell];
      if (readsStart) this.combine(cursor, cell, index);
      // Alone on its cell, it writes its own value, and so ends exactly.
      else if (!nearlyEqual(value, before[index])) after[index] += value - before[index];
      const next = after[index];
      if (!(Math.abs(next) < LARGEST_VALUE))
        throw new RangeError(`An action reached ${next}, so its run was stopped.`);
      const jumped = this.jumped(cursor, index);
      cells.touch(slot, channels[index], cell);
      cells.values[cell] = next;
      cells.changes[cell] += jump || jumped ? NaN : next - value;
      if (!cursor.probeSeconds || jumped || !duration) continue;
      const id = cursor.cellId(cell);
      cursor.velocities.set(
        id,
        (cursor.velocities.get(id) ?? 0) + (next - value) / cursor.probeSeconds,
      );
    }
  }

  private mayWrite(cursor: Cursor, cell: number, index: number, starting: boolean): boolean {
    const at = cursor.base + this.offset;
    const isOwner = cursor.cells.owners[cell] === at;
    if (!this.restoresOwner) return isOwner;
    const neverWrote =
      at + this.channels.length + this.extraSize() + OWNER_WORDS * index + NEVER_WROTE;
    if (starting) cursor.heap[neverWrote] = +!isOwner;
    return isOwner && !cursor.heap[neverWrote];
  }

  /** Changes `samples.after[index]` to what the cell becomes, given what others have done to it. */
  protected combine(cursor: Cursor, cell: number, index: number): void {
    const { cells } = cursor;
    const { before, after } = samples;
    const factor = cells.factorOf(cell);
    const value = cells.values[cell];
    if (factor === 1 && nearlyEqual(value, before[index])) return;
    after[index] = value + (after[index] - before[index]) * factor;
  }

  private undoStart(cursor: Cursor, at: number): void {
    const { cells, slot, heap } = cursor;
    const { channels } = this;
    if (cursor.mode === REWINDING) heap[at] = NaN;
    if (!this.restoresOwner) return;
    const ownerState = at + channels.length + this.extraSize();
    for (let index = 0; index < channels.length; index++) {
      const cell = cells.find(slot, channels[index]);
      const saved = ownerState + OWNER_WORDS * index;
      if (cells.owners[cell] !== at) {
        heap[saved + PREVIOUS_OWNER] = NaN;
        continue;
      }
      const previous = heap[saved + PREVIOUS_OWNER];
      // While the run goes forward, a step from outside the easing or yoyo has lost for good.
      const forward = cursor.mode !== SEEKING_BACK && cursor.mode !== REWINDING;
      if (forward && !(previous >= cursor.warpStart && previous < cursor.warpEnd)) continue;
      cells.owners[cell] = previous;
      cells.setFactor(cell, cells.factorOf(cell) * heap[saved + PREVIOUS_FACTOR]);
    }
  }
}

/** Equal but for rounding. */
export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-14 * Math.abs(a) + 1e-12;
}
