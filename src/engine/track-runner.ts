import { toError } from '../check.js';
import { ELEMENT, OWN_TARGET, STAGE_SIZE } from '../protocol/commands.js';
import {
  ENDED,
  EVENT_CLOCK,
  EVENT_OWN_REF,
  EVENT_PROGRAM,
  EVENT_REF,
  EVENT_RUN,
  EVENT_VALUE,
  FAILED,
  MOMENT,
  RUN_TIME,
} from '../protocol/events.js';
import type { Cells } from './cells.js';
import {
  BEFORE,
  Cursor,
  EPSILON,
  NO_TICK,
  PLAYING,
  PRIMED,
  REDOING,
  REWINDING,
  SEEKING,
  SEEKING_BACK,
  type Emission,
  type RequestedMode,
  type StepContext,
} from './cursor.js';
import { Emissions } from './emissions.js';
import { EventLog } from './event-log.js';
import { Offsets } from './offsets.js';
import type { Program } from './program.js';
import { ProgramTable } from './program-table.js';
import type { Ticks } from './replay/player.js';
import { isNamedTarget, type Stage } from './stage.js';
import type { Signal } from './steps/signals.js';
import type { Step } from './steps/step.js';
import * as field from './tracks.js';
import type { Run } from './tracks.js';
import { TrackHeap } from './track-heap.js';

const MOVES_PER_PROGRESS = 1024;

/**
 * Keeps the engine's runs, programs and stages, and takes one track at a time through its steps:
 * `select` picks the track, and `goTo` moves it.
 */
export class TrackRunner implements StepContext {
  readonly heap = new TrackHeap();
  readonly runs: Run[] = [];
  readonly programs = new ProgramTable();
  readonly stages: Stage[] = [];
  readonly log = new EventLog();
  readonly cursor = new Cursor(this);
  readonly offsets = new Offsets(this.heap, (ref) => this.stageOf(ref)?.cells);
  readonly emissions = new Emissions(this);
  /** The engine's clock, in ticks scaled by the time scale. */
  clock = NaN;
  /** The clock at which the command being applied takes effect. It is NaN for an undated one, and in a tick. */
  date = NaN;
  /** The selected track's own time, which `goTo` takes it to. */
  time = NaN;
  /** The time of the selected track's run. */
  runTime = NaN;
  /** Called now and then while tracks are being moved. */
  onProgress: (() => void) | undefined = undefined;
  private movesUntilProgress = MOVES_PER_PROGRESS;
  private track = 0;
  private readonly ticks: Ticks;

  constructor(readonly tickRate: number) {
    // The field starts as NaN so that it is stored as a fraction from the first.
    this.clock = 0;
    this.ticks = { rate: tickRate, delay: NaN };
  }

  stageOf(ref: number): Stage {
    return this.stages[Math.floor(ref / STAGE_SIZE)];
  }

  cellsOf(ref: number): Cells {
    return this.stageOf(ref).cells;
  }

  runOf(track: number): Run {
    return this.runs[this.heap.integers[2 * track + field.RUN_ID]];
  }

  programOf(track: number): Program {
    return this.programs.get(this.heap.integers[2 * track + field.PROGRAM_ID]);
  }

  /** Makes a track that has not started, as the newest of an awake node. The caller puts it in its run's list. */
  addTrack(run: Run, stage: Stage, slot: number, program: number, row: number): number {
    const { stateSize, wobbles } = this.programs.get(program);
    const track = this.heap.allocate(stateSize);
    if (wobbles.length) this.offsets.add(track, wobbles);
    const { words, integers } = this.heap;
    words[track + field.TIME] = words[track + field.FURTHEST_TIME] = BEFORE;
    integers[2 * track + field.RUN_ID] = run.id;
    integers[2 * track + field.STAGE] = stage.index;
    integers[2 * track + field.SLOT] = slot;
    integers[2 * track + field.PROGRAM_ID] = program;
    integers[2 * track + field.ROW] = this.programs.rowOf(program, row);
    integers[2 * track + field.NEXT_IN_RUN] = integers[2 * track + field.NEXT_ON_NODE] = 0;
    integers[2 * track + field.FLAGS] = 0;
    const first = stage.firstTrack[slot];
    if (first) {
      const last = integers[2 * first + field.PREVIOUS_ON_NODE];
      integers[2 * last + field.NEXT_ON_NODE] = track;
      integers[2 * track + field.PREVIOUS_ON_NODE] = last;
    } else {
      stage.firstTrack[slot] = track;
      stage.placeLast(slot);
    }
    integers[2 * (first || track) + field.PREVIOUS_ON_NODE] = track;
    return track;
  }

