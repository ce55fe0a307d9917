import { MOST_PATCHED, STAGE_SIZE } from '../protocol/commands.js';
import { CLOCK, CLOCK_STEP } from '../protocol/frame.js';
import type { StageBuffer } from '../protocol/messages.js';
import type { ActionManager } from './action-manager.js';
import { EPSILON } from './cursor.js';
import { FrameWriter, LatestFrame } from './frame-writer.js';
import { clearChanges, sendNode } from './send-cells.js';
import type { Program } from './program.js';
import type { Stage } from './stage.js';
import type { TrackRunner } from './track-runner.js';
import { SLOT, STAGE } from './tracks.js';

/** The way from a date to the clock is taken in at most this many steps of one tick. The first makes up the rest. */
const MOST_STEPS = 8;
/** More tracks than this take the whole way in one step, so that the answer costs no more than a tick. */
const MOST_IN_STEPS = 4096;
/** A patch of more of a batch's values than this would take longer than waiting for the next tick. */
const MOST_PATCHED_VALUES = 262_144;

/**
 * Answers a command message without waiting for a tick. The engine is ahead of the screen, so the tracks
 * that the commands left at their date are brought up to the clock, and each step goes out as a patch.
 */
export class Patcher {
  /** The patches that the page has not been sent. */
  readonly patches: StageBuffer[] = [];
  private readonly nodes = new Map<Stage, Set<number>>();
  private trackCount = 0;
  /** The programs whose named targets are among the nodes, and how many targets they name. */
  private readonly listed = new Set<Program>();
  private namedCount = 0;
  private earliestDate = Infinity;
  private hasJump = false;
  private rowValues = 0;
  private leavesRowsOut = false;

  constructor(
    private readonly runner: TrackRunner,
    private readonly manager: ActionManager,
  ) {}

  /** A command has started a track, or has changed its time or how that passes. */
  readonly addTrack = (track: number): void => {
    const { date } = this.runner;
    if (Number.isNaN(date)) return;
    this.earliestDate = Math.min(this.earliestDate, date);
    if (++this.trackCount <= MOST_PATCHED) this.addNodesOf(track);
  };

  /** A seek or a finish has moved a track. The page waits for its values, however many there are. */
  addJump(track: number): void {
    this.hasJump = true;
    this.addTrack(track);
    this.addNodesOf(track);
  }

  /** A command has started or moved the rows of a batch that have no tracks. It says whether it will answer for their `values`. */
  addRows(stage: Stage, values: number, isJump: boolean): boolean {
    const { date } = this.runner;
    if (Number.isNaN(date) && !isJump) return false;
    if (values > MOST_PATCHED_VALUES && !isJump) {
      this.leavesRowsOut = true;
      return false;
    }
    this.hasJump ||= isJump;
    if (date < this.earliestDate) this.earliestDate = date;
    this.rowValues += values;
    if (!this.nodes.has(stage)) this.nodes.set(stage, new Set());
    return true;
  }

  private addNodesOf(track: number): void {
    const { runner } = this;
    const { integers } = runner.heap;
    this.addNode(runner.stages[integers[2 * track + STAGE]], integers[2 * track + SLOT]);
    const program = runner.programOf(track);
    const { namedTargets } = program;
    if (!namedTargets.length || this.listed.has(program)) return;
    this.listed.add(program);
    this.namedCount += namedTargets.length;
    // A named object's cells are always up to date, so it needs waking only for tracks of its own.
    for (const ref of namedTargets) {
      const stage = runner.stageOf(ref);
      const slot = ref - stage.index * STAGE_SIZE;
      this.addNode(stage, slot, !!stage.index || !!stage.firstTrack[slot]);
    }
  }

  private addNode(stage: Stage, slot: number, wakes = true): void {
    const slots = this.nodes.get(stage);
    if (slots) slots.add(slot);
    else this.nodes.set(stage, new Set([slot]));
    if (wakes && !Number.isNaN(this.runner.date)) stage.wake(slot);
  }

  forgetStage(stage: Stage): void {
    this.nodes.delete(stage);
  }

  /** Makes the patches for the message that has just been applied. It says whether they hold all that it moved. */
  answer(header: Float64Array, timeScale: number): boolean {
    const { runner, manager, nodes } = this;
    const { clock } = runner;
    const complete = this.trackCount <= MOST_PATCHED;
    // With no date, nothing is behind the clock, and fresh runs wait for the next tick.
    if (this.earliestDate === Infinity) this.send(header, 0);
    else if (complete || this.hasJump) {
      let previous = Math.min(this.earliestDate, clock);
      const stops = this.stopsFrom(previous, timeScale);
      for (const stop of stops) {
        runner.clock = stop;
        manager.updateTracksBehind(nodes, stop - previous);
        runner.log.endTick();
        // The last step has the values at the date too, by its changes, so a large batch is sent only once.
        const skipsRows = this.rowValues > MOST_IN_STEPS && stop !== stops[stops.length - 1];
        this.send(header, stop - previous, skipsRows);
        // The next step, or the next frame, must carry only its own change.
        for (const [{ cells }, slots] of nodes) for (const slot of slots) clearChanges(cells, slot);
        previous = stop;
      }
      runner.clock = clock;
    }
    for (const { rows } of nodes.keys()) rows?.endPatch();
    nodes.clear();
    const { leavesRowsOut } = this;
    if (this.namedCount) this.listed.clear();
    this.trackCount = this.namedCount = this.rowValues = 0;
    this.earliestDate = Infinity;
    this.hasJump = this.leavesRowsOut = false;
    return complete && !leavesRowsOut;
  }

  /** The clocks to stop at: the date itself, and then those of the ticks since. */
  private stopsFrom(date: number, timeScale: number): number[] {
    const { clock } = this.runner;
    const size = this.trackCount + this.namedCount + this.rowValues;
    const most = size > MOST_IN_STEPS || !timeScale ? 1 : MOST_STEPS;
    const stops = [date];
    for (let back = most - 1; back >= 0; back--)
      if (clock - back * timeScale > date + EPSILON) stops.push(clock - back * timeScale);
    return stops;
  }

  private send(header: Float64Array, clockStep: number, skipsRows = false): void {
    if (this.nodes.size) this.runner.offsets.sum();
    for (const [stage, slots] of this.nodes) {
      if (stage.rows && skipsRows) {
        stage.rows.writePatch(undefined);
        continue;
      }
      const sink = new LatestFrame();
      const writer = new FrameWriter(sink);
      writer.reserve(0);
      stage.rows?.writePatch(writer);
      for (const slot of slots) sendNode(stage.cells, slot, writer);
      writer.close(header);
      const { f64 } = sink.frame;
      f64[CLOCK] = this.runner.clock;
      f64[CLOCK_STEP] = clockStep;
      this.patches.push([stage.index, f64.buffer as ArrayBuffer]);
    }
  }
}
