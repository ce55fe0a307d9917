// What CSS can blend, we blend, and what it switches, we switch.
import fc from 'fast-check';
import * as tw from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports, until } from '../../support/runtimes.js';
import { box, css, onRoute, page, routes } from './page.js';

const { fadeOut, keyframes, sequence, to } = tw;

const whole = (min: number, max: number) => fc.integer({ min, max });
const join = (...parts: (fc.Arbitrary<string | number> | string)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
const listOf = (item: fc.Arbitrary<string>, separator: string, maxLength: number, minLength = 1) =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(separator));
const or = (...choices: (fc.Arbitrary<string> | string)[]) =>
  fc.oneof(...choices.map((choice) => join(choice)));

const fraction = whole(0, 20).map((twentieths) => twentieths / 20);
const length = join(whole(0, 40), or('px', 'px', 'em', 'rem', 'vw', 'pt'));
const offset = join(or('', '-'), length);
const extent = or(
  length,
  join(whole(0, 90), '%'),
  join('calc(', whole(0, 50), '% + ', length, ')'),
  join('min(', length, ', 30%)'),
  'var(--length)',
);
const angle = or(join(whole(-400, 400), 'deg'), join(fraction, 'turn'));
const byte = whole(0, 255);
const color = or(
  or('red', 'teal', 'transparent', 'currentcolor', 'var(--color)', '#0af8'),
  join('rgb(', byte, ' ', byte, ' ', byte, ' / ', fraction, ')'),
  join('hsl(', whole(0, 360), ' ', whole(0, 100), '% ', whole(0, 100), '%)'),
  join('oklch(0.', whole(3, 9), ' 0.1 ', whole(0, 360), ')'),
);
const shadow = join(offset, ' ', offset, ' ', length, ' ', color);
const filter = or(
  join('blur(', length, ')'),
  join('brightness(', whole(0, 200), '%)'),
  join('hue-rotate(', angle, ')'),
  join('opacity(', fraction, ')'),
  join('drop-shadow(', shadow, ')'),
);
const transform = or(
  join('translateX(', extent, ')'),
  join('rotate(', whole(-170, 170), 'deg)'),
  join('scale(', whole(1, 3), ')'),
);

const VALUES: Record<string, fc.Arbitrary<string>> = {
  width: extent,
  'margin-left': or(extent, offset),
  'padding-top': extent,
  'max-height': or(extent, 'none'),
  'font-size': or(join(whole(1, 40), or('px', 'em')), '150%', 'large'),
  'font-weight': or(join(whole(100, 900)), 'bold', 'normal'),
  'line-height': or(join(whole(1, 3)), length),
  'letter-spacing': or(offset, 'normal'),
  'z-index': join(whole(-9, 9).map((half) => 2 * half)),
  'flex-grow': join(whole(0, 9)),
  'aspect-ratio': join(whole(1, 9), ' / ', whole(1, 9)),
  'border-top-left-radius': listOf(extent, ' ', 2),
  'transform-origin': or('top left', 'center', 'right bottom', listOf(extent, ' ', 2, 2)),
  'background-position': or('top right', 'right 10px bottom 5px', listOf(extent, ' ', 2, 2)),
  'background-size': or('cover', listOf(extent, ' ', 2, 2)),
  color,
  'background-color': color,
  'border-top-color': color,
  'box-shadow': or('none', listOf(shadow, ', ', 4), listOf(join('inset ', shadow), ', ', 2)),
  'text-shadow': or('none', listOf(shadow, ', ', 3)),
  filter: or('none', listOf(filter, ' ', 3)),
  'clip-path': or(
    join('inset(', listOf(extent, ' ', 4), or('', ' round 8px'), ')'),
    join('circle(', extent, or('', ' at 20% 30%'), ')'),
    join('polygon(', listOf(listOf(extent, ' ', 2, 2), ', ', 3, 3), ')'),
  ),
  translate: or('none', listOf(extent, ' ', 2)),
  'css:rotate': or('none', angle, join('x ', whole(-90, 90), 'deg')),
  'css:scale': or('none', listOf(join(whole(0, 3)), ' ', 3)),
  transform: or('none', listOf(transform, ' ', 2)),
  'stroke-dasharray': listOf(join(whole(1, 30)), ' ', 3),
  'font-variation-settings': join('"wght" ', whole(100, 900)),
};

