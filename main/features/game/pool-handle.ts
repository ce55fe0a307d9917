import type { Action } from '../../../src/actions/action.js';
import type { SharedBatch } from '../../api/types.js';
import { StoredTarget } from '../../kernel/seams.js';
import type { Pool, PoolRow } from './types.js';

/** What a pool's handle asks of its store. */
interface PoolControls extends Pick<Pool, 'emit' | 'kill' | 'share' | 'dispose'> {
  readonly size: number;
  readonly shown: { readonly size: number };
}

const storeOf = (pool: PoolHandle): PoolControls => StoredTarget.storeOf(pool) as PoolControls;

/** What users have of a pool. */
export class PoolHandle extends StoredTarget implements Pool {
  readonly count: number;

  constructor(
    store: PoolControls,
    readonly values: Pool['values'],
  ) {
    super(store);
    this.count = store.size;
  }

  get size(): number {
    return storeOf(this).shown.size;
  }

  emit(count: number, start: object, action: Action): number {
    return storeOf(this).emit(count, start, action);
  }

  kill(indices: number | Iterable<number>): void {
    storeOf(this).kill(indices);
  }

  share(): SharedBatch {
    return storeOf(this).share();
  }

  dispose(): void {
    storeOf(this).dispose();
  }
}

/** What a callback has of a row. It leads to the pool's store, which refuses it as a target. */
export class RowOfPool extends StoredTarget implements PoolRow {
  constructor(
    readonly pool: PoolHandle,
    readonly index: number,
  ) {
    super(storeOf(pool));
  }
}
