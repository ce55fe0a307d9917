import {
  ease,
  enter,
  glide,
  moveBy,
  moveTo,
  repeatForever,
  rotateBy,
  scaleBy,
  scaleTo,
  springTo,
  targeted,
  to,
} from 'tickwright';
import { drag, hover, press, type DragOptions } from 'tickwright/gestures';
import { scroll } from 'tickwright/scroll';
import { describe, expect, onTestFinished, test } from 'vitest';
import { nextPaint } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { css, matrixOf, page } from '../pages/page.js';
import { centerOf, isReal, key, pointer } from './input.js';

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 0));
const placeOf = (element: Element) => [matrixOf(element).e, matrixOf(element).f];

function scene(rules = '') {
  const box = page(
    `<style>#area { width: 240px; height: 140px; margin: 60px; border: 3px solid } #it { width: 40px; height: 40px; background-color: rgb(0, 0, 200) } ${rules}</style>` +
      '<button id="first">first</button><div id="area"><div id="it"></div></div>',
  );
  return {
    box,
    area: box.parentElement!,
    runtime: manualRuntime('inline', { reducedMotion: 'never' }),
  };
}

async function fling(hand: ReturnType<typeof pointer>, box: Element, pixelsIn10Ms: number) {
  await hand.press(box);
  for (let step = 0; step < 4; step++) await hand.moveBy(pixelsIn10Ms, 0, step ? 10 : 500);
  await hand.release(5);
}

