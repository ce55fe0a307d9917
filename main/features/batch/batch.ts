import { settlerFor } from '../../../src/actions/per-row.js';
import { checkCount, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { BLINK } from '../../../src/protocol/ops.js';
import type { Runtime } from '../../api/types.js';
import type { Kernel } from '../../kernel/seams.js';
import { BatchStore } from './batch-store.js';
import { ColumnStore } from './column-store.js';
import { checkColumns } from './columns.js';
import type { RowWriter } from './row-writer.js';

/** Returns `runtime.batch`. It looks after the readers of pools too. */
export function installBatches(
  kernel: Kernel,
  rowWriterClass: () => typeof RowWriter,
): Runtime['batch'] {
  const batches = (): ColumnStore[] =>
    [...kernel.stores.fixed].filter((store) => store instanceof ColumnStore);
  kernel.observe({
    engineLost: () => batches().forEach((store) => store.joinNewEngine()),
    closed: () => batches().forEach(({ readers }) => readers.close()),
    released(store, slot, { run }) {
      if (store instanceof BatchStore && slot === store.crowd && run.hasOp(BLINK))
        store.endCrowdBlink();
    },
  });
  return (count, initial) => {
    if (checkCount('batch', 'count', count, 1) > LIMITS.batchRows)
      refuseLimit('batch', 'batchRows');
    const columns = checkColumns('batch', initial, count, settlerFor(kernel.stores, count));
    return new BatchStore(kernel, rowWriterClass, count, columns).whole;
  };
}
