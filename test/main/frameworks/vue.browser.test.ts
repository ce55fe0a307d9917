import {
  callFunc,
  fadeIn,
  fadeOut,
  from,
  fromTo,
  moveBy,
  repeatForever,
  rotateBy,
  sequence,
  springTo,
  to,
  type RuntimeOptions,
  type Scope,
} from 'tickwright';
import { installTestClock } from 'tickwright/testing';
import { useLayout, usePresence, useScope, type PresenceOptions } from 'tickwright/vue';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  createApp,
  createSSRApp,
  defineComponent,
  effectScope,
  nextTick,
  onMounted,
  reactive,
  ref,
  shallowReactive,
  type Component,
} from 'vue';
import 'vue/dist/vue.esm-bundler.js';
import { until } from '../../support/runtimes.js';
import { css } from '../pages/page.js';
import { VUE_MARKUP, VuePage } from './served.js';
import { ACTIONS, EVEN, countWorkers, expectRising, near, stage } from './stage.js';

Object.assign(globalThis, {
  __VUE_OPTIONS_API__: true,
  __VUE_PROD_DEVTOOLS__: false,
  __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false,
});

interface Scene {
  actions?: PresenceOptions;
  options?: RuntimeOptions;
  /** Uses the shared runtime. */
  isShared?: boolean;
  components?: Record<string, Component>;
}

/** Mounts a template that has `presence`, `v-layout`, `log`, and `s.on` and `s.ids` for its state. */
function app(template: string, { actions = ACTIONS, options, isShared, components }: Scene = {}) {
  const place = stage('', options);
  const runtime = isShared ? undefined : place.runtime;
  const s = shallowReactive({ on: true, outer: true, ids: 'abc', ...actions });
  const log: string[] = [];
  const vue = createApp({
    components,
    template,
    setup() {
      vue.directive('layout', useLayout({ runtime, ...EVEN }));
      const presence = usePresence(() => ({ runtime, enter: s.enter, exit: s.exit }));
      return { s, log, runtime, presence };
    },
  });
  vue.mount(place.container);
  const unmount = vi.fn(() => vue.unmount());
  onTestFinished(() => (unmount.mock.calls.length ? undefined : unmount()));
  return {
    ...place,
    vue,
    log,
    unmount,
    set: (state: Partial<typeof s>) => (Object.assign(s, state), nextTick()),
    advance: (seconds: number) => place.runtime.advance(seconds),
  };
}

const components = { A: { template: '<div id="a">a</div>' }, B: { template: '<p id="b">b</p>' } };
const TOGGLES = {
  'v-if': '<div v-if="s.on" id="a">a</div>',
  'v-show': '<div v-show="s.on" id="a">a</div>',
  KeepAlive: '<KeepAlive><A v-if="s.on" /></KeepAlive>',
};
const IF = `<Transition appear v-bind="presence">${TOGGLES['v-if']}</Transition>`;
const LIST = `<TransitionGroup tag="div" v-bind="presence">
  <div v-for="id in s.ids" :key="id" :id="id" v-layout>{{ id }}</div>
</TransitionGroup>`;

describe.each(Object.entries(TOGGLES))('under %s,', (_, child) => {
  const template = `<Transition appear v-bind="presence" @after-enter="log.push('in')" @after-leave="log.push('out')">${child}</Transition>`;

  test('an element enters, leaves and enters anew, and Vue hears of each end', async () => {
    const { set, advance, lookOf, container, log } = app(template, { components });
    for (const _round of [1, 2]) {
      expect(lookOf('a')).toEqual([0, 0, 40]);
      await advance(0.5);
      expect([lookOf('a'), log]).toEqual([[0.5, 0, 20], []]);
      await advance(0.5);
      await set({ on: false });
      await advance(0.5);
      expect([lookOf('a'), log]).toEqual([[0.5, 40, 0], ['in']]);
      await advance(0.5);
      expect([container.innerText, log.splice(0)]).toEqual(['', ['in', 'out']]);
      await set({ on: true });
    }
  });

  test.each([
    ['after its entrance', ACTIONS.enter, 1, 1],
    ['during its entrance', ACTIONS.enter, 0.25, 1],
    ['during an entrance to values of its own', fadeIn(1), 0.25, 0],
    ['after an entrance to values of its own', fromTo(1, { opacity: 0 }, { opacity: 1 }), 1, 0],
  ])('one that leaves %s and comes back goes on from there', async (_, enter, seconds, opacity) => {
    const exit = to(1, { opacity: 0, x: 80, width: '200px' });
    const { set, advance, lookOf, container, find } = app(template, {
      components,
      actions: { exit },
    });
    await set({ on: false });
    await advance(1);
    container.insertAdjacentHTML('afterend', `<style>#a { opacity: ${opacity} }</style>`);
    await set({ on: true, enter });
    await advance(seconds);
    const look = () => [...lookOf('a'), find('a').offsetWidth];
    for (const wait of [0.125, 2]) {
      await set({ on: false });
      await advance(0.5);
      const shown = look();
      await set({ on: true });
      expect([container.innerText, look()]).toEqual(['a', near(shown)]);
      await advance(wait);
    }
    expect([look(), find('a').style.width]).toEqual([[1, 0, 0, 400], '']);
    await set({ on: false });
    await advance(1);
    expect(container.innerText).toBe('');
    await set({ on: true });
    expect(lookOf('a')[0]).toBe(0);
  });
});