describe('drag', () => {
  test.each([
    [
      'mouse',
      '#area { transform: rotate(40deg) scale(1.5, 0.7) } #it { rotate: 20deg; transform: rotate(9deg) }',
    ],
    // Under `zoom`, Firefox reports a transform zoomed, and WebKit reports a box unzoomed.
    ...(isReal ? ([['mouse', '#area { zoom: 0.5 }']] as const) : []),
    ['mouse', '#it { transition: transform 9s }'],
    ['touch', '#area { scale: 0.8; transform: skewX(20deg) }'],
  ] as const)('it is under the %s when the event is over, with %s', async (type, rules) => {
    const { box, runtime } = scene(rules);
    const hand = pointer(type);
    const misses: number[] = [];
    drag(runtime, box);
    await hand.press(box);
    const listening = new AbortController();
    onTestFinished(() => listening.abort());
    addEventListener(
      'pointermove',
      ({ clientX, clientY }) => {
        const [x, y] = centerOf(box);
        misses.push(Math.hypot(x - clientX, y - clientY));
      },
      listening,
    );
    for (const [right, down] of [
      [12, 9],
      [9, 8],
      [-7, 9],
      [8, -5],
    ])
      await hand.moveBy(right, down);
    await hand.release();
    expect(misses.length).toBeGreaterThan(1);
    expect(Math.max(...misses)).toBeLessThan(1);
    expect([centerOf(box), runtime.playbacks()]).toEqual([near(hand.at), []]);
  });

  test('it stays under a still pointer when the layout moves', async () => {
    const { box, area, runtime } = scene();
    const hand = pointer();
    drag(runtime, box);
    await hand.press(box);
    await hand.moveBy(10, 10);
    area.style.paddingTop = '30px';
    await nextPaint();
    expect(centerOf(box)).toEqual(near(hand.at));
  });

  test('it keeps to its axis and its bounds, which follow a resize', async () => {
    const { box, area, runtime } = scene('#area { scale: 0.5 }');
    const hand = pointer();
    drag(runtime, box, { axis: 'x', bounds: area });
    await hand.press(box);
    await hand.moveBy(-30, 20);
    expect(placeOf(box)).toEqual([0, 0]);
    await hand.moveBy(170, 0);
    await hand.release();
    expect(placeOf(box)).toEqual(near([200, 0]));
    area.style.width = '140px';
    await nextPaint();
    expect(placeOf(box)).toEqual(near([100, 0]));
  });

  test.each([
    [{}, 20 + 150],
    [{ inertia: false, snap: 25 }, 25],
    [{ snap: { x: [0, 100, 190] } }, 190],
    [{ snap: ({ x }) => ({ x: x / 2 }) }, 85],
    [{ bounds: { right: 60 } }, 60],
  ] as [DragOptions, number][])(
    'a fling with %o comes to rest where onEnd says',
    async (options, rest) => {
      const { box, runtime } = scene();
      const ends: number[] = [];
      drag(runtime, box, { ...options, onEnd: ({ x }) => ends.push(x) });
      await fling(pointer(), box, 5);
      await runtime.advance(2);
      expect(Math.abs(ends[0] - rest)).toBeLessThan(3);
      expect([placeOf(box), ends.length, runtime.playbacks()]).toEqual([near([ends[0], 0]), 1, []]);
    },
  );

  test('a glide is on the compositor, and is caught where it is', async () => {
    const { box } = scene('#it { width: 200px }');
    const runtime = testRuntime({ reducedMotion: 'never' });
    runtime.timeScale = 0.2;
    const hand = pointer();
    let glide;
    drag(runtime, box, { onEnd: (_, playback) => (glide = playback) });
    await fling(hand, box, 5);
    await glide.ready;
    expect(glide.route).toBe('compositor');
    await until(() => placeOf(box)[0] > 25);
    await hand.press(box);
    const [caught] = placeOf(box);
    await hand.moveBy(10, 0);
    expect([glide.state, caught < 160, placeOf(box)]).toEqual([
      'stopped',
      true,
      near([caught + 10, 0]),
    ]);
  });

  test.each(['mouse', 'touch'] as const)(
    'a %s that catches a glide makes no click, and onEnd says where it rests',
    async (type) => {
      const { box, runtime } = scene('#it { width: 200px }');
      const hand = pointer(type);
      const heard: unknown[] = [];
      box.onclick = () => heard.push('click');
      drag(runtime, box, { snap: 150, onEnd: ({ x }) => heard.push(x) });
      await fling(hand, box, 5);
      await runtime.advance(0.0625);
      await hand.press(box);
      await hand.release(50);
      await nextPaint();
      await runtime.advance(2);
      expect([heard, placeOf(box)]).toEqual([[150, 0], near([0, 0])]);
    },
  );

  test.each([
    [
      'an <svg> with a view box',
      '<svg id="area" width="200" height="200" viewBox="0 0 50 50"><rect id="it" x="5" width="10" height="10"/></svg>',
      [-5, 35],
    ],
    [
      'a shape',
      '<svg width="200" height="200" viewBox="0 0 50 50"><rect id="area" width="30" height="30"/><rect id="it" x="5" width="10" height="10"/></svg>',
      [-5, 15],
    ],
    [
      'the frame of a track that its slides overflow',
      '<div id="area" style="width: 60px; overflow: hidden"><div id="it" style="display: flex; height: 40px"><p style="flex: 0 0 200%"></p></div></div>',
      [-60, 0],
    ],
  ])('its bounds may be %s', async (_, html, limits) => {
    const box = page(`<div style="margin-left: 100px">${html}</div>`);
    const hand = pointer();
    drag(manualRuntime('inline'), box, {
      axis: 'x',
      bounds: box.closest('div[style^=margin]')!.querySelector('#area')!,
    });
    await hand.press(box);
    await hand.moveBy(-100, 0);
    const [least] = placeOf(box);
    await hand.moveBy(280, 0);
    expect([least, placeOf(box)[0]]).toEqual(near(limits));
  });

  test.each([40.3, 40.7])('a snap on a bound holds for a size of %f px', async (size) => {
    const { box, area, runtime } = scene(`#it { height: ${size}px }`);
    drag(runtime, box, { bounds: area, snap: [0] });
    box.focus();
    await key('ArrowDown');
    await runtime.advance(1);
    expect(placeOf(box)).toEqual(near([0, 0]));
  });

  test('its bounds may be the window', async () => {
    const { box, runtime } = scene();
    const hand = pointer();
    drag(runtime, box, { bounds: window });
    await hand.press(box);
    await hand.moveTo([2, 2]);
    expect(centerOf(box)).toEqual(near([20, 20]));
  });

  test('bounds in the form of another library are refused', () => {
    const { box, area, runtime } = scene();
    for (const bounds of [{ current: area }, { minX: 0, maxX: 50 }])
      expect(() => drag(runtime, box, { bounds: bounds as never })).toThrow(
        /"bounds" must be an element, or/,
      );
  });

  test('the arrow keys move it, or take it to the next snap', async () => {
    const { box, runtime } = scene();
    drag(runtime, box, { bounds: { top: 0 } });
    box.focus();
    for (const name of ['ArrowRight', 'ArrowRight', 'ArrowUp', 'ArrowDown'] as const)
      await key(name);
    expect(placeOf(box)).toEqual([20, 10]);
    drag(runtime, box, { axis: 'x', snap: [0, 70, 90, 200] });
    box.focus();
    for (const name of ['ArrowRight', 'ArrowRight'] as const) await key(name);
    await runtime.advance(1);
    expect(placeOf(box)).toEqual([90, 10]);
  });

  test.runIf(isReal)('a drag is no click, and a click is no drag', async () => {
    const { box, runtime } = scene();
    const hand = pointer();
    const heard: string[] = [];
    box.onclick = () => heard.push('click');
    drag(runtime, box, { onStart: () => heard.push('start'), onEnd: () => heard.push('end') });
    for (const way of [20, 1]) {
      await hand.press(box);
      await hand.moveBy(way, 0);
      await hand.release();
      await nextPaint();
      await new Promise((resolve) => setTimeout(resolve));
    }
    expect(heard).toEqual(['start', 'end', 'click']);
  });

  test('a dispose in the middle of a drag ends it where it is', async () => {
    const { box, runtime } = scene();
    const scope = runtime.scope();
    const hand = pointer();
    drag(scope.scope(), box);
    await hand.press(box);
    await hand.moveBy(10, 10);
    scope.dispose();
    await hand.moveBy(10, 10);
    await hand.release();
    expect(placeOf(box)).toEqual(near([10, 10]));
    expect([box.style.touchAction, box.hasAttribute('tabindex')]).toEqual(['', false]);
    scope.revert();
    expect(box.outerHTML).toBe('<div id="it"></div>');
  });

  test("a disposed scope makes no drag, and leaves another scope's alone", () => {
    const { box, area, runtime } = scene();
    const scope = runtime.scope();
    scope.dispose();
    drag(runtime, box);
    for (const element of [box, area]) drag(scope, element);
    expect([box.style.touchAction, area.style.touchAction]).toEqual(['none', '']);
  });

  test('a revert in the middle of a drag leaves nothing', async () => {
    const { box, runtime } = scene();
    const scope = runtime.scope();
    const hand = pointer();
    drag(scope, box);
    await hand.press(box);
    await hand.moveBy(10, 10);
    scope.revert();
    await hand.moveBy(10, 10);
    expect(box.outerHTML).toBe('<div id="it"></div>');
  });
});

