import { by, ease, moveBy, moveTo, scaleTo, to } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports } from '../support/runtimes.js';

describe.each(transports)('on the %s transport', (transport) => {
  test('actions of one shape keep their own numbers, started singly or as a list', async () => {
    const runtime = manualRuntime(transport);
    const build = (index: number) => ease(to(1 + (index % 2), { y: index, x: -index }), 'linear');
    const [single, listed] = [0, 1].map(() => Array.from({ length: 4 }, () => ({ x: 0, y: 0 })));
    single.forEach((target, index) => runtime.run(target, build(index)));
    runtime.run(listed, build);
    await runtime.advance(1);
    expect(single.map(({ y }) => y)).toEqual([0, 0.5, 2, 1.5]);
    expect(single.slice(1).map(({ x }) => x)).toEqual([-0.5, -2, -1.5]);
    expect(listed).toEqual(single);
  });

  test('the same keys in another order keep their own values', async () => {
    const runtime = manualRuntime(transport);
    const target = { x: 0, y: 0 };
    runtime.run(target, by(1, { x: 1, y: 2 }));
    runtime.run(target, by(1, { y: 10, x: 20 }));
    await runtime.advance(1);
    expect(target).toEqual({ x: 21, y: 12 });
  });

  test('an action is itself again after another took its place, here or in another runtime', async () => {
    const runtimes = [manualRuntime(transport), manualRuntime(transport)];
    const actions = [moveBy(0.25, { x: 1 }), moveBy(0.25, { x: 100 })];
    for (const order of ['0110', '1001', '0101']) {
      const targets = Array.from(order, (which, index) => {
        const target = { x: 0 };
        runtimes[index % 2].run(target, actions[+which]);
        return target;
      });
      for (const runtime of runtimes) await runtime.advance(0.25);
      expect(targets.map(({ x }) => x)).toEqual(Array.from(order, (which) => (+which ? 100 : 1)));
    }
  });

  test('a getter may start another run', async () => {
    const runtime = manualRuntime(transport);
    const step = moveBy(1, { x: 1, y: 1 });
    const others = [{ x: 500, y: 600 }];
    const target = {
      x: 1,
      get y() {
        if (others.length) runtime.run(others.pop()!, step);
        return 2;
      },
      set y(_) {},
    };
    runtime.run(target, step);
    await runtime.advance(1);
    expect(target.x).toBe(2);
  });

  test('a run with no options is the same as one with empty options', async () => {
    const traces = [];
    for (const options of [undefined, {}]) {
      const runtime = manualRuntime(transport);
      const scope = runtime.scope();
      const targets = [{ x: 1, y: 2 }, { x: 5, y: 5, scaleX: 2, scaleY: 2 }, { x: 0 }];
      const playbacks = [
        scope.run(targets[0], moveTo(1, { x: 9, y: 4 }), options),
        scope.run(targets[1], scaleTo(1, 3), options),
        scope.run(targets[2], moveBy(0.5, { x: 8, y: 8 }), options),
      ];
      const trace: unknown[] = [];
      const acts = [
        () => scope.pause(targets[0]),
        () => playbacks[1].seek(0.75),
        () => scope.revert(),
      ];
      for (const act of acts) {
        await runtime.advance(0.25);
        act();
        trace.push(
          structuredClone(targets),
          playbacks.map(({ state, time, duration }) => [state, time, duration]),
        );
      }
      expect(targets[0]).toEqual({ x: 1, y: 2 });
      traces.push(trace);
    }
    expect(traces[0]).toEqual(traces[1]);
  });
});
