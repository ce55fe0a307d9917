// A run that shows nothing asks for no frames, and must know its time all the same.
import { delay, moveBy, type RuntimeOptions } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../support/runtimes.js';
import { offsetWorker } from '../worker/fixtures/start.js';

/** Pauses and resumes a timer of 1 s after 0.8 s, beside one of 1.5 s that is left alone. */
async function pausedTimer(options: RuntimeOptions, justBeforePause = (_runtime) => {}) {
  const runtime = testRuntime(options);
  await runtime.ready;
  const start = performance.now();
  const fired: [name: string, ms: number][] = [];
  const timerOf = (name: string, delay: number) =>
    runtime.schedule(() => fired.push([name, performance.now() - start]), { delay, times: 1 });
  const timer = timerOf('paused', 1);
  timerOf('left alone', 1.5);
  await until(() => performance.now() - start > 800);
  justBeforePause(runtime);
  timer.pause();
  timer.resume();
  await until(() => fired.length === 2);
  return fired;
}

test('a timer that is paused and resumed while nothing is streamed keeps its time', async () => {
  const cases = transports.flatMap((transport) => [
    pausedTimer({ transport }),
    pausedTimer({ transport, autoApply: false }),
    pausedTimer({ transport }, (runtime) => runtime.run({ x: 0 }, moveBy(9, { x: 1 }))),
  ]);
  for (const [[first, ms]] of await Promise.all(cases)) {
    expect(first).toBe('paused');
    expect(ms).toBeGreaterThan(1000 - 1000 / 60);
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
    await until(() => playback.time > 0.15);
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