const NUMBER = /-?\d*\.?\d+(?:e[-+]?\d+)?/g;

/** A computed value with its numbers apart. A colour is given as the numbers that it adds to what is behind it. */
function taken(text: string) {
  const plain = text
    .replace(/rgba?\(([^)]*)\)/g, (_, list: string) => {
      const [r, g, b, alpha = 1] = list.split(',').map(Number);
      return `color(${[r, g, b].map((part) => (part * alpha) / 255 / 0.1).join(' ')} ${alpha / 0.1})`;
    })
    // Browsers differ in whether they keep a term of zero.
    .replace(/calc\(0% \+ ([^()]*)\)|calc\(([^()]*) \+ 0px\)/g, '$1$2')
    .replace(/(?<![\d.])0%/g, '0px');
  return { shape: plain.replace(NUMBER, '#'), numbers: plain.match(NUMBER)?.map(Number) ?? [] };
}

test.each(Object.keys(VALUES))(
  "midway, %s agrees with the browser's own animation",
  async (key) => {
    const name = key.replace('css:', '');
    const runtime = manualRuntime('inline');
    const root = box('color: navy; --length: 3em; --color: olive').parentElement!;
    // WebKit keeps a drop shadow in whole pixels. It rounds one that it animates, and cuts off one that is written.
    const hasWholePixels = !css(box('', 'filter: drop-shadow(0.5px 0)'), 'filter').includes(
      '0.5px',
    );
    let blended = 0;
    const builders = fc.constantFrom('to', 'from', 'fromTo', 'keyframes');
    await fc.assert(
      fc.asyncProperty(
        VALUES[key],
        VALUES[key],
        builders,
        whole(1, 3),
        async (start, end, builder, quarters) => {
          const [ours, theirs] = [0, 1].map(() =>
            Object.assign(root.appendChild(document.createElement('div')), { id: 'it' }),
          );
          ours.style.setProperty(name, builder === 'from' ? end : start);
          const camelCase = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
          const animation = theirs.animate(
            { [camelCase]: [start, end] },
            { duration: 4, fill: 'both' },
          );
          animation.pause();
          const [first, early, expected] = [0, 0.5, quarters].map(
            (time) => ((animation.currentTime = time), css(theirs, name)),
          );
          const action = {
            to: () => to(1, { [key]: end }),
            from: () => tw.from(1, { [key]: start }),
            fromTo: () => tw.fromTo(1, { [key]: start }, { [key]: end }),
            keyframes: () => keyframes(1, { [key]: [start, end] }),
          }[builder]();
          runtime.run(ours, action);
          await runtime.advance(quarters / 4);
          const actual = css(ours, name);
          runtime.stop();
          animation.cancel();
          for (const element of [ours, theirs]) element.remove();
          if (early === first) return;
          blended++;
          const [got, wanted] = [actual, expected].map(taken);
          expect(got.shape, `${actual} for ${expected}`).toBe(wanted.shape);
          got.numbers.forEach((number, at) =>
            expect(Math.abs(number - wanted.numbers[at]), `${actual} for ${expected}`).toBeLessThan(
              0.07 + 1e-3 * Math.abs(number) + +(hasWholePixels && actual.includes('drop-shadow')),
            ),
          );
        },
      ),
      { seed: 13, numRuns: 40, endOnFailure: true },
    );
    expect(blended).toBeGreaterThan(5);
  },
);