  /** Takes a track off its node's list. The track keeps its link, so a walk of the list can go on. */
  readonly unlink = (track: number): void => {
    const { integers } = this.heap;
    const { firstTrack } = this.stages[integers[2 * track + field.STAGE]];
    const slot = integers[2 * track + field.SLOT];
    const previous = integers[2 * track + field.PREVIOUS_ON_NODE];
    const next = integers[2 * track + field.NEXT_ON_NODE];
    integers[2 * track + field.FLAGS] |= field.DROPPED;
    this.offsets.remove(track);
    integers[2 * (next || firstTrack[slot]) + field.PREVIOUS_ON_NODE] = previous;
    if (firstTrack[slot] === track) firstTrack[slot] = next;
    else integers[2 * previous + field.NEXT_ON_NODE] = next;
  };

  /** Wakes some nodes, and lists their tracks. */
  wakeTracks(refs: Iterable<number>): number[] {
    const tracks: number[] = [];
    for (const ref of refs) {
      const stage = this.stageOf(ref);
      stage.wake(ref % STAGE_SIZE);
      for (
        let track = stage.firstTrack[ref % STAGE_SIZE];
        track;
        track = this.heap.integers[2 * track + field.NEXT_ON_NODE]
      )
        tracks.push(track);
    }
    return tracks;
  }

  /** Calls `visit` for each cell that a track writes, and lists the results. */
  mapCells<T>(
    track: number,
    visit: (stage: Stage, slot: number, channel: number, cell: number) => T,
  ): T[] {
    const { integers } = this.heap;
    return this.programOf(track).uses.map(({ ref, channel }) => {
      const stage =
        ref === OWN_TARGET ? this.stages[integers[2 * track + field.STAGE]] : this.stageOf(ref);
      const slot = ref === OWN_TARGET ? integers[2 * track + field.SLOT] : ref % STAGE_SIZE;
      return visit(stage, slot, channel, stage.cells.find(slot, channel));
    });
  }

  /** Whether steps of another track may be moving a track's own target. */
  sharesTarget(track: number): boolean {
    const { integers } = this.heap;
    if (integers[2 * track + field.PREVIOUS_ON_NODE] !== track) return true;
    const { flags } = this.stages[integers[2 * track + field.STAGE]];
    return isNamedTarget(flags[integers[2 * track + field.SLOT]]);
  }

  /** Whether time passes for a track. */
  isRunning(track: number): boolean {
    const flags = this.heap.integers[2 * track + field.FLAGS];
    return !(flags & (field.DONE | field.TARGET_PAUSED)) && !this.runOf(track).paused;
  }

  /** Whether a run is dated later than the clock, as it is when the engine is behind the page. */
  isEarlyFor(run: Run): boolean {
    return run.clock > this.clock + EPSILON;
  }

  /** Sets `runTime` by the clock. */
  readClock(run: Run): void {
    this.runTime =
      run.paused || run.fresh
        ? run.time
        : run.time + ((this.clock - run.clock) * run.speed) / this.tickRate;
  }

  /** A run's time at a date, or at the clock if the date is NaN. No time passes before the run's own date. */
  timeAt(run: Run, date: number): number {
    const { clock } = this;
    if (!Number.isNaN(date)) this.clock = Math.max(date, run.clock);
    this.readClock(run);
    this.clock = clock;
    return this.runTime;
  }

