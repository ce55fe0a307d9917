import { ADAPTED } from '../protocol/commands.js';
import { LISTED } from './cells.js';
import { BEFORE, EPSILON } from './cursor.js';
import type { Outlet } from './frame-writer.js';
import { PLAY, SCRUB, type Mover } from './mover.js';
import { Planner } from './planner.js';
import { AWAKE, GUEST, IN_LANES, Stage, UNPLANNED } from './stage.js';
import { DONE, FLAGS, NEXT_ON_NODE, TIME, type Run } from './tracks.js';

/** Steps every node once a tick: through its lanes where it has them, and else through its steps. */
export class ActionManager {
  /** Runs whose next tick takes no time. */
  readonly fresh: Run[] = [];
  private readonly planner: Planner;
  private readonly now = new Float64Array(1);
  private ticks = 0;

  constructor(private readonly mover: Mover) {
    this.planner = new Planner(mover.cursor);
  }

  addStage(index: number, outlet: Outlet): Stage {
    return (this.mover.stages[index] = new Stage(index, outlet, (stage, slot) =>
      this.catchUp(stage, slot),
    ));
  }

  /** No instant lies between where lanes left a node's tracks and the clock, so this only moves values. */
  private catchUp(stage: Stage, slot: number): void {
    const { mover } = this;
    mover.cursor.catchingUp = true;
    for (
      let track = stage.firstTrack[slot];
      track;
      track = mover.heap.integers[2 * track + NEXT_ON_NODE]
    ) {
      if (mover.isRunning(track))
        mover.goTo(mover.select(track), mover.runOf(track).speed < 0 ? SCRUB : PLAY);
    }
    mover.cursor.catchingUp = false;
  }

  /** Moves the clock on by `units`. With `startOnly`, it gives fresh runs their first tick and no more. */
  update(units: number, stages: readonly Stage[], startOnly: boolean): void {
    const { mover, now } = this;
    const { cursor } = mover;
    now[0] = mover.clock + units;
    // Lanes go first, while the clock is still where those that run out must catch up to.
    for (const stage of stages) {
      for (const table of stage.lanes.tables) if (table?.live) table.step(now, stage.writer, stage);
    }
    mover.clock = now[0];
    for (const run of this.fresh) {
      if (!run.fresh || run.paused) continue;
      run.clock = mover.clock - run.lead * units;
      run.fresh = startOnly;
    }
    cursor.tick = ++this.ticks;
    for (const stage of stages) {
      stage.sortAwake();
      for (let index = 0; index < stage.awakeCount; index++)
        this.updateNode(stage, stage.awake[index], startOnly);
    }
    cursor.tick = 0;
    for (const run of this.fresh) run.fresh &&= run.paused;
    this.fresh.length = 0;
  }

  updateNode(stage: Stage, slot: number, startOnly: boolean): void {
    const { mover } = this;
    const { cursor } = mover;
    const { integers } = mover.heap;
    const first = stage.firstTrack[slot];
    for (let track = first; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!mover.isRunning(track) || (startOnly && !mover.runOf(track).fresh)) continue;
      cursor.crowdedRate = track === first ? 0 : mover.tickRate;
      mover.follow(track);
      if (integers[2 * track + FLAGS] & DONE) stage.flags[slot] &= ~UNPLANNED;
      if (cursor.velocities.size) cursor.velocities.clear();
    }
  }

  /** Lets each node that can go into lanes, or has nothing to do, fall asleep. */
  rest(stage: Stage): void {
    const { awake, flags, awakeCount } = stage;
    let kept = 0;
    for (let index = 0; index < awakeCount; index++) {
      const slot = awake[index];
      // A node on a curve would be tried in vain each tick, which costs as much as moving it.
      const due = !(flags[slot] & UNPLANNED) || !((this.ticks + slot) & 7);
      const planned =
        due && this.plan(stage, slot) && stage.lanes.enter(slot, this.planner, awakeCount - index);
      flags[slot] = planned ? (flags[slot] & ~AWAKE) | IN_LANES : flags[slot] | UNPLANNED;
      if (!planned) awake[kept++] = slot;
    }
    stage.awakeCount = kept;
    stage.lanes.tidy();
  }

  private plan(stage: Stage, slot: number): boolean {
    const { mover, planner } = this;
    const { integers, words } = mover.heap;
    planner.reset();
    planner.clock = mover.clock;
    for (let track = stage.firstTrack[slot]; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!mover.isRunning(track)) continue;
      const { speed } = mover.runOf(track);
      if (!speed) continue;
      const root = mover.select(track);
      const { time } = mover;
      planner.time = words[track + TIME];
      planner.slope = speed / mover.tickRate;
      planner.curve = undefined;
      let planned: boolean;
      if (planner.time === BEFORE) planned = planner.wait(speed > 0 ? -time : -mover.runTime);
      else if (time > root.duration + EPSILON) planned = planner.wait(root.duration - time);
      else planned = root.plan(planner);
      if (!planned) return false;
    }
    const flags = stage.flags[slot];
    if (planner.count && flags >= GUEST) return false;
    if (planner.count && flags & ADAPTED) {
      const { key } = planner.drafts[0];
      if (planner.count > 1 || key < 0 || stage.cells.pending[slot] & ~key & ~LISTED) return false;
    }
    planner.close();
    return true;
  }
}
