// A run that shows nothing asks for no frames, and must know its time all the same.
import { delay, moveBy, type RuntimeOptions } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../support/runtimes.js';
import { offsetWorker } from '../worker/fixtures/start.js';

/** A loaded machine is late by this much. The fault was 500 ms. */
const SLACK_MS = 300;

/** Pauses and resumes a timer of 0.6 s after 0.5 s, and gives the ms from its start to its firing. */
async function pausedTimer(options: RuntimeOptions, justBeforePause = (_runtime) => {}) {
  const runtime = testRuntime(options);
  await runtime.ready;
  const start = performance.now();
  let firedAt = 0;
  const timer = runtime.schedule(() => (firedAt = performance.now()), { delay: 0.6, times: 1 });
  await until(() => performance.now() - start > 500);
  justBeforePause(runtime);
  timer.pause();
  timer.resume();
  await until(() => firedAt > 0);
  return firedAt - start;
}

test('a timer that is paused and resumed while nothing is streamed keeps its time', async () => {
  const cases = transports.flatMap((transport) => [
    pausedTimer({ transport }),
    pausedTimer({ transport, autoApply: false }),
    pausedTimer({ transport }, (runtime) => runtime.run({ x: 0 }, moveBy(9, { x: 1 }))),
  ]);
  for (const ms of await Promise.all(cases)) {
    expect(ms).toBeGreaterThan(600 - 1000 / 60);
    expect(ms).toBeLessThan(600 + SLACK_MS);
  }
});

describe.each<[string, RuntimeOptions]>([
  ...transports.map((transport): [string, RuntimeOptions] => [transport, { transport }]),
  ['a worker whose clock is an hour off', { worker: offsetWorker }],
])('%s', (_, options) => {
  test("a delay's time passes with the wall clock, and holds while it is paused", async () => {
    const runtime = testRuntime(options);
    await runtime.ready;
    const start = performance.now();
    const playback = runtime.play(delay(10_000));
    await until(() => playback.time > 0.15 || performance.now() - start > 150 + SLACK_MS);
    expect(playback.time).toBeGreaterThan(0.15);
    expect(playback.time * 1000).toBeLessThan(performance.now() - start + 1000 / 60);
    playback.pause();
    const { time } = playback;
    await runtime.play(delay(0.05)).finished;
    expect(playback.time).toBe(time);
  });
});

test('a run that ends before it starts has time 0, whatever other runs are doing', async () => {
  const runtime = manualRuntime('inline');
  runtime.run({ x: 0 }, moveBy(2, { x: 1 }));
  await runtime.advance(0.5);
  const aborted = runtime.run({ x: 0 }, moveBy(2, { x: 1 }), { signal: AbortSignal.abort() });
  await runtime.advance(0.5);
  expect([aborted.state, aborted.time, aborted.duration]).toEqual(['stopped', 0, 2]);
  runtime.dispose();
  expect(runtime.run({ x: 0 }, moveBy(2, { x: 1 })).time).toBe(0);
});
