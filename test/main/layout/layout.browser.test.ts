import { fadeOut, from, moveBy, rotateTo } from 'tickwright';
import { animateLayout, captureLayout, type LayoutOptions } from 'tickwright/layout';
import { describe, expect, test } from 'vitest';
import { nextFrame, nextPaint, onSmoothPage } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { css, page } from '../pages/page.js';

const EVEN: LayoutOptions = { duration: 1, easing: 'linear' };

function edgesOf(thing: Element | Range) {
  const { left, top, right, bottom } = thing.getBoundingClientRect();
  return [left, top, right, bottom];
}
const near = (edges: number[]) => edges.map((edge) => expect.closeTo(edge, 0));
const blend = (a: number[], b: number[], part: number) =>
  a.map((edge, at) => edge + (b[at] - edge) * part);
const sizeOf = (thing: Element | Range) => {
  const [left, top, right, bottom] = edgesOf(thing);
  return [right - left, bottom - top];
};

function scene(html: string, rules = '') {
  const root = page(
    `<style>#it i { display: block; width: 40px; height: 20px } ${rules}</style><div id="it">${html}</div>`,
  );
  const find = (id: string) => root.querySelector(`#${id}`) as HTMLElement;
  return { root, find, runtime: manualRuntime('inline', { reducedMotion: 'never' }) };
}
const ITEMS = '<i id="a"></i><i id="b"></i><i id="c"></i>';

/** Makes a change, and expects each element to go evenly from its old box to its new one. */
async function expectEvenWay(
  runtime,
  elements: Element[],
  change: () => void,
  meanwhile = () => {},
) {
  const old = elements.map(edgesOf);
  const before = captureLayout(elements);
  change();
  const now = elements.map(edgesOf);
  expect(now).not.toEqual(old);
  const playback = animateLayout(runtime, before, EVEN);
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    if (part) await runtime.advance(0.25);
    expect(elements.map(edgesOf), `at ${part}`).toEqual(
      old.map((edges, at) => near(blend(edges, now[at], part))),
    );
    meanwhile();
  }
  expect([await playback.finished, document.getAnimations()]).toEqual(['finished', []]);
}

describe.each([
  ['plain', ''],
  ['scaled', 'transform: scale(1.5, 0.75); transform-origin: 0 0'],
  ['rotated', 'transform: rotate(30deg)'],
  ['turned by its own properties', 'rotate: -50deg; scale: 1.25; translate: 10% 5px'],
])('in a parent that is %s', (_, style) => {
  test('a reorder goes evenly, and leaves no style', async () => {
    const { root, find, runtime } = scene(ITEMS, `#it { ${style} }`);
    await expectEvenWay(runtime, [...root.children], () => root.prepend(find('c')));
    expect(root.innerHTML).toBe('<i id="c"></i><i id="a"></i><i id="b"></i>');
  });

  test('a resized element is scaled, and neither its children nor a moving one are stretched', async () => {
    const { find, runtime } = scene(
      '<div id="card"><i id="a">text</i><div><i id="b"></i></div></div>',
      `#it { ${style}; height: 200px } #card { width: 50px; height: 60px; transform-origin: 10% 100%; border-radius: 8px }
       #card.open { width: 380px; height: 190px; margin-left: 10px; padding: 20px; box-sizing: border-box } .open #b { margin-left: 99px }`,
    );
    const size = sizeOf(find('a'));
    const isKept = () => {
      for (const id of ['a', 'b'])
        sizeOf(find(id)).forEach((length, at) =>
          expect(Math.abs(length / size[at] - 1)).toBeLessThan(0.01),
        );
      expect(
        find('card')
          .getAnimations()
          .some(({ effect }) => 'minWidth' in (effect as KeyframeEffect).getKeyframes()[0]),
      ).toBe(false);
    };
    for (let round = 0; round < 2; round++)
      await expectEvenWay(
        runtime,
        [find('card'), find('b')],
        () => find('card').classList.toggle('open'),
        isKept,
      );
  });
});

test('text that is directly in a resized element is not stretched, and what follows does not shake', async () => {
  const { find, runtime } = scene(
    '<div id="card">text</div><i id="a"></i><i id="b"></i>',
    '#card { width: 60px; height: 30px; margin: auto } #card.open { width: 300px; height: 120px }',
  );
  const text = new Range();
  text.selectNodeContents(find('card'));
  const size = sizeOf(text);
  let rest: number[];
  const open = () => (find('card').classList.add('open'), (rest = edgesOf(find('b'))));
  await expectEvenWay(runtime, [find('card'), find('a')], open, () =>
    expect([sizeOf(text), edgesOf(find('b'))]).toEqual([near(size), near(rest)]),
  );
});

