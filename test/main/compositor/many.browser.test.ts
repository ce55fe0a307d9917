import { fadeTo, jumpBy, moveBy, moveTo, spawn, springTo, targeted, timeline } from 'tickwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nextFrame } from '../../support/frames.js';
import { testRuntime, until } from '../../support/runtimes.js';
import { pass } from '../../support/suite.js';

function boxes(count: number, cssOf = (_index: number) => ''): HTMLElement[] {
  const holder = document.body.appendChild(document.createElement('div'));
  onTestFinished(() => holder.remove());
  return Array.from({ length: count }, (_, index) => {
    const box = holder.appendChild(document.createElement('div'));
    box.style.cssText = `position: absolute; width: 4px; height: 4px; ${cssOf(index)}`;
    return box;
  });
}

/** Where an element's animation has it at some milliseconds after a time of the document's timeline. */
function xAt(element: Element, time: number): number {
  const [animation] = element.getAnimations();
  const { startTime } = animation;
  // In WebKit, an animation that is playing goes on while a script reads it.
  animation.pause();
  animation.currentTime = time - Number(startTime);
  const { m41 } = new DOMMatrix(getComputedStyle(element).transform);
  animation.startTime = startTime;
  return m41;
}

test('a move and a fade take one animation each, and are not planned again', async () => {
  const runtime = testRuntime();
  const elements = boxes(40);
  const animate = vi.spyOn(Element.prototype, 'animate');
  onTestFinished(() => animate.mockRestore());
  await runtime.run(elements, spawn(moveBy(30, { x: 300 }), fadeTo(20, 0))).ready;
  await pass(runtime);
  expect(animate).toHaveBeenCalledTimes(80);
});

test.each([
  ['a head start', moveTo(10, { x: 500 })],
  ['a plan', jumpBy(10, { x: 500 }, 5, 2)],
])('elements share %s only if they start alike', async (kind, action) => {
  const runtime = testRuntime();
  const startOf = (index: number) => 100 * Math.floor(index / 3);
  const elements = boxes(9, (index) => `transform: translateX(${startOf(index)}px)`);
  await runtime.run(elements, action).ready;
  const began = Number(elements[0].getAnimations()[0].startTime);
  const xs = elements.map((element) => xAt(element, began + 5000));
  const weight = kind === 'a plan' ? 1 : 0.5;
  xs.forEach((x, index) => expect(x - xs[0]).toBeCloseTo(weight * startOf(index), 0));
});

test("a long timeline's elements each move in their own turn, also beyond the first plan", async () => {
  const runtime = testRuntime();
  const elements = boxes(30);
  const entries = elements.map(
    (each, index) => [targeted(each, moveTo(1, { x: 100 })), index] as const,
  );
  const playback = runtime.play(timeline(entries));
  await playback.ready;
  const began = performance.now() - 1000 * playback.time;
  for (const index of [5, 20]) {
    expect(xAt(elements[index], began + 1000 * index - 100)).toBe(0);
    expect(Math.abs(xAt(elements[index], began + 1000 * index + 500) - 50)).toBeLessThan(3);
    expect(xAt(elements[index], began + 1000 * index + 1100)).toBeCloseTo(100, 0);
  }
  expect(elements[29].getAnimations()).toEqual([]);
  runtime.timeScale = 20;
  await until(() => elements[29].getAnimations().length > 0);
  await playback.finished;
  expect(new Set(elements.map(({ style }) => style.transform)).size).toBe(1);
  expect(runtime.get(elements[29], 'x')).toBe(100);
});

test('many elements that are retargeted on every frame are streamed, until that stops', async () => {
  const runtime = testRuntime();
  const elements = boxes(40);
  const follow = (x: number) => runtime.run(elements, springTo({ x }, { duration: 3 }));
  await follow(1).ready;
  let playback = follow(2);
  for (let x = 3; playback.route !== 'stream'; x++)
    playback = await nextFrame().then(() => follow(x));
  expect(playback.routeReason).toMatch(/every frame/);
  playback = follow(300);
  await until(() => elements.every((each) => each.getAnimations().length === 1));
  expect(playback.route).toBe('compositor');
  playback.finish();
  await playback.finished;
  expect(runtime.get(elements[39], 'x')).toBe(300);
});

test('an element with hundreds of runs is streamed, and loses none', async () => {
  const runtime = testRuntime();
  const [element] = boxes(1);
  const first = runtime.run(element, moveBy(0.4, { x: 1 }));
  await first.ready;
  const others = Array.from({ length: 199 }, () => runtime.run(element, moveBy(0.2, { x: 1 })));
  await Promise.all(others.map(({ ready }) => ready));
  expect(others[0].routeReason).toMatch(/more than 64 runs/);
  await Promise.all([first, ...others].map(({ finished }) => finished));
  expect(runtime.get(element, 'x')).toBeCloseTo(200, 3);
  expect(element.getAnimations()).toEqual([]);
});

test('a stop on many elements with transitions starts none of those', async () => {
  const runtime = testRuntime();
  const elements = boxes(40, () => 'transition: all 5s');
  const playback = runtime.run(elements, moveBy(1, { x: 100 }));
  await until(() => playback.time > 0.05);
  playback.stop();
  await nextFrame();
  expect(elements.flatMap((each) => each.getAnimations())).toEqual([]);
});
