import { refuse } from '../../../src/check.js';
import type { Batch, Row, SharedBatch } from '../../api/types.js';
import { StoredTarget } from '../../kernel/seams.js';

/** What a batch's handle asks of its store. */
interface BatchControls {
  readonly size: number;
  /** The rows that were asked for, so that each is always the same object. */
  readonly rows: Map<number, RowHandle>;
  prepareSet(values: unknown): { apply(): void };
  share(): SharedBatch;
  dispose(): void;
}

const storeOf = (batch: BatchHandle): BatchControls => StoredTarget.storeOf(batch) as BatchControls;

/** What users have of a row. */
export class RowHandle extends StoredTarget implements Row {
  constructor(
    readonly batch: BatchHandle,
    readonly index: number,
  ) {
    super(storeOf(batch));
  }
}

/** What users have of a batch. */
export class BatchHandle extends StoredTarget implements Batch {
  readonly count: number;

  constructor(
    store: BatchControls,
    readonly values: Batch['values'],
  ) {
    super(store);
    this.count = store.size;
  }

  at(index: number): RowHandle {
    const { rows, size } = storeOf(this);
    if (!(Number.isInteger(index) && index >= 0 && index < size))
      refuse('at', 'index', `a whole number from 0 to ${size - 1}`, index);
    const row = rows.get(index) ?? new RowHandle(StoredTarget.identityOf(this), index);
    rows.set(index, row);
    return row;
  }

  set(values: Parameters<Batch['set']>[0]): void {
    storeOf(this).prepareSet(values).apply();
  }

  share(): SharedBatch {
    return storeOf(this).share();
  }

  dispose(): void {
    storeOf(this).dispose();
  }
}
