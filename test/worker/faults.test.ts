import { callFunc, moveBy, repeat, sequence } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { inBrowser, stall, testRuntime, until, workerTransports } from '../support/runtimes.js';
import { pass } from '../support/suite.js';
import { gameWorker, offsetWorker, olderWorker } from './fixtures/start.js';
import { glide, moving } from './moving.js';

/** A block of 1.5 s is 30 ticks past the cap of 1 s, less the ticks at its two ends. */
const PAST_THE_CAP = 28;

describe.each(workerTransports)('%s', (transport) => {
  test('a worker of another version is refused, with both versions named', async () => {
    const runtime = testRuntime({ transport, worker: olderWorker, onError() {} });
    const playback = runtime.run({ x: 0 }, glide);
    await expect(runtime.ready).rejects.toThrow(/version 0\.0\.0.*version \d/);
    expect(await playback.finished).toBe('stopped');
  });

  test('an uncaught error in the worker is reported once', async () => {
    const { runtime, playback, errors, tell } = await moving({ transport });
    tell('throw');
    await until(() => errors.length > 0);
    await pass(runtime);
    expect(errors).toEqual([expect.stringContaining('a fault in the worker')]);
    // Node ends such a worker. A browser lets it live.
    expect(playback.state).toBe(inBrowser ? 'running' : 'stopped');
  });

  test('an error whose cause cannot be cloned is reported, and the engine goes on', async () => {
    const { runtime, playback, errors, tell } = await moving({ transport });
    tell('uncloneableUpdate');
    await until(() => errors.length > 0);
    await pass(runtime);
    expect([errors, playback.state]).toEqual([['a fault with a function in it'], 'running']);
  });

  test.each(['offset', 'clockForward', 'clockBack'])(
    'an hour on its clock (%s) gives no jump or stall',
    async (fault) => {
      const worker = fault === 'offset' ? offsetWorker : gameWorker;
      const { runtime, node, tell, elapsed } = await moving({ transport, worker });
      if (fault !== 'offset') await tell(fault).finished;
      await pass(runtime);
      const { x } = node;
      const count = node.writes.length;
      await until(() => node.x > x + 100 && node.writes.length > count + 4);
      expect(node.x).toBeLessThan(elapsed() + 1000);
      expect(node.writes).toEqual(node.writes.toSorted((a, b) => a - b));
    },
  );

  test('a late worker makes up its ticks in order; past the cap it drops and counts them', async () => {
    const { runtime, node, tell, elapsed } = await moving({ transport });
    const seen: number[] = [];
    runtime.schedule((dt) => seen.push(dt));
    await tell('longBlock').finished;
    await pass(runtime);
    const { droppedTicks } = runtime.stats();
    expect(droppedTicks).toBeGreaterThanOrEqual(PAST_THE_CAP);
    expect(node.x + (droppedTicks * 1000) / 60).toBeLessThan(elapsed() + 100);
    // The first call counts from `schedule`, which falls between two ticks.
    expect(seen.slice(1).filter((dt) => Math.abs(dt - 1 / 60) > 1e-9)).toEqual([]);
    // A loaded machine can make any one block a long one.
    for (let dropped = -1; dropped !== runtime.stats().droppedTicks;) {
      dropped = runtime.stats().droppedTicks;
      await tell('shortBlock').finished;
      await pass(runtime);
    }
  });
});

test('the inline engine drops the ticks past the cap, and loses no lap', async () => {
  const runtime = testRuntime({ transport: 'inline' });
  const node = { x: 0 };
  let calls = 0;
  const lap = sequence(
    moveBy(0.05, { x: 1 }),
    callFunc(() => calls++),
  );
  const playback = runtime.run(node, repeat(lap, 12));
  await until(() => node.x > 0);
  stall(1500);
  await playback.finished;
  expect([node.x, calls, runtime.stats().droppedTicks >= PAST_THE_CAP]).toEqual([12, 12, true]);
});
