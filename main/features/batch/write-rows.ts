import {
  FIRST_OTHER,
  OPACITY,
  VISIBLE,
  clampOutput,
  lowestChannel,
} from '../../../src/channels.js';
import { withoutLongTurns } from '../../../src/math/long-turns.js';
import {
  DENSE,
  DENSE_HEAD_WORDS,
  END,
  HEADER_WORDS,
  LIVES,
  LIVES_HEAD_WORDS,
  TICK_PARTS,
  ENDING,
  livesWords,
  channelsPerRecord,
  headWords,
  isOtherChannel,
  type Frame,
} from '../../../src/protocol/frame.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import { FEWEST_BLENDED, type Blender, type FindBlender } from './blend.js';
import { hasColour } from './columns.js';

/** What keeps the page from writing stale or unclaimed values. Other readers have none. */
export interface RowGate {
  /** The rows of a chunk for which `admits` may differ from `admitsCrowd`. */
  singledIn(chunk: number): readonly number[] | undefined;
  admitsCrowd(channel: number): boolean;
  admits(row: number, channel: number): boolean;
  noteVisible(row: number, value: number): void;
  /** Where a run blinks all the rows, it takes the whole values of their `visible` channel. */
  readonly crowdVisible: Uint8Array | undefined;
}

/** Smaller frames take too little time to be worth asking a page for WebAssembly. */
const WORDS_WORTH_BLENDING = 8192;
const NO_ROWS: readonly number[] = [];
/** What the singled rows of a section showed before the crowd was written over them. */
const kept = /* @__PURE__ */ new Float32Array(CHUNK_ROWS);

function between(value: number, earlier: number, tickLeft: number): number {
  return value - ((value - earlier) * tickLeft || 0);
}

/** Writes the DENSE section whose head is at word `at`. */
function writeDense(
  frame: Frame,
  at: number,
  tickLeft: number,
  columns: readonly Float32Array[],
  gate: RowGate | undefined,
  blender: Blender | undefined,
): void {
  const { f32, i32 } = frame;
  const rows = i32[2 * at + 1];
  const first = i32[2 * at + 2];
  const channel = i32[2 * at + 3];
  const column = columns[channel];
  // A row's value is at `values` + the row, and its earlier one is `rows` further on.
  const values = 2 * (at + DENSE_HEAD_WORDS) - first;
  const part = channel === VISIBLE ? 0 : tickLeft;
  const isColoured = hasColour(columns);
  const singled = gate?.singledIn(first / CHUNK_ROWS) ?? NO_ROWS;
  for (let index = 0; index < singled.length; index++) kept[index] = column[singled[index]];
  if (singled.length < rows && (!gate || gate.admitsCrowd(channel))) {
    if (channel === VISIBLE)
      gate?.crowdVisible?.set(f32.subarray(values + first, values + first + rows), first);
    if (blender && rows >= FEWEST_BLENDED && channel !== VISIBLE)
      column.set(blender.blend(frame, values + first, rows, channel, isColoured), first);
    else if (channel < OPACITY || channel >= FIRST_OTHER) {
      for (let row = first; row < first + rows; row++)
        column[row] = between(f32[values + row], f32[values + rows + row], part);
    } else {
      for (let row = first; row < first + rows; row++)
        column[row] = clampOutput(
          channel,
          between(f32[values + row], f32[values + rows + row], part),
          isColoured,
        );
    }
  }
  for (let index = 0; gate && index < singled.length; index++) {
    const row = singled[index];
    const value = between(f32[values + row], f32[values + rows + row], part);
    const isAdmitted = gate.admits(row, channel);
    if (isAdmitted && channel === VISIBLE) gate.noteVisible(row, value);
    column[row] = isAdmitted ? clampOutput(channel, value, isColoured) : kept[index];
  }
}

/** Which of a pool's rows are alive, as the page keeps it. */
export interface Lives {
  /** By row. It is 0 for one that is free. */
  readonly isAlive: Uint8Array;
  /** By chunk. */
  readonly aliveIn: Int32Array;
}

