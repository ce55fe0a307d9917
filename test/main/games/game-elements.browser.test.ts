import { delay, moveBy, to } from 'tickwright';
import { chase, createPool, drift, emit, punch, random, shake } from 'tickwright/game';
import { inView } from 'tickwright/scroll';
import { expect, onTestFinished, test } from 'vitest';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { aliveValues, gapsOf } from './pool-support.js';

function box(style = '') {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = `position: fixed; left: 0; top: 0; width: 100px; height: 10px; ${style}`;
  onTestFinished(() => element.remove());
  return element;
}

const left = (element) => element.getBoundingClientRect().left;

test('a stopped shake leaves an element’s style as it was', async () => {
  const runtime = testRuntime();
  const element = box('transform: translateX(50%)');
  const before = element.style.cssText;
  const playback = runtime.run(element, shake(9, { x: 20, width: '1em' }));
  await until(() => Math.abs(left(element) - 50) > 2 && element.offsetWidth !== 100);
  expect([playback.route, playback.routeReason]).toEqual([
    'stream',
    expect.stringMatching(/shake/),
  ]);
  playback.stop();
  expect([left(element), element.offsetWidth]).toEqual([50, 100]);
  await until(() => !runtime.stats().nodes);
  expect(element.style.cssText).toBe(before);
});

test('a move that a punch comes over, and is stopped in, ends where it should', async () => {
  const runtime = testRuntime();
  const element = box();
  const move = runtime.run(element, to(0.6, { x: 200 }));
  await until(() => move.time > 0.1);
  const hit = runtime.run(element, punch(9, { x: 50 }));
  await until(() => hit.time > 0.05);
  hit.stop();
  await move.finished;
  await until(() => !runtime.stats().nodes);
  expect(left(element)).toBe(200);
});

test('reduced motion leaves out the shake of a transform', async () => {
  const runtime = manualRuntime('inline', { reducedMotion: 'always' });
  const element = box('opacity: 0.5');
  runtime.run(element, punch(1, { x: 20, opacity: 0.25 }, { frequency: 4 }));
  await runtime.advance(0.125);
  expect([left(element), getComputedStyle(element).opacity]).toEqual([0, '0.75']);
});

test('a drift goes to the compositor, and a chaser keeps up with it', async () => {
  const runtime = testRuntime();
  const [thrown, dog] = [box(), box()];
  const playback = runtime.run(thrown, drift(0.4, { velocity: { x: 500 }, gravity: { x: -1000 } }));
  await playback.ready;
  expect(playback.route).toBe('compositor');
  runtime.run(dog, chase(thrown, { speed: 900 }));
  await playback.finished;
  expect(left(thrown)).toBeCloseTo(120, 3);
  await until(() => Math.abs(left(dog) - 120) < 0.01);
});

test('an element on the compositor leaves an even trail, with no row from its forecast', async () => {
  const runtime = testRuntime();
  const pool = createPool(runtime, 999, { x: 0, y: 0 });
  const comet = box();
  await runtime.ready;
  const flight = runtime.run(comet, moveBy(0.6, { x: 240 }));
  await runtime.run(comet, emit(pool, { rate: 100, duration: 0.5 }, delay(99))).finished;
  await flight.finished;
  await until(() => pool.size >= 50);
  expect(pool.size).toBe(50);
  for (const gap of gapsOf(aliveValues(pool, 'x'))) expect(gap).toBeCloseTo(4, 1);
});

test('a random stagger works for elements that each wait to be in view', async () => {
  const runtime = testRuntime();
  const elements = Array.from({ length: 4 }, () => box());
  const options = { when: inView(), stagger: random(0, 0.1) };
  expect(await runtime.run(elements, to(0.05, { x: 9 }), options).finished).toBe('finished');
  expect(elements.map(left)).toEqual([9, 9, 9, 9]);
});

test('random gives each element its own length', async () => {
  const runtime = manualRuntime('inline');
  const elements = Array.from({ length: 9 }, () => box());
  runtime.run(elements, to(1, { width: random(200, 900), x: random(5, 6) }));
  await runtime.advance(1);
  const widths = elements.map((element) => element.getBoundingClientRect().width);
  expect(new Set(widths).size).toBe(9);
  for (const width of widths) expect(width).toSatisfy((each) => each >= 200 && each <= 900);
  for (const element of elements) expect(left(element)).toBeCloseTo(5.5, 0);
});
