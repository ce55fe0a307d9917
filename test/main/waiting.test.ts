import { callFunc, delay, moveBy, repeatForever, rotateBy, sequence } from 'tickwright';
import type { Runtime } from 'tickwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inBrowser, testRuntime, transports, until } from '../support/runtimes.js';
import { pass } from '../support/suite.js';

/** Waits until the engine has gone for a quarter of a second without a tick, which one that does not rest never does. */
async function rests(runtime: Runtime): Promise<void> {
  let ticks = -1;
  let since = 0;
  await until(() => {
    if (ticks !== (ticks = runtime.stats().ticks)) since = performance.now();
    return performance.now() - since > 250;
  });
}

const perTransport = (body: (runtime: Runtime) => Promise<void>) => async () => {
  await Promise.all(transports.map((transport) => body(testRuntime({ transport }))));
};

test(
  'timers cost a few ticks each, and fire on time',
  perTransport(async (runtime) => {
    await pass(runtime);
    // A timer that was set straight after that ending would count from the ending, and not from `began`.
    await rests(runtime);
    const { ticks } = runtime.stats();
    const began = performance.now();
    const firings: number[] = [];
    runtime.schedule(() => {}, { delay: 3600 });
    runtime.schedule(() => firings.push(performance.now() - began), { interval: 0.6, times: 2 });
    await until(() => firings.length === 2);
    expect(firings[0]).toBeGreaterThan(590);
    expect(firings[1]).toBeGreaterThan(1190);
    // Ticking all the time would take 72.
    expect(runtime.stats().ticks - ticks).toBeLessThan(36);
    expect(runtime.stats().droppedTicks).toBe(0);
  }),
);

test(
  'a streamed run that waits needs no tick and no frame, and keeps its time',
  perTransport(async (runtime) => {
    const node = { x: 0 };
    await runtime.ready;
    const began = performance.now();
    const playback = runtime.run(
      node,
      sequence(moveBy(0.05, { x: 1 }), delay(3600), moveBy(1, { x: 1 })),
    );
    await until(() => node.x === 1);
    await rests(runtime);
    expect(playback.time).toBeGreaterThan(0.25);
    playback.pause();
    const { time } = playback;
    expect(time).toBeGreaterThan(0.25);
    expect(time).toBeLessThan((performance.now() - began) / 1000 + 0.02);
    playback.seek(3599.2);
    playback.resume();
    const seen = new Set<number>();
    await until(() => seen.add(node.x).has(2));
    expect(await playback.finished).toBe('finished');
    expect([...seen]).toEqual([...seen].toSorted((a, b) => a - b));
    expect(seen.size).toBeGreaterThan(3);
  }),
);

test.runIf(inBrowser)(
  'a spinner on the compositor, or a wait, needs no tick and no frame',
  async () => {
    const runtime = testRuntime();
    const element = document.body.appendChild(document.createElement('div'));
    onTestFinished(() => element.remove());
    let calls = 0;
    const spinner = runtime.run(element, repeatForever(rotateBy(1, 360)));
    await spinner.ready;
    await rests(runtime);
    runtime.run(
      element,
      sequence(
        delay(0.4),
        callFunc(() => calls++),
      ),
    );
    await until(() => calls === 1);
    spinner.stop();
    expect(runtime.get(element, 'rotation')).toBeCloseTo(360 * spinner.time, 0);
    expect(spinner.time).toBeGreaterThan(0.65);

    runtime.run({ x: 0 }, sequence(delay(3600), moveBy(1, { x: 1 })));
    await rests(runtime);
    const frames = vi.spyOn(globalThis, 'requestAnimationFrame');
    onTestFinished(() => frames.mockRestore());
    await rests(runtime);
    expect(frames.mock.calls.length).toBeLessThan(5);
  },
);
