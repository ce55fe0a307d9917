import { headWords, type Frame } from '../protocol/frame.js';
import { TERMS } from './lane-builder.js';

// These loops turn a chunk of lanes, from `first` up to `end`, into a frame's words. A tick spends
// nearly all its time here. So the loops make no calls, and the case of three channels, the
// commonest, is written out: each of those measured about a quarter faster. The functions that
// write records start at the word `out`, and return the word after their last.

/** Lanes are eased this many at a time, so they are still in the cache when they are written. */
export const CHUNK = 256;
/** The progress of the chunk's lanes. The table eases it in place before a loop here reads it. */
export const eased = /* @__PURE__ */ new Float64Array(CHUNK);

/** The part of a LaneTable that the loops use. */
interface LaneColumns {
  readonly slots: Int32Array;
  readonly terms: Float64Array;
  readonly lastEased: Float64Array;
  readonly channels: number;
}

/** Writes lanes whose values are linear in the eased progress. */
export function writeRecords(
  { slots, terms, lastEased, channels }: LaneColumns,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  const head = headWords(channels);
  for (let lane = first; lane < end; lane++) {
    if (slots[lane] < 0) continue;
    const now = eased[lane - first];
    const gained = now - lastEased[lane];
    lastEased[lane] = now;
    i32[2 * out] = slots[lane];
    for (let channel = 0, at = 2 * lane * channels; channel < channels; channel++, at += 2) {
      f32[2 * out + 1 + channel] = terms[at + 1] * gained;
      f64[out + head + channel] = terms[at] + terms[at + 1] * now;
    }
    out += head + channels;
  }
  return out;
}

/** `writeRecords` for three channels. */
export function writeThree(
  { slots, terms, lastEased }: LaneColumns,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  for (let lane = first, at = first * 6; lane < end; lane++, at += 6) {
    const slot = slots[lane];
    if (slot < 0) continue;
    const now = eased[lane - first];
    const gained = now - lastEased[lane];
    const spanA = terms[at + 1];
    const spanB = terms[at + 3];
    const spanC = terms[at + 5];
    const half = 2 * out;
    f64[out + 2] = terms[at] + spanA * now;
    f64[out + 3] = terms[at + 2] + spanB * now;
    f64[out + 4] = terms[at + 4] + spanC * now;
    lastEased[lane] = now;
    i32[half] = slot;
    f32[half + 1] = spanA * gained;
    f32[half + 2] = spanB * gained;
    f32[half + 3] = spanC * gained;
    out += 5;
  }
  return out;
}

/** Writes lanes that have all TERMS terms for each channel. */
export function writeCubic(
  { slots, terms, lastEased, channels }: LaneColumns,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  const head = headWords(channels);
  for (let lane = first; lane < end; lane++) {
    if (slots[lane] < 0) continue;
    const now = eased[lane - first];
    const then = lastEased[lane];
    lastEased[lane] = now;
    i32[2 * out] = slots[lane];
    for (
      let channel = 0, at = lane * channels * TERMS;
      channel < channels;
      channel++, at += TERMS
    ) {
      const moved = ((terms[at + 3] * now + terms[at + 2]) * now + terms[at + 1]) * now;
      f32[2 * out + 1 + channel] =
        moved - ((terms[at + 3] * then + terms[at + 2]) * then + terms[at + 1]) * then;
      f64[out + head + channel] = terms[at] + moved;
    }
    out += head + channels;
  }
  return out;
}