describe('hover and press', () => {
  const lookOf = (box: Element) => [
    css(box, 'transform'),
    css(box, 'background-color'),
    box.getAttribute('style'),
  ];
  const AT_REST = ['none', 'rgb(0, 0, 200)', null];
  const AWAY = [390, 5];

  test.each([
    ['a To step', to(0.25, { scale: 1.5, backgroundColor: 'red' }), 1.5],
    ['a By step', ease(scaleBy(0.25, 1.5), 'quadOut'), 1.5],
    ['a spring', springTo({ scale: 1.5 }, { duration: 0.4 }), 1.5],
    ['an endless action', repeatForever(rotateBy(1, 60)), 0.5],
  ])(
    '%s is taken back whole, however often the pointer comes and goes',
    async (name, action, scale) => {
      const { box, runtime } = scene();
      const hand = pointer();
      hover(runtime, box, action);
      for (let round = 0; round < (name.includes('endless') ? 0 : 3); round++) {
        await hand.moveTo(centerOf(box));
        await runtime.advance(0.125);
        await hand.moveTo(AWAY);
        await runtime.advance(0.0625);
      }
      await hand.moveTo(centerOf(box));
      await runtime.advance(1);
      expect(matrixOf(box).a).toBeCloseTo(scale, 3);
      await hand.moveTo(AWAY);
      await runtime.advance(0.0625);
      expect(lookOf(box)).not.toEqual(AT_REST);
      await runtime.advance(1);
      expect([lookOf(box), runtime.playbacks()]).toEqual([AT_REST, []]);
    },
  );

  test.each([false, true])(
    'a press over a hover goes back to the hover (the pointer leaves first: %s)',
    async (leavesFirst) => {
      const { box, runtime } = scene();
      const hand = pointer();
      const scaleSoon = async () => (await runtime.advance(1), matrixOf(box).a);
      hover(runtime, box, springTo({ scale: 1.25 }, { duration: 0.5 }));
      press(runtime, box, scaleTo(0.1, 0.75));
      await hand.moveTo(centerOf(box));
      await runtime.advance(0.0625);
      await hand.press();
      expect(await scaleSoon()).toBe(0.75);
      await (leavesFirst ? hand.moveTo(AWAY) : hand.release());
      expect(await scaleSoon()).toBe(leavesFirst ? 0.75 : 1.25);
      await (leavesFirst ? hand.release() : hand.moveTo(AWAY));
      await runtime.advance(1);
      expect(lookOf(box)).toEqual(AT_REST);
    },
  );

  test.each([
    ['a To step', moveTo(0.2, { x: 30 })],
    ['a spring', springTo({ x: 30 })],
    ['an endless action', repeatForever(moveBy(1, { x: 30 }))],
  ])('a hover takes back %s on another element', async (_, action) => {
    const { box, runtime } = scene();
    const icon = box.appendChild(document.createElement('p'));
    hover(runtime, box, targeted(icon, action));
    for (const seconds of [2, 0.1, 0.1]) {
      box.dispatchEvent(new PointerEvent('pointerenter', { pointerType: 'mouse' }));
      await runtime.advance(seconds);
      expect(runtime.get(icon, 'x')).toBeGreaterThan(1);
      box.dispatchEvent(new PointerEvent('pointerleave', { pointerType: 'mouse' }));
      await runtime.advance(2);
      expect([icon.style.transform, runtime.playbacks()]).toEqual(['', []]);
    }
  });

  test('a hover during an entrance waits for it, and goes back to where that ends', async () => {
    const { box, runtime } = scene();
    const hand = pointer();
    hover(runtime, box, to(0.25, { y: -5 }));
    runtime.run(box, enter(0.5, { y: 10 }));
    await hand.moveTo(centerOf(box));
    await runtime.advance(0.5);
    await runtime.advance(0.5);
    expect(placeOf(box)).toEqual([0, -5]);
    await hand.moveTo(AWAY);
    await runtime.advance(1);
    expect(placeOf(box)).toEqual([0, 0]);
  });

  test('a hover on a driven channel gives it back to the scroll', async () => {
    const { box, area, runtime } = scene('#area { overflow: auto } #it { margin: 60px 0 600px }');
    const hand = pointer();
    runtime.run(box, to(1, { x: 100 }), { drive: scroll({ scroller: area, end: 100 }) });
    hover(runtime, box, to(0.25, { x: -6 }));
    await runtime.step(0);
    await hand.moveTo(centerOf(box));
    await runtime.advance(0.5);
    expect(placeOf(box)).toEqual([-6, 0]);
    await hand.moveTo(AWAY);
    area.scrollTop = 40;
    await nextPaint();
    for (let second = 0; second < 2; second++) await runtime.advance(1);
    expect(placeOf(box)).toEqual(near([40, 0]));
  });

  test('a hover on `translate` leaves a drag where it ends', async () => {
    const { box, runtime } = scene();
    const hand = pointer();
    hover(runtime, box, springTo({ translate: '0px -6px' }));
    drag(runtime, box, { snap: 50 });
    await hand.moveTo(centerOf(box));
    await runtime.advance(2);
    expect(css(box, 'translate')).toBe('0px -6px');
    await hand.press();
    await hand.moveBy(48, 53);
    await hand.release();
    await hand.moveTo(AWAY);
    for (let second = 0; second < 2; second++) await runtime.advance(2);
    expect([placeOf(box), css(box, 'translate')]).toEqual([[50, 50], 'none']);
  });

  test('a finger presses and does not hover', async () => {
    const { box, runtime } = scene();
    const finger = pointer('touch');
    hover(runtime, box, moveBy(0.1, { x: 5 }));
    press(runtime, box, moveBy(0.1, { y: 3 }));
    await finger.press(box);
    await runtime.advance(1);
    expect(placeOf(box)).toEqual([0, 3]);
    await finger.release(20);
    await runtime.advance(1);
    expect(placeOf(box)).toEqual([0, 0]);
  });

  test.runIf(isReal)('both work from the keyboard, and end when they are stopped', async () => {
    const { box, runtime } = scene();
    const placeSoon = async () => (await runtime.advance(1), placeOf(box));
    const bindings = [
      hover(runtime, box, to(0.1, { x: 5 })),
      press(runtime, box, to(0.1, { y: 3 })),
    ];
    document.querySelector<HTMLElement>('#first')!.focus();
    await key('Tab');
    expect(await placeSoon()).toEqual([5, 0]);
    for (const name of ['Enter', ' '] as const) {
      await key(name, ['down']);
      expect(await placeSoon()).toEqual([5, 3]);
      await key(name, ['up']);
      expect(await placeSoon()).toEqual([5, 0]);
    }
    for (const binding of bindings) binding.stop();
    await runtime.advance(1);
    expect(box.outerHTML).toBe('<div id="it"></div>');
  });
});

test.each([
  [(runtime, box) => drag(runtime, box, { axis: 'z' as never }), /"axis"/],
  [(runtime, box) => drag(runtime, box, { snap: 0 }), /"snap" must be above 0/],
  [(runtime, box) => drag(runtime, box, { bounds: { left: NaN } }), /"bounds.left"/],
  [(runtime) => drag(runtime, '#it' as never), /"element" must be an element/],
  [(runtime, box) => hover(runtime, box, to(1, { nothing: 1 })), /no such property/],
  [(runtime, box) => press(runtime, box, undefined!), /an action/],
])('bad input %# is refused at the call', (call, message) => {
  const { box, runtime } = scene();
  expect(() => call(runtime, box)).toThrow(message);
  expect(box.outerHTML).toBe('<div id="it"></div>');
});

test("a glide moves an element's scroll position and its lengths", async () => {
  const { box, runtime } = scene('#it { overflow: hidden }');
  box.innerHTML = '<div style="height: 900px"></div>';
  runtime.run(box, glide({ scrollTop: 1000, width: 100 }, { snap: { scrollTop: 250 } }));
  await runtime.advance(2);
  expect([box.scrollTop, box.offsetWidth]).toEqual(near([250, 70]));
});
