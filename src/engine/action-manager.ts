import { ADAPTED, FRESH, PAUSED } from '../protocol/commands.js';
import { isOtherChannel } from '../protocol/frame.js';
import { IN_UNSENT } from './cells.js';
import { Recruiter } from './cohorts/recruiter.js';
import { BEFORE, EPSILON, NO_TICK } from './cursor.js';
import type { FrameSink } from './frame-writer.js';
import { LaneBuilder } from './lane-builder.js';
import { LateTracks } from './late-tracks.js';
import { AWAKE, ASLEEP, LANES_REFUSED, Stage, isNamedTarget } from './stage.js';
import type { TrackRunner } from './track-runner.js';
import { DONE, FLAGS, NEXT_ON_NODE, TIME, type Run } from './tracks.js';

/** A node that was refused lanes is tried again on one tick in eight. */
const RETRY_MASK = 7;

// Which of a node's running tracks an update moves.
export const ALL_TRACKS = 0;
const FRESH_TRACKS = 1;
export const TRACKS_BEHIND = 2;
type TrackChoice = typeof ALL_TRACKS | typeof FRESH_TRACKS | typeof TRACKS_BEHIND;

/**
 * Moves every node once a tick: by a formula or its lanes if it has them, and otherwise by its steps. A node
 * that its steps move is "awake". After each tick, as many nodes as possible are put to sleep.
 */
export class ActionManager {
  /** Runs whose next tick takes no time. */
  private readonly freshRuns: Run[] = [];
  private readonly builder: LaneBuilder;
  private readonly recruiter: Recruiter;
  /** The clock for the lane tables. It is in an array because a fractional argument is boxed. */
  private readonly now = new Float64Array(1);
  private readonly late: LateTracks;
  private tickCount = 0;

  constructor(private readonly runner: TrackRunner) {
    this.builder = new LaneBuilder(runner.cursor);
    this.recruiter = new Recruiter(runner);
    this.late = new LateTracks(runner, (track) => this.updateTrack(track, 0));
  }

  addStage(index: number, sink: FrameSink): Stage {
    return (this.runner.stages[index] = new Stage(index, sink, (stage, slot) =>
      this.catchUp(stage, slot),
    ));
  }

  /** Makes a run's time count on from `run.time` at a date, or with NaN at the clock, with the given run flags. */
  restartClock(run: Run, flags: number, date = this.runner.date): void {
    const dated = !Number.isNaN(date);
    run.clock = dated ? date : this.runner.clock;
    run.paused = !!(flags & PAUSED);
    run.fresh = !dated && !!(flags & FRESH);
    if (run.fresh) this.freshRuns.push(run);
  }

  /**
   * Brings the tracks of a node that is woken up to the clock. A node is woken before any
   * callback, so this only moves values, and fires nothing.
   */
  private catchUp(stage: Stage, slot: number): void {
    const { runner } = this;
    runner.cursor.catchingUp = true;
    for (
      let track = stage.firstTrack[slot];
      track;
      track = runner.heap.integers[2 * track + NEXT_ON_NODE]
    ) {
      if (runner.isRunning(track)) runner.goTo(runner.select(track), runner.runOf(track).mode);
    }
    runner.cursor.catchingUp = false;
  }

  /**
   * Moves the clock on by `clockStep`, and every node with it. With `startOnly`, it gives fresh
   * runs their first tick and moves nothing else.
   */
  update(clockStep: number, stages: readonly Stage[], startOnly: boolean): void {
    const { runner, now } = this;
    const { cursor } = runner;
    now[0] = runner.clock + clockStep;
    // Lanes go first. A node whose lane ends is woken and catches up to the clock, which must still
    // be the previous tick's, so that its steps cross the boundary themselves.
    for (const stage of stages) {
      for (const table of stage.lanes.tables) if (table?.live) table.tick(now, stage.writer, stage);
      stage.cohorts.tick(now, stage.writer, stage);
    }
    runner.clock = now[0];
    for (const run of this.freshRuns) {
      if (!run.fresh || run.paused) continue;
      run.clock = runner.clock;
      run.fresh = startOnly;
    }
    cursor.tick = ++this.tickCount;
    for (const stage of stages) {
      stage.rows?.advance(startOnly, false);
      stage.sortAwake();
      for (let index = 0; index < stage.awakeCount; index++)
        this.updateNode(stage, stage.awake[index], startOnly ? FRESH_TRACKS : ALL_TRACKS);
    }
    this.finishUpdate(clockStep);
    cursor.tick = NO_TICK;
    for (const run of this.freshRuns) run.fresh &&= run.paused;
    this.freshRuns.length = 0;
  }

