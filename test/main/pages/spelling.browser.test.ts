// A channel that no run names keeps its text, and one that is animated keeps its unit.
import * as tw from 'tickwright';
import { describe, expect, test } from 'vitest';
import { nextFrame } from '../../support/frames.js';
import { until } from '../../support/runtimes.js';
import { box, css, matrixOf, onRoute, page, routes } from './page.js';

const { by, from, moveBy, sequence, to } = tw;
const SHORT = 0.05;

describe.each(routes)('on the %s route', (route) => {
  test.each<[string, tw.Action]>([
    ['an entrance', from(SHORT, { scale: 0.9 })],
    ['a scale that stays', to(SHORT, { scale: 2 })],
    ['a move there and back', tw.yoyo(moveBy(SHORT, { x: 30 }))],
  ])('a centred dialog that grows after %s is still centred', async (_, action) => {
    const element = box('transform: translate(-50%, -50%)');
    await onRoute(route).play(element, action);
    element.style.width = '300px';
    expect(matrixOf(element)).toMatchObject({ e: -150, f: -25 });
  });

  test('a centred dialog that grows on its way in is centred', async () => {
    const element = box('transform: translate(-50%, -50%)');
    const playback = await onRoute(route).holdAt(element, from(1, { scale: 0.5 }), 0.5);
    element.style.width = '300px';
    expect(playback.route).toBe(route);
    expect(element.getAnimations()).toHaveLength(+(route === 'compositor'));
    expect(matrixOf(element)).toMatchObject({ a: expect.closeTo(0.75, 2), e: -150 });
  });

  test('a move from a centred place adds its pixels to the percentage', async () => {
    const element = box('transform: translateX(-50%)');
    await onRoute(route).play(element, moveBy(SHORT, { x: 10 }));
    element.style.width = '300px';
    expect(matrixOf(element).e).toBe(-140);
  });

  test.each([
    ['100%', 300],
    [' 100% ', 300],
    ['calc(100% - 2em)', 280],
    ['-3EM', -30],
    ['min(50%, 200px)', 150],
    ['var(--out)', 600],
  ])('a drawer at %s follows its box', async (x, pixels) => {
    const { play, holdAt, runtime } = onRoute(route);
    const element = box('--out: 200%');
    const playback = await holdAt(element, to(1, { x }), 0.5);
    element.style.width = '300px';
    expect(matrixOf(element).e).toBeCloseTo(pixels / 2, 0);
    playback.finish();
    await playback.finished;
    expect([matrixOf(element).e, runtime.get(element, 'x')]).toEqual([pixels, pixels]);
    await play(element, to(SHORT, { x: 0 }));
    element.style.width = '500px';
    expect(matrixOf(element).e).toBe(0);
  });

  test('a kept run in viewport units follows a resize', async () => {
    const frame = page(
      '<iframe id="it" style="width: 200px; border: 0"></iframe>',
    ) as HTMLIFrameElement;
    const { body } = frame.contentDocument!;
    const x = () => new DOMMatrix(frame.contentWindow!.getComputedStyle(body).transform).e;
    const playback = onRoute(route).runtime.run(body, to(SHORT, { x: '-200vw' }), { keep: true });
    await until(() => playback.time === SHORT && Math.round(x()) === -400);
    frame.style.width = '300px';
    await until(() => Math.round(x()) === -600);
    expect(playback.state).toBe('running');
  });

  test('a number after a percentage is pixels, in one action and after a resize', async () => {
    const element = box();
    const playback = await onRoute(route).holdAt(
      element,
      sequence(to(1, { x: '100%' }), to(1, { x: 40 })),
      1.5,
    );
    element.style.width = '200px';
    expect(matrixOf(element).e).toBeCloseTo(120, 0);
    playback.finish();
    await playback.finished;
    expect(matrixOf(element).e).toBe(40);
  });

  test('a goal in another unit is taken though it is where the element stands', async () => {
    const element = box('', 'transform: translateX(100px)');
    await onRoute(route).play(element, to(SHORT, { x: '100%' }));
    expect(element.style.transform).toMatch(/100%/);
  });

  test.each([
    ['transform: rotate(2turn)', ''],
    ['', 'transform: rotate(800grad)'],
    ['', 'transform: scale(2) rotate(720deg)'],
    ['', 'transform: translate(1em, 10%) rotate(12.566371rad)'],
  ])('an angle keeps its whole turns: %s%s', async (sheet, inline) => {
    const { runtime, play } = onRoute(route);
    const element = box(sheet, inline);
    expect(runtime.get(element, 'rotation')).toBeCloseTo(720, 2);
    await play(element, tw.rotateBy(SHORT, 90));
    expect(runtime.get(element, 'rotation')).toBeCloseTo(810, 2);
  });

  test('a percentage after a scale is still one', async () => {
    const element = box('transform: scale(0.5) translate(-50%, -50%)');
    await onRoute(route).play(element, tw.rotateTo(SHORT, 90));
    element.style.width = '300px';
    expect(matrixOf(element)).toMatchObject({ e: -75, f: -12.5 });
  });

  test('what follows a scale of 0 is there when the element grows', async () => {
    const element = box('transform: scale(0) translate(-50%, -50%) rotate(-90deg)');
    await onRoute(route).play(element, to(SHORT, { scale: 1 }));
    element.style.width = '300px';
    expect(matrixOf(element)).toMatchObject({ b: -1, e: -150, f: -25 });
  });

  test.each(['rotate(90deg) translateX(100px)', 'matrix(1, 0, 0, 1, 0, 100)'])(
    'the place that %s gives before a scale of 0 is kept',
    async (before) => {
      const element = box('', `transform: ${before} scale(0)`);
      await onRoute(route).play(element, to(SHORT, { scale: 1 }));
      expect(matrixOf(element)).toMatchObject({ e: 0, f: 100 });
    },
  );

  describe.each([
    ['transition', 'transition: transform 1000s -500s linear'],
    ['animation', 'animation: grow 1000s -500s linear'],
    ['animation', 'animation: grow 1000s -500s linear infinite'],
    ['animation', 'animation: grow 1000s -500s linear backwards paused'],
  ])('while a CSS %s grows the element (%s)', (kind, rule) => {
    /** It is half-way from a scale of 1 at x 0 to one of 3 at x 40. */
    function growing() {
      const element = page(
        `<style>#it { width: 100px; height: 50px; transform: translateX(0px) scale(1) }
        #it.big { transform: translateX(40px) scale(3); ${rule} }
        #it.big.still { transition: none; animation: none }
        @keyframes grow { from { transform: translateX(0px) scale(1) } }</style><div id="it"></div>`,
      );
      expect(matrixOf(element).a).toBe(1);
      element.className = 'big';
      expect(matrixOf(element).a).toBeCloseTo(2, 1);
      expect(element.getAnimations()[0].constructor.name.toLowerCase()).toBe('css' + kind);
      return element;
    }

    test('a run starts from the values shown, and leaves no other channel half-way', async () => {
      const { runtime, play } = onRoute(route);
      const element = growing();
      const [animation] = element.getAnimations();
      expect(runtime.get(element, 'scaleX')).toBeCloseTo(2, 1);
      await animation.ready;
      expect(animation.playState).toBe(rule.includes('paused') ? 'paused' : 'running');
      await play(element, moveBy(SHORT, { x: 100 }));
      element.classList.add('still');
      expect(matrixOf(element)).toMatchObject({ a: 3, e: expect.closeTo(120, 0) });
    });

    test('reading a channel leaves the CSS motion as it was', async () => {
      const element = growing();
      const [animation] = element.getAnimations();
      await animation.ready;
      await nextFrame();
      await nextFrame();
      const { playState, startTime } = animation;
      const events: string[] = [];
      for (const type of ['start', 'end', 'cancel'])
        element.addEventListener(kind + type, () => events.push(type));
      animation.finished.then(
        () => events.push('finished'),
        () => {},
      );
      expect(onRoute(route).runtime.get(element, 'x')).toBeCloseTo(20, 1);
      await nextFrame();
      await nextFrame();
      expect([events, animation.playState]).toEqual([[], playState]);
      expect(Number(animation.startTime)).toBeCloseTo(Number(startTime), 1);
      expect(matrixOf(element).a).toBeCloseTo(2, 1);
      expect(element.getAnimations()).toHaveLength(1);
      expect(element.getAnimations()[0]).toBe(animation);
      element.classList.add('still');
      expect(matrixOf(element).a).toBe(3);
    });

    test('set leaves no other channel half-way', () => {
      const element = growing();
      onRoute(route).runtime.set(element, { y: 5 });
      element.classList.add('still');
      expect(matrixOf(element)).toMatchObject({ a: 3, e: 40, f: 5 });
    });

    test('an entrance leaves nothing behind', async () => {
      const element = growing();
      await onRoute(route).play(element, from(SHORT, { x: -100 }));
      expect(element.getAttribute('style')).toBeNull();
    });
  });

  test.each([
    'perspective(400px) rotateX(40deg)',
    'translate(-50%, 0) perspective(400px) rotateY(40deg)',
  ])('the perspective of %s stays, on the way and at the end', async (transform) => {
    const { play, holdAt } = onRoute(route);
    const element = box(`transform: ${transform}`);
    const numbers = () => [...matrixOf(element).toFloat64Array()];
    const before = numbers().map((number) => expect.closeTo(number, 3));
    const playback = await holdAt(element, from(1, { y: -100 }), 0.5);
    expect(numbers()[11]).toEqual(before[11]);
    expect(numbers()[13]).toBeCloseTo(-50, 0);
    playback.finish();
    await playback.finished;
    await play(element, to(SHORT, { x: '-50%', y: 10 }));
    await play(element, to(SHORT, { y: 0, x: transform.includes('%') ? '-50%' : 0 }));
    expect(numbers()).toEqual(before);
  });

  test.each<[string, string, number | string, string, string]>([
    ['--side: 100px', '--side', 200, '150px', '200px'],
    ['--side: 100px', '--side', 0, '50px', '0px'],
    ['--part: 50%', '--part', 0, '25%', '0%'],
    ['--gap: 1em', '--gap', '3em', '2em', '3em'],
    ['--gap: 0', '--gap', '2rem', '1rem', '2rem'],
    ['--angle: 0turn', '--angle', '2turn', '1turn', '2turn'],
    ['--wait: 1s', '--wait', 2, '1.5s', '2s'],
    ['width: 50%', 'width', '100%', '75%', '100%'],
    ['margin-left: 0', 'margin-left', '10vw', '5vw', '10vw'],
  ])('from %s, %s goes to %s in its unit', async (sheet, key, value, halfway, end) => {
    const element = box(sheet);
    const playback = await onRoute(route).holdAt(element, to(1, { [key]: value }), 0.5);
    const [, amount, unit] = /^([\d.]+)(.*)$/.exec(element.style.getPropertyValue(key))!;
    expect(Number((+amount).toPrecision(3)) + unit).toBe(halfway);
    playback.finish();
    await playback.finished;
    expect(element.style.getPropertyValue(key)).toBe(end);
  });

  test('a change keeps the unit that it is added to', async () => {
    const element = box('', 'width: 10em');
    await onRoute(route).play(element, by(SHORT, { width: '2em' }));
    expect(element.style.width).toBe('12em');
  });

  test('a carousel that moves by percentages stays aligned after a resize', async () => {
    const { play } = onRoute(route);
    const element = box();
    const next = by(SHORT, { x: '-100%' });
    await play(element, next);
    await play(element, tw.repeat(next, 3));
    element.style.width = '300px';
    expect(matrixOf(element).e).toBe(-1200);
  });

  test('a scale takes a variable, and goes on following it', async () => {
    const element = box('--k: 2');
    await onRoute(route).play(element, to(SHORT, { scale: 'var(--k)' }));
    expect(matrixOf(element).a).toBe(2);
    element.style.setProperty('--k', '3');
    expect(matrixOf(element).d).toBe(3);
  });

  test("a zoomed element's translation is read in its own pixels", () => {
    const element = box('zoom: 2; transform: translate(100px)');
    expect(onRoute(route).runtime.get(element, 'x')).toBe(100);
  });

  test('a group goes to 0 from its transform attribute', async () => {
    const group = page(
      '<svg><g id="it" transform="translate(100,0)"><rect width="9" height="9"/></g></svg>',
    );
    await onRoute(route).play(group, to(SHORT, { x: 0 }));
    expect(group.getBoundingClientRect().left).toBe(
      group.parentElement!.getBoundingClientRect().left,
    );
  });

  test("the properties translate, rotate and scale are the user's own layer, with keys of their own", async () => {
    const element = box('translate: -50% -50%; scale: 1.5');
    const { play, holdAt } = onRoute(route);
    await play(element, to(SHORT, { x: 10, scale: 2 }));
    expect([css(element, 'translate'), css(element, 'scale')]).toEqual(['-50% -50%', '1.5']);
    await holdAt(
      element,
      to(1, { translate: '0% 50%', 'css:rotate': '90deg', 'css:scale': 2.5 }),
      0.5,
    );
    const numbers = ['translate', 'rotate', 'scale'].map((name) => parseFloat(css(element, name)));
    expect(numbers).toEqual([-25, 45, 2].map((number) => expect.closeTo(number, 1)));
  });
});
