import * as tw from 'tickwright';
import { expect, test } from 'vitest';
import { nextFrame } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { microtasks } from '../../support/suite.js';
import { animationsOf, box, effectOf, handedOver } from './stage.js';

const { delay, ease, from, keyframes, repeatForever, sequence, to, yoyo } = tw;

const css = (element: Element, key: string) => getComputedStyle(element)[key as 'color'];
const numbersOf = (text: string) => text.match(/-?[\d.]+(e-?\d+)?/g)!.map(Number);

const WIPE = ['inset(1% 90% 2% 3%)', 'inset(4% 5% 6% 7%)'];

test.each<[string, string, number, () => tw.Action]>([
  [
    'an eased colour',
    'backgroundColor',
    2,
    () => ease(to(2, { backgroundColor: 'tomato' }), 'expoInOut'),
  ],
  [
    'a wide colour',
    'backgroundColor',
    0.01,
    () =>
      tw.fromTo(
        2,
        { backgroundColor: 'oklch(0.4 0.1 20)' },
        { backgroundColor: 'oklch(0.8 0.1 200)' },
      ),
  ],
  [
    'a spring',
    'backgroundColor',
    2,
    () => tw.springTo({ backgroundColor: '#c84' }, { duration: 2, bounce: 0.3 }),
  ],
  [
    'a sequence',
    'backgroundColor',
    2,
    () => sequence(to(1, { backgroundColor: 'red' }), to(1, { backgroundColor: 'blue' })),
  ],
  ['a wipe', 'clipPath', 0.5, () => keyframes(2, { clipPath: WIPE }, { easing: 'quadOut' })],
  ['a loop', 'clipPath', 0.5, () => repeatForever(yoyo(keyframes(0.7, { clipPath: WIPE })))],
  [
    'a filter',
    'filter',
    0.01,
    () => ease(from(2, { filter: 'brightness(3) grayscale(1)' }), 'sineOut'),
  ],
])('%s on the compositor stays within its bound of the engine', async (_, key, bound, make) => {
  const [element, streamed, copy] = [box(), box(), box()];
  const playback = testRuntime().run(element, make());
  await microtasks();
  expect(animationsOf(element, key)).toHaveLength(1);
  const animation = await handedOver(playback, element, key);
  const effect = effectOf(animation);
  const view = copy.animate(effect.getKeyframes() as Keyframe[], effect.getTiming());
  view.pause();
  await microtasks();
  // This is the run's time 0, on the animation's own time.
  const origin = performance.now() - 1000 * playback.time - Number(animation.startTime);
  const engine = manualRuntime('inline', { tickRate: 60 });
  engine.run(streamed, make());
  await engine.advance(0.9);
  for (let step = 0; step < 5; step++) {
    await engine.advance(0.2);
    const wanted = numbersOf(css(streamed, key));
    // The two clocks are read a moment apart, so the closest of some neighbouring times is taken.
    const errors = [-4, -3, -2, -1, 0, 1, 2].map((ms) => {
      view.currentTime = origin + 1100 + 200 * step + ms;
      return Math.max(
        ...numbersOf(css(copy, key)).map((number, at) => Math.abs(number - wanted[at])),
      );
    });
    expect(Math.min(...errors)).toBeLessThanOrEqual(bound);
  }
});

test('each property has an effect of its own, and the end is written inline', async () => {
  const element = box();
  const values = {
    x: 10,
    backgroundColor: 'red',
    clipPath: 'inset(10%)',
    filter: 'hue-rotate(90deg)',
  };
  const playback = testRuntime().run(element, to(100, values));
  for (const key of ['transform', 'backgroundColor', 'clipPath', 'filter'])
    await handedOver(playback, element, key);
  expect(element.getAnimations()).toHaveLength(4);
  playback.finish();
  await playback.finished;
  expect(element.getAnimations()).toEqual([]);
  expect(element.style).toMatchObject({
    backgroundColor: 'red',
    clipPath: 'inset(10%)',
    filter: 'hue-rotate(90deg)',
  });
});

test('a timeline, and a run over another, are planned by the engine', async () => {
  const runtime = testRuntime();
  const element = box('background: black');
  const red = () => numbersOf(css(element, 'backgroundColor'))[0];
  const timeline = runtime.play(tw.targeted(element, to(4, { backgroundColor: 'red' })));
  await handedOver(timeline, element, 'backgroundColor');
  await until(() => red() > 10);
  const back = runtime.run(element, to(1, { backgroundColor: 'black' }));
  const turned = red();
  await handedOver(back, element, 'backgroundColor');
  expect(red()).toBeGreaterThan(0);
  expect(red()).toBeLessThan(turned + 20);
  await back.finished;
  await nextFrame();
  expect(red()).toBe(0);
});

test('a stop leaves the colour that was shown, and the next run goes on from it', async () => {
  const runtime = testRuntime();
  const element = box('background: black');
  const red = () => numbersOf(css(element, 'backgroundColor'))[0];
  const playback = runtime.run(element, to(20, { backgroundColor: 'red' }));
  await until(() => red() > 3);
  playback.stop();
  const stopped = red();
  expect([element.getAnimations(), Math.abs(stopped - (255 * playback.time) / 20) <= 1]).toEqual([
    [],
    true,
  ]);
  await runtime.run(element, to(1000, { backgroundColor: 'red' })).ready;
  expect(Math.abs(red() - stopped)).toBeLessThanOrEqual(1);
});

test.each<[tw.Action, RegExp]>([
  [to(9, { filter: 'blur(4px)' }), /^"filter" is neither/],
  [to(9, { color: 'red' }), /^"color" is neither/],
  [to(9, { width: 5 }), /^"width" is neither/],
  [keyframes(9, { clipPath: ['circle(9px)', 'inset(1px)'] }), /^"clip-path" changes its form/],
  [sequence(delay(1), to(9, { backgroundColor: 'currentcolor' })), /resolved when/],
])('what no compositor can show is streamed, with a reason: %#', async (action, reason) => {
  const element = box();
  const playback = testRuntime().run(element, action);
  await playback.ready;
  expect([playback.route, playback.routeReason]).toEqual(['stream', expect.stringMatching(reason)]);
  expect(element.getAnimations()).toEqual([]);
});

test("a run's own choice of route comes before the runtime's", async () => {
  for (const compositor of [true, false]) {
    const runtime = testRuntime({ compositor: !compositor });
    const runs = [{ compositor }, {}].map((options) =>
      runtime.run(box(), to(9, { x: 9 }), options),
    );
    await Promise.all(runs.map(({ ready }) => ready));
    expect(runs.map(({ route }) => route === 'compositor')).toEqual([compositor, !compositor]);
  }
});

test('a velocity is that of the animation', async () => {
  const runtime = testRuntime();
  const element = box();
  const playback = runtime.run(element, to(100, { x: 5000 }));
  await handedOver(playback, element);
  expect([runtime.velocity(element, 'x'), runtime.velocity(element, 'y')]).toEqual([
    expect.closeTo(50, 1),
    0,
  ]);
  runtime.timeScale = 2;
  expect(runtime.velocity(element, 'x')).toBeCloseTo(100, 1);
});
