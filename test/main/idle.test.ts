import { callFunc, delay, moveBy, repeatForever, sequence, type Runtime } from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { inBrowser, testRuntime, transports, until } from '../support/runtimes.js';
import { manualSuite, pass } from '../support/suite.js';

const manual = manualSuite();
const slide = moveBy(0.05, { x: 1 });
const collect = (globalThis as { gc?: () => void }).gc;
const realTimeout = setTimeout.bind(globalThis);

/** The timers and animation frames asked for since this call that are still to come. */
function trackTimers(): Set<unknown> {
  const pending = new Set<unknown>();
  const globals = globalThis as unknown as Record<string, (...args: unknown[]) => unknown>;
  const pairs = [
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval'],
  ];
  if (inBrowser) pairs.push(['requestAnimationFrame', 'cancelAnimationFrame']);
  for (const [set, clear] of pairs) {
    const [realSet, realClear] = [globals[set].bind(globalThis), globals[clear].bind(globalThis)];
    const key = (id: unknown) =>
      inBrowser ? `${set === 'requestAnimationFrame'} ${Number(id)}` : id;
    vi.stubGlobal(set, (callback: (now: unknown) => void, milliseconds: number) => {
      const id = realSet((now: unknown) => {
        if (set !== 'setInterval') pending.delete(key(id));
        callback(now);
      }, milliseconds);
      pending.add(key(id));
      return id;
    });
    vi.stubGlobal(clear, (id: unknown) => (pending.delete(key(id)), realClear(id)));
  }
  onTestFinished(() => void vi.unstubAllGlobals());
  return pending;
}

const ways: Record<string, (runtime: Runtime) => unknown> = {
  finished: (runtime) => runtime.playbacks()[0].finish(),
  stopped: (runtime) => runtime.stop(),
  paused: (runtime) => runtime.playbacks()[0].pause(),
};

describe.each(transports)('%s', (transport) => {
  test('with its runs finished, stopped or paused, a runtime has no timer, frame or tick', async () => {
    const pending = trackTimers();
    const sleep = (ms: number) => new Promise((resolve) => realTimeout(resolve, ms));
    const runtime = testRuntime({ transport });
    for (const [name, rest] of Object.entries(ways)) {
      const node = { x: 0 };
      runtime.run(node, moveBy(1000, { x: 1000 }));
      while (node.x === 0) await sleep(5);
      // Node has no animation frames, so there only the inline engine sets a timer on this thread.
      if (inBrowser || transport === 'inline') expect(pending.size, name).toBeGreaterThan(0);
      rest(runtime);
      // A runtime that kept working would never have 100 ms of quiet, and the test would time out.
      for (let ticks = -1; pending.size > 0 || ticks !== runtime.stats().ticks; await sleep(100)) {
        ticks = runtime.stats().ticks;
      }
    }
    const { ticks } = runtime.stats();
    await sleep(200);
    await pass(runtime, 0);
    expect(runtime.stats().droppedTicks + runtime.stats().ticks - ticks).toBeLessThan(12);
  });
});

describe.runIf(collect)('collection', () => {
  manual('ended targets, actions and callbacks can be collected', async (runtime) => {
    const signal = new AbortController().signal;
    const start = () =>
      Object.entries({
        finished() {},
        stopped: (node: object) => runtime.stop(node),
        'paused, then stopped': (node: object) => (runtime.pause(node), runtime.stop(node)),
      }).flatMap(([name, end]) => {
        const node = { x: 0 };
        const callback = () => node;
        runtime.run(node, sequence(slide, callFunc(callback)), { signal, tag: name });
        runtime.schedule(callback, { target: node, times: 1 });
        end(node);
        return [new WeakRef(node), new WeakRef(callback)];
      });
    const refs = start();
    await runtime.advance(0.125);
    expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
    await until(() => (collect?.(), refs.every((ref) => !ref.deref())));
    expect(signal.aborted).toBe(false);
  });

  manual('runs of which only the promises are kept all settle', async (runtime) => {
    let calls = 0;
    const start = () =>
      runtime.run(
        { x: 0 },
        sequence(
          delay(0.25),
          callFunc(() => calls++),
        ),
      ).finished;
    const promises = Array.from({ length: 500 }, start);
    runtime.run({ x: 0 }, repeatForever(slide));
    for (let round = 0; round < 2; round++) {
      await new Promise((resolve) => setTimeout(resolve));
      collect?.();
      await runtime.advance(0.125);
    }
    expect([new Set(await Promise.all(promises)), calls]).toEqual([new Set(['finished']), 500]);
  });
});
