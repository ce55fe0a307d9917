import { refuse } from '../../src/check.js';
import type { Core } from '../core.js';
import type { Batch, Row as PublicRow } from '../types.js';
import type { BatchSlots } from './batch-slots.js';
import type { SharedBatch } from './shared.js';

export class Row implements PublicRow {
  constructor(
    readonly batch: Batch,
    readonly index: number,
  ) {}
}

/** What users hold of a batch. */
export class BatchHandle implements Batch {
  readonly #slots: BatchSlots;
  /** The rows that were asked for, so that each is always the same object. */
  readonly #rows = new Map<number, Row>();

  constructor(
    slots: BatchSlots,
    readonly count: number,
    readonly values: Batch['values'],
  ) {
    this.#slots = slots;
  }

  slotsIn(core: Core): BatchSlots | undefined {
    return core.stages[this.#slots.stage] === this.#slots ? this.#slots : undefined;
  }

  at(index: number): Row {
    if (!(Number.isInteger(index) && index >= 0 && index < this.count))
      refuse('at', 'index', `a whole number from 0 to ${this.count - 1}`, index);
    const row = this.#rows.get(index) ?? new Row(this, index);
    this.#rows.set(index, row);
    return row;
  }

  /** The row if it was ever asked for, and so may have been paused; else the batch. */
  known(index: number): object {
    return this.#rows.get(index) ?? this;
  }

  set(values: Parameters<Batch['set']>[0]): void {
    this.#slots.fill(this.#slots.checkColumns('set', values));
  }

  share(): SharedBatch {
    return this.#slots.share();
  }

  dispose(): void {
    this.#slots.dispose();
  }
}
