// What the page tells the engine: a stream of numbers, each command's code followed by its operands.
// The page's `CommandEncoder` has one typed method for each command, and is the only writer.

import type { ClockReading } from './clock-line.js';
import { OP_LIMIT } from './ops.js';

/**
 * A node is named by its "ref": its stage × STAGE_SIZE + its slot. Stage 0 has every target that is an
 * object of its own, and each batch is a further stage. The slot after a batch's last stands for its "crowd":
 * all the rows that have not been singled out.
 */
export const STAGE_SIZE = 16_777_216;
/** In place of a ref, in a command about a run: every target of the run. */
export const ALL_TARGETS = -1;
/** In place of a ref, inside a program: whichever target the program is running on. */
export const OWN_TARGET = -2;

/** Gives the engine a program. Operands: program, then its outermost step. */
export const DEFINE = 0;
/** Frees a program that no run uses. Operands: program. */
export const FORGET = 1;
/** Gives a slot of stage 0 to a new target. Operands: slot, node flags. */
export const INIT_NODE = 2;
/** Tells the engine values that the page already shows. Operands: slot, a mask of known channels, their values. */
export const LOAD = 3;
/** A To step of no length. It also loads a channel beyond the known ones. Operands: ref, channel, value. */
export const SET = 4;
/** Starts a run. Operands: run, speed, run flags, duration, count, then for each target: ref, program, delay, paused. */
export const START = 5;
/** Sets a run's clock. Operands: run, speed, run flags, time (NaN: wherever it is), date (NaN: the present one). */
export const SET_CLOCK = 6;
/** Takes back what was computed for a run after the time shown. Operands: run, ref, time. */
export const REWIND = 7;
/** Takes a run to a time. Operands: run, time, and one of the ways below, or 0 for a user's seek. */
export const SEEK = 8;
/** Takes a run to its end, with its callbacks. Operands: run. */
export const FINISH = 9;
/** Pauses one target of a run. Operands: run, ref, the run's time (NaN: resume the target). */
export const PAUSE_TARGET = 10;
/** Takes one target out of a run. Operands: run, ref. */
export const DROP_TARGET = 11;
/** Ends a run, and frees its id. Operands: run. */
export const RELEASE = 12;
/** Sets how far a tick moves the engine's clock. Operands: scale. */
export const TIME_SCALE = 13;
/** Adds a stage with a fixed number of nodes. Operands: stage, rows, object (its ring, if it has one). */
export const OPEN_STAGE = 14;
/** SET for every node of a stage. Operands: stage, channel, object (a number, or an array of floats), 1 for its crowd alone. */
export const FILL = 15;
/** Adds a reader to a stage. Operands: stage, object (a port, or beside a ring the memory for its resting values). */
export const SHARE_STAGE = 16;
/** Frees a stage that no run uses. Operands: stage. */
export const CLOSE_STAGE = 17;
/** Says whether to report after every tick, and not only when there are events. Operands: on. */
export const REPORT_TICKS = 18;
/**
 * Asks for keyframe plans. Operands: a list of the refs to run ahead, then a list with, for each plan, a slot, a
 * channel mask, and a list of other channel and tolerance.
 */
export const FORECAST = 19;
/**
 * INIT_NODE, LOAD and START in one, for a fresh run at speed 1 on one target. Operands: run, program,
 * slot, node flags, a mask of known channels, their values.
 */
export const START_ONE = 20;
/** Dates the commands that follow. Operands: an index into the message's `dates`. */
export const DATE = 21;
/** Fits one run over its whole length, for the page to seek in. Operands: run. */
export const BAKE = 22;
/** Sets the engine's clock back to the date. Every run that is playing must have been rewound. */
export const RESTART_CLOCK = 23;
/** Says that the compositor shows some of this message's motion, so a slow start must not set the clock back. */
export const KEEP_CLOCK = 24;
/** Takes a run to its end, which the date has passed, if a late engine has not got there. Operands: run, ref. */
export const REACH_END = 25;
/** Takes a row out of its batch's crowd, or puts it back. Operands: ref, whether it is singled out. */
export const SINGLE_OUT = 26;
/**
 * START for all the rows of a batch, each with its own index for `perRow`. Operands: run, speed, run flags,
 * duration, stage, program, object (the rows' delays, if any), then a list of the refs that are paused.
 */
