/** The sizes past which a call is refused, each far above real use. */
export const LIMITS = {
  /** Actions inside actions, and scopes inside scopes. */
  nesting: 500,
  /** Parts of one action, counting a part each time it is used. */
  actionParts: 1_000_000,
  /** Targets that runs hold at one time. */
  nodes: 4_000_000,
  batchRows: 8_000_000,
  /** Readers that one batch has at one time. */
  batchReaders: 64,
  /** Points of a spline or a path, and values of one key in `keyframes`. */
  pathPoints: 1_000_000,
  /** Laps of repeats and firings of a timer that one target of a run passes in one tick or seek. */
  lapsPerTick: 1_000_000,
  callbacksPerTick: 2_000_000,
  /** Distinct property names that are ever animated. */
  channelNames: 100_000,
  /** The size of any number given to a builder or read from a target. */
  magnitude: 1e30,
} as const;
