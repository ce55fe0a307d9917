import { attachBatch, delay, ease, moveBy, moveTo, perRow, repeatForever } from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  inBrowser,
  manualRuntime,
  testRuntime,
  transports,
  until,
  workerTransports,
} from '../../support/runtimes.js';
import { findTear, seeded } from './frames.js';
import { startThread } from './threads.js';

const floats = (...values) => Float32Array.from(values);
const drift = repeatForever(moveBy(1, { x: 64, y: 64 }));
const seeds = inBrowser ? [1] : [1, 2, 3];
const patiently = { timeout: 25_000, interval: 5 };

function attach(batch) {
  const shared = batch.share();
  const reader = attachBatch(shared);
  onTestFinished(() => reader.dispose());
  return reader;
}

function shows(reader, values) {
  return vi.waitFor(() => {
    reader.update();
    expect(reader.values).toEqual(values);
  }, patiently);
}

async function watchInThread(batch, seed, progress?) {
  const thread = await startThread(new URL('./reader.worker.js', import.meta.url));
  const shared = batch.share();
  await thread.ask({ type: 'watch', shared, seed, progress }, shared.transfer);
  return {
    report: () => thread.ask({ type: 'report' }),
    leave: () => thread.ask({ type: 'leave' }),
  };
}

test('attachBatch refuses what share did not make', () => {
  for (const wrong of [undefined, {}, { count: 3 }]) {
    expect(() => attachBatch(wrong)).toThrow(/attachBatch/);
  }
});

describe.each(transports)('on the %s transport', (transport) => {
  test('a reader follows runs and sets, in the same arrays', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: floats(1, 2), heat: 5 });
    const reader = attach(batch);
    const { x } = reader.values;
    expect(reader.count).toBe(2);
    await shows(reader, { x: floats(1, 2), heat: floats(5, 5) });
    runtime.run(batch, moveBy(1, { x: perRow(floats(10, 20)) }));
    await runtime.advance(0.5);
    await shows(reader, { x: floats(6, 12), heat: floats(5, 5) });
    expect(reader.update()).toBe(false);
    batch.set({ heat: floats(8, 9) });
    await runtime.advance(0.5);
    await shows(reader, { x: floats(11, 22), heat: floats(8, 9) });
    expect(reader.values.x).toBe(x);
  });

  test('a late reader, an idle one and one that leaves do not disturb each other', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(1, { x: 0, y: 0 });
    const [idle, leaving] = [attach(batch), attach(batch)];
    runtime.run(batch, moveBy(0.25, { y: 7 }));
    runtime.run(batch, moveBy(2, { x: 128 }));
    await runtime.advance(1);
    await shows(leaving, { x: floats(64), y: floats(7) });
    leaving.dispose();
    const late = attach(batch);
    await shows(late, { x: floats(64), y: floats(7) });
    await runtime.advance(1);
    for (const reader of [late, idle]) await shows(reader, { x: floats(128), y: floats(7) });
    expect(batch.values).toEqual(late.values);
    expect([leaving.update(), ...leaving.values.x]).toEqual([false, 64]);
  });

  test('a reader keeps its last frame when the batch is disposed', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(1, { x: 0, y: 0 });
    const reader = attach(batch);
    runtime.run(batch, drift);
    await runtime.advance(0.5);
    await shows(reader, { x: floats(32), y: floats(32) });
    batch.dispose();
    runtime.run(runtime.batch(1, { x: -500, y: -500 }), drift);
    await runtime.advance(0.5);
    reader.update();
    expect(reader.values).toEqual({ x: floats(32), y: floats(32) });
  });

  test('a reader interpolates between ticks', async () => {
    const runtime = testRuntime({ transport, tickRate: 8 });
    const batch = runtime.batch(1, { x: 0, y: 0 });
    const reader = attach(batch);
    runtime.run(batch, drift);
    const seen = [];
    // A tick moves 8, so only interpolation gives anything but a multiple of 8.
    await until(() => {
      if (reader.update()) seen.push(reader.values.x[0]);
      return seen.filter((x) => x % 8 !== 0).length >= 30;
    });
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  });

  test.each(seeds)('no reader sees a torn frame (seed %i)', { timeout: 120_000 }, async (seed) => {
    const runtime = testRuntime({ transport, tickRate: 120 });
    const batch = runtime.batch(2000, { x: 0, y: 0 });
    const readers = await Promise.all([0, 1].map((i) => watchInThread(batch, seed * 10 + i)));
    const reports = () => Promise.all(readers.map((reader) => reader.report()));
    const random = seeded(seed);
    const both = (value) => ({ x: value, y: value });
    // Runs that piled up on a slow machine would slow the engine further.
    const only = (tag) => ({ tag, replace: true });
    const commands = [
      () => batch.set(both(random() * 1000)),
      () =>
        runtime.run(
          batch,
          ease(moveTo(random() / 10, both(random() * 1000)), 'backOut'),
          only('to'),
        ),
      () => runtime.run(batch, moveBy(random() / 10, both(random() * 100)), only('by')),
      () => runtime.run(batch, drift, only('drift')),
      () => {
        runtime.pause(batch);
        runtime.resume(batch);
      },
      () => (runtime.timeScale = 0.5 + random() * 2),
      () => runtime.batch(1 + Math.floor(random() * 5000), both(-1)).dispose(),
    ];
    runtime.run(batch, drift, only('drift'));
    for (let sent = 0; sent < 60 || (await reports()).some(({ frames }) => frames < 150); sent++) {
      commands[Math.floor(random() * commands.length)]();
      await new Promise((resolve) => setTimeout(resolve, random() * 12));
      // Commands go no faster than the engine takes them, however slow the machine.
      if (sent % 4 === 0) await runtime.play(delay(0)).finished;
      runtime.apply();
      expect(findTear(batch.values)).toBeUndefined();
    }
    runtime.stop();
    batch.set(both(-7));
    await vi.waitFor(
      async () => expect((await reports()).map(({ x }) => x)).toEqual([-7, -7]),
      patiently,
    );
    expect((await reports()).flatMap(({ tears }) => tears)).toEqual([]);
    await Promise.all(readers.map((reader) => reader.leave()));
  });
});

// Only shared memory lets a blocked thread watch another's progress.
describe.runIf(transports.includes('shared'))('while this thread is blocked', () => {
  // WebKit passes messages between workers through the page's thread.
  const agent = globalThis.navigator?.userAgent ?? '';
  const routesThroughPage = /AppleWebKit/.test(agent) && !/Chrome/.test(agent);
  const independent = routesThroughPage ? ['shared'] : workerTransports;

  test.each(independent)(
    'a reader’s thread gets new frames on the %s transport',
    async (transport) => {
      const runtime = testRuntime({ transport });
      const batch = runtime.batch(100, { x: 0, y: 0 });
      const progress = new Int32Array(new SharedArrayBuffer(4));
      await watchInThread(batch, 1, progress);
      runtime.run(batch, drift);
      await until(() => Atomics.load(progress, 0) > 3);
      const goal = Atomics.load(progress, 0) + 60;
      const deadline = performance.now() + 20_000;
      while (Atomics.load(progress, 0) < goal && performance.now() < deadline);
      expect(Atomics.load(progress, 0)).toBeGreaterThanOrEqual(goal);
    },
  );
});
