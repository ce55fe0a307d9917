import { OPACITY, VISIBLE, clampOutput, lowestChannel } from '../../../src/channels.js';
import {
  DENSE,
  DENSE_ROWS,
  END,
  HEADER_WORDS,
  SEQ,
  channelsPerRecord,
  headWords,
  isOtherChannel,
  type Frame,
} from '../../../src/protocol/frame.js';
import { findBlender, type Blender } from './blend.js';

/** What keeps the page from writing stale or unclaimed values. Other readers have none. */
export interface RowGate {
  /** For each slot, the known channels that may be written. */
  readonly allowed: Int32Array;
  /** Those of the channels in `mask` that are allowed on all the slots from `first` up to `end`. */
  allowedOnAll(first: number, end: number, mask: number): number;
  /** Whether a frame that has seen message `seq` may write a channel beyond the known ones. */
  admitsOther(slot: number, channel: number, seq: number): boolean;
  noteVisible(slot: number, value: number): void;
}

/** Smaller frames take too little time to be worth asking a page for WebAssembly. */
const WORDS_WORTH_BLENDING = 32_768;

/** Writes a section of two or three channels that need no clamping in one pass, or says that it cannot. */
function writeMotionRows(
  { f64, f32, i32 }: Frame,
  first: number,
  end: number,
  mask: number,
  tickLeft: number,
  columns: readonly Float32Array[],
  allowed: Int32Array | undefined,
): boolean {
  const second = mask & (mask - 1);
  const third = second & (second - 1);
  if (mask >> OPACITY || !second || third & (third - 1)) return false;
  const a = columns[lowestChannel(mask)];
  const b = columns[lowestChannel(second)];
  const c = columns[lowestChannel(third || mask)];
  if (!a || !b || !c) return false;
  for (let record = first; record < end; record += third ? 5 : 4) {
    const half = 2 * record;
    const slot = i32[half];
    const open = allowed === undefined ? mask : allowed[slot] & mask;
    if (open !== mask) {
      // The caller's general loop writes again what this one has written, which does no harm.
      if (open) return false;
      continue;
    }
    a[slot] = f64[record + 2] - f32[half + 1] * tickLeft;
    b[slot] = f64[record + 3] - f32[half + 2] * tickLeft;
    if (third) c[slot] = f64[record + 4] - f32[half + 3] * tickLeft;
  }
  return true;
}

/** Writes a section of neighbouring rows, and returns the word after it. */
function writeDenseRows(
  frame: Frame,
  at: number,
  tickLeft: number,
  columns: readonly Float32Array[],
  gate: RowGate | undefined,
  blender: Blender | null,
): number {
  const { f32, i32 } = frame;
  const key = i32[2 * at] - DENSE;
  const rows = i32[2 * at + 1];
  const first = i32[2 * at + 2];
  const open = gate ? gate.allowedOnAll(first, first + rows, key) : key;
  let half = 2 * at + 4;
  for (let mask = key; mask; mask &= mask - 1, half += 2 * rows) {
    const channel = lowestChannel(mask);
    const column = columns[channel];
    const whole = open & mask & -mask;
    if (!column) continue;
    if (whole && blender && rows === DENSE_ROWS)
      column.set(blender.blend(frame, half, channel), first);
    else if (whole && channel < OPACITY) {
      for (let row = 0; row < rows; row++)
        column[first + row] = f32[half + row] - f32[half + rows + row] * tickLeft;
    } else {
      for (let row = 0; row < rows; row++) {
        if (whole || (gate as RowGate).allowed[first + row] & mask & -mask)
          column[first + row] = clampOutput(
            channel,
            f32[half + row] - f32[half + rows + row] * tickLeft,
          );
      }
    }
  }
  return half / 2;
}

/** Writes a frame into a batch's columns, which are indexed by channel id. Says whether it held any value. */
export function writeRows(
  frame: Frame,
  tickLeft: number,
  columns: readonly Float32Array[],
  gate?: RowGate,
): boolean {
  const { f64, f32, i32 } = frame;
  const allowed = gate?.allowed;
  const blender = f64[END] > WORDS_WORTH_BLENDING ? findBlender() : null;
  blender?.begin(tickLeft);
  let wrote = false;
  for (let at = HEADER_WORDS; at < f64[END];) {
    const key = i32[2 * at];
    if (key > DENSE) {
      at = writeDenseRows(frame, at, tickLeft, columns, gate, blender);
      wrote = true;
      continue;
    }
    const other = isOtherChannel(key);
    const channels = channelsPerRecord(key);
    const head = headWords(channels);
    const stride = head + channels;
    const first = at + 1;
    at = first + i32[2 * at + 1] * stride;
    wrote ||= at > first;
    if (writeMotionRows(frame, first, at, key, tickLeft, columns, allowed)) continue;
    for (let index = 0, mask = key; index < channels; index++, mask &= mask - 1) {
      const channel = other ? -key : lowestChannel(mask);
      const column = columns[channel];
      if (!column) continue;
      const bit = 1 << channel;
      // A plain loop for the channels that need no clamping: they are most of what moves.
      if (channel < OPACITY) {
        for (let record = first; record < at; record += stride) {
          const slot = i32[2 * record];
          if (allowed === undefined || allowed[slot] & bit)
            column[slot] = f64[record + head + index] - f32[2 * record + 1 + index] * tickLeft;
        }
        continue;
      }
      for (let record = first; record < at; record += stride) {
        const slot = i32[2 * record];
        if (gate && !(other ? gate.admitsOther(slot, channel, f64[SEQ]) : gate.allowed[slot] & bit))
          continue;
        const value =
          f64[record + head + index] -
          (channel === VISIBLE ? 0 : f32[2 * record + 1 + index] * tickLeft);
        if (channel === VISIBLE) gate?.noteVisible(slot, value);
        column[slot] = clampOutput(channel, value);
      }
    }
  }
  return wrote;
}