test.each([
  ['with an exit', ACTIONS, ['a', 'b']],
  ['with none', { enter: ACTIONS.enter }, ['b', 'b']],
])('out-in shows one element after the other, %s', async (_, actions, texts) => {
  const { set, advance, container, lookOf } = app(
    `<Transition mode="out-in" v-bind="presence"><A v-if="s.on" /><B v-else /></Transition>`,
    { components, actions },
  );
  await set({ on: false });
  const textAfter = async (seconds: number) => (await advance(seconds), container.textContent);
  expect([await textAfter(0.5), await textAfter(0.5)]).toEqual(texts);
  await advance(1);
  expect(lookOf('b')).toEqual([1, 0, 0]);
});

test('an exit ends as a spring, under reduced motion, and when it is stopped or refused', async () => {
  const ended = vi.fn();
  const { set, advance, find, runtime, vue } = app(IF, {
    actions: { exit: sequence(springTo({ x: 80 }), callFunc(ended)) },
    options: { reducedMotion: 'always' },
  });
  const errors: unknown[] = [];
  vue.config.errorHandler = (error) => void errors.push(error);
  for (const end of [() => advance(5), async () => runtime.stop(), async () => runtime.dispose()]) {
    await set({ on: false });
    expect(find('a')).not.toBe(null);
    await end();
    await until(() => !find('a'));
    await set({ on: true });
  }
  await set({ on: false, exit: repeatForever(fadeOut(1)) });
  await until(() => !find('a'));
  expect([ended.mock.calls.length, String(errors)]).toEqual([
    1,
    expect.stringMatching(/"exit" must be an action that ends/),
  ]);
});

test('nothing runs on when a transition goes with its parent, or the app is unmounted', async () => {
  const { set, runtime, unmount } = app(`<div v-if="s.outer">${IF}</div>`, {
    actions: { enter: repeatForever(rotateBy(1, 90)) },
  });
  expect(runtime.playbacks().length).toBe(1);
  await set({ outer: false });
  expect(runtime.playbacks()).toEqual([]);
  await set({ outer: true });
  expect(runtime.playbacks().length).toBe(1);
  unmount();
  expect(runtime.playbacks()).toEqual([]);
});

test('a list is reordered without jumps, also half-way, and closes up after an exit', async () => {
  const { set, advance, topOf, container } = app(LIST, { actions: { exit: fadeOut(1) } });
  const topAfter = async (seconds: number) => (await advance(seconds), topOf('c'));
  await set({ ids: 'cab' });
  expect([topOf('c'), await topAfter(0.5)]).toEqual([40, 20]);
  await set({ ids: 'abc' });
  expect([topOf('c'), await topAfter(1)]).toEqual([20, 40]);
  await set({ ids: 'dabc' });
  expect([topOf('c'), await topAfter(0.5), await topAfter(0.5)]).toEqual([40, 50, 60]);
  await set({ ids: 'dbc' });
  expect([await topAfter(1), await topAfter(0.5), await topAfter(0.5)]).toEqual([60, 50, 40]);
  expect(container.textContent).toBe('dbc');
});

test('an item that comes back to another place in its list goes there from where it was', async () => {
  const { set, advance, topOf } = app(LIST, { actions: { exit: fadeOut(1) } });
  await set({ ids: 'bc' });
  await advance(0.5);
  await set({ ids: 'bca' });
  expect([topOf('a'), (await advance(0.5), topOf('a'))]).toEqual([0, 20]);
  await set({ ids: 'bc' });
  await set({ ids: 'bca' });
  expect([topOf('a'), (await advance(1), topOf('a'))]).toEqual([20, 40]);
});

test('v-layout shows any update of its component, in step with a nested one', async () => {
  const directives = {};
  const Inner = defineComponent({
    props: ['runtime', 'isOpen'],
    directives,
    setup: ({ runtime }) =>
      void Object.assign(directives, { inner: useLayout({ runtime, ...EVEN }) }),
    template: `<div id="b" v-inner :style="{ height: '20px', marginTop: isOpen ? '40px' : 0 }" />`,
  });
  const { set, advance, topOf } = app(
    `<div v-if="!s.on">banner</div>
    <div id="a" v-layout style="display: flow-root"><Inner :runtime="runtime" :is-open="!s.on" /></div>`,
    { components: { Inner } },
  );
  await set({ on: false });
  expect([topOf('a'), topOf('b')]).toEqual([0, 0]);
  await advance(0.5);
  expect([topOf('a'), topOf('b')]).toEqual([10, 30]);
});

