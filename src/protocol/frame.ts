// A frame holds every value that changed since its readers last looked, so any one frame is enough
// and the others can be skipped. It is laid out in 8-byte words:
//
//   header    HEADER_WORDS float64
//   section   key: i32, count: i32, then `count` records
//   record    slot: i32, a change: f32 for each channel, padding, a value: f64 for each channel
//
// A key above 0 is a mask of known channels, and one below 0 is minus the id of another channel.
// The change is the part of the value that this tick added smoothly: 0 after a jump. A reader shows
// value - change × (the part of the tick that has not come yet).

import { countChannels } from '../channels.js';
import { CHUNK_ROWS } from '../simd/layout.js';

/** Counts frames from 1. */
export const SERIAL = 0;
/** The last command message that the engine had applied. */
export const SEQ = 1;
/** The wall time at which the page's clock reaches `CLOCK`. Readers on other threads go by it. */
export const TIME = 2;
/** 1 if nothing is left to move, so that the frame holds for any later time. */
export const IDLE = 3;
/** The engine's clock, in ticks scaled by the time scale. */
export const CLOCK = 4;
/** How far this tick moved the clock. */
export const CLOCK_STEP = 5;
/** The first word after the last section. */
export const END = 6;
export const TICKS = 7;
export const DROPPED = 8;
export const TICK_MS = 9;
export const BYTES = 10;
/** In a batch's frame: it holds what changed after this serial. A reader that has shown less must catch up first. */
export const SINCE = 11;
/** In a pool's frame: how many callbacks its rows have sent. Their messages may come after the frame is read. */
export const CALLBACKS = 12;
export const HEADER_WORDS = 13;

/**
 * The key of the section that says when each recent undated message was applied, which comes first. Its records are three
 * float64: seq, the clock before the next tick, and the clock at which fresh runs are at time 0.
 */
export const COMMAND_TIMES = 0;
export const COMMAND_TIME_WORDS = 3;

/**
 * The key of a section of one channel of a batch's neighbouring rows, which are read as float32 anyway. In
 * place of records it has a word with the first slot and the channel (i32), then each row's value (f32),
 * and then each row's value a tick before (f32), or NaN after a jump. Records come after all such sections, and override them.
 */
export const DENSE = 1 << 20;
/** The words before a DENSE section's values. */
export const DENSE_HEAD_WORDS = 2;

/**
 * The key of a section that says which of a pool's neighbouring rows are alive. Its head has, as i32, the first slot,
 * the number alive at the end of the tick, and the number that began or ended within it. Then it has each row's
 * `visible` at that end (f32), a byte for each row, and the place of each of those rows in two bytes, low first.
 */
export const LIVES = 1 << 21;
export const LIVES_HEAD_WORDS = 3;
// A row's byte is 0 if it is free. For a row that has begun in the tick, it is 1 more than the whole parts of it that the row has lived.
export const TICK_PARTS = 252;
/** The row ended within the tick. It is shown until the tick is over, as an object moves until then. */
export const ENDING = 254;
export const ALIVE = 255;

/** The words of a LIVES section, with its head. */
export function livesWords(rows: number, changes: number): number {
  return LIVES_HEAD_WORDS + Math.ceil((5 * rows + 2 * changes) / 8);
}

/** The most words that a batch's frame takes. The engine sends records only as far as they fit. */
export function batchFrameWords(rows: number, channels: number): number {
  const dense = channels * (rows + DENSE_HEAD_WORDS * Math.ceil(rows / CHUNK_ROWS));
  return HEADER_WORDS + dense + (dense >> 6) + 512;
}

export class Frame {
  readonly f64: Float64Array;
  readonly f32: Float32Array;
  readonly i32: Int32Array;
  readonly bytes: Uint8Array;

  constructor(buffer: ArrayBufferLike, firstWord = 0, words = buffer.byteLength / 8) {
    this.f64 = new Float64Array(buffer, firstWord * 8, words);
    this.f32 = new Float32Array(buffer, firstWord * 8, words * 2);
    this.i32 = new Int32Array(buffer, firstWord * 8, words * 2);
    this.bytes = new Uint8Array(buffer, firstWord * 8, words * 8);
  }
}

/** Whether a section's key names one other channel, and is not a mask of known ones. */
export function isOtherChannel(key: number): boolean {
  return key < 0;
}

/** How many channels each record of a section has. */
export function channelsPerRecord(key: number): number {
  return isOtherChannel(key) ? 1 : countChannels(key);
}

/** The words before a record's values. */
export function headWords(channels: number): number {
  return (channels + 2) >> 1;
}

/** A tick is computed this long before the screen begins to show it: room for it to come late. */
export const JITTER_MS = 8;

/** How many frames a reader needs within reach, to find its display time among them. */
export function framesInReach(tickMs: number): number {
  return Math.ceil((JITTER_MS + 24) / tickMs) + 1;
}

/** A reader that is this many frames behind the page has lapsed: frames no longer keep what it has not seen. */
export function framesToLapse(tickMs: number): number {
  return 8 * framesInReach(tickMs);
}
