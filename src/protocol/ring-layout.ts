// A ring keeps frames in shared memory, for one writer and any number of readers.
//
//   i32      | frames | words | a lock for each frame | an ack, a lease and a stamp for each reader | the frames
//   writer     maker            everyone, atomically    that reader, and whoever takes its number
//
// An ack is 1 + the serial that its reader has shown in full, or 0 where there is no reader. A lease counts the
// readers that have had the number. A stamp is the second of wall time in which the reader last looked.

import { LIMITS } from '../limits.js';

const MOST_FRAMES = 62;
export const LOCKS = 2;
export const ACKS = LOCKS + MOST_FRAMES;
export const LEASES = ACKS + LIMITS.batchReaders;
export const STAMPS = LEASES + LIMITS.batchReaders;
export const CONTROL_WORDS = (STAMPS + LIMITS.batchReaders) / 2;

/** A reader that has not looked for this long may lose its number to a new one. */
const ABSENT_SECONDS = 2;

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

export const secondNow = (): number => (Date.now() / 1000) | 0;

/** A reader's place in a ring. It is the reader's for as long as the ring has the same lease there. */
export interface Seat {
  readonly number: number;
  readonly lease: number;
}

/**
 * Takes a free reader's number. If there is none, it takes that of a reader that has not looked for long, or is
 * more than `patience` frames behind the page. Such a reader may have been terminated.
 */
export function takeSeat(buffer: SharedArrayBuffer, patience: number): Seat | undefined {
  const control = new Int32Array(buffer);
  const pageAck = control[ACKS];
  const isAbsent = (number: number): boolean =>
    ((pageAck - control[ACKS + number]) | 0) > patience ||
    Math.abs((secondNow() - control[STAMPS + number]) | 0) > ABSENT_SECONDS;
  for (const mayTake of [(number: number) => !control[ACKS + number], isAbsent]) {
    for (let number = 1; number < LIMITS.batchReaders; number++) {
      const lease = Atomics.load(control, LEASES + number) + 1;
      if (!mayTake(number)) continue;
      if (Atomics.compareExchange(control, LEASES + number, lease - 1, lease) !== lease - 1)
        continue;
      control[STAMPS + number] = secondNow();
      Atomics.store(control, ACKS + number, pageAck);
      return { number, lease };
    }
  }
  return undefined;
}
