import { DENSE_ROWS, headWords, type Frame } from '../protocol/frame.js';
import { TERMS } from './planner.js';

// The loops that turn a chunk of lanes into a frame's words. A tick spends nearly all its time here,
// so they have no calls in them, and three channels, the commonest number, are written out: each of
// these measured about a quarter faster. Those that write records return the word after the last.

/** Rows are eased this many at a time, and are still in the cache when they are written. */
export const CHUNK = DENSE_ROWS;
/** The eased progress of the chunk's rows. */
export const eased = /* @__PURE__ */ new Float64Array(CHUNK);

interface Rows {
  readonly slots: Int32Array;
  readonly terms: Float64Array;
  readonly last: Float64Array;
  readonly channels: number;
}

export function writeRecords(
  { slots, terms, last, channels }: Rows,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  const head = headWords(channels);
  for (let row = first; row < end; row++) {
    if (slots[row] < 0) continue;
    const now = eased[row - first];
    const gained = now - last[row];
    last[row] = now;
    i32[2 * out] = slots[row];
    for (let channel = 0, at = 2 * row * channels; channel < channels; channel++, at += 2) {
      f32[2 * out + 1 + channel] = terms[at + 1] * gained;
      f64[out + head + channel] = terms[at] + terms[at + 1] * now;
    }
    out += head + channels;
  }
  return out;
}

export function writeThree(
  { slots, terms, last }: Rows,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  for (let row = first, at = first * 6; row < end; row++, at += 6) {
    const slot = slots[row];
    if (slot < 0) continue;
    const now = eased[row - first];
    const gained = now - last[row];
    const spanA = terms[at + 1];
    const spanB = terms[at + 3];
    const spanC = terms[at + 5];
    const half = 2 * out;
    f64[out + 2] = terms[at] + spanA * now;
    f64[out + 3] = terms[at + 2] + spanB * now;
    f64[out + 4] = terms[at + 4] + spanC * now;
    last[row] = now;
    i32[half] = slot;
    f32[half + 1] = spanA * gained;
    f32[half + 2] = spanB * gained;
    f32[half + 3] = spanC * gained;
    out += 5;
  }
  return out;
}

export function writeCurved(
  { slots, terms, last, channels }: Rows,
  { f64, f32, i32 }: Frame,
  out: number,
  first: number,
  end: number,
): number {
  const head = headWords(channels);
  for (let row = first; row < end; row++) {
    if (slots[row] < 0) continue;
    const now = eased[row - first];
    const then = last[row];
    last[row] = now;
    i32[2 * out] = slots[row];
    for (let channel = 0, at = row * channels * TERMS; channel < channels; channel++, at += TERMS) {
      const moved = ((terms[at + 3] * now + terms[at + 2]) * now + terms[at + 1]) * now;
      f32[2 * out + 1 + channel] =
        moved - ((terms[at + 3] * then + terms[at + 2]) * then + terms[at + 1]) * then;
      f64[out + head + channel] = terms[at] + moved;
    }
    out += head + channels;
  }
  return out;
}

/** Fills a DENSE section from its word `start`. */
export function writeDense(
  { slots, terms, last, channels }: Rows,
  { f32, i32 }: Frame,
  start: number,
  first: number,
  end: number,
): void {
  const rows = end - first;
  i32[2 * start] = slots[first];
  for (let row = first, out = 2 * start + 2, at = 2 * first * channels; row < end; row++, out++) {
    const now = eased[row - first];
    const gained = now - last[row];
    last[row] = now;
    if (channels === 3) {
      const spanA = terms[at + 1];
      const spanB = terms[at + 3];
      const spanC = terms[at + 5];
      const b = out + 2 * rows;
      const c = b + 2 * rows;
      f32[out] = terms[at] + spanA * now;
      f32[out + rows] = spanA * gained;
      f32[b] = terms[at + 2] + spanB * now;
      f32[b + rows] = spanB * gained;
      f32[c] = terms[at + 4] + spanC * now;
      f32[c + rows] = spanC * gained;
      at += 6;
      continue;
    }
    for (let channel = 0, half = out; channel < channels; channel++, half += 2 * rows, at += 2) {
      f32[half] = terms[at] + terms[at + 1] * now;
      f32[half + rows] = terms[at + 1] * gained;
    }
  }
}
