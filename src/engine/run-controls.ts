import {
  ALL_TARGETS,
  FRESH,
  OWN_TARGET,
  PAUSED,
  STAGE_SIZE,
  TAKEOVER,
  type CommandReader,
} from '../protocol/commands.js';
import type { ActionManager } from './action-manager.js';
import { BEFORE, PRIMED, PROBE_SECONDS } from './cursor.js';
import { PLAY, SCRUB, type TrackRunner } from './track-runner.js';
import type { Stage } from './stage.js';
import * as field from './tracks.js';
import { Run } from './tracks.js';

/** Starts, retimes and ends runs, between ticks. */
export class RunControls {
  /** On the real clock, the part of a tick between now and the next. */
  untilNextTick = 0;
  /** The nodes whose values the page wants without waiting for a tick. */
  readonly patchSlots = new Map<Stage, Set<number>>();

  constructor(
    private readonly runner: TrackRunner,
    private readonly manager: ActionManager,
  ) {}

  start(reader: CommandReader): void {
    const { runner } = this;
    const id = reader.integer();
    const speed = reader.number();
    const flags = reader.integer();
    const run = this.createRun(id, speed, flags, reader.number(), reader.integer());
    for (let row = 0, count = run.remaining, track = 0; row < count; row++) {
      const ref = reader.number();
      const program = reader.integer();
      if (!row) runner.heap.reserve(count, runner.programs[program].stateSize);
      const delay = reader.number();
      const targetPaused = reader.integer();
      track = this.addTrack(
        run,
        track,
        row,
        ref,
        program,
        delay,
        targetPaused,
        !!(flags & TAKEOVER),
      );
    }
  }

  startOne(id: number, program: number, slot: number): void {
    const run = this.createRun(id, 1, FRESH, this.runner.programs[program].root.duration, 1);
    this.addTrack(run, 0, 0, slot, program, 0, 0, false);
  }

  private createRun(
    id: number,
    speed: number,
    flags: number,
    duration: number,
    count: number,
  ): Run {
    const run = (this.runner.runs[id] = new Run(id));
    run.speed = speed;
    run.duration = duration;
    run.remaining = count;
    this.restartClock(run, flags);
    return run;
  }

  private addTrack(
    run: Run,
    previous: number,
    row: number,
    ref: number,
    program: number,
    delay: number,
    targetPaused: number,
    takeover: boolean,
  ): number {
    const { runner } = this;
    const track = runner.heap.allocate(runner.programs[program].stateSize);
    const { words, integers } = runner.heap;
    const stage = runner.stageOf(ref);
    const slot = ref - stage.index * STAGE_SIZE;
    words[track + field.DELAY] = targetPaused ? -delay : delay;
    words[track + field.TIME] = words[track + field.FURTHEST_TIME] = BEFORE;
    integers[2 * track + field.RUN_ID] = run.id;
    integers[2 * track + field.STAGE] = stage.index;
    integers[2 * track + field.SLOT] = slot;
    integers[2 * track + field.PROGRAM_ID] = program;
    integers[2 * track + field.ROW] = row;
    integers[2 * track + field.NEXT_IN_RUN] = integers[2 * track + field.NEXT_ON_NODE] = 0;
    integers[2 * track + field.FLAGS] = targetPaused && field.TARGET_PAUSED;
    if (previous) integers[2 * previous + field.NEXT_IN_RUN] = track;
    else run.firstTrack = track;
    stage.wake(slot);
    if (takeover && !delay) this.measureVelocities([ref, ...runner.programs[program].namedTargets]);
    this.appendToNode(stage, slot, track);
    this.primeTrack(track, !delay && !targetPaused && !run.paused, takeover);
    return track;
  }

  private appendToNode(stage: Stage, slot: number, track: number): void {
    const { integers } = this.runner.heap;
    let last = stage.firstTrack[slot];
    if (!last) {
      stage.firstTrack[slot] = track;
      return stage.placeLast(slot);
    }
    while (integers[2 * last + field.NEXT_ON_NODE]) last = integers[2 * last + field.NEXT_ON_NODE];
    integers[2 * last + field.NEXT_ON_NODE] = track;
  }

