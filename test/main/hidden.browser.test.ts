import { callFunc, delay, moveBy, repeatForever, sequence } from 'tickwright';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { testRuntime, transports, until } from '../support/runtimes.js';
import { pass } from '../support/suite.js';

// A headless page cannot be hidden, so this does to the page what hiding does: the document says
// so, and animation frames wait until it shows again.
let hidden = false;
const waiting = new Map<number, FrameRequestCallback>();
const requestFrame = requestAnimationFrame.bind(window);
const cancelFrame = cancelAnimationFrame.bind(window);

function setHidden(value: boolean) {
  hidden = value;
  document.dispatchEvent(new Event('visibilitychange'));
  if (hidden) return;
  for (const callback of waiting.values()) requestFrame(callback);
  waiting.clear();
}

beforeEach(() => {
  vi.spyOn(document, 'hidden', 'get').mockImplementation(() => hidden);
  vi.spyOn(document, 'visibilityState', 'get').mockImplementation(() =>
    hidden ? 'hidden' : 'visible',
  );
  vi.stubGlobal('requestAnimationFrame', (callback: FrameRequestCallback) => {
    const id = requestFrame((now) => (hidden ? waiting.set(id, callback) : callback(now)));
    return id;
  });
  vi.stubGlobal('cancelAnimationFrame', (id: number) => waiting.delete(id) || cancelFrame(id));
});

afterEach(() => {
  setHidden(false);
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** Time passes on another runtime, because the one under test may be holding still. */
const wait = (seconds: number) => pass(testRuntime({ transport: 'inline' }), seconds);
const loop = repeatForever(moveBy(0.1, { x: 100 }));

describe.each(transports)('in a hidden tab (%s)', (transport) => {
  test('a callback arrives once with no frame, and sees the end value', async () => {
    const runtime = testRuntime({ transport });
    const node = { x: 0 };
    const seen: number[] = [];
    setHidden(true);
    const action = sequence(
      moveBy(0.1, { x: 9 }),
      callFunc(() => seen.push(node.x)),
    );
    await runtime.run(node, action).finished;
    expect(seen).toEqual([9]);
  });

  test("whenHidden: 'pause' holds time, callbacks and timers until the page shows", async () => {
    const runtime = testRuntime({ transport, whenHidden: 'pause' });
    await runtime.ready;
    let calls = 0;
    setHidden(true);
    runtime.schedule(() => calls++, { interval: 0.02, times: 1 });
    const playback = runtime.play(
      sequence(
        delay(0.05),
        callFunc(() => calls++),
      ),
    );
    await wait(0.15);
    expect([calls, playback.time]).toEqual([0, 0]);
    setHidden(false);
    await playback.finished;
    expect(calls).toBe(2);
  });

  test.each(['continue', 'pause'] as const)(
    '%s: loops keep their spacing and phase',
    async (whenHidden) => {
      const runtime = testRuntime({ transport, whenHidden });
      const nodes = [{ x: 0 }, { x: 0 }, { x: 0 }];
      const held = { x: 0 };
      nodes.forEach((node, i) => runtime.run(node, sequence(delay(i * 0.02), loop)));
      const paused = runtime.run(held, loop);
      await until(() => nodes[2]!.x > 0);
      paused.pause();
      const [shown, phase] = [nodes[0]!.x, held.x];
      setHidden(true);
      await wait(0.2);
      setHidden(false);
      await until(() => nodes[0]!.x > shown + 50);
      expect(nodes[0]!.x - nodes[1]!.x).toBeCloseTo(20, 3);
      expect(nodes[1]!.x - nodes[2]!.x).toBeCloseTo(20, 3);
      expect(held.x).toBeCloseTo(phase, 3);
      paused.resume();
      await until(() => held.x > phase + 100);
    },
  );
});
