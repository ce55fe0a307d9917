// Finds out, without running them, for how long the tracks will do nothing that the page must hear of.

import { EPSILON } from './cursor.js';
import { Leaf } from './steps/leaf.js';
import { Repeat } from './steps/repeat.js';
import { Sequence } from './steps/sequence.js';
import { Signal, Timer } from './steps/signals.js';
import { Spawn } from './steps/spawn.js';
import { Speed } from './steps/speed.js';
import type { Step } from './steps/step.js';
import { TimeWarp } from './steps/time-warp.js';
import type { TrackRunner } from './track-runner.js';
import { DROPPED, FLAGS, NEXT_IN_RUN, type Run } from './tracks.js';

/** Whether a warp holds one leaf, whose turn then begins with the warp's. */
function isOneLeaf(step: Step): boolean {
  return step instanceof Leaf || (step instanceof TimeWarp && isOneLeaf(step.children[0]));
}

/** One search through the tracks. A stir is a callback, a timer's firing, an ending, or what the two flags add. */
export class QuietSearch {
  /** How many runs and tracks it has looked at. */
  visited = 0;
  /** Whether the start of a To step is a stir. Runs that share a channel meet only at ticks. */
  private countsStarts = false;

  /** With `countsValues`, any change of a value is a stir. */
  constructor(
    private readonly runner: TrackRunner,
    private readonly countsValues: boolean,
  ) {}

  /** How far the clock can move before the first stir, up to `most`. It gives up below `least`. */
  clockUntilStir(least: number, most: number): number {
    const { runs, heap } = this.runner;
    let quiet = most;
    for (let id = 0; id < runs.length && quiet >= least; id++, this.visited++) {
      const run = runs[id];
      if (!run || run.paused || !run.speed) continue;
      if (run.trackless && !run.trackless.isDone) return 0;
      let track = run.firstTrack;
      for (
        ;
        track && quiet >= least;
        track = heap.integers[2 * track + NEXT_IN_RUN], this.visited++
      ) {
        if (!(heap.integers[2 * track + FLAGS] & DROPPED) && this.runner.isRunning(track))
          quiet = Math.min(quiet, this.ofTrack(track, run, quiet));
      }
    }
    return quiet;
  }

  private ofTrack(track: number, run: Run, most: number): number {
    const { runner } = this;
    const root = runner.select(track);
    const { time, runTime, cursor } = runner;
    const secondsPerClock = run.speed / runner.tickRate;
    if (runner.isEarlyFor(run) || root.needsEachTick) return 0;
    if (run.speed < 0) return this.countsValues && root.writes ? 0 : runTime / -secondsPerClock;
    this.countsStarts =
      runner.sharesTarget(track) || runner.programOf(track).namedTargets.length > 0;
    const stir =
      root instanceof Timer
        ? root.nextFiring(cursor)
        : Math.min(root.duration, this.firstStir(root, time, time + most * secondsPerClock));
    return (stir - time) / secondsPerClock;
  }

  /** The step's own time of its first stir after `from`. It may be Infinity for one after `until`. */
  private firstStir(step: Step, from: number, until: number): number {
    const { children, duration } = step;
    const writes = this.countsValues && step.writes;
    const matters = step.hasSignals || writes || (this.countsStarts && step.owns);
    if (!matters || until < 0 || from >= duration - EPSILON) return Infinity;
    if (from < -EPSILON && (step instanceof Signal || isOneLeaf(step))) return 0;
    if (isOneLeaf(step)) return writes ? from : Infinity;
    if (step instanceof TimeWarp) return Math.max(from, 0);
    if (step instanceof Speed) {
      const [rate] = step.params;
      return rate
        ? this.firstStir(children[0], from * rate, until * rate) / rate
        : Math.max(from, 0);
    }
    if (step instanceof Repeat || step instanceof Sequence)
      return this.firstInTurns(step, from, until);
    let first = Infinity;
    for (const child of step instanceof Spawn ? step.childrenIn(from, until) : children)
      first = Math.min(first, this.firstStir(child, from, until));
    return first;
  }

  private firstInTurns(series: Repeat | Sequence, from: number, until: number): number {
    const first = series.turnOf(from);
    // Every lap is like the next, so two are enough.
    const end = series instanceof Repeat ? Math.min(first + 2, series.params[0]) : series.turns;
    for (let turn = first; turn < end && series.startOf(turn) <= until; turn++) {
      const start = series.startOf(turn);
      const stir = this.firstStir(series.childOf(turn), from - start, until - start);
      if (stir < Infinity) return start + stir;
    }
    return Infinity;
  }
}
