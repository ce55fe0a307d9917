import { FRESH, STAGE_SIZE, TAKEOVER, type CommandReader } from '../protocol/commands.js';
import type { ActionManager } from './action-manager.js';
import { BEFORE, PLAYING, PRIMED, PROBE_SECONDS, SEEKING } from './cursor.js';
import type { Patcher } from './patcher.js';
import type { Stage } from './stage.js';
import type { TrackRunner } from './track-runner.js';
import * as field from './tracks.js';
import { Run } from './tracks.js';

/** Starts runs, between ticks: it makes a track for each target, and reads the start values. */
export class RunStarter {
  constructor(
    private readonly runner: TrackRunner,
    private readonly manager: ActionManager,
    private readonly patcher: Patcher,
  ) {}

  /** Reads the operands of a START command. */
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

  /** Starts a fresh run at speed 1 on one node of stage 0. */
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
    this.manager.restartClock(run, flags);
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
    this.patcher.addTrack(track);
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

  /**
   * Shows the start values of a new track's leading `from` steps. If the track `startsNow`, its
   * first steps also read their start values and take their channels, before any later command can.
   */
  private primeTrack(track: number, startsNow: boolean, takeover: boolean): void {
    const { runner } = this;
    const { cursor } = runner;
    const root = runner.select(track);
    cursor.changeToVelocity = 0;
    root.preview(cursor);
    if (startsNow) {
      root.prime(cursor);
      runner.heap.words[track + field.TIME] = PRIMED;
      runner.time = runner.runTime = 0;
      if (takeover) runner.goTo(root, PLAYING);
    }
    if (cursor.velocities.size) cursor.velocities.clear();
  }

  /**
   * Leaves in `cursor.velocities` how fast some nodes' tracks are moving their cells. Each track is
   * taken a moment ahead, and then it and its cells are restored.
   */
  private measureVelocities(refs: readonly number[]): void {
    const { runner } = this;
    const { cursor } = runner;
    const { words } = runner.heap;
    const velocities = new Map<number, number>();
    for (const track of runner.wakeTracks(new Set(refs))) {
      if (!runner.isRunning(track) || words[track + field.TIME] <= PRIMED) continue;
      const root = runner.select(track);
      const block = words.slice(track, track + field.STATE + runner.programOf(track).stateSize);
      const restorers = runner.mapCells(track, (used, _slot, _channel, cell) =>
        used.cells.snapshot(cell),
      );
      cursor.velocities.clear();
      cursor.probeSeconds = PROBE_SECONDS;
      // The page has rewound the track to the date, which is not where the clock would put it.
      if (!Number.isNaN(runner.date)) runner.time = words[track + field.TIME];
      runner.time += PROBE_SECONDS * runner.runOf(track).speed;
      runner.goTo(root, SEEKING);
      cursor.probeSeconds = 0;
      for (const [id, velocity] of cursor.velocities)
        velocities.set(id, velocity + (velocities.get(id) ?? 0));
      words.set(block, track);
      for (const restore of restorers) restore();
    }
    for (const [id, velocity] of velocities) cursor.velocities.set(id, velocity);
  }
}
