import { casesOf, figure } from '../driver/frames.mjs';
import { attachWorker, liveBytes, sharedBytes } from '../driver/heap.mjs';
import { atMost } from '../driver/report.mjs';

const SHARING_ONE_ACTION = ['one-run', 'run-each'];

async function bothThreads(cdp, engine) {
  const page = await liveBytes(cdp);
  const worker = await liveBytes(engine);
  return {
    pageHeap: page.heap,
    workerHeap: worker.heap,
    buffers: page.buffers + worker.buffers,
    // Both threads see the same shared memory, so it is counted once.
    shared: await sharedBytes(engine),
  };
}

export const memory = {
  title: 'Bytes a running node, less the target itself',
  sizes: [100_000],
  smokeSizes: [2000],
  columns: {
    name: 'started as',
    size: 'nodes',
    bytes: 'total',
    pageHeap: 'page heap',
    workerHeap: 'worker heap',
    buffers: 'array buffers',
    shared: 'shared',
  },
  cases: (sizes) => casesOf([...SHARING_ONE_ACTION, 'action-each'], sizes),
  async measure({ cdp, probe }, { name, size }) {
    const call = probe('frames');
    await call('prepare', 'memory', name, size);
    const engine = await attachWorker(cdp);
    const before = await bothThreads(cdp, engine);
    await call('start');
    await call('coast', { seconds: 0.3, frames: 10 });
    const after = await bothThreads(cdp, engine);
    await call('verify');
    if (after.shared === 0) throw new Error('The heap snapshot shows no shared memory.');
    const parts = Object.keys(after).map((part) => [part, (after[part] - before[part]) / size]);
    return {
      bytes: parts.reduce((sum, [, bytes]) => sum + bytes, 0),
      ...Object.fromEntries(parts),
    };
  },
  targets: (rows, [size]) =>
    SHARING_ONE_ACTION.map((name) =>
      atMost(`${name}: bytes a node`, figure(rows, name, size, 'bytes'), 400),
    ),
};
