export type Numbers = Float32Array | Float64Array;

export const TICK_MS = 1000 / 60;
/** The reader holds two frames while the worker writes a later one. */
export const SLOTS = 4;

/** Indices into the Int32Array of counters. */
export const TICKS = 0;
export const DROPPED = 1;
export const TICK_MICROSECONDS = 2;

export interface Job {
  /** x, y and rotation of each node in turn. A node that arrives goes back, without end. */
  from: Numbers;
  to: Numbers;
  seconds: Numbers;
  /** Shared frames, laid out like `from`. Tick n is in slot n % SLOTS. */
  slots: Numbers[];
  counters: Int32Array;
}
