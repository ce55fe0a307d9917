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
import { BEFORE, PRIMED, PROBE } from './cursor.js';
import { PLAY, SCRUB, type Mover } from './mover.js';
import type { Stage } from './stage.js';
import * as field from './tracks.js';
import { Run } from './tracks.js';

/** Starts, retimes and ends runs, between ticks. */
export class Controls {
  /** On the real clock, the part of a tick between now and the next. */
  lead = 0;
  /** The nodes whose values the page wants without waiting for a tick. */
  readonly sought = new Map<Stage, Set<number>>();

  constructor(
    private readonly mover: Mover,
    private readonly manager: ActionManager,
  ) {}

  start(reader: CommandReader): void {
    const { mover } = this;
    const id = reader.integer();
    const speed = reader.number();
    const flags = reader.integer();
    const run = this.open(id, speed, flags, reader.number(), reader.integer());
    for (let row = 0, count = run.remaining, track = 0; row < count; row++) {
      const ref = reader.number();
      const program = reader.integer();
      if (!row) mover.heap.expect(count, mover.programs[program].stateSize);
      const delay = reader.number();
      const held = reader.integer();
      track = this.addTrack(run, track, row, ref, program, delay, held, !!(flags & TAKEOVER));
    }
  }

  startOne(id: number, program: number, slot: number): void {
    const run = this.open(id, 1, FRESH, this.mover.programs[program].root.duration, 1);
    this.addTrack(run, 0, 0, slot, program, 0, 0, false);
  }

  private open(id: number, speed: number, flags: number, duration: number, count: number): Run {
    const run = (this.mover.runs[id] = new Run(id));
    run.speed = speed;
    run.duration = duration;
    run.remaining = count;
    this.setClock(run, flags);
    return run;
  }

  private addTrack(
    run: Run,
    previous: number,
    row: number,
    ref: number,
    program: number,
    delay: number,
    held: number,
    takeover: boolean,
  ): number {
    const { mover } = this;
    const track = mover.heap.allocate(mover.programs[program].stateSize);
    const { words, integers } = mover.heap;
    const stage = mover.stageOf(ref);
    const slot = ref - stage.index * STAGE_SIZE;
    words[track + field.DELAY] = held ? -delay : delay;
    words[track + field.TIME] = words[track + field.REACHED] = BEFORE;
    integers[2 * track + field.RUN_ID] = run.id;
    integers[2 * track + field.STAGE] = stage.index;
    integers[2 * track + field.SLOT] = slot;
    integers[2 * track + field.PROGRAM_ID] = program;
    integers[2 * track + field.ROW] = row;
    integers[2 * track + field.NEXT_IN_RUN] = integers[2 * track + field.NEXT_ON_NODE] = 0;
    integers[2 * track + field.FLAGS] = held && field.HELD;
    if (previous) integers[2 * previous + field.NEXT_IN_RUN] = track;
    else run.firstTrack = track;
    stage.wake(slot);
    if (takeover && !delay) this.probe([ref, ...mover.programs[program].guests]);
    this.append(stage, slot, track);
    this.begin(track, !delay && !held && !run.paused, takeover);
    return track;
  }

  private append(stage: Stage, slot: number, track: number): void {
    const { integers } = this.mover.heap;
    let last = stage.firstTrack[slot];
    if (!last) {
      stage.firstTrack[slot] = track;
      return stage.becomeBusy(slot);
    }
    while (integers[2 * last + field.NEXT_ON_NODE]) last = integers[2 * last + field.NEXT_ON_NODE];
    integers[2 * last + field.NEXT_ON_NODE] = track;
  }

  private begin(track: number, due: boolean, takeover: boolean): void {
    const { mover } = this;
    const { cursor } = mover;
    const root = mover.select(track);
    cursor.crowdedRate = 0;
    root.preview(cursor);
    if (due) {
      root.prime(cursor);
      mover.heap.words[track + field.TIME] = PRIMED;
      if (takeover) mover.goTo(root, PLAY);
    }
    if (cursor.velocities.size) cursor.velocities.clear();
  }

