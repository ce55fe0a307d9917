import { FIRST_OTHER, OPACITY } from '../../channels.js';
import { LEAST_SCALE, OTHER_CHANNELS } from '../cells.js';
import { BEFORE, PRIMED, REWINDING, SEEKING_BACK, isWritten, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step, stepsIn, writtenBy, type CellUse, type StepParts } from './step.js';

/** Beyond this a value's change would not fit a frame. */
const LARGEST_VALUE = 1e37;

// The words of state that a To step keeps for each channel, if the channel may change owner.
/**
 * The owner to restore when time goes back past the step's start. NaN if it is not to be restored.
 */
const PREVIOUS_OWNER = 0;
/** The cell's factor under that owner. */
const PREVIOUS_FACTOR = 1;
/**
 * 1 if the step lost the channel before its first write. It then has nothing to undo, and never
 * writes.
 */
const NEVER_WROTE = 2;
const OWNER_WORDS = 3;

/**
 * Scratch for the two samples of a move, and a third for reduced motion. All leaves share it, since
 * only one moves at a time.
 */
export const samples = {
  before: new Float64Array(16),
  after: new Float64Array(16),
  spare: new Float64Array(16),
};

/**
 * A step that writes channels. A subclass says only what its values are at a given progress when it
 * is alone. This class adds how it shares a channel: it moves a cell by the difference between two
 * such samples, so what other steps did to the cell stays, and a To step yields to a later one.
 *
 * Its state, from the address called `at` throughout, is a start value for each channel, then
 * `extraSize` words, then OWNER_WORDS for each channel if it `restoresOwner`. That address also
 * names the step in `Cells.owners`.
 */
export abstract class Leaf extends Step {
  readonly channels: readonly number[];
  /** Whether the step's effect depends on the value that it starts from. */
  readonly readsStart: boolean;
  /** Whether going back past the step's start gives its channels back to their previous owners. */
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

  /** The words of state that a subclass needs after the start values. */
  protected extraSize(): number {
    return 0;
  }

  /** Lets a subclass set up its extra state. */
  protected afterReadStart(_cursor: Cursor, _at: number): void {}

  /** Writes the values that the channels have before the step's turn. */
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

  override startAddressOf(channel: number): number {
    const index = this.channels.indexOf(channel);
    return index < 0 ? index : this.offset + index;
  }

  override ownerWords(): number[] {
    const first = this.offset + this.channels.length + this.extraSize() + PREVIOUS_OWNER;
    return this.restoresOwner ? this.channels.map((_, index) => first + OWNER_WORDS * index) : [];
  }

  override collectUses(uses: CellUse[], ref: number): void {
    for (const channel of this.channels) uses.push({ ref, channel, readsStart: this.readsStart });
  }

