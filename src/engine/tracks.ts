import { PLAYING, SEEKING, type RequestedMode } from './cursor.js';

// A track is one run on one target. It is a block of the heap: these words, then its steps' state.
// Its address is the index of its first word, and 0 is none.

/** The run's time at which the track's own time is 0. While TARGET_PAUSED: its own time. */
export const DELAY = 0;
/** The own time that the track's steps were last taken to, or BEFORE, or PRIMED. */
export const TIME = 1;
/** The furthest time whose callbacks have been sent. */
export const FURTHEST_TIME = 2;
/** The first word of the steps' state. */
export const STATE = 8;

// These fields are 32-bit integers, at 2 × the address + the field.
export const RUN_ID = 6;
export const STAGE = 7;
export const SLOT = 8;
export const PROGRAM_ID = 9;
/** The target's index among the run's targets, which picks its `perRow` numbers. */
export const ROW = 10;
export const NEXT_IN_RUN = 11;
export const NEXT_ON_NODE = 12;
export const FLAGS = 13;
/** A node's oldest track has its newest here. */
export const PREVIOUS_ON_NODE = 14;

// The bits of FLAGS.
export const DONE = 1;
/** The track's target is paused on its own, whatever its run does. */
export const TARGET_PAUSED = 2;
/** The track has been taken off its node, though it is still in its run's list. */
export const DROPPED = 4;
/** A seek took the track to time 0, and its first instants have yet to act. */
export const AT_START = 8;
/** The track's last move had reduced motion. */
export const WAS_REDUCED = 16;
/** The track has at some time shared its target with another. */
export const HAS_SHARED = 32;

/** The part of a run that moves a batch's rows by a formula, with no track for each. It counts as one track. */
export interface TracklessPart {
  /** The ref of the batch's crowd. */
  readonly ref: number;
  readonly isDone: boolean;
  readonly hasMoved: boolean;
  /** As a track's AT_START. */
  isAtStart: boolean;
  /** Takes the rows to a time of the run. It may give them tracks instead, which it leaves where they were. */
  moveTo(time: number, mode: RequestedMode): void;
  /** Makes the part count as unfinished. */
  reopen(): void;
  markDone(): void;
  /** Has the answer to the message being applied hold the rows. */
  patch(isJump: boolean): void;
  /** Leaves the rows where they are. */
  remove(): void;
}

/** The engine's side of a playback: a clock that its tracks follow. */
export class Run {
  /** The run's time is `time` when the engine's clock is `clock`. */
  time = 0.5;
  clock = 0.5;
  speed = 0.5;
  /** The run's time at which its last track ends. */
  duration = 0.5;
  paused = false;
  /** Whether the run's next tick takes no time. */
  fresh = false;
  hasReducedMotion = false;
  /** Whether the run is held at a time that was sought. The user is then the one who moves it, so it is not reduced. */
  isScrubbed = false;
  firstTrack = 0;
  trackless: TracklessPart | undefined = undefined;
  /** Tracks that are neither done nor dropped. */
  remaining = 0;

  // The fields start as fractions so that they are stored as such, and writing them allocates nothing.
  constructor(readonly id: number) {
    this.time = this.clock = 0;
  }

  /** How the run's tracks follow its clock. Playing backwards is seeking: no callbacks fire. */
  get mode(): RequestedMode {
    return this.speed < 0 ? SEEKING : PLAYING;
  }
}
