import { flushSync, hydrate, mount, tick, unmount } from 'svelte';
import {
  callFunc,
  fadeIn,
  fadeOut,
  from,
  moveBy,
  repeatForever,
  rotateBy,
  sequence,
  springTo,
  to,
  type RuntimeOptions,
  type Scope,
} from 'tickwright';
import { useScope, type PresenceOptions } from 'tickwright/svelte';
import { installTestClock } from 'tickwright/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { nextPaint } from '../../support/frames.js';
import { until } from '../../support/runtimes.js';
import { css } from '../pages/page.js';
import Scenes from './Scenes.svelte';
import Served from './Served.svelte';
import { SVELTE_MARKUP, reveal } from './served.js';
import { ACTIONS, EVEN, countWorkers, expectRising, near, stage } from './stage.js';

interface Setting {
  actions?: PresenceOptions;
  options?: RuntimeOptions;
  /** Uses the shared runtime. */
  isShared?: boolean;
  setUp?: (scope: Scope) => void;
}

/** Mounts one of the scenes of Scenes.svelte. */
function app(scene: string, { actions = ACTIONS, options, isShared, setUp }: Setting = {}) {
  const place = stage('', options);
  const runtime = isShared ? undefined : place.runtime;
  const props = { scene, runtime, actions, timing: EVEN, setUp };
  const component = mount(Scenes, { target: place.container, props });
  flushSync();
  const destroy = vi.fn(() => unmount(component));
  onTestFinished(() => void (destroy.mock.calls.length || destroy()));
  return {
    ...place,
    destroy,
    log: component.log as string[],
    scope: component.scope as Scope,
    set: (state: object) => (Object.assign(component.s, state), tick()),
    advance: (seconds: number) => place.runtime.advance(seconds),
  };
}

describe.each(['transition:', 'in: and out:'])('under %s,', (scene) => {
  test("an element enters and leaves by the runtime's clock, and Svelte hears of each end", async () => {
    const { set, advance, lookOf, container, log } = app(scene);
    await set({ on: true });
    expect(lookOf('a')).toEqual([0, 0, 40]);
    await advance(0.5);
    expect([lookOf('a'), log]).toEqual([[0.5, 0, 20], []]);
    await advance(0.5);
    await set({ on: false });
    await advance(0.5);
    expect([lookOf('a'), log]).toEqual([[0.5, 40, 0], ['in']]);
    await advance(0.5);
    expect([container.textContent, log]).toEqual(['', ['in', 'out']]);
  });
});

describe.each(['transition:', 'in: and out:', 'out:'])('under %s,', (scene) => {
  test.each([
    ['after its entrance', ACTIONS.enter, 1, 1],
    ['during its entrance', ACTIONS.enter, 0.25, 1],
    ['during an entrance to values of its own', fadeIn(1), 0.25, +(scene === 'out:')],
  ])('one that leaves %s and comes back goes on from there', async (_, enter, seconds, opacity) => {
    const { set, advance, lookOf, container, find } = app(scene, {
      actions: { ...ACTIONS, enter },
    });
    container.insertAdjacentHTML('afterend', `<style>#a { opacity: ${opacity} }</style>`);
    await set({ on: true });
    const element = find('a');
    await advance(seconds);
    for (const wait of [0.125, 2]) {
      await set({ on: false });
      await advance(0.5);
      const shown = lookOf('a');
      await set({ on: true });
      expect(lookOf('a')).toEqual(near(shown));
      await advance(wait);
    }
    expect([find('a') === element, lookOf('a'), element.inert]).toEqual([true, [1, 0, 0], false]);
    expect(element.getAnimations()).toEqual([]);
    await set({ on: false });
    await advance(1);
    expect(find('a')).toBe(null);
  });
});

test('an element that comes and goes within one task ends as its last state says', async () => {
  const { set, advance, lookOf, find, runtime } = app('transition:');
  for (const on of [true, false, true]) flushSync(() => void set({ on }));
  await advance(2);
  expect(lookOf('a')).toEqual([1, 0, 0]);
  for (const on of [false, true, false]) flushSync(() => void set({ on }));
  await advance(2);
  expect([find('a'), runtime.playbacks()]).toEqual([null, []]);
});

test("an exit outlasts its length on the page's clock, and a transition of Svelte's inside it", async () => {
  const { set, advance, find } = app('beside fade', { actions: { exit: fadeOut(1 / 64) } });
  await set({ on: true });
  const inner = new Promise((resolve) => find('b').addEventListener('outroend', resolve));
  await set({ on: false });
  await inner;
  await nextPaint();
  expect(find('a')).not.toBe(null);
  await advance(1 / 64);
  expect(find('a')).toBe(null);
});

test('an exit ends as a spring, under reduced motion, and when it is stopped or refused', async () => {
  const ended = vi.fn();
  const { set, advance, find, runtime } = app('transition:', {
    actions: { exit: sequence(springTo({ x: 80 }), callFunc(ended)) },
    options: { reducedMotion: 'always' },
  });
  const reported = vi.spyOn(globalThis, 'reportError').mockImplementation(() => {});
  onTestFinished(() => reported.mockRestore());
  await set({ on: true, given: { exit: to(1, { noSuchThing: 1 }) } });
  await set({ on: false });
  await until(() => !find('a'));
  expect(String(reported.mock.calls)).toMatch(/noSuchThing/);

  for (const end of [() => advance(5), async () => runtime.stop(), async () => runtime.dispose()]) {
    await set({ on: true, given: {} });
    await set({ on: false });
    expect(find('a')).not.toBe(null);
    await end();
    await until(() => !find('a'));
  }
  expect(ended).toHaveBeenCalledOnce();
});

