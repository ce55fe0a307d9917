import { checkCount, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { BLINK } from '../../../src/protocol/ops.js';
import type { Runtime } from '../../api/types.js';
import type { Kernel } from '../../kernel/seams.js';
import { BatchStore } from './batch-store.js';
import { checkColumns } from './columns.js';
import type { RowWriter } from './row-writer.js';

/** Returns `runtime.batch`. If `shared`, the frames of its batches go through shared memory. */
export function installBatches(
  kernel: Kernel,
  shared: boolean,
  rowWriterClass: () => typeof RowWriter,
): Runtime['batch'] {
  const batches = (): BatchStore[] =>
    [...kernel.stores.fixed].filter((store) => store instanceof BatchStore);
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
    const columns = checkColumns('batch', initial, count);
    return new BatchStore(kernel, rowWriterClass, count, columns, shared).whole;
  };
}
