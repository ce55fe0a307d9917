import {
  ALL_TARGETS,
  DRIVE_AWAY,
  DRIVE_BACK,
  DRIVE_FORWARD,
  FRESH,
  STAGE_SIZE,
} from '../protocol/commands.js';
import type { ActionManager } from './action-manager.js';
import {
  BEFORE,
  FINISH_TICK,
  NO_TICK,
  PLAYING,
  PRIMED,
  SEEKING,
  type RequestedMode,
} from './cursor.js';
import type { Patcher } from './patcher.js';
import type { Stage } from './stage.js';
import type { TrackRunner } from './track-runner.js';
import * as field from './tracks.js';
import type { Run, TracklessPart } from './tracks.js';

/** Retimes, seeks, pauses and ends runs, between ticks. */
export class RunControls {
  constructor(
    private readonly runner: TrackRunner,
    private readonly manager: ActionManager,
    private readonly patcher: Patcher,
  ) {}

  /** Visits a run's tracks on a node, on a batch's crowd or on ALL_TARGETS, waking each one's node first. */
  private eachTrack(run: Run, ref: number, visit: (track: number) => void): void {
    const { heap, stages } = this.runner;
    const stage = ref === ALL_TARGETS ? undefined : this.runner.stageOf(ref);
    const crowd = ref % STAGE_SIZE === stage?.slotCount ? stage.rows : undefined;
    const isOneNode = stage && !crowd;
    const { integers } = heap;
    const firstOnNode = isOneNode ? stage.firstTrack[ref % STAGE_SIZE] : 0;
    const goesByNode = isOneNode && this.hasFewerTracks(firstOnNode, run);
    const link = goesByNode ? field.NEXT_ON_NODE : field.NEXT_IN_RUN;
    let track = goesByNode ? firstOnNode : run.firstTrack;
    for (; track; track = integers[2 * track + link]) {
      const slot = integers[2 * track + field.SLOT];
      if (
        integers[2 * track + field.RUN_ID] !== run.id ||
        integers[2 * track + field.FLAGS] & field.DROPPED ||
        crowd?.isSingled(slot) ||
        (isOneNode && integers[2 * track + field.STAGE] * STAGE_SIZE + slot !== ref)
      )
        continue;
      stages[integers[2 * track + field.STAGE]].wake(slot);
      visit(track);
    }
  }

  /** Whether a node has no more tracks than a run. Finding out costs only as much as the shorter list. */
  private hasFewerTracks(firstOnNode: number, run: Run): boolean {
    const { integers } = this.runner.heap;
    let onNode = firstOnNode;
    for (
      let inRun = run.firstTrack;
      onNode && inRun;
      inRun = integers[2 * inRun + field.NEXT_IN_RUN]
    )
      onNode = integers[2 * onNode + field.NEXT_ON_NODE];
    return !onNode;
  }

  /** The part of a run that has no tracks, if `ref` includes it. It is dealt with first, since it may get some. */
  private tracklessPart({ trackless }: Run, ref: number): TracklessPart | undefined {
    return ref === ALL_TARGETS || ref === trackless?.ref ? trackless : undefined;
  }

  /**
   * Makes a track count as unfinished, and queues its values to be sent again. When the page
   * controls a run, it discards the values and the ending that were on their way.
   */
  private readonly reopen = (track: number): void => {
    const { integers } = this.runner.heap;
    if (integers[2 * track + field.FLAGS] & field.DONE) this.runner.runOf(track).remaining++;
    integers[2 * track + field.FLAGS] &= ~field.DONE;
    this.runner.mapCells(track, touch);
    this.patcher.addTrack(track);
  };

  /**
   * Sets a run's speed, flags and time. A time of NaN keeps the one that it has at `date`, and a
   * `date` of NaN is the command's own.
   */
  setClock(run: Run, speed: number, flags: number, time: number, date: number): void {
    const { runner } = this;
    const timeGiven = !Number.isNaN(time);
    const since = Number.isNaN(date) ? runner.date : Math.max(date, run.clock);
    if (!timeGiven) time = Math.min(Math.max(runner.timeAt(run, since), 0), run.duration);
    if (timeGiven || Number.isNaN(since)) {
      run.trackless?.reopen();
      run.trackless?.patch(false);
      this.eachTrack(run, ALL_TARGETS, this.reopen);
    } else this.rewind(run, ALL_TARGETS, time);
    run.time = time;
    run.speed = speed;
    this.manager.restartClock(run, timeGiven || !run.fresh ? flags : flags | FRESH, since);
    run.isScrubbed &&= run.paused || !speed;
  }

  /** Takes a track to a time of its run. With `jump`, readers do not interpolate the move. */
  private moveTrack(track: number, runTime: number, mode: RequestedMode, jump: boolean): void {
    const { runner } = this;
    const root = runner.select(track);
    runner.runTime = runTime;
    runner.time = runTime - runner.heap.words[track + field.DELAY];
    runner.cursor.jumping = jump;
    runner.goTo(root, mode);
    runner.cursor.jumping = false;
    // The next spring to start, in any run, would take these for its own.
    if (runner.cursor.velocities.size) runner.cursor.velocities.clear();
  }

