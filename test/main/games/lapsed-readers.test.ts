import { attachBatch, fadeTo, moveBy, repeatForever, spawn } from 'tickwright';
import { describe, expect, onTestFinished, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';
import { startThread } from './threads.js';

const drift = repeatForever(moveBy(1, { x: 64, y: 64 }));

describe.each(transports)('on the %s transport', (transport) => {
  test('a reader that has long stopped reading gets every value when it reads again', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(9000, { x: 0, y: 0, opacity: 1 });
    const unattached = batch.share();
    const idle = attachBatch(batch.share());
    runtime.run(batch, spawn(moveBy(0.1, { x: 3 }), fadeTo(0.1, -1)));
    runtime.run(batch.at(5000), moveBy(0.2, { y: 4 }));
    runtime.run(batch.at(1), drift);
    for (let step = 0; step < 80; step++) await runtime.step();
    for (const reader of [idle, attachBatch(unattached)]) {
      onTestFinished(() => reader.dispose());
      await until(() => (reader.update(), reader.values.y[1] === batch.values.y[1]));
      expect(reader.values).toEqual(batch.values);
      await runtime.step();
      await until(() => (reader.update(), reader.values.y[1] === batch.values.y[1]));
    }
    expect([batch.values.x[8999], batch.values.y[5000], batch.values.opacity[0]]).toEqual([
      3, 4, 0,
    ]);
  });

  test('readers that are never disposed do not use up the limit', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(1, { x: 0, y: 0 });
    const first = attachBatch(batch.share());
    onTestFinished(() => first.dispose());
    runtime.run(batch, drift);
    for (let round = 0; round < 3; round++) {
      for (let count = 0; count < 40; count++) batch.share();
      await runtime.step(40);
    }
    await until(() => (first.update(), first.values.x[0] === batch.values.x[0]));
    expect(first.values.x[0]).toBe(119);
  });
});

test.runIf(transports.includes('shared'))(
  'readers that are terminated in the middle of a frame do not freeze the batch',
  async () => {
    const runtime = testRuntime({ transport: 'shared' });
    const batch = runtime.batch(100, { x: 0, y: 0 });
    runtime.run(batch, drift);
    const locks = new Int32Array(new SharedArrayBuffer(4));
    // A ring has four frames.
    for (let count = 1; count <= 5; count++) {
      const thread = await startThread(new URL('./reader.worker.js', import.meta.url));
      const shared = batch.share();
      await thread.ask({ type: 'hangInFrame', shared, locks }, shared.transfer);
      await until(() => Atomics.load(locks, 0) === count);
      thread.terminate();
    }
    const reader = attachBatch(batch.share());
    onTestFinished(() => reader.dispose());
    const goal = batch.values.x[0] + 16;
    await until(() => (reader.update(), Math.min(batch.values.x[0], reader.values.x[0]) > goal));
    expect(new Set(reader.values.x).size).toBe(1);
  },
);
