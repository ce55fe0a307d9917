// Values are resolved at their step's turn, with the step's other goals in force, and measuring shows nothing.
import * as tw from 'tickwright';
import { describe, expect, onTestFinished, test } from 'vitest';
import { manualRuntime, until } from '../../support/runtimes.js';
import { css, onRoute, page, routes } from './page.js';

const { assign, callFunc, delay, sequence, to } = tw;

function panel(style: string) {
  const element = page(
    `<div id="it" style="overflow: hidden; ${style}"><div style="height: 100px"></div></div>`,
  );
  return { element, content: element.firstElementChild as HTMLElement };
}

describe.each(routes)('on the %s route', (route) => {
  test.each<[string, string, (parts: ReturnType<typeof panel>) => tw.Action, number]>([
    [
      'a callback shows it',
      'display: none',
      ({ element }) => callFunc(() => (element.style.display = '')),
      100,
    ],
    ['a step shows it', 'display: none', () => assign({ display: 'block' }), 100],
    [
      'a callback fills it',
      '',
      ({ content }) => callFunc(() => (content.style.height = '300px')),
      300,
    ],
  ])('auto is measured after %s', async (_, style, first, height) => {
    const parts = panel(`height: 0; ${style}`);
    const { element } = parts;
    const playback = onRoute(route).runtime.run(
      element,
      sequence(first(parts), to(0.5, { height: 'auto' })),
    );
    await until(() => playback.time > 0.05 && element.offsetHeight > 0);
    playback.pause();
    playback.seek(0.25);
    await until(() => element.offsetHeight === height / 2);
    playback.resume();
    await playback.finished;
    expect([element.style.height, element.offsetHeight]).toEqual(['auto', height]);
  });

  test('content that changes before the turn is measured, at either end', async () => {
    const { element, content } = panel('');
    const action = sequence(delay(1), to(1, { height: 0 }), delay(1), to(1, { height: 'auto' }));
    const playback = await onRoute(route).holdAt(element, action, 0.5);
    for (const [height, time] of [
      [200, 1.5],
      [400, 3.5],
    ]) {
      content.style.height = `${height}px`;
      playback.seek(time);
      await until(() => element.offsetHeight === height / 2);
    }
    expect(playback.state).toBe('running');
  });

  test.each<[string, tw.Action]>([
    ['one step', to(1, { height: 'auto', padding: 20 })],
    ['a spawn', tw.spawn(to(1, { height: 'auto' }), to(1, { padding: 20 }))],
  ])('auto is measured with the padding of %s', async (_, action) => {
    const { element } = panel('box-sizing: border-box; height: 0');
    await onRoute(route).holdAt(element, action, 0.99);
    expect(element.offsetHeight).toBe(139);
  });

  test.each<[string, tw.Action, number, number]>([
    ['a font size in the same step', to(1, { fontSize: 40, width: '10em' }), 0.5, 175],
    ['an earlier font size', sequence(to(1, { fontSize: 40 }), to(1, { width: '10em' })), 1.5, 250],
    [
      'an earlier variable',
      sequence(assign({ '--w': '300px' }), to(1, { width: 'var(--w)' })),
      0.5,
      200,
    ],
  ])('a goal is measured with %s, also after a seek', async (_, action, time, width) => {
    const { element } = panel('width: 100px; --w: 0px');
    const playback = onRoute(route).runtime.run(element, action, { paused: true, keep: true });
    playback.seek(time);
    await until(() => element.offsetWidth === width);
    expect(playback.time).toBe(time);
  });

  test('panels inside one another that open together are measured together', async () => {
    const { element: outer, content: inner } = panel('height: 0');
    inner.style.cssText = 'height: 0; overflow: hidden';
    inner.innerHTML = '<div style="height: 100px"></div>';
    await onRoute(route).holdAt([outer, inner], to(1, { height: 'auto' }), 0.5);
    expect([outer.offsetHeight, inner.offsetHeight]).toEqual([50, 50]);
  });

  test('a scroll starts from where the user has scrolled to by its turn', async () => {
    const { element } = panel('height: 10px');
    const playback = await onRoute(route).holdAt(
      element,
      sequence(delay(1), to(1, { scrollTop: 80 })),
      0.5,
    );
    element.scrollTop = 40;
    playback.seek(1.5);
    await until(() => Math.round(element.scrollTop) === 60);
    expect(playback.state).toBe('running');
  });

  test('a variable is read at its turn', async () => {
    const element = page(
      '<p id="it" style="--ink: rgb(0, 0, 200); background-color: black">text</p>',
    );
    const playback = await onRoute(route).holdAt(
      element,
      sequence(delay(1), to(1, { backgroundColor: 'var(--ink)' })),
      0.5,
    );
    element.style.setProperty('--ink', 'rgb(200, 0, 0)');
    playback.seek(1.5);
    await until(() => css(element, 'background-color') === 'rgb(100, 0, 0)');
    expect(playback.route).toBe('stream');
  });

  test('measuring leaves scroll positions alone', async () => {
    const element = page(`<div style="height: 100px; overflow: auto">
      <div id="it" style="height: 1000px; overflow: auto"><div style="height: 50px"></div></div></div>`);
    const scroller = element.parentElement!;
    scroller.scrollTop = 300;
    const { scrollTop } = scroller;
    await onRoute(route).holdAt(element, to(100, { height: 'auto' }), 1);
    expect([scroller.scrollTop, Math.round(scrollTop)]).toEqual([scrollTop, 300]);
  });

  test('a smooth scroller is at its goal when the run has finished', async () => {
    const element =
      page(`<div id="it" style="height: 100px; overflow: auto; scroll-behavior: smooth">
      <div style="height: 3000px"></div></div>`);
    await onRoute(route).play(element, to(0.1, { scrollTop: 2000 }));
    expect(Math.round(element.scrollTop)).toBe(2000);
  });

  test('a window scrolls', async () => {
    page('<div style="height: 9000px"></div>');
    onTestFinished(() => scrollTo(0, 0));
    await onRoute(route).play(window, to(0.1, { scrollY: 500 }));
    expect([Math.round(scrollY), Math.round(document.scrollingElement!.scrollTop)]).toEqual([
      500, 500,
    ]);
    scrollTo(0, 20);
    expect(Math.round(scrollY)).toBe(20);
  });

  test('an important outline does not get in the way of a colour', async () => {
    const element = page('<style>* { outline: none !important }</style><p id="it">text</p>');
    const { play } = onRoute(route);
    await play(element, to(0.05, { color: 'red' }));
    expect(css(element, 'color')).toBe('rgb(255, 0, 0)');
    await play(element, tw.tintTo(0.05, 'teal'));
    expect(css(element, 'color')).toBe('rgb(0, 128, 128)');
  });
});

test('a spring to auto that is sent back keeps its velocity, and ends exactly', async () => {
  const runtime = manualRuntime('inline');
  const { element } = panel('height: 0');
  const model = { height: 0 };
  for (const [goal, pixels] of [
    ['auto', 100],
    [0, 0],
    ['auto', 100],
  ] as const) {
    runtime.run(element, tw.springTo({ height: goal }));
    runtime.run(model, tw.springTo({ height: pixels }));
    for (let step = 0; step < 4; step++) {
      await runtime.step(2);
      expect(parseFloat(element.style.height)).toBeCloseTo(model.height, 2);
    }
  }
  await runtime.advance(2);
  expect(element.style.height).toBe('auto');
});
