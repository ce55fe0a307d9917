import { settlerFor } from '../../../src/actions/per-row.js';
import { VISIBLE } from '../../../src/channels.js';
import { checkCount, refuse, refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import * as event from '../../../src/protocol/events.js';
import { Frame } from '../../../src/protocol/frame.js';
import type { Scope } from '../../api/types.js';
import { checkColumns } from '../batch/columns.js';
import { insideOf, perKernel } from '../common/inside.js';
import { PoolStore } from './pool-store.js';
import type { Pool, RowValuesByName } from './types.js';

const WHERE = 'createPool';

const listenTo = /* @__PURE__ */ perKernel((kernel) => {
  const { fixed, byStage } = kernel.stores;
  kernel.observe({
    fired(run, value, seq) {
      const store = kernel.stores.at(run.ref);
      if (store instanceof PoolStore) store.receive(value, seq);
    },
    changesDone() {
      for (const store of fixed) if (store instanceof PoolStore) store.keepUp();
    },
    received({ newRows = [], events }) {
      for (let at = 0; at < events.length; at += event.EVENT_SIZE) {
        const store =
          events[at + event.KIND] === event.FIRED && kernel.stores.at(events[at + event.EVENT_REF]);
        if (store instanceof PoolStore)
          store.expect(events[at + event.EVENT_VALUE], events[at + event.EVENT_SEQ]);
      }
      for (const [stage, buffer, ended] of newRows)
        (byStage[stage] as PoolStore | undefined)?.shown.addAnswer(new Frame(buffer), ended);
    },
  });
  return true;
});

/**
 * Makes a pool of `capacity` rows, with the channels of `initial`, which a row starts from unless `emit` says
 * otherwise. Its rows take their time from `scope`, and it is disposed with that.
 * @example
 * const sparks = createPool(runtime, 20_000, { x: 0, y: 0, opacity: 1 });
 * sparks.emit(50, { x: 300, y: 200 }, spawn(drift(1, { speed: 200, angle: random(0, 360) }), fadeOut(1)));
 */
export function createPool<Initial extends object>(
  scope: Scope,
  capacity: number,
  initial: Initial & RowValuesByName<Initial>,
): Pool {
  const inside =
    insideOf(WHERE, scope) ?? refuse(WHERE, 'scope', 'one that is not disposed', scope);
  const { kernel } = inside;
  if (checkCount(WHERE, 'capacity', capacity, 1) > LIMITS.batchRows)
    refuseLimit(WHERE, 'batchRows');
  const columns = checkColumns(WHERE, initial, capacity, settlerFor(kernel.stores, capacity));
  listenTo(kernel);
  const store = new PoolStore(kernel, inside.scope, capacity, new Map(columns).set(VISIBLE, 1));
  return store.whole;
}
