import fc from 'fast-check';
import * as tw from 'tickwright';
import { callFunc, moveBy, moveTo, sequence, targeted, to } from 'tickwright';
import { pin, scroll, type ScrollOptions } from 'tickwright/scroll';
import { describe, expect, test } from 'vitest';
import { build } from '../../conformance/scenario.js';
import { nextFrame, nextPaint } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { anyTrees } from '../../support/trees.js';
import { css, matrixOf, onRoute, routes } from '../pages/page.js';
import { gap, hasTimelines, longPage, scroller, settle, square } from './scroller.js';

const slide = moveBy(1, { x: 100 });
const xOf = (element: Element) => matrixOf(element).e;
const near = (value: number) => expect.closeTo(value, 0);

describe.each(hasTimelines ? routes : (['stream'] as const))('on the %s route', (route) => {
  async function driven(
    html: string,
    options: (find) => ScrollOptions,
    style = '',
    action = slide,
  ) {
    const { runtime } = onRoute(route);
    const { it, find } = scroller(html, style);
    const drive = scroll({ scroller: it, ...options(find) });
    const playback = runtime.run(find('box'), action, { drive });
    await playback.ready;
    async function xAt(offset: number, side = 'scrollTop') {
      it[side] = offset;
      await settle(runtime);
      return xOf(find('box'));
    }
    return { runtime, it, find, playback, xAt };
  }
  const column = gap(400, 'id="above"') + square('box') + gap(600);

  test.each([
    [{}, 200, 450],
    [{ start: 'center center', end: 'bottom 20%' }, 325, 410],
    [{ start: '  TOP  80% ', end: '+=150%' }, 240, 540],
    [{ start: '-20px 50px', end: '500px' }, 330, 500],
    [{ start: 'top+=20 bottom-=50', end: 'bottom-=10% 50%-=5px' }, 270, 350],
    [{ start: -100, end: 300 }, -100, 300],
    [{ start: 600, end: 1600 }, 600, 1600],
  ])('the action is spread over the range %j', async (range, start, end) => {
    const { xAt, playback } = await driven(column, (find) => ({ trigger: find('box'), ...range }));
    expect([playback.route, playback.state]).toEqual([route, 'running']);
    for (const offset of [850, (start + 3 * end) / 4, 0, (start + end) / 2]) {
      const reached = Math.min(Math.round(offset), 850);
      const part = Math.min(Math.max((reached - start) / (end - start), 0), 1);
      expect(await xAt(reached), `at ${reached}`).toEqual(near(100 * part));
    }
  });

  test.each(['ltr', 'rtl'])('a row that is read %s scrolls sideways', async (direction) => {
    const wide = '<div style="flex: none; width: 400px"></div>';
    const { xAt } = await driven(
      wide + square('box', 'flex: none') + wide,
      (find) => ({ trigger: find('box'), axis: 'x' }),
      `display: flex; direction: ${direction}`,
      moveBy(1, { x: direction === 'ltr' ? 100 : -100 }),
    );
    const sign = direction === 'ltr' ? 1 : -1;
    expect(await xAt(325 * sign, 'scrollLeft')).toEqual(near(50 * sign));
  });

  test('the range follows an image that loads, content that comes, and a resize, under overflow: hidden', async () => {
    const html = `<div style="overflow: hidden"><img id="image" style="display: block">${column}</div>`;
    const { xAt, find, it } = await driven(
      html,
      () => ({ start: 'top bottom', end: 'top top' }),
      'overflow-anchor: none',
    );
    expect(await xAt(300)).toEqual(near(50));
    const image = find('image') as HTMLImageElement;
    image.src =
      'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="9" height="40"/>';
    await image.decode();
    expect(await xAt(300)).toEqual(near(30));
    find('above').insertAdjacentHTML('afterend', gap(20));
    expect(await xAt(300)).toEqual(near(20));
    it.style.height = '400px';
    expect(await xAt(300)).toEqual(near(60));
  });

  test('with no range it takes the whole scroll, also once there is something to scroll', async () => {
    const { xAt, it } = await driven(square('box'), () => ({}));
    expect(await xAt(0)).toBe(0);
    it.insertAdjacentHTML('beforeend', gap(550));
    expect(await xAt(100)).toEqual(near(25));
  });

  test('callbacks fire once each time that they are passed forwards', async () => {
    const calls: string[] = [];
    const call = (name: string) => callFunc(() => calls.push(name));
    const action = sequence(call('start'), slide, call('middle'), slide, call('end'));
    const { xAt, it } = await driven(column, () => ({ start: 100, end: 300 }), '', action);
    await xAt(90);
    expect(calls).toEqual([]);
    // No frame waits for the engine, so later seeks overtake its answers.
    for (const offset of [150, 210, 220, 230, 400, 500, 150, 160, 250, 0, 110]) {
      it.scrollTop = offset;
      await nextPaint();
    }
    await xAt(120);
    expect(calls).toEqual(['start', 'middle', 'end', 'middle', 'start']);
  });

  const wait = tw.delay(1);
  test.each([
    ['hide', sequence(wait, tw.hide(), wait, tw.show(), wait, tw.hide(), wait)],
    ['a caption', sequence(tw.hide(), wait, tw.show(), tw.fadeOut(2), tw.hide(), wait)],
    ['a flip', sequence(slide, tw.flipX(true), slide, tw.toggleVisibility(), slide, slide)],
    ['laps', tw.repeat(sequence(wait, tw.hide(), wait, tw.show()), 2)],
    [
      'laps that toggle',
      tw.repeat(sequence(tw.delay(0.9), tw.toggleVisibility(), tw.delay(0.1)), 4),
    ],
    [
      'assign',
      sequence(
        wait,
        tw.assign({ display: 'none' }),
        wait,
        tw.assign({ display: 'flex' }),
        wait,
        wait,
      ),
    ],
  ])('scrolling back shows what scrolling forwards did: %s', async (_, action) => {
    const { runtime } = onRoute(route);
    const { it, find } = scroller(`<div style="height: 600px">${square('a')}</div>`);
    await runtime.run(find('a'), action, { drive: scroll({ scroller: it }) }).ready;
    async function looksAt(offsets: number[]) {
      const looks = [];
      for (const offset of offsets) {
        it.scrollTop = offset;
        await settle(runtime);
        const isFlipped = new DOMMatrix(css(find('a'), 'transform')).a < 0;
        looks.push([css(find('a'), 'visibility'), css(find('a'), 'display'), isFlipped].join());
      }
      return looks;
    }
    const forwards = await looksAt([50, 150, 250, 350]);
    expect(new Set(forwards).size).toBeGreaterThan(1);
    expect(await looksAt([250, 150, 50, 350, 50])).toEqual(
      [2, 1, 0, 3, 0].map((at) => forwards[at]),
    );
  });

  test('a timeline moves elements, other properties and objects', async () => {
    const { runtime } = onRoute(route);
    const { it, find } = scroller(square('a') + square('b') + gap(500));
    const counter = { value: 0 };
    const story = tw.timeline([
      [targeted(find('a'), tw.jumpBy(1, { x: 100 }, 30, 1))],
      [targeted(find('b'), to(1, { width: 150, opacity: 0 }))],
      [targeted(counter, to(2, { value: 8 })), 0],
    ]);
    await runtime.play(story, { drive: scroll({ scroller: it }) }).ready;
    it.scrollTop = 300;
    await settle(runtime);
    const looks = [
      xOf(find('a')),
      +css(find('b'), 'opacity'),
      find('b').offsetWidth,
      counter.value,
    ];
    expect(looks).toEqual([
      near(100),
      expect.closeTo(0.5, 2),
      100,
      expect.closeTo(it.scrollTop / 50, 6),
    ]);
  });

  test('another run and a set on the element show, and the scroll goes on', async () => {
    const { runtime, xAt, find, playback } = await driven(column, () => ({ start: 0, end: 400 }));
    const box = find('box');
    await xAt(100);
    runtime.set(box, { y: 7 });
    expect([xOf(box), matrixOf(box).f]).toEqual([near(25), 7]);
    await runtime.run(box, tw.spawn(tw.scaleTo(0.05, 2), moveBy(0.05, { x: 10 }))).finished;
    expect([await xAt(200), matrixOf(box).f, matrixOf(box).a]).toEqual([near(60), 7, 2]);
    await until(() => playback.route === route);
    expect([await xAt(300), matrixOf(box).f, matrixOf(box).a]).toEqual([near(85), 7, 2]);
  });

  describe('on a channel that it shares', () => {
    function stage() {
      const { runtime } = onRoute(route);
      const { it, find } = scroller(`<div style="height: 1200px">${square('box')}</div>`);
      const box = find('box');
      const over = (action, start: number, end: number) =>
        runtime.run(box, action, { drive: scroll({ scroller: it, start, end }) });
      async function xsAt(...offsets: number[]) {
        const xs = [];
        for (const offset of offsets) {
          it.scrollTop = offset;
          await settle(runtime);
          xs.push(xOf(box));
        }
        return xs;
      }
      return { runtime, it, box, over, xsAt };
    }

    describe.each([
      ['to', moveTo(1, { x: 100 }), moveTo(1, { x: 300 })],
      ['fromTo', tw.fromTo(1, { x: 0 }, { x: 100 }), tw.fromTo(1, { x: 100 }, { x: 300 })],
      ['to, and by', sequence(moveTo(1, { x: 50 }), moveTo(1, { x: 100 })), moveBy(1, { x: 200 })],
      ['by, and to', moveBy(1, { x: 100 }), moveTo(1, { x: 300 })],
    ])('driven runs act in the order of their ranges: %s', (_, first, second) => {
      const X_AT = { 0: 0, 200: 50, 400: 100, 600: 200, 800: 300 };
      test.each([
        [0, false],
        [600, false],
        [0, true],
      ])('from %i, the later one made first: %s', async (offset, isSwapped) => {
        const { it, over, xsAt } = stage();
        const calls: number[] = [];
        it.scrollTop = offset;
        const starts = [
          () =>
            over(
              sequence(
                first,
                callFunc(() => calls.push(1)),
              ),
              100,
              300,
            ),
          () =>
            over(
              sequence(
                second,
                callFunc(() => calls.push(2)),
              ),
              500,
              700,
            ),
        ];
        for (const start of isSwapped ? starts.reverse() : starts) await start().ready;
        const offsets = [offset, 600, 800, 600, 400, 200, 0, 800, 0, 200];
        expect(await xsAt(...offsets)).toEqual(offsets.map((at) => near(X_AT[at])));
        expect(calls).toEqual([1, 2, 1, 2]);
      });
    });

    test.each([false, true])(
      'an entrance plays, and then the scroll has it (driven first: %s)',
      async (isFirst) => {
        const { runtime, box, over, xsAt } = stage();
        const drive = () => over(moveTo(1, { x: -200 }), 0, 400);
        const early = isFirst && drive();
        const entrance = runtime.run(box, tw.enter(0.3, { x: 40 }), {
          compositor: false,
          onUpdate: () => seen.push(xOf(box)),
        });
        const seen: number[] = [];
        const playback = early || drive();
        await entrance.finished;
        expect(seen.every((x, at) => x >= 0 && x <= (seen[at - 1] ?? 40))).toBe(true);
        await until(() => playback.route === route);
        expect(await xsAt(0, 200, 400, 0)).toEqual([0, -100, -200, 0].map(near));
      },
    );

    test('it takes the channel back when a run has ended, and from a set at the next scroll', async () => {
      const { runtime, box, over, xsAt } = stage();
      const playback = over(moveTo(1, { x: 400 }), 0, 400);
      await xsAt(100);
      await runtime.run(box, moveTo(0.05, { x: -6 })).finished;
      await until(() => playback.route === route);
      expect(await xsAt(100, 200)).toEqual([100, 200].map(near));
      runtime.set(box, { x: 7 });
      expect(await xsAt(200, 300, 0)).toEqual([7, 300, 0].map(near));
    });
  });

  test('a pause holds it, a stop keeps the values shown, and a revert puts all back', async () => {
    const { runtime, xAt, find, playback, it } = await driven(column, () => ({
      start: 0,
      end: 400,
    }));
    const box = find('box');
    await xAt(100);
    playback.pause();
    expect([await xAt(200), playback.state]).toEqual([near(25), 'paused']);
    playback.resume();
    expect(await xAt(200)).toEqual(near(50));
    playback.stop();
    expect([await xAt(300), box.getAnimations(), await playback.finished]).toEqual([
      near(50),
      [],
      'stopped',
    ]);

    const scope = runtime.scope();
    const before = box.style.cssText;
    await scope.run(box, tw.fadeOut(1), { drive: scroll({ scroller: it }) }).ready;
    scope.revert();
    await xAt(400);
    expect([box.style.cssText, box.getAnimations()]).toEqual([before, []]);
  });

  test('a pinned scene stays for its distance, inside overflow: hidden and above more content', async () => {
    const { runtime } = onRoute(route);
    const find = longPage(
      `<div style="overflow-x: hidden">${gap(300)}<section id="scene">${square('box')}</section>${gap(3000, 'id="next"')}</div>`,
    );
    const [scene, box] = [find('scene'), find('box')];
    const html = scene.parentElement!.outerHTML;
    const top = Math.round(scene.getBoundingClientRect().top);
    const scope = runtime.scope();
    scrollTo(0, top + 100);
    pin(scope, scene, { distance: 400 });
    const drive = scroll({ trigger: scene, start: 'top top', end: '+=400' });
    await scope.run(box, slide, { drive }).ready;
    async function at(offset: number) {
      scrollTo(0, top + offset);
      await settle(runtime);
      return [scene, find('next')].map((each) => each.getBoundingClientRect().top).concat(xOf(box));
    }
    expect(await at(100)).toEqual([0, 350, 25].map(near));
    find('next').style.height = '4000px';
    expect(await at(300)).toEqual([0, 150, 75].map(near));
    expect(await at(450)).toEqual([-50, 0, 100].map(near));
    expect(await at(-30)).toEqual([30, 480, 0].map(near));
    scope.revert();
    find('next').style.height = '3000px';
    const tidy = (text: string) => text.replace(/; ?"/g, '"');
    expect(tidy(scene.parentElement!.outerHTML)).toBe(tidy(html));
  });
});

test('a pin keeps a flex item narrow, and counts a percentage from its own scroller', () => {
  const { it, find } = scroller(
    `<div style="display: flex"><div id="item" style="overflow: hidden; flex: 1"><div id="scene"><div style="width: 3000px; height: 20px"></div></div></div></div>`,
  );
  pin(manualRuntime('inline'), find('scene'), { distance: '150%' });
  expect([find('item').offsetWidth, it.scrollHeight]).toEqual([200, 320]);
});

test('a pin holds when a resize makes an ancestor hide its overflow', () => {
  const { it, find } = scroller(`<div id="frame">${square('scene')}${gap(900)}</div>`);
  pin(manualRuntime('inline'), find('scene'), { distance: 300 });
  find('frame').style.overflow = 'hidden';
  dispatchEvent(new Event('resize'));
  it.scrollTop = 200;
  expect(find('scene').getBoundingClientRect().y).toEqual(near(it.getBoundingClientRect().y));
});

test('where the body scrolls in place of the page, it is the scroller', async () => {
  const find = longPage(
    `<style>html, body { height: 100%; margin: 0; overflow-x: hidden }</style>${square('box')}${gap(5000)}`,
  );
  const runtime = testRuntime({ reducedMotion: 'never' });
  await runtime.run(find('box'), slide, { drive: scroll({ end: 400 }) }).ready;
  document.body.scrollTop = 100;
  await settle(runtime);
  expect(xOf(find('box'))).toEqual(near(25));
});

test('native and page-driven scrolling agree with the engine within 0.5 px, on random actions', async () => {
  const trees = fc.sample(anyTrees, { seed: Number(import.meta.env.VITE_SEED ?? 11), numRuns: 60 });
  const { it } = scroller(gap(1200));
  const runtime = testRuntime({ reducedMotion: 'never' });
  const drive = scroll({ scroller: it });
  const runs = trees.map((tree) => {
    const action = build(tree, {}, () => {});
    const [native, paged] = [true, false].map((compositor) => {
      const element = document.createElement('div');
      element.style.cssText = 'position: fixed; left: 0; top: 0; width: 40px; height: 40px';
      it.before(element);
      return { element, playback: runtime.run(element, action, { drive, compositor }) };
    });
    return { tree, native, paged };
  });
  await Promise.all(
    runs.flatMap(({ native, paged }) => [native.playback.ready, paged.playback.ready]),
  );
  const covered = runs.filter(({ native }) => native.element.getAnimations().length);
  expect(covered.length >= 30).toBe(hasTimelines);
  const cornersOf = (element: Element) =>
    [-20, 20]
      .map((x) => matrixOf(element).transformPoint({ x, y: 20 }))
      .flatMap(({ x, y }) => [x, y]);
  for (const offset of [
    ...fc.sample(fc.integer({ min: 1, max: 999 }), { seed: 5, numRuns: 14 }),
    1000,
    0,
  ]) {
    it.scrollTop = offset;
    await nextPaint();
    const atOnce = runs.map(({ paged }) => cornersOf(paged.element));
    await settle(runtime);
    runs.forEach(({ tree, native, paged }, index) => {
      const exact = cornersOf(paged.element).map(near);
      expect(
        [cornersOf(native.element), atOnce[index]],
        `${offset} ${JSON.stringify(tree)}`,
      ).toEqual([exact, exact]);
    });
  }
});

test.runIf(hasTimelines)(
  'the browser follows the scroll before the page has heard of it',
  async () => {
    const { it, find } = scroller(square('box') + gap(550));
    const hide = (event: Event) => event.stopPropagation();
    await testRuntime().run(find('box'), slide, { drive: scroll({ scroller: it }) }).ready;
    addEventListener('scroll', hide, { capture: true, once: true });
    it.scrollTop = 100;
    await nextPaint();
    await nextPaint();
    expect(xOf(find('box'))).toEqual(near(25));
  },
);

test('a smoothed run trails the scroll, never turns back, and arrives exactly', async () => {
  const { it, find } = scroller(square('box') + gap(550));
  const playback = testRuntime({ reducedMotion: 'never' }).run(find('box'), slide, {
    drive: scroll({ scroller: it, smooth: 0.4 }),
  });
  await playback.ready;
  it.scrollTop = 200;
  const seen = [0];
  while (Math.abs(seen.at(-1)! - it.scrollTop / 4) > 1e-3)
    seen.push((await nextFrame(), xOf(find('box'))));
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect([seen.some((x) => x > 0 && x < 49), playback.routeReason]).toEqual([
    true,
    '"smooth" needs every frame',
  ]);
});

test('with reduced motion, a strip that is scrolled across still shows every part', async () => {
  const runtime = testRuntime({ reducedMotion: 'always' });
  const { it, find } = scroller(square('box') + gap(550));
  await runtime.run(find('box'), moveTo(1, { x: -400 }), {
    drive: scroll({ scroller: it, smooth: 9 }),
  }).ready;
  it.scrollTop = 100;
  await settle(runtime);
  expect(xOf(find('box'))).toEqual(near(-100));
});

test('on a manual clock, a batch follows the scroll', async () => {
  const runtime = manualRuntime('inline');
  const { it } = scroller(gap(600));
  const batch = runtime.batch(2, { x: [0, 10] });
  runtime.run(batch, slide, { drive: scroll({ scroller: it }) });
  it.scrollTop = 100;
  await nextPaint();
  await runtime.advance(1);
  expect([...batch.values.x]).toEqual([0, 10].map((x) => expect.closeTo(x + it.scrollTop / 4, 4)));
});

test.each([
  [() => scroll({ start: 'top middle' }), /"start" must be pixels, or two places/],
  [() => scroll({ start: '+=5' }), /"start"/],
  [() => scroll({ end: NaN }), /"end"/],
  [() => scroll({ trigger: null! }), /"trigger" must be an element/],
  [() => scroll({ axis: 'z' as never }), /"axis"/],
  [() => scroll({ smooth: -1 }), /"smooth"/],
  [(runtime) => runtime.run({ x: 0 }, tw.repeatForever(slide), { drive: scroll() }), /finite/],
  [(runtime) => runtime.run({ x: 0 }, slide, { drive: scroll({ start: 'top' }) }), /"trigger"/],
  [(runtime) => runtime.run({ x: 0 }, slide, { drive: scroll }), /what scroll\(\) returns/],
  [(runtime) => runtime.run({ x: 0 }, slide, { when: scroll() }), /what inView\(\) returns/],
  [(runtime) => pin(runtime, document.body, { distance: 'far' }), /"distance"/],
  [() => scroll(document.body as never), /such as \{ trigger: element \}/],
  [() => pin({} as never, document.body), /"scope" must be a runtime or a scope/],
])('bad input %# is refused at the call', (call, message) => {
  const runtime = manualRuntime('inline');
  expect(() => call(runtime)).toThrow(message);
  expect(runtime.playbacks()).toEqual([]);
});
