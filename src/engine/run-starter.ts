import { FRESH, REDUCED, STAGE_SIZE, TAKEOVER, type CommandReader } from '../protocol/commands.js';
import type { ActionManager } from './action-manager.js';
import type { Batch } from './batch/batch.js';
import { PLAYING, PRIMED, PROBE_SECONDS, SEEKING } from './cursor.js';
import type { Patcher } from './patcher.js';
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
      if (!row) runner.heap.reserve(count, runner.programs.get(program).stateSize);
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

  /** Reads the operands of a START_ROWS command. Rows get tracks only where the batch cannot do without. */
  startRows(
    reader: CommandReader,
    batchOf: (stage: number) => Pick<Batch, 'start' | 'eachTracked'>,
  ): void {
    const id = reader.integer();
    const speed = reader.number();
    const flags = reader.integer();
    const run = this.createRun(id, speed, flags, reader.number(), 0);
    const stage = reader.integer();
    const program = reader.integer();
    const delays = reader.object() as Float32Array | Float64Array | undefined;
    const takeover = !!(flags & TAKEOVER);
    const pausedRefs = new Set(reader.list(() => reader.number()));
    const batch = batchOf(stage);
    batch.start(run, program, delays, takeover);
    let track = 0;
    batch.eachTracked((row) => {
      const ref = stage * STAGE_SIZE + row;
      const paused = +pausedRefs.has(ref);
      run.remaining++;
      track = this.addTrack(run, track, row, ref, program, delays?.[row] ?? 0, paused, takeover);
    });
  }

  /** Starts a fresh run at speed 1 on one node of stage 0. */
  startOne(id: number, program: number, slot: number): void {
    const run = this.createRun(id, 1, FRESH, this.runner.programs.rootOf(program).duration, 1);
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
    run.hasReducedMotion = !!(flags & REDUCED);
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
    const stage = runner.stageOf(ref);
    const slot = ref - stage.index * STAGE_SIZE;
    stage.wake(slot);
    if (takeover && !delay)
      this.measureVelocities([ref, ...runner.programs.get(program).namedTargets]);
    const track = runner.addTrack(run, stage, slot, program, row);
    const { words, integers } = runner.heap;
    words[track + field.DELAY] = targetPaused ? -delay : delay;
    integers[2 * track + field.FLAGS] = targetPaused && field.TARGET_PAUSED;
    if (previous) integers[2 * previous + field.NEXT_IN_RUN] = track;
    else run.firstTrack = track;
    this.primeTrack(track, !delay && !targetPaused && !run.paused, takeover);
    this.patcher.addTrack(track);
    return track;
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
    runner.preview(root);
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
    const tracks = runner.wakeTracks(new Set(refs));
    const { words } = runner.heap;
    const velocities = new Map<number, number>();
    for (const track of tracks) {
      if (!runner.isRunning(track) || words[track + field.TIME] <= PRIMED) continue;
      const root = runner.select(track);
      const block = words.slice(track, track + field.STATE + runner.programOf(track).stateSize);
      const restorers = runner.mapCells(track, (used, _slot, _channel, cell) =>
        used.cells.snapshot(cell),
      );
      cursor.velocities.clear();
      cursor.probeSeconds = PROBE_SECONDS;
      // The page has rewound the track to the date, which is not where the clock would put it.
      const isPastEnd = words[track + field.TIME] === root.duration && runner.time > root.duration;
      if (!Number.isNaN(runner.date) && !isPastEnd) runner.time = words[track + field.TIME];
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
