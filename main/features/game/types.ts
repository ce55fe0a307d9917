import type { Action } from '../../../src/actions/action.js';
import type { PerRow } from '../../../src/actions/per-row.js';
import type { SharedBatch } from '../../api/types.js';

/** Values by channel: one number for all the rows, a `random`, or a number for each. */
export type RowValuesByName<Given> = {
  readonly [Name in keyof Given]: number | ArrayLike<number> | PerRow;
};

/**
 * Rows that come and go: bullets, sparks, coins. A row is alive for as long as its action runs.
 * @example
 * const bullets = createPool(runtime, 5000, { x: 0, y: 0 });
 * bullets.emit(1, { x: ship.x, y: ship.y }, moveBy(1, { y: -800 }));
 */
export interface Pool {
  /** The number of rows, alive or free. */
  readonly count: number;
  /** The number of rows that are alive in `values`. */
  readonly size: number;
  /** Read-only. The same arrays each frame. There is always a `visible`, which is 0 for a free row. */
  readonly values: Readonly<Record<string, Float32Array>>;
  /** Starts an action on `count` free rows, from some values, and returns how many there was room for. */
  emit<Start extends object>(
    count: number,
    start: Start & RowValuesByName<Start>,
    action: Action,
  ): number;
  /** Frees rows at once, as they are in `values`. A row that is free there is left alone. */
  kill(indices: number | Iterable<number>): void;
  /** Adds a reader: post the result, with its `transfer` list, and give it to `attachBatch`. */
  share(): SharedBatch;
  /** Stops its emitters, and frees its memory. */
  dispose(): void;
}

/**
 * What a `callFunc` in the action of a pool's row is given.
 * @example callFunc(({ pool, index }: PoolRow) => explode(pool.values.x[index], pool.values.y[index]));
 */
export interface PoolRow {
  readonly pool: Pool;
  readonly index: number;
}