  private primeTrack(track: number, startsNow: boolean, takeover: boolean): void {
    const { runner } = this;
    const { cursor } = runner;
    const root = runner.select(track);
    cursor.changeToVelocity = 0;
    root.preview(cursor);
    if (startsNow) {
      root.prime(cursor);
      runner.heap.words[track + field.TIME] = PRIMED;
      if (takeover) runner.goTo(root, PLAY);
    }
    if (cursor.velocities.size) cursor.velocities.clear();
  }

  /** Measures how fast some nodes' tracks move things, by taking each a moment ahead and back. */
  private measureVelocities(refs: readonly number[]): void {
    const { runner } = this;
    const { cursor } = runner;
    const { words } = runner.heap;
    const velocities = new Map<number, number>();
    for (const track of runner.wakeTracks(new Set(refs))) {
      if (!runner.isRunning(track) || words[track + field.TIME] <= PRIMED) continue;
      const root = runner.select(track);
      const block = words.slice(track, track + field.STATE + runner.programOf(track).stateSize);
      const restorers = this.mapCells(track, (used, _slot, _channel, cell) =>
        used.cells.snapshot(cell),
      );
      cursor.velocities.clear();
      cursor.probeSeconds = PROBE_SECONDS;
      runner.time += PROBE_SECONDS * runner.runOf(track).speed;
      runner.goTo(root, SCRUB);
      cursor.probeSeconds = 0;
      for (const [id, velocity] of cursor.velocities)
        velocities.set(id, velocity + (velocities.get(id) ?? 0));
      words.set(block, track);
      for (const restore of restorers) restore();
    }
    for (const [id, velocity] of velocities) cursor.velocities.set(id, velocity);
  }

  /** Visits each cell that a track writes. */
  mapCells<T>(
    track: number,
    visit: (stage: Stage, slot: number, channel: number, cell: number) => T,
  ): T[] {
    const { runner } = this;
    const { integers } = runner.heap;
    return runner.programOf(track).uses.map(({ ref, channel }) => {
      const stage =
        ref === OWN_TARGET ? runner.stages[integers[2 * track + field.STAGE]] : runner.stageOf(ref);
      const slot = ref === OWN_TARGET ? integers[2 * track + field.SLOT] : ref % STAGE_SIZE;
      return visit(stage, slot, channel, stage.cells.find(slot, channel));
    });
  }

  private restartClock(run: Run, flags: number): void {
    run.clock = this.runner.clock;
    run.paused = !!(flags & PAUSED);
    run.fresh = !!(flags & FRESH);
    run.untilNextTick = this.untilNextTick;
    if (run.fresh) this.manager.freshRuns.push(run);
  }

  /** Wakes the node of each of a run's tracks, or of those on one node, and visits the track. */
  private eachTrack(run: Run, ref: number, visit: (track: number) => void): void {
    const { integers } = this.runner.heap;
    const link = ref === ALL_TARGETS ? field.NEXT_IN_RUN : field.NEXT_ON_NODE;
    let track =
      ref === ALL_TARGETS ? run.firstTrack : this.runner.stageOf(ref).firstTrack[ref % STAGE_SIZE];
    for (; track; track = integers[2 * track + link]) {
      if (
        integers[2 * track + field.RUN_ID] !== run.id ||
        integers[2 * track + field.FLAGS] & field.DROPPED
      )
        continue;
      this.runner.stages[integers[2 * track + field.STAGE]].wake(integers[2 * track + field.SLOT]);
      visit(track);
    }
  }

  /** Makes a track run, end and send its values again: the page dropped what was on its way. */
  private readonly reopen = (track: number): void => {
    const { integers } = this.runner.heap;
    if (integers[2 * track + field.FLAGS] & field.DONE) this.runner.runOf(track).remaining++;
    integers[2 * track + field.FLAGS] &= ~field.DONE;
    this.mapCells(track, touch);
  };

  setClock(run: Run, speed: number, flags: number, time: number): void {
    const { runner } = this;
    this.eachTrack(run, ALL_TARGETS, this.reopen);
    runner.readClock(run);
    const timeGiven = time === time;
    run.time = timeGiven ? time : Math.min(Math.max(runner.runTime, 0), run.duration);
    run.speed = speed;
    this.restartClock(run, timeGiven || !run.fresh ? flags : flags | FRESH);
  }

  /** Takes a track to a time of its run. */
  private moveTrack(track: number, runTime: number, mode: number, jump: boolean): void {
    const { runner } = this;
    const root = runner.select(track);
    runner.runTime = runTime;
    runner.time = runTime - runner.heap.words[track + field.DELAY];
    runner.cursor.jumping = jump;
    runner.goTo(root, mode);
    runner.cursor.jumping = false;
  }