  /** Measures how fast some nodes' tracks move things, by taking each a moment ahead and back. */
  private probe(refs: readonly number[]): void {
    const { mover } = this;
    const { cursor } = mover;
    const { words } = mover.heap;
    const velocities = new Map<number, number>();
    for (const track of mover.wakeTracks(new Set(refs))) {
      if (!mover.isRunning(track) || words[track + field.TIME] <= PRIMED) continue;
      const root = mover.select(track);
      const block = words.slice(track, track + field.STATE + mover.programOf(track).stateSize);
      const restorers = this.cellsUsed(track, (used, _slot, _channel, cell) =>
        used.cells.remember(cell),
      );
      cursor.velocities.clear();
      cursor.probing = PROBE;
      mover.time += PROBE * mover.runOf(track).speed;
      mover.goTo(root, SCRUB);
      cursor.probing = 0;
      for (const [key, velocity] of cursor.velocities)
        velocities.set(key, velocity + (velocities.get(key) ?? 0));
      words.set(block, track);
      for (const restore of restorers) restore();
    }
    for (const [key, velocity] of velocities) cursor.velocities.set(key, velocity);
  }

  /** Visits each cell that a track writes. */
  cellsUsed<T>(
    track: number,
    visit: (stage: Stage, slot: number, channel: number, cell: number) => T,
  ): T[] {
    const { mover } = this;
    const { integers } = mover.heap;
    return mover.programOf(track).uses.map(({ ref, channel }) => {
      const stage =
        ref === OWN_TARGET ? mover.stages[integers[2 * track + field.STAGE]] : mover.stageOf(ref);
      const slot = ref === OWN_TARGET ? integers[2 * track + field.SLOT] : ref % STAGE_SIZE;
      return visit(stage, slot, channel, stage.cells.find(slot, channel));
    });
  }

  private setClock(run: Run, flags: number): void {
    run.clock = this.mover.clock;
    run.paused = !!(flags & PAUSED);
    run.fresh = !!(flags & FRESH);
    run.lead = this.lead;
    if (run.fresh) this.manager.fresh.push(run);
  }

  /** Wakes the node of each of a run's tracks, or of those on one node, and visits the track. */
  private eachTrack(run: Run, ref: number, visit: (track: number) => void): void {
    const { integers } = this.mover.heap;
    const link = ref === ALL_TARGETS ? field.NEXT_IN_RUN : field.NEXT_ON_NODE;
    let track =
      ref === ALL_TARGETS ? run.firstTrack : this.mover.stageOf(ref).firstTrack[ref % STAGE_SIZE];
    for (; track; track = integers[2 * track + link]) {
      if (
        integers[2 * track + field.RUN_ID] !== run.id ||
        integers[2 * track + field.FLAGS] & field.DROPPED
      )
        continue;
      this.mover.stages[integers[2 * track + field.STAGE]].wake(integers[2 * track + field.SLOT]);
      visit(track);
    }
  }

  /** Makes a track run, end and send its values again: the page dropped what was on its way. */
  private readonly rouse = (track: number): void => {
    const { integers } = this.mover.heap;
    if (integers[2 * track + field.FLAGS] & field.DONE) this.mover.runOf(track).remaining++;
    integers[2 * track + field.FLAGS] &= ~field.DONE;
    this.cellsUsed(track, touch);
  };

  anchor(run: Run, speed: number, flags: number, time: number): void {
    const { mover } = this;
    this.eachTrack(run, ALL_TARGETS, this.rouse);
    mover.readClock(run);
    const retimed = time === time;
    run.time = retimed ? time : Math.min(Math.max(mover.runTime, 0), run.duration);
    run.speed = speed;
    this.setClock(run, retimed || !run.fresh ? flags : flags | FRESH);
  }