  /** Points the cursor at a track, sets `time` by the clock, and returns the track's root step. */
  select(track: number): Step {
    const { cursor } = this;
    const { integers, words } = this.heap;
    const stage = this.stages[integers[2 * track + field.STAGE]];
    const root = this.programOf(track).bindRow(integers[2 * track + field.ROW]);
    this.track = track;
    cursor.cells = stage.cells;
    cursor.slot = integers[2 * track + field.SLOT];
    const run = this.runOf(track);
    cursor.isElement = !!(stage.flags[cursor.slot] & ELEMENT);
    if (this.sharesTarget(track)) integers[2 * track + field.FLAGS] |= field.HAS_SHARED;
    cursor.hasSharedTarget = !!(integers[2 * track + field.FLAGS] & field.HAS_SHARED);
    cursor.reduces = run.hasReducedMotion && !run.isScrubbed;
    cursor.reducedBefore = !!(integers[2 * track + field.FLAGS] & field.WAS_REDUCED);
    cursor.heap = words;
    cursor.base = track + field.STATE;
    cursor.needsVelocities = root.hasSprings;
    this.setMode(PLAYING, false);
    this.readClock(run);
    this.time = this.runTime - words[track + field.DELAY];
    return root;
  }

  /** Takes the selected track to `time`. A step that throws ends its own run, and no other. */
  goTo(root: Step, mode: RequestedMode): void {
    // A move over many laps, or of many steps, counts as that many.
    this.movesUntilProgress -= 1 + this.cursor.laps + (root.stateEnd >> 2);
    if (this.movesUntilProgress < 0) {
      this.movesUntilProgress = MOVES_PER_PROGRESS;
      this.onProgress?.();
    }
    try {
      this.move(root, mode);
    } catch (error) {
      this.cursor.probeSeconds = this.cursor.warpEnd = 0;
      this.cursor.jumping = this.cursor.isDraft = false;
      this.cursor.rate = 1;
      this.fail(this.runOf(this.track), error);
    }
  }

  fail(run: Run, error: unknown): void {
    run.paused = true;
    this.record(run, FAILED, 0, toError(error));
  }

  private move(root: Step, mode: RequestedMode): void {
    const { cursor, track, time } = this;
    const { words, integers } = this.heap;
    const to =
      time < -EPSILON
        ? BEFORE
        : time >= root.duration - EPSILON
          ? root.duration
          : Math.max(time, 0);
    let from = words[track + field.TIME];
    if (to === BEFORE && from === BEFORE) return;
    if (cursor.reduces !== cursor.reducedBefore) this.changeReduction(root, from);
    words[track + field.TIME] = to;
    cursor.laps = 0;
    cursor.overrun = Math.max(time - root.duration, 0);
    cursor.secondsPerOwn = 1;
    if (
      integers[2 * track + field.FLAGS] & field.AT_START &&
      mode === PLAYING &&
      cursor.tick !== NO_TICK
    ) {
      // A seek to 0 passed the first instants without callbacks. Going back lets them act again.
      integers[2 * track + field.FLAGS] &= ~field.AT_START;
      this.setMode(SEEKING, true);
      cursor.from = from;
      cursor.to = words[track + field.FURTHEST_TIME] = from = BEFORE;
      this.advance(root);
    }
    this.setMode(mode, to < from);
    const furthest = words[track + field.FURTHEST_TIME];
    words[track + field.FURTHEST_TIME] = mode === SEEKING ? to : Math.max(furthest, to);
    if (mode === PLAYING && to > from && furthest > from && furthest > PRIMED) {
      // The track was rewound, and the callbacks up to `furthest` must not be sent twice.
      cursor.mode = REDOING;
      cursor.from = from;
      cursor.to = from = Math.min(to, furthest);
      this.advance(root);
      cursor.mode = PLAYING;
      if (to <= furthest) return;
    }
    cursor.from = from;
    cursor.to = to;
    this.advance(root);
  }

  /** Moves the selected track from `cursor.from` to `cursor.to`. */
  private advance(root: Step): void {
    const { cursor, track, ticks } = this;
    const { replay } = this.programOf(track);
    if (!replay) return root.advance(cursor);
    ticks.delay = this.heap.words[track + field.DELAY];
    replay.advance(cursor, ticks);
  }

  /** Has the steps under way at a time jump between their true values and their ends. */
  private changeReduction(root: Step, time: number): void {
    const { cursor } = this;
    const { jumping } = cursor;
    this.heap.integers[2 * this.track + field.FLAGS] ^= field.WAS_REDUCED;
    if (time > PRIMED) {
      this.setMode(SEEKING, false);
      cursor.jumping = true;
      cursor.from = cursor.to = time;
      this.advance(root);
      cursor.jumping = jumping;
    }
    cursor.reducedBefore = cursor.reduces;
  }

