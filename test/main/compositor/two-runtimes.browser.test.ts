import { fadeOut, from, moveBy, type RuntimeOptions } from 'tickwright';
import { expect, test } from 'vitest';
import { testRuntime, until } from '../../support/runtimes.js';
import { animationsOf, box, handedOver, matrixOf } from './stage.js';

const REASON = 'another runtime moves the element';

test.each<RuntimeOptions>([{}, { compositor: false }])(
  'two runtimes that move one element both show, the second with %j',
  async (options) => {
    const element = box();
    const across = testRuntime().run(element, moveBy(100, { x: 10_000 }));
    await handedOver(across, element);
    const down = testRuntime(options).run(element, moveBy(100, { y: 10_000 }));
    await down.ready;
    expect([across.route, across.routeReason, down.route]).toEqual(['stream', REASON, 'stream']);
    const { e, f } = matrixOf(element);
    await until(() => matrixOf(element).e > e + 10 && matrixOf(element).f > f + 10);

    // Alone again, the first goes back to the compositor, and leaves the other's channel where it is.
    down.stop();
    const stopped = matrixOf(element);
    await until(() => animationsOf(element).length > 0 && matrixOf(element).e > stopped.e + 10);
    expect([across.route, across.routeReason]).toEqual(['compositor', undefined]);
    expect(matrixOf(element).f).toBeCloseTo(stopped.f, 2);
  },
);

test('two runtimes that start in one task, before either has an engine, both arrive', async () => {
  const element = box();
  const playbacks = [{ x: 30 }, { y: 40 }].map((offset) =>
    testRuntime().run(element, moveBy(0.2, offset)),
  );
  await Promise.all(playbacks.map(({ finished }) => finished));
  expect([matrixOf(element).e, matrixOf(element).f, element.getAnimations()]).toEqual([30, 40, []]);
  expect(playbacks[1].routeReason ?? playbacks[0].routeReason).toBe(REASON);
});

test('two runtimes on different properties both stay on the compositor', async () => {
  const element = box();
  const move = testRuntime().run(element, moveBy(100, { x: 10_000 }));
  const fade = testRuntime().run(element, fadeOut(100));
  await handedOver(fade, element, 'opacity');
  await handedOver(move, element);
});

test("a set shows at once on an element that another runtime's animation covers", async () => {
  const element = box();
  await handedOver(testRuntime().run(element, moveBy(100, { x: 10_000 })), element);
  testRuntime().set(element, { y: 50 });
  const { e, f } = matrixOf(element);
  expect(f).toBe(50);
  await until(() => animationsOf(element).length > 0 && matrixOf(element).e > e + 10);
  expect(matrixOf(element).f).toBe(50);
});

test("a from shows its start at once on an element that another runtime's animation covers", async () => {
  const element = box();
  await handedOver(testRuntime().run(element, moveBy(100, { x: 10_000 })), element);
  testRuntime().run(element, from(100, { y: 50 }));
  expect(matrixOf(element).f).toBe(50);
});