  rewind(run: Run, ref: number, time: number): void {
    const { words, integers } = this.runner.heap;
    this.eachTrack(run, ref, (track) => {
      this.reopen(track);
      if (
        words[track + field.TIME] <= PRIMED ||
        integers[2 * track + field.FLAGS] & field.TARGET_PAUSED
      )
        return;
      this.moveTrack(track, time, run.speed < 0 ? SCRUB : PLAY, false);
    });
  }

  seek(run: Run, time: number): void {
    const { words, integers } = this.runner.heap;
    this.eachTrack(run, ALL_TARGETS, (track) => {
      const flags = 2 * track + field.FLAGS;
      if (integers[flags] & field.TARGET_PAUSED) return;
      this.reopen(track);
      this.moveTrack(track, time, SCRUB, true);
      integers[flags] =
        time || words[track + field.TIME]
          ? integers[flags] & ~field.AT_START
          : integers[flags] | field.AT_START;
      this.mapCells(track, this.addToPatch);
    });
  }

  finish(run: Run): void {
    const { runner } = this;
    const tracks: number[] = [];
    this.eachTrack(run, ALL_TARGETS, (track) => {
      this.reopen(track);
      tracks.push(track);
    });
    // As a tick, so that instants left due by a seek to 0 act too.
    runner.cursor.tick = -1;
    for (const track of tracks) {
      this.moveTrack(track, run.speed < 0 ? 0 : Infinity, run.speed < 0 ? SCRUB : PLAY, true);
      this.mapCells(track, this.addToPatch);
      runner.markDone(track);
    }
    runner.cursor.tick = 0;
    run.paused = true;
  }

  private readonly addToPatch = (stage: Stage, slot: number): void => {
    this.patchSlots.set(stage, (this.patchSlots.get(stage) ?? new Set<number>()).add(slot));
  };

  /** Holds one target's tracks at a time of their run, or with NaN lets them go on from there. */
  setTargetPaused(run: Run, ref: number, time: number): void {
    const { runner } = this;
    const { words, integers } = runner.heap;
    const pausing = time === time;
    if (pausing) this.rewind(run, ref, time);
    this.eachTrack(run, ref, (track) => {
      if (!!(integers[2 * track + field.FLAGS] & field.TARGET_PAUSED) === pausing) return;
      this.reopen(track);
      const root = runner.select(track);
      integers[2 * track + field.FLAGS] ^= field.TARGET_PAUSED;
      // The same subtraction turns a delay into a held time, and back.
      words[track + field.DELAY] = (pausing ? time : runner.runTime) - words[track + field.DELAY];
      if (!pausing)
        run.duration = Math.max(run.duration, words[track + field.DELAY] + root.duration);
    });
  }

  drop(run: Run, ref: number): void {
    const { runner } = this;
    this.eachTrack(run, ref, (track) => {
      if (!(runner.heap.integers[2 * track + field.FLAGS] & field.DONE)) runner.markDone(track);
      this.unlink(track);
    });
  }

  release(run: Run): void {
    const { runner } = this;
    this.eachTrack(run, ALL_TARGETS, (track) => this.unlink(track));
    for (let track = run.firstTrack, next = 0; track; track = next) {
      next = runner.heap.integers[2 * track + field.NEXT_IN_RUN];
      runner.heap.release(track, runner.programOf(track).stateSize);
    }
    run.firstTrack = 0;
  }

  /** Takes a track off its node. It keeps its own link, so a walk of the node's list can go on. */
  private unlink(track: number): void {
    const { integers } = this.runner.heap;
    const { firstTrack } = this.runner.stages[integers[2 * track + field.STAGE]];
    const slot = integers[2 * track + field.SLOT];
    const next = integers[2 * track + field.NEXT_ON_NODE];
    integers[2 * track + field.FLAGS] |= field.DROPPED;
    let previous = firstTrack[slot];
    if (previous === track) firstTrack[slot] = next;
    else {
      while (integers[2 * previous + field.NEXT_ON_NODE] !== track)
        previous = integers[2 * previous + field.NEXT_ON_NODE];
      integers[2 * previous + field.NEXT_ON_NODE] = next;
    }
  }
}

function touch(stage: Stage, slot: number, channel: number, cell: number): void {
  stage.cells.touch(slot, channel, cell);
}
