import { STAGE_SIZE } from '../../protocol/commands.js';
import { EPSILON } from '../cursor.js';
import type { Stage } from '../stage.js';
import { Chase } from '../steps/pursuit.js';
import type { TrackRunner } from '../track-runner.js';
import type { Run, TracklessPart } from '../tracks.js';
import { PoolChase } from './pool-chase.js';

interface Chasing {
  readonly run: Run;
  readonly part: TracklessPart & { isDone: boolean };
  readonly chase: PoolChase;
  /** The furthest time of the run that the rows have been moved for. */
  time: number;
}

/** The runs on a whole pool: the one whose time is the pool's, and any chases. */
export class PoolRuns {
  /** The page keeps this run going for as long as the pool has rows or emitters. */
  clock: Run | undefined;
  /** Oldest first. Only the newest moves the rows. */
  private chases: Chasing[] = [];

  /** `onRetimed` hears that the page has discarded the clock's frames, and `onStopped` that it has ended. */
  constructor(
    private readonly runner: TrackRunner,
    private readonly stage: Stage,
    private readonly onRetimed: () => void,
    private readonly onStopped: () => void,
  ) {}

  /** The ref that stands for all the pool's rows. */
  get ref(): number {
    return this.stage.index * STAGE_SIZE + this.stage.slotCount;
  }

  /** The pool's time at the engine's clock. */
  get present(): number {
    const { runner, clock } = this;
    if (!clock || runner.isEarlyFor(clock)) return clock?.time ?? 0;
    runner.readClock(clock);
    return runner.runTime;
  }

  get secondsPerClock(): number {
    const { clock } = this;
    return clock && !clock.paused ? clock.speed / this.runner.tickRate : 0;
  }

  get hasChases(): boolean {
    return this.chases.length > 0;
  }

  /** Whether a chase is going to end by itself. */
  get awaitsEnd(): boolean {
    return this.chases.some(
      ({ run, part }) => !part.isDone && !run.paused && run.duration < Infinity,
    );
  }

  start(run: Run, programId: number): void {
    const { runner } = this;
    const program = runner.programs.get(programId);
    const isChase = program.root instanceof Chase;
    const part = {
      ref: this.ref,
      isDone: false,
      hasMoved: true,
      isAtStart: false,
      // The rows follow the run's time at the next tick, and a chase cannot be taken back.
      moveTo() {},
      patch() {},
      reopen: () => {
        if (part.isDone) run.remaining++;
        part.isDone = false;
        if (!isChase) this.onRetimed();
      },
      markDone() {
        if (!part.isDone) runner.countDone(run);
        part.isDone = true;
      },
      remove: () => {
        run.trackless = undefined;
        this.chases = this.chases.filter((chasing) => chasing.run !== run);
        if (run !== this.clock) return;
        this.clock = undefined;
        this.onStopped();
      },
    };
    run.trackless = part;
    run.remaining++;
    if (isChase) this.chases.push({ run, part, chase: new PoolChase(program), time: 0 });
    else this.clock = run;
  }

  /** Takes the chases to the engine's clock. It returns the one that moves the rows, with the seconds that it has gone on. */
  advanceChases(clockStep: number): [chase: PoolChase, seconds: number] | undefined {
    const { runner } = this;
    let newest: [PoolChase, number] | undefined;
    for (const chasing of this.chases) {
      const { run, part } = chasing;
      if (part.isDone || runner.isEarlyFor(run)) continue;
      runner.readClock(run);
      const time = Math.max(Math.min(runner.runTime, run.duration), chasing.time);
      // An engine that has had nothing to move has left ticks out, and those are not to be made up.
      const longest = (clockStep * Math.abs(run.speed)) / runner.tickRate;
      newest = [chasing.chase, Math.min(time - chasing.time, longest)];
      chasing.time = time;
      const isOver = run.speed < 0 ? runner.runTime <= EPSILON : time >= run.duration - EPSILON;
      if (isOver && !run.paused) part.markDone();
    }
    return newest;
  }
}
