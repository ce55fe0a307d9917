// A ring keeps frames in shared memory, for one writer and any number of readers.
//
//   i32      | frames | words  | a lock for each frame | an ack for each reader | the frames
//   writer     maker             everyone, atomically    that reader
//
// An ack is 1 + the serial that its reader has shown in full, or 0 where there is no reader.

import { LIMITS } from '../limits.js';

const MOST_FRAMES = 62;
export const LOCKS = 2;
export const ACKS = LOCKS + MOST_FRAMES;
export const CONTROL_WORDS = (ACKS + LIMITS.batchReaders) / 2;

/** Makes the memory of a ring whose frames have room for `words` each. `allocate` may give a larger buffer to use. */
export function allocateRing(
  frames: number,
  words: number,
  allocate?: (bytes: number) => SharedArrayBuffer | undefined,
): SharedArrayBuffer {
  const count = Math.min(frames, MOST_FRAMES);
  const bytes = (CONTROL_WORDS + count * words) * 8;
  const buffer = allocate?.(bytes) ?? new SharedArrayBuffer(bytes);
  // Reader 0 is the page, and is there from the start.
  Object.assign(new Int32Array(buffer), { 0: count, 1: words, [ACKS]: 1 });
  return buffer;
}

/** Takes a free reader's number, or returns -1. */
export function addRingReader(buffer: SharedArrayBuffer): number {
  const control = new Int32Array(buffer);
  for (let reader = 0; reader < LIMITS.batchReaders; reader++)
    if (!Atomics.compareExchange(control, ACKS + reader, 0, 1)) return reader;
  return -1;
}