test('an element that changes parent goes from one scale to the other, and keeps its own translate', async () => {
  const { find, runtime } = scene(
    '<div style="scale: 2; transform-origin: 0 0"><i id="a" style="translate: -50% 3px; scale: 0.5"></i></div><div id="far" style="margin: 80px"></div>',
  );
  await expectEvenWay(runtime, [find('a')], () => find('far').append(find('a')));
});

test("the user's scroll is not animated, and one that keeps the screen still is", async () => {
  const { root, find, runtime } = scene(
    ITEMS + '<p style="height: 500px"></p>',
    '#it { height: 90px; overflow: auto; overflow-anchor: none }',
  );
  const before = captureLayout(root.children);
  root.scrollTop = 15;
  const scrolled = [find('a'), find('b')].map(edgesOf);
  root.prepend(find('c'));
  animateLayout(runtime, before, EVEN);
  expect([find('a'), find('b')].map(edgesOf)).toEqual(scrolled.map(near));
  runtime.stop();
  await expectEvenWay(runtime, [find('a'), find('b')], () => {
    find('a').style.margin = '30px 0 10px';
    root.scrollTop += 30;
  });
});

test('a shared element goes on from its namesake, there and back', async () => {
  const { root, find, runtime } = scene('<i id="small" data-layout-id="photo"></i>');
  const small = edgesOf(find('small'));
  let before = captureLayout(find('small'));
  root.insertAdjacentHTML(
    'afterend',
    '<div data-layout-id="photo" style="width: 200px; height: 100px; margin: 30px"></div>',
  );
  const large = root.nextElementSibling!;
  const open = edgesOf(large);
  animateLayout(runtime, before, { ...EVEN, enter: fadeOut(0) });
  expect(edgesOf(large)).toEqual(near(small));
  await runtime.advance(0.5);
  before = captureLayout('[data-layout-id]');
  large.remove();
  animateLayout(runtime, before, { ...EVEN, exit: fadeOut(1) });
  expect([edgesOf(find('small')), large.isConnected]).toEqual([
    near(blend(small, open, 0.5)),
    false,
  ]);
});

test('a shared element that takes the very place of a moving namesake does not jump', async () => {
  const { root, find, runtime } = scene('<i id="old" data-layout-id="photo"></i>');
  let before = captureLayout(find('old'));
  root.style.paddingLeft = '200px';
  animateLayout(runtime, before, EVEN);
  await runtime.advance(0.5);
  const shown = edgesOf(find('old'));
  before = captureLayout(find('old'));
  root.innerHTML = '<i id="heir" data-layout-id="photo"></i>';
  animateLayout(runtime, before, EVEN);
  expect(edgesOf(find('heir'))).toEqual(near(shown));
});

test.each([
  EVEN,
  { easing: 'expoOut', duration: 1 },
  { spring: { duration: 1, bounce: 0.3 } },
] as LayoutOptions[])(
  'interrupted under %j, it keeps its place and its velocity',
  async (options) => {
    const { find, root } = scene(
      '<div id="card"><i id="a"></i></div><div id="note">text</div>',
      '#card, #note { width: 50px; height: 30px }',
    );
    const runtime = manualRuntime('inline', { tickRate: 512, reducedMotion: 'never' });
    const look = () => ['card', 'a', 'note'].map(find).flatMap(edgesOf);
    const change = (style: string) => {
      const before = captureLayout(root.children);
      for (const each of root.children) each.setAttribute('style', style);
      return animateLayout(runtime, before, options);
    };
    const first = change('margin-left: 300px; width: 90px');
    await runtime.advance(0.125);
    const earlier = look();
    await runtime.advance(1 / 256);
    const shown = look();
    const second = change('margin-left: 10px; height: 80px');
    expect(look()).toEqual(near(shown));
    await runtime.advance(1 / 256);
    expect(shown[0] - earlier[0]).toBeGreaterThan(1);
    // A standstill would be off by over a pixel. Each of the three looks has the keyframes' own 0.2.
    blend(earlier, shown, 2).forEach((edge, at) =>
      expect(Math.abs(look()[at] - edge)).toBeLessThan(0.75),
    );
    await runtime.advance(1);
    expect([first.state, second.state, document.getAnimations()]).toEqual([
      'stopped',
      'finished',
      [],
    ]);
  },
);