  /** Takes a track to a time of its run. */
  private goTo(track: number, runTime: number, mode: number, jump: boolean): void {
    const { mover } = this;
    const root = mover.select(track);
    mover.runTime = runTime;
    mover.time = runTime - mover.heap.words[track + field.DELAY];
    mover.cursor.jumping = jump;
    mover.goTo(root, mode);
    mover.cursor.jumping = false;
  }

  rewind(run: Run, ref: number, time: number): void {
    const { words, integers } = this.mover.heap;
    this.eachTrack(run, ref, (track) => {
      this.rouse(track);
      if (words[track + field.TIME] <= PRIMED || integers[2 * track + field.FLAGS] & field.HELD)
        return;
      this.goTo(track, time, run.speed < 0 ? SCRUB : PLAY, false);
    });
  }

  seek(run: Run, time: number): void {
    const { words, integers } = this.mover.heap;
    this.eachTrack(run, ALL_TARGETS, (track) => {
      const flags = 2 * track + field.FLAGS;
      if (integers[flags] & field.HELD) return;
      this.rouse(track);
      this.goTo(track, time, SCRUB, true);
      integers[flags] =
        time || words[track + field.TIME]
          ? integers[flags] & ~field.AT_START
          : integers[flags] | field.AT_START;
      this.cellsUsed(track, this.noteSought);
    });
  }

  finish(run: Run): void {
    const { mover } = this;
    const tracks: number[] = [];
    this.eachTrack(run, ALL_TARGETS, (track) => {
      this.rouse(track);
      tracks.push(track);
    });
    // As a tick, so that instants left due by a seek to 0 act too.
    mover.cursor.tick = -1;
    for (const track of tracks) {
      this.goTo(track, run.speed < 0 ? 0 : Infinity, run.speed < 0 ? SCRUB : PLAY, true);
      this.cellsUsed(track, this.noteSought);
      mover.settle(track);
    }
    mover.cursor.tick = 0;
    run.paused = true;
  }

  private readonly noteSought = (stage: Stage, slot: number): void => {
    this.sought.set(stage, (this.sought.get(stage) ?? new Set<number>()).add(slot));
  };

  /** Holds one target's tracks at a time of their run, or with NaN lets them go on from there. */
  hold(run: Run, ref: number, time: number): void {
    const { mover } = this;
    const { words, integers } = mover.heap;
    const holding = time === time;
    if (holding) this.rewind(run, ref, time);
    this.eachTrack(run, ref, (track) => {
      if (!!(integers[2 * track + field.FLAGS] & field.HELD) === holding) return;
      this.rouse(track);
      const root = mover.select(track);
      integers[2 * track + field.FLAGS] ^= field.HELD;
      // The same subtraction turns a delay into a held time, and back.
      words[track + field.DELAY] = (holding ? time : mover.runTime) - words[track + field.DELAY];
      if (!holding)
        run.duration = Math.max(run.duration, words[track + field.DELAY] + root.duration);
    });
  }

  drop(run: Run, ref: number): void {
    const { mover } = this;
    this.eachTrack(run, ref, (track) => {
      if (!(mover.heap.integers[2 * track + field.FLAGS] & field.DONE)) mover.settle(track);
      this.unlink(track);
    });
  }

  release(run: Run): void {
    const { mover } = this;
    this.eachTrack(run, ALL_TARGETS, (track) => this.unlink(track));
    for (let track = run.firstTrack, next = 0; track; track = next) {
      next = mover.heap.integers[2 * track + field.NEXT_IN_RUN];
      mover.heap.release(track, mover.programOf(track).stateSize);
    }
    run.firstTrack = 0;
  }

  /** Takes a track off its node. It keeps its own link, so a walk of the node's list can go on. */
  private unlink(track: number): void {
    const { integers } = this.mover.heap;
    const { firstTrack } = this.mover.stages[integers[2 * track + field.STAGE]];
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