  /** Does what a tick at the present clock would for the tracks of some awake nodes that are behind it. */
  updateTracksBehind(nodes: ReadonlyMap<Stage, Iterable<number>>, clockStep: number): void {
    const { cursor } = this.runner;
    cursor.tick = ++this.tickCount;
    for (const [stage, slots] of nodes) {
      stage.rows?.advance(false, true);
      for (const slot of slots) this.updateNode(stage, slot, TRACKS_BEHIND);
    }
    this.finishUpdate(clockStep);
    cursor.tick = NO_TICK;
  }

  /** Does what must wait until every other track has moved. */
  private finishUpdate(clockStep: number): void {
    this.late.moveAll();
    this.runner.emissions.locate(clockStep);
  }

  /** Takes each running track of an awake node to the clock, oldest first. */
  updateNode(stage: Stage, slot: number, which: TrackChoice): void {
    const { runner } = this;
    const { cursor } = runner;
    const { integers } = runner.heap;
    const first = stage.firstTrack[slot];
    for (let track = first; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!runner.isRunning(track)) continue;
      const run = runner.runOf(track);
      if (runner.isEarlyFor(run) || (which === FRESH_TRACKS && !run.fresh)) continue;
      if (which === TRACKS_BEHIND && !runner.isBehind(track)) continue;
      // A forecast, whose ticks are below 0, has only the nodes that it was asked for.
      if (cursor.tick > 0 && runner.programOf(track).leaders.length) {
        this.late.add(track);
        continue;
      }
      this.updateTrack(track, track === first ? 0 : runner.tickRate);
      // The track that ended may be what kept the node out of lanes.
      if (integers[2 * track + FLAGS] & DONE) stage.flags[slot] &= ~LANES_REFUSED;
    }
  }

  private updateTrack(track: number, changeToVelocity: number): void {
    const { cursor } = this.runner;
    cursor.changeToVelocity = changeToVelocity;
    this.runner.advanceTrack(track);
    if (cursor.velocities.size) cursor.velocities.clear();
  }

  /** Puts to sleep each awake node whose motion a cohort or lanes can take over, or that has none. */
  sleepNodes(stage: Stage): void {
    this.recruiter.recruit(stage);
    const { awake, flags, awakeCount } = stage;
    let kept = 0;
    for (let index = 0; index < awakeCount; index++) {
      const slot = awake[index];
      if (flags[slot] & ASLEEP) continue;
      // A refused node will probably be refused again, and asking costs as much as moving it.
      const shouldTry = !(flags[slot] & LANES_REFUSED) || !((this.tickCount + slot) & RETRY_MASK);
      const asleep =
        shouldTry &&
        this.draftLanes(stage, slot) &&
        stage.lanes.enter(slot, this.builder, awakeCount - index);
      flags[slot] = asleep ? (flags[slot] & ~AWAKE) | ASLEEP : flags[slot] | LANES_REFUSED;
      if (!asleep) awake[kept++] = slot;
    }
    stage.awakeCount = kept;
    stage.lanes.compact();
    stage.lanes.sortSettled();
  }

  /** Fills the builder with a node's lanes. Returns false if the node must stay awake. */
  private draftLanes(stage: Stage, slot: number): boolean {
    const { runner, builder } = this;
    const { integers, words } = runner.heap;
    builder.reset();
    builder.clock = runner.clock;
    for (let track = stage.firstTrack[slot]; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!runner.isRunning(track)) continue;
      if (runner.isEarlyFor(runner.runOf(track))) return false;
      const { speed } = runner.runOf(track);
      if (!speed) continue;
      const root = runner.select(track);
      const { time } = runner;
      builder.time = words[track + TIME];
      builder.secondsPerUnit = speed / runner.tickRate;
      builder.curve = undefined;
      let described: boolean;
      if (builder.time === BEFORE)
        described = builder.wakeAfter(speed > 0 ? -time : -runner.runTime);
      else if (time > root.duration + EPSILON) described = builder.wakeAfter(root.duration - time);
      else described = root.describeLanes(builder);
      if (!described) return false;
    }
    const flags = stage.flags[slot];
    // Other targets' steps read or write a named target's cells, so those must stay up to date.
    if (builder.count && isNamedTarget(flags)) return false;
    // An adapter must get all of a node's changes in one record, and a lane writes its own record.
    if (builder.count && flags & ADAPTED) {
      const { key } = builder.drafts[0];
      if (builder.count > 1 || isOtherChannel(key) || stage.cells.pending[slot] & ~key & ~IN_UNSENT)
        return false;
    }
    builder.finish();
    return true;
  }
}