test('a call that finds no change leaves a move alone', async () => {
  const { root, find, runtime } = scene(ITEMS);
  await expectEvenWay(
    runtime,
    [...root.children],
    () => root.prepend(find('c')),
    () => animateLayout(runtime, captureLayout(root.children), EVEN),
  );
});

test("it composes with other runs, and obeys its playback's controls and its scope", async () => {
  const { root, find, runtime } = scene(ITEMS);
  const [left, top] = edgesOf(root);
  const placeOfA = () => [edgesOf(find('a'))[0] - left, edgesOf(find('a'))[1] - top];
  const scope = runtime.scope();
  runtime.run(find('a'), moveBy(1, { x: 100 }));
  const before = captureLayout(root.children);
  root.append(find('a'));
  const playback = animateLayout(scope, before, { ...EVEN, stagger: 0.25 });
  expect(playback.duration).toBe(1.5);
  await runtime.advance(0.25);
  expect([placeOfA(), edgesOf(find('b'))[1] - top]).toEqual([
    near([25, 10]),
    expect.closeTo(20, 0),
  ]);
  playback.pause();
  await runtime.advance(0.25);
  expect(placeOfA()).toEqual(near([50, 10]));
  playback.seek(0.75);
  await runtime.step(0);
  expect(placeOfA()).toEqual(near([50, 30]));
  scope.revert();
  expect(placeOfA()).toEqual(near([50, 40]));
});

describe('elements that come and go', () => {
  const options = { ...EVEN, enter: from(1, { opacity: 0 }), exit: fadeOut(1) };

  function toggled(html: string, rules = '') {
    const { root, find, runtime } = scene(html, rules);
    const change = (make: () => void, elements = root.children) => {
      const before = captureLayout(elements);
      make();
      return animateLayout(runtime, before, options);
    };
    return { root, find, runtime, change };
  }

  test.each(['removed', 'hidden'])(
    'one that is %s and back at any moment never jumps, and ends as it was',
    async (how) => {
      const { root, find, runtime, change } = toggled(ITEMS, '#it i[hidden] { display: none }');
      const b = find('b');
      const show = (isShown: boolean) =>
        change(() =>
          how === 'hidden' ? (b.hidden = !isShown) : isShown ? root.append(b) : b.remove(),
        );
      const opacity = () => (b.getClientRects().length ? +css(b, 'opacity') : 0);
      show(false);
      await runtime.advance(1.5);
      let last = 0;
      for (const [turn, ticks] of [8, 4, 2, 3, 9, 30, 5, 2, 1, 40].entries()) {
        show(turn % 2 === 0);
        for (let tick = 0; tick < ticks; tick++) {
          expect(Math.abs(opacity() - last), `in turn ${turn}`).toBeLessThan(0.1);
          last = opacity();
          await runtime.advance(1 / 16);
        }
      }
      show(true);
      await runtime.advance(0.25);
      show(false);
      await runtime.advance(0.25);
      show(true);
      for (let second = 0; second < 3; second++) await runtime.advance(1);
      expect([opacity(), b.style.cssText, b.inert, runtime.playbacks()]).toEqual([
        1,
        '',
        false,
        [],
      ]);
    },
  );

  test('one that is removed again goes on with its exit', async () => {
    const { find, runtime, change } = toggled(ITEMS);
    const b = find('b');
    const old = edgesOf(b);
    for (let round = 0; round < 2; round++) {
      change(() => b.remove());
      await runtime.advance(0.25);
    }
    expect([edgesOf(b), css(b, 'opacity')]).toEqual([near(old), '0.5']);
    await runtime.advance(0.5);
    expect(b.isConnected).toBe(false);
  });

  test('one that leaves a scroller is still clipped by it', async () => {
    const { root, find, runtime, change } = toggled(
      ITEMS,
      '#it { height: 30px; overflow: auto; top: 9px }',
    );
    const c = find('c');
    const old = [edgesOf(root), edgesOf(c)];
    change(() => c.remove());
    expect([edgesOf(root), edgesOf(c), c.offsetParent]).toEqual([...old.map(near), root]);
    await runtime.advance(1);
    expect([css(root, 'position'), root.getAnimations()]).toEqual(['static', []]);
  });

  test('a row that leaves a table keeps its cells where they were', () => {
    const row = '<tr><td>a</td><td style="width: 70%">b</td><td>c</td></tr>';
    const { find, change } = toggled(
      `<table style="width: 300px; border-spacing: 0"><tbody id="rows">${row + row}</tbody></table>`,
    );
    const [first] = find('rows').children;
    const old = [...first.children].map(edgesOf);
    change(() => first.remove(), find('rows').children);
    expect([...first.children].map(edgesOf)).toEqual(old.map(near));
  });

  test.each([
    ['removed', (element) => element.remove(), (element, root) => root.append(element)],
    [
      'hidden',
      (element) => (element.style.display = 'none'),
      (element) => (element.style.display = ''),
    ],
  ])('one that is %s fades where it was, and can come back', async (how, takeOut, putBack) => {
    const { root, find, runtime } = scene(
      ITEMS,
      '#it { scale: 1.5; padding: 7px } #it i { margin: 4px }',
    );
    const b = find('b');
    const old = edgesOf(b);
    const change = (make: () => void) => {
      const before = captureLayout([...root.children]);
      make();
      return animateLayout(runtime, before, options);
    };
    const playback = change(() => {
      takeOut(b);
      root.insertAdjacentHTML('beforeend', '<i id="d"></i>');
    });
    await runtime.advance(0.25);
    expect([edgesOf(b), css(b, 'opacity'), css(find('d'), 'opacity')]).toEqual([
      near(old),
      '0.75',
      '0.25',
    ]);
    await runtime.advance(0.75);
    expect([await playback.finished, b.isConnected, b.inert]).toEqual([
      'finished',
      how === 'hidden',
      false,
    ]);
    expect(b.style.cssText).toBe(how === 'hidden' ? 'display: none;' : '');

    change(() => putBack(b, root));
    await runtime.advance(1);
    change(() => takeOut(b));
    await runtime.advance(0.5);
    change(() => putBack(b, root));
    await runtime.advance(2);
    expect([b.isConnected, b.style.cssText, css(b, 'opacity'), b.inert]).toEqual([
      true,
      '',
      '1',
      false,
    ]);
  });

  test('a stop removes what was leaving', async () => {
    const { root, find, runtime } = scene(ITEMS);
    const before = captureLayout(root.children);
    find('a').remove();
    const playback = animateLayout(runtime, before, options);
    playback.stop();
    await playback.finished;
    expect(root.innerHTML).toBe('<i id="b"></i><i id="c"></i>');
  });
});

