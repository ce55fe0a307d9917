import { LIMITS } from '../../limits.js';
import { BEFORE, EPSILON, PRIMED, SEEKING, type Cursor } from '../cursor.js';
import { Repeat } from '../steps/repeat.js';
import { hasAny, type Step } from '../steps/step.js';
import { Checkpoints, nextMilestone } from './checkpoints.js';
import type { Snapshots } from './snapshots.js';

/** A checkpoint is kept only if it saves this many strides and laps. */
const LEAST_SAVED_WORK = 16;

/** Where a track's ticks fall: tick `n` of its run, at a speed of 1, is at its own time `n / rate - delay`. */
export interface Ticks {
  rate: number;
  delay: number;
}

/** Plays a track again, with no events. Behind the track's state it keeps an id for its start, and a snapshot of that. */
export class Player {
  readonly size: number;
  private readonly checkpoints = new Checkpoints();
  /** Whether it stops on its way. One stride that passes no laps costs little more than a checkpoint would. */
  private readonly hasStops: boolean;

  constructor(
    private readonly root: Step,
    private readonly snapshots: Snapshots,
    private readonly stopsAtEachTick: boolean,
  ) {
    this.size = 1 + snapshots.size;
    this.hasStops = stopsAtEachTick || hasAny(root, (step) => step instanceof Repeat);
  }

  private startOf({ heap, base }: Cursor): Float64Array {
    const at = base + this.root.stateEnd + 1;
    return heap.subarray(at, at + this.snapshots.size);
  }

  /** The track is about to leave `cursor.from`, which is BEFORE or PRIMED. */
  noteStart(cursor: Cursor): void {
    cursor.heap[cursor.base + this.root.stateEnd] = this.checkpoints.newStart();
    this.snapshots.write(cursor, this.startOf(cursor));
  }

  /** Goes back to the start or to a checkpoint, and plays from there to a time. */
  playTo(cursor: Cursor, time: number, ticks: Ticks): void {
    const { mode, retracing, catchingUp, changeToVelocity } = cursor;
    if (time > PRIMED) {
      cursor.mode = SEEKING;
      cursor.retracing = cursor.catchingUp = false;
    }
    cursor.changeToVelocity = 0;
    let work = this.playToLastTick(cursor, time, ticks);
    if (time > PRIMED || cursor.from !== BEFORE) work += this.stride(cursor, time);
    cursor.mode = mode;
    cursor.retracing = retracing;
    cursor.catchingUp = catchingUp;
    cursor.changeToVelocity = changeToVelocity;
    // The runner reports its progress by this count.
    cursor.laps = work;
  }

  /** Takes the track to its last tick before a time, or to its start. It returns the strides and laps that this took. */
  private playToLastTick(cursor: Cursor, time: number, { rate, delay }: Ticks): number {
    const { root, snapshots, checkpoints } = this;
    const { base } = cursor;
    const start = cursor.heap[base + root.stateEnd];
    // Ticks are taken several at a time if the action has more of them than one seek may pass.
    const seconds = Math.ceil((root.duration * rate) / LIMITS.lapsPerTick) / rate;
    const first = Math.max(Math.ceil((delay - EPSILON) * rate) / rate - delay, 0);
    const hasTicks = this.hasStops && time > first + EPSILON;
    const total = hasTicks ? Math.ceil((time - first - EPSILON) / seconds) : 0;
    const checkpoint = checkpoints.latest(base, start, total);
    if (checkpoint) checkpoint.restore();
    else snapshots.read(cursor, this.startOf(cursor));
    let work = 0;
    for (let done = checkpoint?.ticks ?? 0, savedWork = 0; done < total;) {
      for (const milestone = nextMilestone(done, total); done < milestone;) {
        done = this.stopsAtEachTick ? done + 1 : milestone;
        work += this.stride(cursor, first + (done - 1) * seconds);
      }
      if (work - savedWork < LEAST_SAVED_WORK) continue;
      checkpoints.add(base, start, { ticks: done, restore: snapshots.take(cursor) });
      savedWork = work;
    }
    return work;
  }

  /** Takes the steps from `cursor.from` to a time, which it leaves there. It returns 1 more than the laps passed. */
  private stride(cursor: Cursor, time: number): number {
    cursor.to = time;
    cursor.laps = 0;
    if (cursor.velocities.size) cursor.velocities.clear();
    this.root.advance(cursor);
    cursor.from = time;
    return 1 + cursor.laps;
  }
}