/** A component that moves its element by 100 pixels a second. */
function mover() {
  const scopes: Scope[] = [];
  const Mover = defineComponent({
    props: ['runtime'],
    setup({ runtime }) {
      const scope = useScope(runtime);
      const root = ref<HTMLElement>();
      scopes.push(scope);
      onMounted(() => scope.run(root.value!, repeatForever(moveBy(1, { x: 100 }))));
      return { root };
    },
    template: '<div id="a" ref="root">a</div>',
  });
  return { scopes, components: { Mover } };
}
const MOVER = '<Mover v-if="s.on" :runtime="runtime" />';

test('a scope is reverted at unmount, and then ignores calls', async () => {
  const { scopes, components } = mover();
  const { set, advance, find, runtime } = app(MOVER, { components });
  const [scope] = scopes;
  const [element, shared] = [find('a'), { x: 0 }];
  scope.set(shared, { x: 5 });
  await advance(0.5);
  await set({ on: false });
  expect([element.outerHTML, shared.x, runtime.playbacks(), scope.signal.aborted]).toEqual([
    '<div id="a">a</div>',
    0,
    [],
    true,
  ]);
  expect(scope.run(shared, moveBy(1, { x: 1 })).state).toBe('stopped');
});

test('a component that is leaving keeps the look that its own scope gave it', async () => {
  const { set, advance, lookOf } = app(`<Transition v-bind="presence">${MOVER}</Transition>`, {
    ...mover(),
    actions: { exit: moveBy(1, { y: 10 }) },
  });
  await advance(0.5);
  await set({ on: false });
  await advance(0.5);
  expect(lookOf('a')).toEqual([1, 50, 5]);
});

test("KeepAlive pauses a scope, and leaves the user's own pause alone", async () => {
  const { scopes, components } = mover();
  const { set, advance, lookOf } = app(`<KeepAlive>${MOVER}</KeepAlive>`, { components });
  async function awayAndBack() {
    await set({ on: false });
    await advance(1);
    await set({ on: true });
    await advance(0.25);
    return lookOf('a')[1];
  }
  await advance(0.25);
  expect(await awayAndBack()).toBe(50);
  scopes[0].pause();
  expect(await awayAndBack()).toBe(50);
});

test('a scope works at once in an effect scope, and bad calls are refused', async () => {
  const { runtime } = stage();
  const owner = effectScope();
  const counter = reactive({ count: 0 });
  owner.run(() => {
    useScope(runtime).run(counter, to(1, { count: 10 }));
    expect(() => useScope({} as never)).toThrow(/useScope: "runtime" must be/);
    expect(() => usePresence(fadeIn(1) as never)).toThrow(/usePresence: "options" must be/);
    expect(() => usePresence({ enter: 'fade' as never })).toThrow(/usePresence: "enter"/);
    expect(() => useLayout({ exit: fadeOut(1) } as never)).toThrow(/Use usePresence/);
  });
  await runtime.advance(0.5);
  expect(counter.count).toBe(5);
  owner.stop();
  expect(counter.count).toBe(0);
  expect(() => usePresence({})).toThrow(/usePresence: .*in setup\(\)/);
});

test('the test clock drives the shared runtime', async () => {
  const clock = installTestClock();
  onTestFinished(() => clock.restore());
  const { set, find } = app(IF, { isShared: true });
  await set({ on: false });
  await clock.settle();
  expect(find('a')).toBe(null);
});

test('on the real clock, an element turns back without a jump, and the worker ends with the app', async () => {
  const workers = countWorkers();
  const { set, find, opacitiesUntil, unmount } = app(IF.replace('appear ', ''), {
    isShared: true,
    actions: { exit: fadeOut(2) },
  });
  expect(workers.started).toBe(0);
  await set({ on: false });
  await opacitiesUntil('a', (opacity) => opacity < 0.9);
  const shown = +css(find('a'), 'opacity');
  await set({ on: true, exit: springTo({ opacity: 0 }, { duration: 0.15 }) });
  expect(+css(find('a'), 'opacity')).toBeCloseTo(shown, 1);
  expectRising([+css(find('a'), 'opacity'), ...(await opacitiesUntil('a', (now) => now === 1))]);
  await set({ on: false });
  await until(() => !find('a'));
  await set({ on: true, enter: from(5, { opacity: 0 }) });
  unmount();
  await until(() => !workers.alive.size);
  expect(workers.started).toBe(1);
});

test('nothing flashes at hydration', async () => {
  const { container, find, lookOf, opacitiesUntil } = stage(VUE_MARKUP);
  const opacities = () => ['a', 'b', 'c'].map((id) => find(id) && lookOf(id)[0]);
  expect(opacities()).toEqual([0, null, 1]);
  const vue = createSSRApp(VuePage);
  const root = vue.mount(container);
  onTestFinished(() => vue.unmount());
  expect(opacities()).toEqual([0, 0, 1]);
  const seen = await Promise.all(['a', 'b'].map((id) => opacitiesUntil(id, (now) => now === 1)));
  seen.forEach(expectRising);
  root.$forceUpdate();
  await nextTick();
  expect(opacities()).toEqual([1, 1, 1]);
});