  /**
   * Takes a run's tracks to the time that the page showed, undoing what came after it. On the real clock
   * that time may lie ahead, if the engine is late or has only just heard of the run.
   */
  rewind(run: Run, ref: number, time: number): void {
    const mayStart = !Number.isNaN(this.runner.date) && time > 0;
    const part = this.tracklessPart(run, ref);
    part?.reopen();
    if (part?.hasMoved || mayStart) part?.moveTo(time, run.mode);
    part?.patch(false);
    const { words, integers } = this.runner.heap;
    this.eachTrack(run, ref, (track) => {
      this.reopen(track);
      if (words[track + field.TIME] <= PRIMED && !mayStart) return;
      if (!(integers[2 * track + field.FLAGS] & field.TARGET_PAUSED))
        this.moveTrack(track, time, run.mode, false);
    });
  }

  /** Unlike `rewind`, this leaves a track that is done alone, so an ending that is on its way stands. */
  reachEnd(run: Run, ref: number): void {
    const end = run.speed < 0 ? 0 : run.duration;
    const part = this.tracklessPart(run, ref);
    if (part && !part.isDone) {
      part.moveTo(end, run.mode);
      part.patch(false);
    }
    const { integers } = this.runner.heap;
    this.eachTrack(run, ref, (track) => {
      if (integers[2 * track + field.FLAGS] & (field.DONE | field.TARGET_PAUSED)) return;
      this.patcher.addTrack(track);
      this.moveTrack(track, end, run.mode, false);
    });
  }

  private jumpTrackless(run: Run, time: number, mode: RequestedMode): void {
    run.trackless?.reopen();
    run.trackless?.moveTo(time, mode);
    run.trackless?.patch(true);
  }

  seek(run: Run, time: number, way: number): void {
    const calls = way === DRIVE_FORWARD;
    const mode = calls || way === DRIVE_AWAY ? PLAYING : SEEKING;
    run.isScrubbed = run.paused || !run.speed;
    this.jumpTrackless(run, time, mode);
    if (run.trackless) run.trackless.isAtStart = !time;
    const { words, integers } = this.runner.heap;
    // As in `finish`, the instants that a seek to 0 left waiting act too.
    if (calls) this.runner.cursor.tick = FINISH_TICK;
    this.runner.cursor.undoesSwitches = way <= DRIVE_BACK;
    this.eachTrack(run, ALL_TARGETS, (track) => {
      const flags = 2 * track + field.FLAGS;
      if (integers[flags] & field.TARGET_PAUSED) return;
      this.reopen(track);
      this.moveTrack(track, way < DRIVE_BACK ? -1 : time, mode, true);
      if (way === DRIVE_AWAY) {
        words[track + field.FURTHEST_TIME] = BEFORE;
        this.runner.mapCells(track, disown);
      }
      // A seek fires no callbacks, so after a seek to 0 those at time 0 are left for the next tick.
      integers[flags] =
        time || words[track + field.TIME]
          ? integers[flags] & ~field.AT_START
          : integers[flags] | field.AT_START;
      this.patcher.addJump(track);
    });
    this.runner.cursor.tick = NO_TICK;
    this.runner.cursor.undoesSwitches = false;
  }

  finish(run: Run): void {
    const { runner } = this;
    const end = run.speed < 0 ? 0 : Infinity;
    this.jumpTrackless(run, end, run.mode);
    const tracks: number[] = [];
    this.eachTrack(run, ALL_TARGETS, (track) => {
      this.reopen(track);
      tracks.push(track);
    });
    // Finishing counts as a tick, so that the instants that a seek to 0 left waiting act too.
    runner.cursor.tick = FINISH_TICK;
    for (const track of tracks) {
      this.moveTrack(track, end, run.mode, true);
      this.patcher.addJump(track);
      runner.markDone(track);
    }
    runner.runTime = end;
    run.trackless?.markDone();
    runner.cursor.tick = NO_TICK;
    run.paused = true;
  }

  /** Pauses one target's tracks at a time of their run. A time of NaN resumes them. */
  setTargetPaused(run: Run, ref: number, time: number): void {
    const { runner } = this;
    const { words, integers } = runner.heap;
    const pausing = !Number.isNaN(time);
    if (pausing) this.rewind(run, ref, time);
    this.eachTrack(run, ref, (track) => {
      if (!!(integers[2 * track + field.FLAGS] & field.TARGET_PAUSED) === pausing) return;
      this.reopen(track);
      const root = runner.select(track);
      integers[2 * track + field.FLAGS] ^= field.TARGET_PAUSED;
      // A paused track keeps its own time in DELAY. One subtraction converts in either direction.
      words[track + field.DELAY] =
        (pausing ? time : runner.timeAt(run, runner.date)) - words[track + field.DELAY];
      if (!pausing)
        run.duration = Math.max(run.duration, words[track + field.DELAY] + root.duration);
    });
  }

  drop(run: Run, ref: number): void {
    const { runner } = this;
    const part = this.tracklessPart(run, ref);
    part?.markDone();
    part?.remove();
    this.eachTrack(run, ref, (track) => {
      if (!(runner.heap.integers[2 * track + field.FLAGS] & field.DONE)) runner.markDone(track);
      runner.unlink(track);
    });
  }

  release(run: Run): void {
    const { runner } = this;
    run.trackless?.remove();
    this.eachTrack(run, ALL_TARGETS, runner.unlink);
    for (let track = run.firstTrack, next = 0; track; track = next) {
      next = runner.heap.integers[2 * track + field.NEXT_IN_RUN];
      runner.heap.release(track, runner.programOf(track).stateSize);
    }
    run.firstTrack = 0;
  }
}

function touch(stage: Stage, slot: number, channel: number, cell: number): void {
  stage.cells.touch(slot, channel, cell);
}

function disown({ cells }: Stage, slot: number, channel: number, cell: number): void {
  cells.set(slot, channel, cells.values[cell], true);
}