  /**
   * Writes a channel's samples as a polynomial of the progress. Returns false if they are not one.
   */
  protected polynomial(_cursor: Cursor, _index: number, _terms: Float64Array): boolean {
    return false;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    const { cursor, terms } = builder;
    const { cells, slot } = cursor;
    const { channels, owns } = this;
    if ((cursor.reduces && cursor.isElement) || !builder.beginStep(this)) return false;
    const t = builder.eased;
    for (let index = 0; index < channels.length; index++) {
      if (!this.polynomial(cursor, index, terms) || !(Math.abs(terms[1]) < LARGEST_VALUE))
        return false;
      const cell = cells.find(slot, channels[index]);
      if (owns && !this.mayWrite(cursor, cell, index, false)) continue;
      const value = cells.values[cell];
      const moved = ((terms[3] * t + terms[2]) * t + terms[1]) * t;
      const alone = nearlyEqual(value, terms[0] + moved);
      // A lane can carry what other steps have added to the cell, but not what they have
      // multiplied.
      if (this.readsStart && !(owns ? cells.factorOf(cell) === 1 : alone && Math.abs(value) > 1e-6))
        return false;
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
      // A step that starts a second time keeps its first start values. If the channel is not with
      // the owner that the step gave it back to, something else has taken it. The step then takes
      // it again and jumps to its own start, unless it is only retracing.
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

  /** Sets one channel's cell to its `valuesBeforeTurn`, as a jump. */
  protected jumpToValueBeforeTurn(cursor: Cursor, index: number): void {
    this.valuesBeforeTurn(cursor, cursor.base + this.offset, samples.after);
    this.jumpTo(cursor, index, samples.after[index]);
  }

  protected jumpTo({ cells, slot }: Cursor, index: number, value: number): void {
    const cell = cells.find(slot, this.channels[index]);
    if (nearlyEqual(cells.values[cell], value)) return;
    cells.touch(slot, this.channels[index], cell);
    cells.values[cell] = value;
    cells.changes[cell] = NaN;
  }

  advance(cursor: Cursor): void {
    const { from, to } = cursor;
    const { duration } = this;
    const at = cursor.base + this.offset;
    if (from === BEFORE) this.prime(cursor);
    if (from <= PRIMED) {
      if (to === BEFORE) return this.undoStart(cursor, at);
      // A step of no length jumps from wherever the cell is by now. A seek back only retraces its jump.
      if (!duration && cursor.mode !== SEEKING_BACK) this.readStart(cursor, at);
      // The first sample may differ from the value before the step, and that difference is a jump.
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

  /** Writes the values at the time that the step is moving from, which `cursor.progress` gives. */
  protected evaluatePrevious(cursor: Cursor, at: number, out: Float64Array): void {
    const { reduces } = cursor;
    cursor.reduces = cursor.reducedBefore;
    this.evaluate(cursor, at, out);
    cursor.reduces = reduces;
  }

  /** As `sample`, except that reduced motion takes transform channels straight to their ends. */
  protected evaluate(cursor: Cursor, at: number, out: Float64Array): void {
    this.sample(cursor, at, out);
    if (!cursor.reduces || !cursor.isElement || cursor.progress <= 0) return;
    cursor.progress = 1;
    this.sample(cursor, at, samples.spare);
    for (let index = 0; index < this.channels.length; index++) {
      if (this.channels[index] < OPACITY) out[index] = samples.spare[index];
    }
  }

  /**
   * Moves each cell by the change from `samples.before` to `samples.after`. `starting` is true for
   * the jump to the step's first sample.
   */
  private commit(cursor: Cursor, starting: boolean): void {
    const { cells, slot } = cursor;
    const { before, after } = samples;
    // These are read once because `this` has many shapes here, which makes each read slow.
    const { channels, owns, readsStart, duration } = this;
    const jump = starting || cursor.jumping || (cursor.reduces && cursor.isElement) || !duration;
    for (let index = 0; index < channels.length; index++) {
      if (before[index] === after[index]) continue;
      const cell = cells.find(slot, channels[index]);
      if (owns && !this.mayWrite(cursor, cell, index, starting)) continue;
      const value = cells.values[cell];
      if (readsStart) this.combine(cursor, cell, index);
      // What other steps added stays. If they added nothing, the sample is written as it is, so
      // that the step ends exactly.
      else if (!nearlyEqual(value, before[index])) after[index] += value - before[index];
      const next = after[index];
      if (!(Math.abs(next) < LARGEST_VALUE)) {
        if (cursor.isDraft) continue;
        throw new RangeError(`An action reached ${next}, so its run was stopped.`);
      }
      const jumped = this.jumped(cursor, index);
      cells.touch(slot, channels[index], cell);
      cells.values[cell] = next;
      cells.changes[cell] += jump || jumped ? NaN : next - value;
      if (!cursor.probeSeconds || jumped || !duration) continue;
      const id = cursor.cellId(cell);
      // A spring's last move only takes up what was left of its way, and would pass for a great speed.
      const moved = this.hasSprings && cursor.progress >= 1 ? 0 : next - value;
      cursor.velocities.set(id, (cursor.velocities.get(id) ?? 0) + moved / cursor.probeSeconds);
    }
  }

  /** Whether a To step owns a cell, and has done so since its first write. */
  private mayWrite(cursor: Cursor, cell: number, index: number, starting: boolean): boolean {
    const at = cursor.base + this.offset;
    const isOwner = cursor.cells.owners[cell] === at;
    if (!this.restoresOwner) return isOwner;
    const neverWrote =
      at + this.channels.length + this.extraSize() + OWNER_WORDS * index + NEVER_WROTE;
    if (starting) cursor.heap[neverWrote] = +!isOwner;
    return isOwner && !cursor.heap[neverWrote];
  }

  /**
   * Changes `samples.after[index]` to what the cell becomes, given what other steps have done to
   * it. It is called only for a step that `readsStart`.
   */
  protected combine(cursor: Cursor, cell: number, index: number): void {
    const { cells } = cursor;
    const { before, after } = samples;
    const factor = cells.factorOf(cell);
    const value = cells.values[cell];
    if (factor === 1 && nearlyEqual(value, before[index])) return;
    const next = value + (after[index] - before[index]) * factor;
    // A `scaleBy` can take back a product of nothing only if rounding has not drowned it.
    const isNothing = Math.abs(after[index]) < LEAST_SCALE && nearlyEqual(next, 0);
    after[index] = isNothing ? after[index] * factor : next;
  }

  /** Gives the channels back to their previous owners, as time goes back past the start. */
  protected undoStart(cursor: Cursor, at: number): void {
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
      // If only an easing or a yoyo is going back, an owner from outside it does not get the
      // channel again, because for that owner time is still going forward.
      const forward = cursor.mode !== SEEKING_BACK && cursor.mode !== REWINDING;
      if (forward && !(previous >= cursor.warpStart && previous < cursor.warpEnd)) continue;
      cells.owners[cell] = previous;
      cells.setFactor(cell, cells.factorOf(cell) * heap[saved + PREVIOUS_FACTOR]);
    }
  }
}

/** The channels that an action's steps add to, whatever value they find, as a mask. */
export function addedTo(root: Step): number {
  return writtenBy(stepsIn(root, Leaf).filter(({ readsStart }) => !readsStart));
}

/** Whether two values are equal but for rounding. */
export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-14 * Math.abs(a) + 1e-12;
}
