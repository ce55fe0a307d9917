import type { Cursor } from '../cursor.js';
import type { Step } from './step.js';

/** Laps in a row, from `first` to `last`, that each ended with the same state. */
interface Stretch {
  readonly first: number;
  last: number;
  readonly state: Float64Array;
}

let historyCount = 0;

/**
 * The states that one repeat's laps ended with, on the tracks whose target has other runs too. A track's history
 * has an id, which is in the first word of the repeat's state, so a later track at the same address has none.
 */
export class LapHistory {
  private byAddress: Map<number, { id: number; stretches: Stretch[] }> | undefined;

  constructor(private readonly repeat: Step) {}

  private stretchesOf({ heap, base }: Cursor): Stretch[] | undefined {
    const history = this.byAddress?.get(base);
    return history?.id === heap[base + this.repeat.offset] ? history.stretches : undefined;
  }

  private stateOf({ heap, base }: Cursor): Float64Array {
    const [child] = this.repeat.children;
    return heap.subarray(base + child.offset, base + child.stateEnd);
  }

  /** A lap has ended. What was kept of it and of later ones is from an earlier pass. */
  save(cursor: Cursor, lap: number): void {
    let stretches = this.stretchesOf(cursor);
    if (!stretches) {
      if (!cursor.sharesTarget) return;
      const id = (cursor.heap[cursor.base + this.repeat.offset] = ++historyCount);
      (this.byAddress ??= new Map()).set(cursor.base, { id, stretches: (stretches = []) });
    }
    while (stretches.length && stretches[stretches.length - 1].first >= lap) stretches.pop();
    const latest = stretches.at(-1);
    const state = this.stateOf(cursor);
    if (latest && latest.last >= lap) latest.last = lap - 1;
    if (latest?.last === lap - 1 && state.every((word, at) => Object.is(word, latest.state[at])))
      latest.last = lap;
    else stretches.push({ first: lap, last: lap, state: state.slice() });
  }

  /** Gives the repeat's child the state that a lap ended with, and says whether that is known. */
  restore(cursor: Cursor, lap: number): boolean {
    const stretches = this.stretchesOf(cursor);
    // Time is going back, so the later laps will be played again before they are wanted.
    while (stretches?.length && stretches[stretches.length - 1].first > lap) stretches.pop();
    const stretch = stretches?.at(-1);
    if (!stretch || stretch.last < lap) return false;
    this.stateOf(cursor).set(stretch.state);
    return true;
  }
}