export const START_ROWS = 27;
/** Gives the engine the WebAssembly form of its loops. Operands: object (the module, in base 64). */
export const USE_SIMD = 28;
/** Says what the page needs of the engine, which rests while there is none of it. Operands: one of the three below. */
export const DEMAND = 29;
/** Carries a command of `pool.ts`. Operands: stage, the command, object, then its own. */
export const TELL_STAGE = 30;

/** Callbacks, timers' firings and endings. No run is streamed. */
export const EVENTS = 0;
/** Those, and each change of a value. */
export const VALUES = 1;
export const EACH_TICK = 2;

// The ways in which a driver seeks.
/** Fires the callbacks on the way. */
export const DRIVE_FORWARD = 1;
/** Undoes the switches on the way. */
export const DRIVE_BACK = -1;
/** Goes back to before the run began. Its steps keep their start values, and take their channels when they begin again. */
export const DRIVE_OUT = -2;
/** As DRIVE_OUT, but its steps forget their start values, and its channels are left with no owner. */
export const DRIVE_AWAY = -3;

/** Starts and controls on more tracks than this, in one message, are answered by the next tick and not by a patch. */
export const MOST_PATCHED = 65_536;

/** Node flag: the node is written through an adapter, which must get all its changes in one record. */
export const ADAPTED = 1;
/** Node flag: the node is an element, which must not be written a channel before a step moves that. */
export const ELEMENT = 4;

/** Run flag: no time passes for the run. */
export const PAUSED = 1;
/** Run flag: the run's next tick takes no time. A dated command ignores it. */
export const FRESH = 2;
/** Run flag: the run carries on a motion, with its velocity. */
export const TAKEOVER = 4;
/** Run flag, for a start: the run takes elements' transforms straight to their ends. */
export const REDUCED = 8;

// A step is sent as: its head, its number of parameters, its duration, its subject if it is of a kind
// that has one, its channels, its parameters, its bindings if it has any, then its children.
// The head is: op + HAS_BINDINGS + channels × CHANNEL_UNIT + children × CHILD_UNIT.
export const HAS_BINDINGS = OP_LIMIT;
export const CHANNEL_UNIT = 512;
/** Below this there is room for a step that has every channel that `LIMITS.channelNames` allows. */
export const CHILD_UNIT = 67_108_864;

/** One task's commands. */
export interface CommandMessage {
  /** Messages are numbered from 1. Frames and events carry the latest that the engine had applied. */
  readonly seq: number;
  /** The stream of numbers, in pieces. None is empty. */
  readonly chunks: readonly Float64Array[];
  /** How many slots stage 0 needs after these commands, so that the engine grows once. */
  readonly slots: number;
  /** What is not a number, named in the stream by its index. */
  readonly objects: readonly unknown[];
  /** The clocks at which the commands take effect. A message that has none is applied at the next tick. */
  readonly dates: readonly number[];
  /** On the real clock, the page's clock when it sent the message. */
  readonly reading?: ClockReading | undefined;
  /** On a manual clock, the ticks to run after the commands. The engine stops early at a tick with events. */
  readonly step?: { readonly ticks: number; readonly startFirst: boolean } | undefined;
}

export class CommandReader {
  /** The chunk being read, and the next place in it. */
  numbers: Float64Array = new Float64Array(0);
  at = 0;
  private nextChunk = 0;

  constructor(private readonly commands: CommandMessage) {}

  get more(): boolean {
    return this.at < this.numbers.length || this.nextChunk < this.commands.chunks.length;
  }

  number(): number {
    if (this.at === this.numbers.length) {
      this.numbers = this.commands.chunks[this.nextChunk++];
      this.at = 0;
    }
    return this.numbers[this.at++];
  }

  /** Returns what brings the reader back to where it is now. */
  mark(): () => void {
    const { numbers, at, nextChunk } = this;
    return () => void Object.assign(this, { numbers, at, nextChunk });
  }

  /** Reads an id or a count as a small integer, which is not boxed when it is stored. */
  integer(): number {
    return this.number() | 0;
  }

  date(): number {
    return this.commands.dates[this.integer()];
  }

  object(): unknown {
    return this.objectAt(this.integer());
  }

  objectAt(index: number): unknown {
    return this.commands.objects[index];
  }

  /** Reads a count, then that many items. */
  list<T>(item: () => T): T[] {
    return Array.from({ length: this.integer() }, item);
  }
}