describe.each(routes)('on the %s route', (route) => {
  test.each([
    ['box-shadow', '0 0 2px red', 'inset 0 0 8px blue'],
    ['position', 'static', 'relative'],
    ['pointer-events', 'auto', 'none'],
    ['max-height', 'none', '20px'],
    ['font-family', '"Fira Sans", serif', 'monospace'],
    ['will-change', 'auto', 'opacity'],
    ['clip-path', 'circle(20px)', 'inset(4px)'],
  ])('%s switches half-way from %s to %s', async (name, start, end) => {
    const element = box();
    const [last, first] = [end, start].map(
      (text) => (element.style.setProperty(name, text), css(element, name)),
    );
    const playback = await onRoute(route).holdAt(element, to(1, { [name]: end }), 0.45);
    expect(css(element, name)).toBe(first);
    playback.seek(0.55);
    await until(() => css(element, name) === last);
  });

  test.each<[string, tw.Action]>([
    ['a step of no length', sequence(fadeOut(1), to(0, { display: 'none' }))],
    ['assign', sequence(fadeOut(1), tw.assign({ display: 'none' }))],
    ['a fade', to(1, { opacity: 0, display: 'none' })],
    ['keyframes', keyframes(1, { opacity: [1, 0], display: ['block', 'none'] })],
  ])(
    'with %s, an element is displayed until the end, and again when sought back',
    async (_, action) => {
      const element = box();
      const playback = onRoute(route).runtime.run(element, action, { paused: true, keep: true });
      for (const [time, display] of [
        [1, 'none'],
        [0.9, 'block'],
        [1, 'none'],
      ] as const) {
        playback.seek(time);
        await until(() => css(element, 'display') === display);
      }
      expect(element.style.display).toBe('none');
    },
  );

  test.each([
    ['M0 0L10 10', 'M0 0C5 5 9 9 20 0Z', 'M0 0L10 10'],
    ['M0 0a2 2 0 012 2', 'M0 0a6 6 0 106 6', 'M 0 0 A 3 3 0 0 1 3 3'],
    ['m0 0 10 10 10 0', 'M0 0L30 30L40 10', 'M 0 0 L 15 15 L 25 10'],
  ])('the path %s is valid on its way to %s', async (start, d, quarter) => {
    const path = page(`<svg><path id="it" d="${start}"/></svg>`);
    const playback = await onRoute(route).holdAt(path, to(1, { d }), 0.25);
    expect(
      path.getAttribute('d')!.replace(/\d+\.\d+/g, (number) => String(Math.round(+number))),
    ).toBe(quarter);
    playback.finish();
    await playback.finished;
    expect(path.getAttribute('d')).toBe(d);
  });

  test("an input's value and an element's text blend, and stay text", async () => {
    const { play, holdAt } = onRoute(route);
    const input = page('<input id="it" value="10">') as HTMLInputElement;
    await holdAt(input, to(1, { value: 30 }), 0.5);
    expect(+input.value).toBeCloseTo(20, 1);
    const label = page('<p id="it">old</p>');
    await play(label, tw.assign({ textContent: '<b>new</b>' }));
    expect([label.textContent, label.children.length]).toEqual(['<b>new</b>', 0]);
  });
});

