import { callFunc, delay, moveBy, repeat, sequence, targeted } from 'tickwright';
import type { Playback, Target } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { stall, testRuntime, transports, until } from '../support/runtimes.js';
import { manualSuite, suite } from '../support/suite.js';

const manual = manualSuite();
const live = suite({});
const undrawn = suite({ autoApply: false });

describe('callbacks', () => {
  manual('get their target, after their whole tick', async (runtime) => {
    const [first, later] = [{ x: 0 }, { x: 0 }];
    const seen: [Target, number][] = [];
    const look = callFunc((target) => seen.push([target, later.x]));
    runtime.run(first, sequence(delay(0.5), look, targeted(later, look)));
    runtime.run(later, moveBy(1, { x: 100 }));
    await runtime.advance(1);
    expect(seen).toEqual([
      [first, 50],
      [later, 50],
    ]);
  });

  manual('one that throws is reported and stops nothing', async (runtime, errors) => {
    const node = { x: 0 };
    const error = new Error('from a callback');
    let calls = 0;
    const fail = callFunc(() => {
      throw error;
    });
    const action = sequence(
      fail,
      callFunc(() => calls++),
      moveBy(0.25, { x: 1 }),
    );
    const playback = runtime.run(node, action);
    await runtime.advance(0.25);
    expect([errors.splice(0), calls, node.x, playback.state]).toEqual([[error], 1, 1, 'finished']);
  });

  live('are never early, and see values at least as new as their tick', async (runtime) => {
    const node = { x: 0 };
    const start = performance.now();
    const seen: { x: number; ms: number }[] = [];
    const look = callFunc(() => seen.push({ x: node.x, ms: performance.now() - start }));
    await runtime.run(node, repeat(sequence(moveBy(0.04, { x: 40 }), look), 5)).finished;
    expect(seen).toHaveLength(5);
    seen.forEach(({ x, ms }, lap) => {
      expect(x).toBeGreaterThanOrEqual(40 * (lap + 1) - 1e-6);
      expect(ms).toBeGreaterThanOrEqual(40 * (lap + 1) - 1);
    });
  });

  undrawn('and end values need no frame', async (runtime) => {
    const node = { x: 0 };
    const seen: number[] = [];
    const action = sequence(
      moveBy(0.05, { x: 9 }),
      callFunc(() => seen.push(node.x)),
    );
    await runtime.run(node, action).finished;
    expect([seen, node.x]).toEqual([[9], 9]);
  });

  // The transports share one stall, to keep the suite short.
  test('200,000 due in a 5 s stall fire once each, in order', { timeout: 120_000 }, async () => {
    const [count, laps] = [2000, 100];
    const runs = transports.map((transport) => {
      return { transport, runtime: testRuntime({ transport }), order: [] as number[] };
    });
    await Promise.all(runs.map(({ runtime }) => runtime.ready));
    const started = runs.map(({ runtime, order }) => {
      const nodes = Array.from({ length: count }, (_, id) => ({ id, x: id }));
      const call = callFunc((node) => order.push((node as { id: number }).id));
      const lap = sequence(moveBy(1 / 60, { x: 0.25 }), call);
      return { nodes, playback: runtime.run(nodes, repeat(lap, laps)) };
    });
    await Promise.all(started.map(({ playback }) => playback.ready));
    await until(() => runs.every(({ order }) => order.length > 0));
    const bytes = runs.map(({ runtime }) => runtime.stats().bytes);
    stall(5000);
    for (const [i, { runtime, order, transport }] of runs.entries()) {
      const { nodes, playback } = started[i]!;
      expect(await playback.finished, transport).toBe('finished');
      expect(order.length, transport).toBe(count * laps);
      expect(
        order.findIndex((id, at) => id !== at % count),
        transport,
      ).toBe(-1);
      expect(
        nodes.filter(({ id, x }) => x !== id + 25),
        transport,
      ).toEqual([]);
      expect(runtime.stats().bytes, transport).toBeLessThanOrEqual(bytes[i]! * 1.5);
    }
  });
});

describe('the manual clock', () => {
  manual('step(n) equals n steps, with commands from callbacks and promises', async (runtime) => {
    async function play(step: () => Promise<void>) {
      const node = { x: 0, y: 0 };
      const chase = callFunc(() => runtime.run(node, moveBy(1, { y: 64 })));
      void (async () => {
        await runtime.run(node, sequence(delay(4 / 64), chase, delay(4 / 64))).finished;
        await Promise.resolve();
        runtime.run(node, moveBy(1, { x: 64 }));
      })();
      await step();
      runtime.stop();
      return node;
    }
    const singly = await play(async () => {
      for (let i = 0; i < 20; i++) await runtime.step();
    });
    expect(singly).toEqual({ x: 10, y: 14 });
    expect(await play(() => runtime.step(20))).toEqual(singly);
  });

  manual('steps that are not awaited queue up', async (runtime) => {
    const node = { x: 0 };
    runtime.run(node, moveBy(1, { x: 64 }));
    await Promise.all([runtime.step(3), runtime.step(), runtime.advance(0.25)]);
    expect(node.x).toBe(19);
  });

  manual('advance finishes an action of that length, on or off a tick', async (runtime) => {
    for (const seconds of [0, 0.001, 0.2, 0.25, 0.1 + 0.2]) {
      const playback = runtime.run({ x: 0 }, moveBy(seconds, { x: 1 }));
      await runtime.advance(seconds);
      expect(playback.state, `${seconds} s`).toBe('finished');
    }
  });

  manual('nothing moves or is interpolated between steps', async (runtime) => {
    const node = { x: 0 };
    runtime.run(node, moveBy(1, { x: 64 }));
    await runtime.step(5);
    stall(40);
    expect([runtime.apply(performance.now() + 8), node.x]).toEqual([false, 4]);
  });

  live('step and advance are refused on the real clock', async (runtime) => {
    await expect((async () => runtime.step())()).rejects.toThrow(/step.*manual/s);
    await expect((async () => runtime.advance(1))()).rejects.toThrow(/advance.*manual/s);
  });
});

describe('capacity', () => {
  for (const transport of transports) {
    test(`grows mid-run with no frame or event lost (${transport})`, async () => {
      const runtime = testRuntime({ transport });
      const nodes: { x: number; hp: number }[] = [];
      const playbacks: Playback[] = [];
      let calls = 0;
      const action = repeat(
        sequence(
          moveBy(0.05, { x: 1 }),
          callFunc(() => calls++),
        ),
        4,
      );
      let bytes = Infinity;
      for (const count of [1, 100, 3000, 20_000]) {
        const more = Array.from({ length: count }, (_, i) => ({ x: i, hp: i }));
        playbacks.push(runtime.run(more, action));
        nodes.push(...more);
        await until(() => more[0]!.x > 0);
        bytes = Math.min(bytes, runtime.stats().bytes);
      }
      await until(() => runtime.stats().bytes > bytes);
      await Promise.all(playbacks.map(({ finished }) => finished));
      expect(nodes.filter(({ x, hp }) => x !== hp + 4)).toEqual([]);
      expect(calls).toBe(nodes.length * 4);
    }, 60_000);
  }
});
