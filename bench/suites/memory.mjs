import { casesOf, figure } from '../driver/frames.mjs';
import { attachWorker, watchMemory } from '../driver/heap.mjs';
import { atMost } from '../driver/report.mjs';

const SHARING_ONE_ACTION = ['one-run', 'run-each'];

export async function watchBothThreads(cdp) {
  const pageBytes = await watchMemory(cdp);
  const workerBytes = await watchMemory(await attachWorker(cdp));
  return async () => {
    const page = await pageBytes();
    const worker = await workerBytes();
    return {
      pageHeap: page.heap,
      workerHeap: worker.heap,
      buffers: page.buffers + worker.buffers,
      shared: page.shared + worker.shared,
    };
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
    const liveBytes = await watchBothThreads(cdp);
    const before = await liveBytes();
    await call('start');
    await call('coast', { seconds: 0.3, frames: 10 });
    const after = await liveBytes();
    await call('verify');
    if (after.shared === 0) throw new Error('No new shared memory was seen.');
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