describe.each(transports)('on the %s transport', (transport) => {
  const TWO = 'rgb(0, 0, 0) 0px 0px 8px 0px, rgb(0, 0, 0) 0px 0px 16px 0px';
  const blurOf = (element: Element) => parseFloat(css(element, 'box-shadow').match(/\S+px/g)![2]);

  test('a blend that is interrupted goes on from what it showed', async () => {
    const runtime = manualRuntime(transport);
    const element = box('box-shadow: 0 0 40px black');
    runtime.run(element, to(1, { boxShadow: TWO }));
    await runtime.advance(0.5);
    expect(blurOf(element)).toBe(24);
    runtime.run(element, to(1, { boxShadow: 'none' }));
    await runtime.advance(0.25);
    expect(blurOf(element)).toBe(18);
    await runtime.advance(0.75);
    expect(element.style.boxShadow).toBe('none');
  });

  test('a seek gives what playing gives, across laps and in either direction', async () => {
    const runtime = manualRuntime(transport);
    const lap = sequence(
      to(1, { boxShadow: TWO }),
      tw.from(1, { boxShadow: 'none' }),
      to(1, { boxShadow: '0 0 2px black' }),
    );
    const action = tw.repeat(lap, 3);
    const [played, sought] = [0, 1].map(() => box('', 'box-shadow: 0 0 40px black'));
    const playback = runtime.run(sought, action, { paused: true, keep: true });
    runtime.run(played, action);
    const blurs: number[] = [];
    for (let step = 0; step < 9; step++) {
      await runtime.advance(step ? 1 : 0.5);
      blurs.push(blurOf(played));
    }
    expect(blurs).toEqual([24, 4, 5, 5, 4, 5, 5, 4, 5]);
    for (const step of [8, 0, 3, 7, 2, 4]) {
      playback.seek(step + 0.5);
      await runtime.step();
      expect(blurOf(sought)).toBe(blurs[step]);
    }
  });

  test('an overshoot carries a blend that only the browser can make past its goal', async () => {
    const runtime = manualRuntime(transport);
    const element = box(`box-shadow: ${TWO}`);
    runtime.run(element, tw.ease(to(1, { boxShadow: '0 0 108px black' }), 'linear(0, 1.2, 1)'));
    await runtime.advance(0.5);
    expect(blurOf(element)).toBeCloseTo(128, 0);
  });

  test('perRow gives each element its own value of a CSS property', async () => {
    const runtime = manualRuntime(transport);
    const elements = [box(), box()];
    runtime.run(elements, to(1, { marginLeft: tw.perRow([10, 30]) }));
    await runtime.advance(0.5);
    expect(elements.map(({ style }) => style.marginLeft)).toEqual(['5px', '15px']);
  });

  test('a value that an element refuses stops its own run, and no other on that element', async () => {
    const errors: Error[] = [];
    const runtime = manualRuntime(transport, { onError: (error) => errors.push(error) });
    const input = page('<input id="it" maxlength="0">');
    const runs = [runtime.run(input, to(1, { maxLength: -500 })), runtime.run(input, fadeOut(1))];
    await runtime.advance(0.5);
    runtime.set(input, { minLength: -500 });
    await runtime.advance(0.5);
    expect([runs.map(({ state }) => state), errors.length]).toEqual([['stopped', 'finished'], 2]);
  });
});

test.each<
  [string, string, Record<string, number | string>, (element: HTMLElement) => unknown, unknown]
>([
  [
    'a registered integer',
    '<style>@property --count { syntax: "<integer>"; inherits: true; initial-value: 0 }</style><p id="it"></p>',
    { '--count': 9 },
    (it) => css(it, '--count'),
    '2',
  ],
  [
    'a gradient from none',
    '<p id="it"></p>',
    { backgroundImage: 'linear-gradient(90deg, red 10%, blue)' },
    (it) => css(it, 'background-image'),
    'linear-gradient(90deg, rgba(255, 0, 0, 0.25) 10%, rgba(0, 0, 255, 0.25))',
  ],
  [
    'a count',
    '<p id="it">0 likes</p>',
    { textContent: '9 likes' },
    (it) => it.textContent,
    '2 likes',
  ],
  ['a price', '<p id="it">$1,200</p>', { textContent: '$2,000' }, (it) => it.textContent, '$1,200'],
  [
    'a shape that CSS sizes',
    '<style>rect#it { width: 30px }</style><svg><rect id="it" width="5" height="5"/></svg>',
    { width: 70 },
    (it) => it.getBoundingClientRect().width,
    40,
  ],
])('%s is right a quarter of the way', async (_, html, values, read, expected) => {
  const runtime = manualRuntime('inline');
  const element = page(html);
  runtime.run(element, to(1, values));
  await runtime.advance(0.25);
  expect(read(element)).toBe(expected);
});

test('an overshoot neither hides an element early, nor gives a grid a negative row', async () => {
  const runtime = manualRuntime('inline');
  const element = box('display: grid', 'grid-template-rows: 1fr');
  runtime.run(element, tw.ease(to(1, { gridTemplateRows: '0fr', display: 'none' }), 'backOut'));
  await runtime.advance(0.625);
  expect([element.style.gridTemplateRows, css(element, 'display')]).toEqual(['0fr', 'grid']);
});
