import { refuseLimit } from '../../check.js';
import { LIMITS } from '../../limits.js';
import { FIRED } from '../../protocol/events.js';
import { BEFORE, EPSILON, NO_TICK, PLAYING, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Step, type StepParts } from './step.js';

/** A timer with nothing left to fire wakes its node after this long. */
const IDLE_SECONDS = 3600;

export class Delay extends Step {
  advance(): void {}

  override describeLanes(builder: LaneBuilder): boolean {
    return builder.beginStep(this);
  }
}

/** An instant that the page acts on: a callback or a removal. */
export class Signal extends Step {
  override hasInstants = true;
  override hasSignals = true;

  constructor(
    parts: StepParts,
    readonly kind: number,
    readonly callback: number,
  ) {
    super(parts);
  }

  advance(cursor: Cursor): void {
    if (cursor.from > PRIMED || cursor.to === BEFORE || cursor.mode !== PLAYING || cursor.retracing)
      return;
    cursor.emit(this.kind, this.callback, cursor.overrun);
  }
}

/**
 * The Scheduler's timer. Parameters: the interval (0: each tick), the first wait, how many firings.
 */
export class Timer extends Step {
  /** The one word counts the timer's firings. */
  protected override stateSize(): number {
    return 1;
  }

  advance(cursor: Cursor): void {
    const { from, to, heap } = cursor;
    const interval = this.params[0];
    const wait = this.params[1];
    const at = cursor.base + this.offset;
    // A timer does not fire on its first tick, which takes no time.
    if (cursor.mode !== PLAYING || to < from || (from <= PRIMED && !to)) return;
    const firings = Math.min((to - Math.max(from, wait)) / interval, this.params[2]);
    if (interval && firings > LIMITS.lapsPerTick + 1) refuseLimit('repeat', 'lapsPerTick');
    for (
      let fired = heap[at] || 0;
      fired < this.params[2] && to + EPSILON >= wait + fired * interval;
    ) {
      if (!interval && cursor.tick === NO_TICK) return;
      cursor.countLap();
      const gap = fired ? interval : wait;
      const overrun = gap && to - wait - fired * interval;
      cursor.emit(FIRED, gap || to - Math.max(from, 0), overrun);
      heap[at] = ++fired;
      if (!interval) return;
    }
  }

  /** The timer's own time at its next firing. */
  nextFiring({ heap, base }: Cursor): number {
    const fired = heap[base + this.offset] || 0;
    return fired < this.params[2] ? this.params[1] + fired * this.params[0] : Infinity;
  }

  override describeLanes(builder: LaneBuilder): boolean {
    const fired = builder.cursor.heap[builder.cursor.base + this.offset] || 0;
    // A timer that has fired its last still keeps the clock going, because the page may have
    // firings that wait for the run's time to come to them again.
    if (fired >= this.params[2]) return builder.wakeAfter(IDLE_SECONDS);
    return builder.wakeAfter(this.params[1] + fired * this.params[0] - builder.time);
  }
}
