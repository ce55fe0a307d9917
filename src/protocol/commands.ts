// What the page tells the engine: a stream of numbers, each command's code followed by its operands.

/** A node is named by its "ref": its stage × STAGE_SIZE + its slot. Stage 0 is all targets but batches. */
export const STAGE_SIZE = 16_777_216;
/** As a ref: every target of a run, or a step's own target. */
export const ANY = -1;

/** program, then its outermost step. */
export const DEFINE = 0;
/** program. */
export const FORGET = 1;
/** ref, node flags. A slot begins a new life. */
export const NODE = 2;
/** slot, a mask of known channels, then their values, which the page already shows. */
export const LOAD = 3;
/** ref, channel, value: a To step of no length. Also loads a channel beyond the known ones. */
export const SET = 4;
/** run, speed, run flags, duration, count, then for each target: ref, program, delay, held. */
export const RUN = 5;
/** run, speed, run flags, time (NaN: wherever it is). Sets a run's clock and moves nothing. */
export const ANCHOR = 6;
/** run, ref, time. Takes back what was computed after the time shown. */
export const REWIND = 7;
/** run, time. */
export const SEEK = 8;
/** run. */
export const FINISH = 9;
/** run, ref, time (NaN: let go). Pauses one target of a run. */
export const HOLD = 10;
/** run, ref. Takes one target out of a run. */
export const DROP = 11;
/** run. Its id is free again. */
export const RELEASE = 12;
/** scale. */
export const TIME_SCALE = 13;
/** stage, rows, object (its ring, if it has one). */
export const OPEN_BATCH = 14;
/** stage, channel, object (a number or a Float32Array). */
export const FILL = 15;
/** stage, object (a port, if there is no ring). */
export const SHARE = 16;
/** stage. */
export const CLOSE_BATCH = 17;
/** on. Whether to report after every tick, and not only when there are events. */
export const REPORT_TICKS = 18;
/** A list of the refs to run ahead, then a list of slot and channel mask: one plan is wanted for each. */
export const FORECAST = 19;

/**
 * run, program, slot, node flags, a mask of known channels, then their values. NODE, LOAD and RUN in
 * one, for a fresh run at speed 1 on one target.
 */
export const BEGIN = 20;

/** Node flag: written through an adapter, which must get all its changes in one record. */
export const WHOLE = 1;
/** Node flag: its transforms jump to their ends. */
export const REDUCED = 2;

/** Run flag. */
export const PAUSED = 1;
/** Run flag: its next tick takes no time. */
export const FRESH = 2;
/** Run flag: it carries on a motion, with its velocity and without a first tick of no time. */
export const TAKEOVER = 4;

// A step is sent as: its head, its number of parameters, its duration, its subject if it is of a kind
// that has one, its channels, its parameters, its bindings if it has any, then its children.
// The head is: kind + HAS_BINDINGS + channels × CHANNEL_UNIT + children × CHILD_UNIT.
export const HAS_BINDINGS = 32;
export const CHANNEL_UNIT = 64;
export const CHILD_UNIT = 16_777_216;

/** One task's commands. */
export interface Commands {
  /** Counts up from 1. Frames and events carry the latest that the engine had applied. */
  readonly seq: number;
  /** The stream of numbers, in pieces. None is empty. */
  readonly chunks: readonly Float64Array[];
  /** How many slots stage 0 needs by the end of them, so that the engine grows once. */
  readonly slots: number;
  /** What is not a number, named in the stream by its index. */
  readonly objects: readonly unknown[];
  /** Manual clock: ticks to run after the commands. The engine stops early at a tick with events. */
  readonly step?: { readonly ticks: number; readonly startFirst: boolean } | undefined;
}

export class CommandReader {
  private numbers: Float64Array = new Float64Array(0);
  private at = 0;
  private nextChunk = 0;

  constructor(private readonly commands: Commands) {}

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

  /** For ids and counts: as small integers they are not boxed when stored. */
  integer(): number {
    return this.number() | 0;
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
