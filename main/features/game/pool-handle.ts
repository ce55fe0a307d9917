import type { SharedBatch } from '../../api/types.js';
import { StoredTarget } from '../../kernel/seams.js';
import type { Pool } from './types.js';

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

  emit(...given: Parameters<Pool['emit']>): number {
    return storeOf(this).emit(...given);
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