/** Writes the LIVES section whose head is at word `at`, and returns the word after it. */
function writeLives(
  { f32, i32, bytes }: Frame,
  at: number,
  tickLeft: number,
  visible: Float32Array,
  lives: Lives | undefined,
): number {
  const rows = i32[2 * at + 1];
  const first = i32[2 * at + 2];
  let alive = i32[2 * at + 3];
  // A frame that is being written over may have any count.
  const changes = Math.min(i32[2 * at + 4] >>> 0, rows);
  const values = 2 * (at + LIVES_HEAD_WORDS);
  const states = 4 * (values + rows);
  visible.set(f32.subarray(values, values + rows), first);
  lives?.isAlive.set(bytes.subarray(states, states + rows), first);
  for (let change = states + rows; change < states + rows + 2 * changes; change += 2) {
    const index = bytes[change] + 256 * bytes[change + 1];
    const state = bytes[states + index];
    const isEnding = state === ENDING;
    const isShown = isEnding ? tickLeft > 0 : state - 1 >= tickLeft * TICK_PARTS;
    if (!state || (isShown && !isEnding)) continue;
    visible[first + index] = +isShown;
    if (lives) lives.isAlive[first + index] = +isShown;
    alive += +isShown - +!isEnding;
  }
  if (lives) lives.aliveIn[first / CHUNK_ROWS] = alive;
  return at + livesWords(rows, changes);
}

/** Writes the section of records whose head is at word `at`, and returns the word after it. */
function writeRecords(
  { f64, f32, i32 }: Frame,
  at: number,
  tickLeft: number,
  columns: readonly Float32Array[],
  gate: RowGate | undefined,
): number {
  const key = i32[2 * at];
  const channels = channelsPerRecord(key);
  const isColoured = hasColour(columns);
  const head = headWords(channels);
  const end = at + 1 + i32[2 * at + 1] * (head + channels);
  for (let index = 0, mask = key; index < channels; index++, mask &= mask - 1) {
    const channel = isOtherChannel(key) ? -key : lowestChannel(mask);
    const column = columns[channel];
    const part = channel === VISIBLE ? 0 : tickLeft;
    for (let record = at + 1; column && record < end; record += head + channels) {
      const row = i32[2 * record];
      if (gate && !gate.admits(row, channel)) continue;
      const value = f64[record + head + index] - f32[2 * record + 1 + index] * part;
      if (channel === VISIBLE) gate?.noteVisible(row, value);
      column[row] = clampOutput(channel, withoutLongTurns(channel, value), isColoured);
    }
  }
  return end;
}

/**
 * Writes a frame into a batch's columns, which are indexed by channel id, and says whether it held any value.
 * `findBlender` is missing until this thread has the WebAssembly modules.
 */
export function writeRows(
  frame: Frame,
  tickLeft: number,
  columns: readonly Float32Array[],
  findBlender: FindBlender | undefined,
  gate?: RowGate,
  lives?: Lives,
): boolean {
  const { f64, i32 } = frame;
  const blender = f64[END] > WORDS_WORTH_BLENDING ? findBlender?.(frame) : undefined;
  if (blender) blender.tickLeft = tickLeft;
  let wrote = false;
  for (let at = HEADER_WORDS; at < f64[END];) {
    const count = i32[2 * at + 1];
    // A frame that is being written over may have any count.
    if (count < 0 || at + count / 2 > f64.length) break;
    wrote ||= count > 0;
    if (i32[2 * at] === DENSE) {
      writeDense(frame, at, tickLeft, columns, gate, blender);
      at += DENSE_HEAD_WORDS + count;
    } else if (i32[2 * at] === LIVES) at = writeLives(frame, at, tickLeft, columns[VISIBLE], lives);
    else at = writeRecords(frame, at, tickLeft, columns, gate);
  }
  return wrote;
}
