import { BLINKING, VISIBLE, clampOutput, visibleAtRest } from '../../channels.js';
import { ON, TOGGLE } from '../../protocol/ops.js';
import { BEFORE, EPSILON, PRIMED, REDOING, REWINDING, type Cursor } from '../cursor.js';
import { Leaf, samples } from './leaf.js';
import type { StepParts } from './step.js';

/**
 * A leaf whose values are states, not amounts: nothing adds to them, and they are never
 * interpolated.
 */
abstract class Discrete extends Leaf {
  protected override jumped(): boolean {
    return true;
  }

  protected override combine(): void {}
}

/** Parameter: the number of blinks. See BLINKING for what its values mean. */
export class Blink extends Discrete {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const afterBlink = clampOutput(VISIBLE, visibleAtRest(cursor.heap[at]));
    const shown = +((cursor.progress * this.params[0]) % 1 > 0.5 + EPSILON);
    out[0] = cursor.progress === 1 ? afterBlink : BLINKING * (1 + afterBlink) + shown;
  }
}

/** Parameters: the first frame and the last. */
export class Frames extends Discrete {
  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const first = this.params[0];
    const span = this.params[1] - first;
    const passed = Math.floor(cursor.progress * (Math.abs(span) + 1) + EPSILON);
    out[0] = first + Math.sign(span) * Math.max(0, Math.min(passed, Math.abs(span)));
  }
}

/** Shows, hides, toggles or flips. A rewind or a driver undoes it, but a user's seek back leaves it as it is. */
export class Switch extends Leaf {
  override hasInstants = true;

  constructor(parts: StepParts) {
    // A flip multiplies the scale and a toggle depends on what it finds, so neither yields to later steps.
    super(parts, parts.channels[0] === VISIBLE && parts.params[0] !== TOGGLE);
  }

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const start = cursor.heap[at];
    const state = this.params[0];
    if (this.channels[0] === VISIBLE)
      out[0] = state === TOGGLE ? 1 - clampOutput(VISIBLE, start) : state;
    else out[0] = state === ON ? 0 - Math.abs(start) : Math.abs(start);
  }

  override readonly readsStart = true;

  protected override combine(cursor: Cursor, cell: number): void {
    if (this.channels[0] === VISIBLE) return;
    cursor.cells.setFactor(cell, -cursor.cells.factorOf(cell));
    samples.after[0] = 0 - cursor.cells.values[cell];
  }

  /** One word: 1 once it has acted. */
  protected override extraSize(): number {
    return 1;
  }

  protected override readStart(cursor: Cursor, at: number): void {
    // A toggle that is passed again in the same lap gives the same result, so scrubbing does not flicker.
    if (this.params[0] !== TOGGLE || cursor.heap[at + 1] !== 1) super.readStart(cursor, at);
  }

  override advance(cursor: Cursor): void {
    const acted = cursor.base + this.offset + 1;
    if (cursor.to === BEFORE) {
      const undoes = cursor.mode === REWINDING || cursor.undoesSwitches;
      if (!undoes || cursor.heap[acted] !== 1) return;
      super.advance(cursor);
      cursor.heap[acted] = NaN;
    } else if (cursor.from <= PRIMED && (cursor.mode === REDOING || !cursor.retracing)) {
      super.advance(cursor);
      cursor.heap[acted] = 1;
    }
  }
}
