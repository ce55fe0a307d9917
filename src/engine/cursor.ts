import { refuseLimit } from '../check.js';
import { LIMITS } from '../limits.js';
import { OWN_TARGET, STAGE_SIZE } from '../protocol/commands.js';
import { Cells } from './cells.js';

/** The time of a step whose turn has not come. Other times below 0 are an easing's overshoot. */
export const BEFORE = -Infinity;
/** The time of a step that has read its start values and taken its channels, but moved nothing. */
export const PRIMED = -1e300;
/** Times that differ by no more than this count as equal. */
export const EPSILON = 1e-9;
/** A velocity is measured over this many seconds, for a spring to take it over. */
export const PROBE_SECONDS = 1e-6;

// Why a track is moving. Callbacks and timers fire only while PLAYING.
/** Forward, through time that is new to the track. */
export const PLAYING = 0;
/** Forward, for a seek. */
export const SEEKING = 1;
/** Back, for a seek or a negative speed. The instants that it passes will act again. */
export const SEEKING_BACK = 2;
/**
 * Back, over time that was computed but never shown. Instants are undone, and start values
 * forgotten.
 */
export const REWINDING = 3;
/**
 * Forward again, after a rewind or to replay a lap. Switches act again, but callbacks have been
 * sent.
 */
export const REDOING = 4;

/**
 * What a caller asks for. If the time lies behind, PLAYING becomes REWINDING, and SEEKING becomes
 * SEEKING_BACK.
 */
export type RequestedMode = typeof PLAYING | typeof SEEKING;
export type Mode = RequestedMode | typeof SEEKING_BACK | typeof REWINDING | typeof REDOING;

/** `Cursor.tick` during a move that a command asked for. */
export const NO_TICK = 0;
/** `Cursor.tick` while a run is finished by command, which counts as a tick. */
export const FINISH_TICK = -1;

/** Some rows that an emitter has started. */
export interface Emission {
  /** The pool's stage, and the id of the rows' action there. */
  readonly stage: number;
  readonly action: number;
  /** The node that the rows start from, and the mask of the channels in which they do. */
  readonly ref: number;
  readonly axes: number;
  readonly seed: number;
  /** The first row's place in the seed's stream. */
  readonly first: number;
  readonly count: number;
  /** The run's seconds by which the first row began before the end of the move, and those from one row to the next. */
  readonly age: number;
  readonly spacing: number;
}

/** What the steps need from the engine around them. */
export interface StepContext {
  cellsOf(ref: number): Cells;
  /** Records an event of the node `ref` that fell `overrun` seconds before the end of the move. */
  emit(kind: number, value: number, overrun: number, ref: number): void;
  addRows(emission: Emission): void;
  /** A seed that differs from the earlier ones, and is the same when the program is run again. */
  newSeed(): number;
}

type HeldEvent = Parameters<StepContext['emit']>;

/**
 * Everything a step needs to move one target from one time to another. Times travel in fields, not
 * arguments, because a fraction passed to a call that is not inlined is boxed, which allocates.
 */
export class Cursor {
  from = BEFORE;
  to = BEFORE;
  /** The progress that `Leaf.sample` is asked for: 0 at the step's start, and 1 at its end. */
  progress = NaN;

  /** The run's seconds by which the whole move ends after `to`. It tells an event its exact moment. */
  overrun = NaN;
  /** The run's seconds in one of the step's own. It is 0 inside an easing, where that varies. */
  secondsPerOwn = NaN;

  cells = new Cells(0);
  slot = 0;
  /** A step keeps its state in the heap, from `base` + its own offset. See `isWritten`. */
  heap = new Float64Array(0);
  base = 0;