  /** Shows the start values of the selected track's leading `from` steps, and of its entrances. */
  preview(root: Step): void {
    const { cursor } = this;
    if (!root.hasFroms) return;
    root.preview(cursor);
    cursor.hiddenValues.clear();
  }

  private setMode(mode: RequestedMode, back: boolean): void {
    const { cursor } = this;
    cursor.mode = !back ? mode : mode === PLAYING ? REWINDING : SEEKING_BACK;
    cursor.retracing = back;
  }

  /** Takes a running track to the clock's time, and notes whether that ends it. */
  advanceTrack(track: number): void {
    const root = this.select(track);
    const run = this.runOf(track);
    this.goTo(root, run.mode);
    const atEnd =
      this.heap.words[track + field.TIME] === root.duration && (run.speed > 0 || !root.duration);
    if (!run.paused && (run.speed < 0 ? this.runTime <= EPSILON : atEnd)) this.markDone(track);
  }

  /** Whether the clock has a running track further on than its steps are, or at its end. */
  isBehind(track: number): boolean {
    const { duration } = this.select(track);
    const { speed } = this.runOf(track);
    const reached = this.heap.words[track + field.TIME];
    if (speed < 0) return this.time < reached - EPSILON || this.runTime <= EPSILON;
    return this.time > reached + EPSILON || this.time >= duration - EPSILON;
  }

  /** Counts a track as done, and reports the end of its run if it was the last. */
  markDone(track: number): void {
    this.heap.integers[2 * track + field.FLAGS] |= field.DONE;
    this.countDone(this.runOf(track));
  }

  /** One of a run's parts is done at `runTime`. */
  countDone(run: Run): void {
    if (!--run.remaining)
      this.record(run, ENDED, run.speed < 0 ? -this.runTime : this.runTime - run.duration);
  }

  emit(kind: number, value: number, overrun: number, ref: number): void {
    const { next } = this.log;
    const { integers } = this.heap;
    // A callback is given the cursor's target, which differs from the run's own inside `targeted`.
    // The page goes by the run's own target to decide whether to call it.
    next[EVENT_REF] = ref;
    next[EVENT_OWN_REF] =
      integers[2 * this.track + field.STAGE] * STAGE_SIZE + integers[2 * this.track + field.SLOT];
    next[EVENT_PROGRAM] = integers[2 * this.track + field.PROGRAM_ID];
    next[EVENT_VALUE] = value;
    this.record(this.runOf(this.track), kind, overrun);
  }

  newSeed(): number {
    return this.emissions.newSeed();
  }

  addRows(emission: Emission): void {
    const run = this.runOf(this.track);
    const isByCommand = !Number.isNaN(this.date);
    if (!this.log.muted)
      this.emissions.add(emission, isByCommand ? this.date : this.clock, this.tickRate / run.speed);
  }

  /** As `emit`, for a row of a batch that has no track. */
  emitFor(
    run: Run,
    ref: number,
    program: number,
    signal: Pick<Signal, 'kind' | 'callback'>,
    overrun: number,
  ): void {
    const { next } = this.log;
    next[EVENT_REF] = next[EVENT_OWN_REF] = ref;
    next[EVENT_PROGRAM] = program;
    next[EVENT_VALUE] = signal.callback;
    this.record(run, signal.kind, overrun);
  }

  private record(run: Run, kind: number, overrun: number, error?: Error): void {
    const { next } = this.log;
    next[EVENT_RUN] = run.id;
    next[RUN_TIME] = this.runTime;
    const byCommand = !Number.isNaN(this.date);
    const late = byCommand || !(overrun > 0) ? 0 : (overrun * this.tickRate) / Math.abs(run.speed);
    next[EVENT_CLOCK] = byCommand ? this.date : this.clock;
    next[MOMENT] = Math.min(Math.max(next[EVENT_CLOCK] - late, run.clock), next[EVENT_CLOCK]);
    this.log.add(kind, error);
  }
}
