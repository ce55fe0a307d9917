// What ends where it began leaves the inline style as it found it.
import * as tw from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { box, css, matrixOf, onRoute, page, routes } from './page.js';

const { assign, callFunc, enter, fadeIn, fadeOut, from, fromTo, keyframes, sequence, to, yoyo } =
  tw;
const SHORT = 0.05;

describe.each(routes)('on the %s route', (route) => {
  const roundTrips: [string, tw.Action][] = [
    [
      'from',
      from(SHORT, { y: 20, opacity: 0, height: 0, backgroundColor: 'red', filter: 'blur(2px)' }),
    ],
    [
      'enter',
      sequence(tw.delay(SHORT), enter(SHORT, { x: '-100%', opacity: 0, clipPath: 'inset(50%)' })),
    ],
    ['fromTo', fromTo(SHORT, { scale: 0, opacity: 0 }, { scale: 1, opacity: 1 })],
    ['keyframes', keyframes(SHORT, { x: [0, 8, -8, 0], color: ['red', 'black'] })],
    [
      'a yoyo',
      yoyo(
        to(SHORT, { rotation: 20, width: 10, boxShadow: '0 0 4px red', backgroundColor: 'blue' }),
      ),
    ],
    ['out and in', sequence(fadeOut(SHORT), fadeIn(SHORT))],
    ['a tint and back', sequence(tw.tintTo(SHORT, 'red'), tw.tintTo(SHORT, { r: 0 }))],
    ['a slide that ends on 0%', fromTo(SHORT, { y: '100%' }, { y: '0%' })],
    ['a blink', tw.blink(SHORT * 2, 1)],
    [
      'a keyword and null',
      sequence(
        assign({ position: 'fixed', opacity: 0.5 }),
        tw.delay(SHORT),
        assign({ position: null, opacity: null }),
      ),
    ],
  ];

  test.each(roundTrips)('%s leaves no style attribute', async (_, action) => {
    const element = box('color: black');
    await onRoute(route).play(element, action);
    expect(element.getAttribute('style')).toBeNull();
  });

  test.each(roundTrips.slice(0, -1))(
    '%s leaves the inline text that it found',
    async (_, action) => {
      const element = box(
        '',
        'transform: translateX(0); opacity: 1; width: 25%; color: #000; background-color: teal',
      );
      const before = element.style.cssText;
      await onRoute(route).play(element, action);
      expect(element.style.cssText).toBe(before);
    },
  );

  test('after an entrance, a class applies, also one that came on the way', async () => {
    const element = page(
      '<style>.dim { opacity: 0.25; transform: scale(2) }</style><p id="it">text</p>',
    );
    const playback = await onRoute(route).holdAt(element, from(1, { y: 20, opacity: 0 }), 0.5);
    element.className = 'dim';
    playback.finish();
    await playback.finished;
    expect([css(element, 'opacity'), matrixOf(element).a]).toEqual(['0.25', 2]);
  });

  test('a value that the style sheets no longer give stays inline', async () => {
    const element = page('<style>.out { opacity: 0 }</style><p id="it" class="out">text</p>');
    const action = sequence(
      fadeIn(SHORT),
      callFunc(() => (element.className = '')),
      fadeOut(SHORT),
    );
    await onRoute(route).play(element, action);
    expect(css(element, 'opacity')).toBe('0');
  });

  test('null removes a transform that steps have written', async () => {
    const element = box('transform: scale(2)', 'transform: rotate(9deg)');
    await onRoute(route).play(
      element,
      sequence(to(SHORT, { x: 100 }), assign({ transform: null })),
    );
    expect(element.style.cssText).toBe('');
  });

  test('a length that only measures the same as auto stays', async () => {
    const element = page('<div id="it"><div style="height: 80px"></div></div>');
    await onRoute(route).play(element, to(SHORT, { height: 80 }));
    expect(element.style.height).toBe('80px');
  });

  test('shakes that overlap, and an entrance that is started again, leave nothing', async () => {
    const { runtime, holdAt, play } = onRoute(route);
    const element = box();
    const shake = yoyo(tw.moveBy(SHORT, { x: 10 }));
    const first = await holdAt(element, shake, SHORT / 2);
    first.speed = 1;
    await Promise.all([play(element, shake), first.finished]);
    expect(element.getAttribute('style')).toBeNull();
    const reveal = from(SHORT, { y: '100%', opacity: 0, backgroundColor: 'red', height: 0 });
    await holdAt(element, reveal, SHORT / 2);
    runtime.stop(element);
    await play(element, reveal);
    expect(element.getAttribute('style')).toBeNull();
  });

  test.each<[string, tw.Action[]]>([
    ['has blinked', [tw.blink(0.1, 1)]],
    ['was hidden and shown', [tw.hide(), tw.show()]],
  ])('a child that %s is hidden with its parent', async (_, actions) => {
    const { play } = onRoute(route);
    const child = box();
    for (const action of actions) await play(child, action);
    await play(child.parentElement!, tw.hide());
    expect(css(child, 'visibility')).toBe('hidden');
  });

  test.each<[string, tw.Action]>([
    ['keyframes', keyframes(SHORT, { opacity: [0.2, 0.5] })],
    ['a tween', tw.ease(tw.tween(SHORT, 'opacity', 0.2, 0.5), 'quadIn')],
    ['fromTo', fromTo(SHORT, { opacity: 0.2 }, { opacity: 0.5 })],
  ])('a yoyo of %s ends on its first value', async (_, action) => {
    for (const whole of [yoyo(action), sequence(tw.delay(SHORT), yoyo(action))]) {
      const element = box();
      await onRoute(route).play(element, whole);
      expect(element.style.opacity).toBe('0.2');
    }
  });

  test('a CSS animation that keeps its last keyframe is named in one warning', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const element = page(`<style>@keyframes rise { to { transform: none } }</style>
      <p id="it" style="animation: rise 1ms both">text</p>`);
    await element.getAnimations()[0].finished;
    const { play } = onRoute(route);
    await play(element, fadeOut(SHORT));
    expect(warn).not.toHaveBeenCalled();
    for (const x of [200, 100]) await play(element, to(SHORT, { x }));
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/"rise".*animation-fill-mode/)]]);
  });

  test.each([enter, from])(
    '%o goes from the style that a server rendered to that of the sheets',
    async (builder) => {
      const reveal = builder(1, { y: '50%', opacity: 0, filter: 'blur(4px)', marginLeft: 8 });
      const element = box('opacity: 0.8; transition: opacity 9s', String(tw.startStyle(reveal)));
      expect([css(element, 'opacity'), matrixOf(element).f]).toEqual(['0', 25]);
      const playback = await onRoute(route).holdAt(element, reveal, 0.5);
      expect([matrixOf(element).f, parseFloat(css(element, 'margin-left'))]).toEqual([
        expect.closeTo(12.5, 0),
        expect.closeTo(4, 1),
      ]);
      playback.finish();
      await playback.finished;
      expect(element.style.cssText).toBe('');
      element.style.transition = 'none';
      expect(css(element, 'opacity')).toBe('0.8');
    },
  );
});
