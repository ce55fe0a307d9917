import type { Cursor } from '../cursor.js';
import type { Step } from './step.js';

/** Laps in a row, from `first` on, that each ended with the same state. */
interface Stretch {
  readonly first: number;
  readonly state: Float64Array;
  /** These restore the histories of the repeats inside the lap. */
  readonly inner: readonly (() => void)[];
}

/** The laps that are known of one track. Neither it nor its first `count` stretches ever change, so it can be shared. */
interface History {
  readonly id: number;
  readonly stretches: Stretch[];
  readonly count: number;
  readonly lastLap: number;
}

let historyCount = 0;

/** How many of a history's stretches begin no later than a lap. */
function countUpTo({ stretches, count }: History, lap: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stretches[middle].first <= lap) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The states that one repeat's laps ended with, on the tracks whose target has had other runs too, and where an
 * easing or a yoyo may retrace it. A track's history has an id, which is in the first word of the repeat's state, so a
 * later track at the same address has none.
 */
export class LapHistory {
  private byAddress: Map<number, History | undefined> | undefined;

  constructor(
    private readonly repeat: Step,
    private readonly inner: readonly LapHistory[],
  ) {}

  private historyOf({ heap, base }: Cursor): History | undefined {
    const history = this.byAddress?.get(base);
    return history?.id === heap[base + this.repeat.offset] ? history : undefined;
  }

  private stateOf({ heap, base }: Cursor): Float64Array {
    const [child] = this.repeat.children;
    return heap.subarray(base + child.offset, base + child.stateEnd);
  }

  /** Time is leaving a lap. What was kept of it and of later ones is from an earlier pass. */
  save(cursor: Cursor, lap: number): void {
    const old = this.historyOf(cursor);
    if (!old && !cursor.hasSharedTarget && !cursor.warpEnd) return;
    const id = (cursor.heap[cursor.base + this.repeat.offset] = old?.id ?? ++historyCount);
    const state = this.stateOf(cursor);
    let stretches = old?.stretches ?? [];
    // Laps that a formula has played are not known, and a history has no gaps.
    let count = old && old.lastLap >= lap - 1 ? countUpTo(old, lap - 1) : 0;
    const isAsBefore = (word: number, at: number): boolean =>
      Object.is(word, stretches[count - 1].state[at]);
    if (!count || !state.every(isAsBefore)) {
      if (count < stretches.length) stretches = stretches.slice(0, count);
      const inner = this.inner.map((history) => history.snapshot(cursor));
      count = stretches.push({ first: lap, state: state.slice(), inner });
    }
    (this.byAddress ??= new Map()).set(cursor.base, { id, stretches, count, lastLap: lap });
  }

  /** Time is going back out of a lap. An easing or a yoyo may cross it again, so it is saved unless it is known. */
  saveIfNew(cursor: Cursor, lap: number): void {
    if (this.historyOf(cursor)?.lastLap === lap - 1) this.save(cursor, lap);
  }

  /** Gives the repeat's child the state that a lap ended with, and says whether that is known. */
  restore(cursor: Cursor, lap: number): boolean {
    const history = this.historyOf(cursor);
    const stretch =
      history && lap <= history.lastLap && history.stretches[countUpTo(history, lap) - 1];
    if (!stretch) return false;
    this.stateOf(cursor).set(stretch.state);
    for (const restore of stretch.inner) restore();
    return true;
  }

  /** Returns a function that restores the track's history to its present state. */
  snapshot({ base }: Cursor): () => void {
    const history = this.byAddress?.get(base);
    return () => void this.byAddress?.set(base, history);
  }
}
