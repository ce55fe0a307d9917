import { withRoom } from '../grow.js';
import { PLAYING, SEEKING, type RequestedMode } from './cursor.js';

// A track is one run on one target. It is a block of the heap: these words, then its steps' state.
// Its address is the index of its first word, and 0 is none.

/** Seconds of the run's time before its own begins. While it is held: its own time. */
export const DELAY = 0;
/** Where its steps are. */
export const TIME = 1;
/** The furthest time whose callbacks have been sent. */
export const FURTHEST_TIME = 2;
export const STATE = 7;

// Integers, at 2 × the address + these.
export const RUN_ID = 6;
export const STAGE = 7;
export const SLOT = 8;
export const PROGRAM_ID = 9;
/** Its index among the run's targets. */
export const ROW = 10;
export const NEXT_IN_RUN = 11;
export const NEXT_ON_NODE = 12;
export const FLAGS = 13;

export const DONE = 1;
export const TARGET_PAUSED = 2;
/** Taken out of its run, though still in the run's list. */
export const DROPPED = 4;
/** Was sought to time 0, and its first instants are still due. */
export const AT_START = 8;

/** The memory of all tracks. A freed block waits for the next track of its size. */
export class TrackHeap {
  words = new Float64Array(0);
  integers = new Int32Array(0);
  /** How many more tracks the commands being applied are likely to add. */
  expectedTracks = 0;
  private used = 1;
  private readonly free = new Map<number, number>();

  /** Makes room for `count` more tracks in one go, unless freed ones may do. */
  reserve(count: number, stateSize: number): void {
    if (this.free.get(stateSize)) return;
    const size = STATE + stateSize;
    if (this.used + count * size <= this.words.length) return;
    // One large action must not be taken for the size of all that follow.
    const likely = this.expectedTracks * Math.min(size, 2 * STATE);
    const words = withRoom(this.words, this.used + Math.max(count * size, likely));
    this.words = words;
    this.integers = new Int32Array(words.buffer);
  }

  allocate(stateSize: number): number {
    let track = this.free.get(stateSize);
    if (track) this.free.set(stateSize, this.integers[2 * track + NEXT_IN_RUN]);
    else {
      this.reserve(1, stateSize);
      track = this.used;
      this.used += STATE + stateSize;
    }
    this.expectedTracks--;
    for (let word = STATE; word < STATE + stateSize; word++) this.words[track + word] = NaN;
    return track;
  }

  release(track: number, stateSize: number): void {
    this.integers[2 * track + NEXT_IN_RUN] = this.free.get(stateSize) ?? 0;
    this.free.set(stateSize, track);
  }
}

/** The engine's side of a playback: a clock that its tracks follow. */
export class Run {
  /** Its time is `time` when the engine's clock is `clock`. */
  time = 0.5;
  clock = 0.5;
  speed = 0.5;
  /** Where its last track ends. */
  duration = 0.5;
  paused = false;
  /** Its next tick takes no time. */
  fresh = false;
  /** On the real clock: the part of a tick that will have passed by the tick it begins in. */
  untilNextTick = 0.5;
  firstTrack = 0;
  /** Tracks that are neither done nor dropped. */
  remaining = 0;

  // The fields start as fractions so that they are stored as such, and writing them allocates nothing.
  constructor(readonly id: number) {
    this.time = this.clock = this.untilNextTick = 0;
  }

  /** How its tracks follow its clock. A negative speed is a seek on every tick, so it fires no callbacks. */
  get mode(): RequestedMode {
    return this.speed < 0 ? SEEKING : PLAYING;
  }
}