test('with reduced motion, elements are in their places at once', () => {
  const { root, find } = scene(ITEMS);
  const before = captureLayout(root.children);
  root.prepend(find('c'));
  animateLayout(manualRuntime('inline', { reducedMotion: 'always' }), before);
  expect(document.getAnimations()).toEqual([]);
});

test('on the real clock it starts with no worker, and an interruption on each frame never jumps', async () => {
  const { root, find } = scene(ITEMS);
  const a = find('a');
  await onSmoothPage(async () => {
    const runtime = testRuntime({ reducedMotion: 'never' });
    runtime.run(a, rotateTo(0.5, a.style.transform ? 0 : 90));
    const lefts = [];
    let playback;
    for (let frame = 1; frame <= 20; frame++) {
      await (frame % 2 ? nextFrame() : new Promise((resolve) => setTimeout(resolve, 20)));
      const shown = edgesOf(a);
      const before = captureLayout(root.children);
      a.style.marginLeft = `${15 * frame}px`;
      playback = animateLayout(runtime, before, { spring: { duration: 0.3 } });
      edgesOf(a).forEach((edge, at) => expect(Math.abs(edge - shown[at])).toBeLessThan(1));
      lefts.push(shown[0]);
    }
    expect(lefts.at(-1) - lefts[0]).toBeGreaterThan(100);
    await playback.ready;
    expect([playback.route, await playback.finished]).toEqual(['compositor', 'finished']);
    await until(() => !document.getAnimations().length);
    a.style.marginLeft = '';
    await nextPaint();
  });
});

test.each([
  [() => captureLayout([null!]), /"elements" must be an element/],
  [(runtime) => animateLayout(runtime, { elements: [] }), /what captureLayout\(\) returns/],
  [(runtime) => animateLayout(runtime, captureLayout([]), { duration: -1 }), /"duration"/],
  [(runtime) => animateLayout(runtime, captureLayout([]), { duration: 1, spring: {} }), /"spring"/],
  [
    (runtime) => animateLayout(runtime, captureLayout([]), { exit: 'fade' as never }),
    /"exit" must be an action/,
  ],
])('bad input %# is refused at the call', (call, message) => {
  expect(() => call(manualRuntime('inline'))).toThrow(message);
});
