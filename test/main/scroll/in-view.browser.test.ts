import {
  callFunc,
  enter,
  fadeOut,
  moveBy,
  perRow,
  repeatForever,
  sequence,
  targeted,
} from 'tickwright';
import { inView } from 'tickwright/scroll';
import { expect, test } from 'vitest';
import { testRuntime, until } from '../../support/runtimes.js';
import { css, matrixOf } from '../pages/page.js';
import { gap, longPage, scroller, settle, square } from './scroller.js';

const rise = enter(0.1, { y: 30, opacity: 0 });
const opacityOf = (element: Element) => +css(element, 'opacity');
const newRuntime = () => testRuntime({ reducedMotion: 'never' });
/** Scrolls the page until so many pixels of an element's own box are in view. */
const show = (top: number, pixels: number) =>
  scrollTo(0, top + pixels - document.documentElement.clientHeight);
const topOf = (element: Element) => element.getBoundingClientRect().top + scrollY;

test('each target waits at its start until enough of it is in view, and plays once', async () => {
  const runtime = newRuntime();
  const find = longPage(gap(1500) + square('a') + gap(1500) + square('b') + gap(1500));
  const [a, b] = [find('a'), find('b')];
  const [topOfA, topOfB] = [topOf(a), topOf(b)];
  const seen: unknown[] = [];
  const action = sequence(
    callFunc((target) => seen.push(target)),
    rise,
  );
  const playback = runtime.run([a, b], action, { when: inView({ amount: 0.5 }) });
  await playback.ready;
  show(topOfA, 20);
  await settle(runtime);
  expect([opacityOf(a), opacityOf(b), matrixOf(a).f, seen]).toEqual([0, 0, 30, []]);
  show(topOfA, 30);
  await until(() => !runtime.playbacks(a).length);
  expect([opacityOf(a), opacityOf(b), seen]).toEqual([1, 0, [a]]);
  show(topOfB, 30);
  expect(await playback.finished).toBe('finished');
  expect([seen, b.getAnimations(), b.style.opacity, b.style.transform]).toEqual([
    [a, b],
    [],
    '',
    '',
  ]);
});

test.each([
  ['begins far to one side', square('box'), enter(0.05, { x: -5000, scale: 0 }), {}],
  [
    'begins behind a mask',
    `<div style="overflow: hidden">${square('box')}</div>`,
    enter(0.05, { y: '200%' }),
    {},
  ],
  ['is taller than the viewport', square('box', 'height: 5000px'), rise, { amount: 1 }],
  ['ends the page, inside the margin', square('box'), rise, { margin: '0px 0px -45%' }],
])('what %s is still revealed', async (_, html, action, options) => {
  const runtime = newRuntime();
  const playback = runtime.run(longPage(gap(2000) + html)('box'), action, {
    when: inView(options),
  });
  await playback.ready;
  await settle(runtime);
  expect(playback.time).toBe(0);
  scrollTo(0, 3000);
  expect(await playback.finished).toBe('finished');
});

test('a scroller of its own and display: none each keep an element out of view', async () => {
  const runtime = newRuntime();
  const { it, find } = scroller(square('hidden', 'display: none') + gap(230) + square('low'));
  const playback = runtime.run([find('hidden'), find('low')], rise, { when: inView() });
  await settle(runtime);
  await settle(runtime);
  expect(playback.time).toBe(0);
  it.scrollTop = 40;
  await until(() => opacityOf(find('low')) === 1);
  it.scrollTop = 0;
  find('hidden').style.display = '';
  expect(await playback.finished).toBe('finished');
});

