import { callFunc, createRuntime, moveBy, moveTo, sequence, type Runtime } from 'tickwright';
import { installTestClock } from 'tickwright/testing';
import { expect, onTestFinished, test } from 'vitest';
import { testRuntime } from '../../support/runtimes.js';
import { manualSuite } from '../../support/suite.js';

const gapless = manualSuite({ gapless: true, tickRate: 60 });
const plain = manualSuite({ tickRate: 60 });

/** Starts links that each await the one before, and go 100 px a second. */
function chain(runtime: Runtime) {
  const node = { x: 0 };
  void (async () => {
    while ((await runtime.run(node, moveBy(0.11, { x: 11 })).finished) === 'finished');
  })();
  return node;
}

gapless('awaited links lose no time, at any tick', async (runtime) => {
  const node = chain(runtime);
  for (let tick = 1; tick <= 132; tick++) {
    await runtime.step();
    expect(node.x).toBeCloseTo((tick * 100) / 60, 4);
  }
});

plain('without gapless, each link waits for a tick', async (runtime) => {
  const node = chain(runtime);
  await runtime.advance(2.2);
  expect(node.x).toBeLessThan(210);
});

gapless('a callback starts a run from its own moment', async (runtime) => {
  const node = { x: 0, y: 0 };
  const start = callFunc(() => runtime.run(node, moveBy(1, { y: 100 })));
  runtime.run(node, sequence(moveBy(0.11, { x: 1 }), start));
  await runtime.advance(0.5);
  expect(node.y).toBeCloseTo(39, 4);
});

gapless('a timer spaces runs evenly', async (runtime) => {
  const nodes: { x: number }[] = [];
  const start = () => {
    nodes.push({ x: 0 });
    runtime.run(nodes.at(-1)!, moveBy(10, { x: 1000 }));
  };
  runtime.schedule(start, { interval: 0.07, times: 4 });
  await runtime.advance(0.5);
  expect(nodes.map(({ x }) => x)).toEqual([43, 36, 29, 22].map((x) => expect.closeTo(x, 4)));
});

gapless('a move that is started anew on each tick goes as on one thread', async (runtime) => {
  const node = { x: 0 };
  for (let tick = 0; tick < 60; tick++) {
    runtime.run(node, moveTo(0.5, { x: 100 }), { tag: 'move', replace: true });
    await runtime.step();
  }
  expect(node.x).toBeCloseTo(100 * (1 - (29 / 30) ** 60), 4);
});

test('the test clock can make every runtime gapless', async () => {
  const clock = installTestClock({ gapless: true });
  onTestFinished(() => clock.restore());
  const node = chain(testRuntime());
  await clock.advance(1);
  expect(node.x).toBeCloseTo(100, 4);
});

test('gapless must be a boolean', () => {
  const options = { gapless: 'yes' } as never;
  expect(() => createRuntime(options)).toThrow(/gapless/);
  expect(() => installTestClock(options)).toThrow(/gapless/);
});