  mode: Mode = PLAYING;
  /**
   * Whether the move covers time that the steps have passed before: the track is going back, or an
   * easing or a yoyo is crossing the same part of its child again. Instants are then passed over,
   * except that a switch acts again while REDOING. It is independent of `mode`.
   */
  retracing = false;
  /** Whether a seek back undoes switches, as a rewind does. */
  undoesSwitches = false;
  /**
   * The range of the heap that holds the state of the outermost TimeWarp being advanced, and of the
   * steps inside it. `warpEnd` is 0 outside any.
   */
  warpStart = 0;
  warpEnd = 0;
  /** Whether the track is catching up with where its lanes or a formula have taken the target. */
  catchingUp = false;
  /** Whether a replay will replace the move's values, so that one out of range is no error. */
  isDraft = false;
  /** Whether the move's changes are jumps, which readers must not interpolate. */
  jumping = false;
  /** A number that differs from one tick to the next, or NO_TICK. A forecast's are below 0. */
  tick = NO_TICK;
  /** The laps and timer firings of this move, counted against a limit. */
  laps = 0;
  isElement = false;
  /** Whether steps of another track may have moved the same cells since this one began. */
  hasSharedTarget = false;
  /** Whether the track has reduced motion, so that elements' transforms jump to their ends. */
  reduces = false;
  /** What `reduces` was in the track's last move. */
  reducedBefore = false;
  /** In a preview, whether the steps being visited come after the head of the action. */
  isPastHead = false;
  /** In a preview, the values that cells had before a step showed its start in them, by `cellId`. */
  readonly hiddenValues = new Map<number, number>();

  /** Whether the action has a spring, which starts with the velocity of the motion before it. */
  needsVelocities = false;
  /** The product of the rates of the `speed` steps around the step. A spring's own seconds are so many times the run's. */
  rate = 1;
  /** While this is above 0, leaves add each change, divided by it, to `velocities`. */
  probeSeconds = 0;
  /** Units in a second of the run, by `cellId`. */
  readonly velocities = new Map<number, number>();
  /**
   * Turns what a node's older tracks have added to a cell in this tick into a velocity. It is the
   * tick rate, or 0 for the node's oldest track, which has none before it.
   */
  changeToVelocity = 0;

  /** The events that wait to be put in order. */
  private heldEvents: HeldEvent[] | undefined = undefined;

  constructor(readonly context: StepContext) {}

  get ref(): number {
    return this.cells.stage * STAGE_SIZE + this.slot;
  }

  setTarget(ref: number): void {
    this.cells = this.context.cellsOf(ref);
    this.slot = (ref % STAGE_SIZE) | 0;
  }

  /** Points the cursor at the target of a step's use of a cell, and finds the cell. `own` is the step's own target. */
  goToCell(use: { readonly ref: number; readonly channel: number }, own: number): number {
    this.setTarget(use.ref === OWN_TARGET ? own : use.ref);
    return this.cells.find(this.slot, use.channel);
  }

  /** A number for a cell of the present stage that no cell of another stage has. */
  cellId(cell: number): number {
    return this.cells.stage * 2 ** 32 + cell;
  }

  /** Records an event of the present target. */
  emit(kind: number, value: number, overrun: number, ref = this.ref): void {
    if (this.heldEvents) this.heldEvents.push([kind, value, overrun, ref]);
    else this.context.emit(kind, value, overrun, ref);
  }

  /** Advances a step whose children move one after another, and records their events in the order of time. */
  emitInOrder(step: { advance(cursor: Cursor): void }): void {
    const { heldEvents, overrun, secondsPerOwn } = this;
    const events: HeldEvent[] = (this.heldEvents = []);
    this.overrun = 0;
    this.secondsPerOwn = 1;
    try {
      step.advance(this);
    } finally {
      this.heldEvents = heldEvents;
      this.overrun = overrun;
      this.secondsPerOwn = secondsPerOwn;
    }
    events.sort((a, b) => (Math.abs(b[2] - a[2]) > EPSILON ? b[2] - a[2] : 0));
    for (const [kind, value, own, ref] of events)
      this.emit(kind, value, overrun + own * secondsPerOwn, ref);
  }

  countLap(): void {
    if (++this.laps > LIMITS.lapsPerTick) refuseLimit('repeat', 'lapsPerTick');
  }
}

/** Whether a word of a step's state has been written. It holds NaN until then. */
export function isWritten(heap: Float64Array, at: number): boolean {
  return heap[at] === heap[at];
}