test('nothing runs on when an element goes with its block, or the component is destroyed', async () => {
  const shared = { x: 0 };
  const { set, advance, runtime, destroy, scope } = app('transition:', {
    actions: { enter: repeatForever(rotateBy(1, 90)) },
    setUp: (own) => own.run(shared, moveBy(1, { x: 10 })),
  });
  await set({ on: true });
  await advance(1);
  expect([runtime.playbacks().length, shared.x]).toEqual([1, 10]);
  await set({ outer: false });
  await advance(0);
  expect(runtime.playbacks()).toEqual([]);
  await set({ outer: true, on: false });
  await set({ on: true });
  await advance(0);
  expect(runtime.playbacks().length).toBe(1);
  await destroy();
  expect([runtime.playbacks(), shared.x, scope.signal.aborted]).toEqual([[], 0, true]);
  expect(scope.run(shared, moveBy(1, { x: 1 })).state).toBe('stopped');
  expect(() => useScope()).toThrow(/useScope: .*component's script/);
});

test('a list is reordered without jumps, also half-way, and closes up around exits', async () => {
  const { set, advance, topOf, container } = app('list', { actions: { exit: fadeOut(1) } });
  const topAfter = async (seconds: number, id = 'c') => (await advance(seconds), topOf(id));
  await set({ ids: 'cab' });
  expect([topOf('c'), await topAfter(0.5)]).toEqual([40, 20]);
  await set({ ids: 'abc' });
  expect([topOf('c'), await topAfter(1)]).toEqual([20, 40]);
  await set({ ids: 'bc' });
  expect([topOf('c'), await topAfter(0.5)]).toEqual([40, 30]);
  // This one is on its way, so Svelte leaves it in the flow.
  await set({ ids: 'c' });
  expect([await topAfter(1), await topAfter(0.5), await topAfter(0.5)]).toEqual([20, 10, 0]);
  expect(container.textContent).toBe('c');
});

test('an exit in a list counts from where its element is, which can come back', async () => {
  const { set, advance, topOf, find } = app('list', { actions: { exit: to(1, { y: 40 }) } });
  await set({ ids: 'ac' });
  expect(topOf('b')).toBe(20);
  await advance(0.5);
  expect([topOf('b'), topOf('c')]).toEqual([40, 30]);
  await set({ ids: 'abc' });
  expect([topOf('b'), topOf('c')]).toEqual([40, 30]);
  await advance(1);
  expect([topOf('b'), topOf('c'), find('b').style.cssText]).toEqual([20, 40, '']);
});

test('an item does not jump when its list changes while it leaves, or it comes back elsewhere', async () => {
  const { set, advance, topOf } = app('list', { actions: { exit: fadeOut(2) } });
  const tops = () => ['a', 'b', 'c'].map(topOf);
  await set({ ids: 'cab' });
  for (const ids of ['bc', 'abc', 'c', 'cba']) {
    await advance(ids === 'c' ? 1 : 0.25);
    const before = tops();
    await set({ ids });
    expect(tops()).toEqual(before);
  }
  await advance(1);
  expect(tops()).toEqual([40, 20, 0]);
});

test('lists inside a list keep in step', async () => {
  const { set, advance, topOf } = app('nested lists');
  const tops = () => ['c', 'cx', 'cy'].map(topOf);
  await set({ ids: 'cab', inner: 'yx' });
  expect(tops()).toEqual([80, 80, 100]);
  await advance(0.5);
  expect(tops()).toEqual([40, 50, 50]);
});

test('the test clock drives the shared runtime', async () => {
  const clock = installTestClock();
  onTestFinished(() => clock.restore());
  const { set, find } = app('transition:', { isShared: true });
  await set({ on: true });
  await clock.settle();
  await set({ on: false });
  await clock.settle();
  expect(find('a')).toBe(null);
});

test('on the real clock, an element turns back without a jump, and the worker ends with the app', async () => {
  const workers = countWorkers();
  const { set, find, opacitiesUntil, destroy } = app('transition:', {
    isShared: true,
    actions: { exit: fadeOut(2) },
  });
  expect(workers.started).toBe(0);
  await set({ on: true });
  await set({ on: false });
  await opacitiesUntil('a', (opacity) => opacity < 0.9);
  const shown = +css(find('a'), 'opacity');
  await set({ on: true, given: { exit: springTo({ opacity: 0 }, { duration: 0.15 }) } });
  expect(+css(find('a'), 'opacity')).toBeCloseTo(shown, 1);
  expectRising([+css(find('a'), 'opacity'), ...(await opacitiesUntil('a', (now) => now === 1))]);
  await until(() => !find('a').getAnimations().length);
  await set({ on: false });
  await until(() => !find('a'));
  await set({ on: true, given: { enter: from(5, { opacity: 0 }) } });
  await destroy();
  await until(() => !workers.alive.size);
  expect(workers.started).toBe(1);
});

test('nothing flashes at hydration', async () => {
  const { container, lookOf, opacitiesUntil } = stage(SVELTE_MARKUP);
  const opacities = () => ['a', 'c'].map((id) => lookOf(id)[0]);
  expect(opacities()).toEqual([0, 1]);
  const component = hydrate(Served, { target: container, props: { reveal } });
  onTestFinished(() => unmount(component));
  await tick();
  expect(opacities()).toEqual([0, 1]);
  expectRising(await opacitiesUntil('a', (opacity) => opacity === 1));
});