test('without once, it goes back when it leaves and plays again, and an endless action waits', async () => {
  const runtime = newRuntime();
  const find = longPage(gap(1500) + square('box') + square('spinner') + gap(1500));
  const [box, top] = [find('box'), topOf(find('box'))];
  let calls = 0;
  const when = inView({ once: false, margin: -20 });
  runtime.run(
    box,
    sequence(
      rise,
      callFunc(() => calls++),
    ),
    { when },
  );
  const endless = runtime.run(find('spinner'), repeatForever(moveBy(1, { x: 1 })), { when });
  for (const round of [1, 2]) {
    show(top, 150);
    await until(() => calls === round && opacityOf(box) === 1);
    show(top, 10);
    await until(() => opacityOf(box) === 0);
    await settle(runtime);
    const { time } = endless;
    await settle(runtime);
    expect([time > 0, endless.time, calls]).toEqual([true, time, round]);
  }
});

test('a stagger is between those of one row, and with a trigger between all', async () => {
  const runtime = newRuntime();
  const row = (name: string) =>
    `<div style="display: flex">${square(name + 1)}${square(name + 2)}</div>`;
  const find = longPage(gap(2000) + row('a') + row('b'));
  const boxes = ['a1', 'a2', 'b1', 'b2'].map(find);
  runtime.run(boxes, fadeOut(1), { when: inView(), stagger: 1 });
  expect(boxes.map((box) => runtime.playbacks(box)[0].duration)).toEqual([1, 2, 1, 2]);
  runtime.stop();
  const all = runtime.play(targeted(boxes, fadeOut(0.02), { stagger: 0.01 }), {
    when: inView({ trigger: boxes[0] }),
  });
  await settle(runtime);
  expect(boxes.map(opacityOf)).toEqual([1, 1, 1, 1]);
  scrollTo(0, 3000);
  await all.finished;
  expect(boxes.map(opacityOf)).toEqual([0, 0, 0, 0]);
});

test('a paused scope holds a reveal, and a revert shows what was waiting', async () => {
  const runtime = newRuntime();
  const scope = runtime.scope();
  const find = longPage(gap(1200) + square('box') + gap(1200) + square('far'));
  const playback = scope.run([find('box'), find('far')], rise, { when: inView() });
  await playback.ready;
  await settle(runtime);
  scope.pause();
  show(topOf(find('box')), 100);
  await settle(runtime);
  await settle(runtime);
  expect([opacityOf(find('box')), playback.state]).toEqual([0, 'paused']);
  scope.resume();
  await until(() => opacityOf(find('box')) === 1);
  scope.revert();
  expect([opacityOf(find('far')), find('far').getAnimations(), await playback.finished]).toEqual([
    1,
    [],
    'stopped',
  ]);
});

test.runIf('TimelineTrigger' in globalThis)(
  'the browser starts a reveal by itself, and the run goes on from there',
  async () => {
    const runtime = newRuntime();
    const box = longPage(gap(1200) + square('box') + gap(1200))('box');
    const playback = runtime.run(box, enter(1, { opacity: 0 }), { when: inView() });
    await until(() => box.getAnimations().length === 1);
    const [copy] = box.getAnimations();
    // This is what the page finds after a block in which the trigger has fired.
    copy.currentTime = 600;
    show(topOf(box), 30);
    await until(() => playback.time > 0);
    expect([playback.time >= 0.6, opacityOf(box) >= 0.59, copy.playState]).toEqual([
      true,
      true,
      'idle',
    ]);
    expect(await playback.finished).toBe('finished');
  },
);

test.each([
  [() => inView({ amount: 2 }), /"amount" must be from 0 to 1/],
  [() => inView({ margin: '2em' }), /"margin"/],
  [(runtime) => runtime.run({ x: 0 }, fadeOut(1), { when: inView() }), /must be an element/],
  [
    (runtime) =>
      runtime.play(
        callFunc(() => {}),
        { when: inView() },
      ),
    /"trigger"/,
  ],
  [(runtime) => runtime.run([document.body], fadeOut(perRow([1])), { when: inView() }), /perRow/],
])('bad input %# is refused at the call', (call, message) => {
  const runtime = testRuntime({ transport: 'inline' });
  expect(() => call(runtime)).toThrow(message);
  expect(runtime.playbacks()).toEqual([]);
});
