// What real pages have around the elements that they animate.
import * as tw from 'tickwright';
import { expect, onTestFinished, test } from 'vitest';
import { onSmoothPage } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';

/** Returns the element with the id `it`. */
function page(html: string) {
  const root = document.body.appendChild(document.createElement('div'));
  root.innerHTML = html;
  onTestFinished(() => root.remove());
  return root.querySelector('#it') as HTMLElement;
}

const css = (element: Element, name: string) => getComputedStyle(element).getPropertyValue(name);
const matrixOf = (element: Element) => new DOMMatrix(css(element, 'transform'));
const CENTRED =
  '<style>#it { width: 40px; height: 20px; border: 0; padding: 0; transform: translate(-50%, -50%) }</style>';

test.each<[string, string, (element: HTMLElement) => void]>([
  ['a closed dialog', '<dialog id="it"></dialog>', (it) => (it as HTMLDialogElement).show()],
  [
    'a hidden element',
    '<div id="it" style="display: none"></div>',
    (it) => (it.style.display = ''),
  ],
  [
    'a child of a hidden one',
    '<p hidden><i id="it" style="display: block"></i></p>',
    (it) => (it.parentElement!.hidden = false),
  ],
])("%s keeps its style sheet's transform", async (_, html, show) => {
  const runtime = manualRuntime('inline');
  const element = page(CENTRED + html);
  runtime.run(element, tw.from(1, { scale: 0.5 }));
  expect(element.getClientRects()).toHaveLength(0);
  show(element);
  await runtime.advance(1);
  expect(matrixOf(element)).toMatchObject({ a: 1, e: -20, f: -10 });
});

test("a CSS transition does not play a leading from's start", async () => {
  const runtime = testRuntime();
  const element = page('<p id="it" style="transition: all 60s">text</p>');
  expect(css(element, 'opacity')).toBe('1');
  runtime.run(element, tw.from(60, { opacity: 0 }));
  await Promise.resolve();
  expect(Number(css(element, 'opacity'))).toBeLessThan(0.1);
});

test("on the compositor, callbacks and endings see their tick's values in computed styles", async () => {
  const runtime = testRuntime();
  // Callbacks give up waiting for computed styles on a page that renders nothing for half a second.
  await onSmoothPage(async () => {
    const element = page('<p id="it">text</p>');
    await runtime.run(element, tw.repeatForever(tw.rotateBy(9, 360))).ready;
    const seen: number[] = [];
    const look = () => void seen.push(Math.round(matrixOf(element).e));
    for (const x of [600, 0, 600]) {
      await runtime.run(element, tw.sequence(tw.to(0.2, { x }), tw.callFunc(look), tw.delay(0.05)))
        .finished;
      await runtime.run(element, tw.to(0.2, { x: 300 })).finished;
      look();
    }
    expect(seen).toEqual([600, 300, 0, 300, 600, 300]);
  });
});

test('no frames are asked for while the time scale is 0', async () => {
  const runtime = testRuntime();
  const target = { x: 0 };
  runtime.run(target, tw.moveBy(60, { x: 600 }));
  await until(() => target.x > 0);
  const request = requestAnimationFrame;
  let requests = 0;
  globalThis.requestAnimationFrame = (callback) => (requests++, request(callback));
  onTestFinished(() => void (globalThis.requestAnimationFrame = request));
  runtime.timeScale = 0;
  for (let quietFrames = 0; quietFrames < 5;) {
    const before = requests;
    await new Promise((resolve) => request(resolve));
    quietFrames = requests === before ? quietFrames + 1 : 0;
  }
  const { x } = target;
  runtime.timeScale = 1;
  await until(() => target.x > x + 1);
  expect(requests).toBeGreaterThan(0);
});

test.each<[string, string, tw.Action, string, RegExp]>([
  [
    'an inset',
    '',
    tw.keyframes(1, { clipPath: ['inset(0 100% 0 0)', 'inset(0 0 0 0)'] }),
    'clip-path',
    /^inset\(0px 50% 0px 0px\)$/,
  ],
  [
    'a round inset',
    'clip-path: inset(0 round 4px)',
    tw.to(1, { clipPath: 'inset(8px 4px round 8px)' }),
    'clip-path',
    /^inset\(4px 2px round 6px\)$/,
  ],
  [
    "a gradient's usual angle",
    'background: linear-gradient(90deg, red, blue)',
    tw.to(1, { backgroundImage: 'linear-gradient(180deg, red, blue)' }),
    'background-image',
    /135deg/,
  ],
  [
    'keyframes from a maximum of none',
    '',
    tw.keyframes(1, { maxHeight: [0, 200] }),
    'max-height',
    /^100px$/,
  ],
  [
    'a filter after one of no strength',
    'filter: blur(0px)',
    tw.to(1, { filter: 'brightness(2)' }),
    'filter',
    /^brightness\(1.5\)$/,
  ],
])('%s is animated', async (_, style, action, name, halfway) => {
  const runtime = manualRuntime('inline');
  const element = page(`<p id="it" style="${style}">text</p>`);
  runtime.run(element, action);
  await runtime.advance(0.5);
  expect(css(element, name)).toMatch(halfway);
});

test('set takes a value of another form, and revert puts the old one back', async () => {
  const runtime = manualRuntime('inline');
  const scope = runtime.scope();
  const element = page('<p id="it" style="filter: blur(2px)">text</p>');
  const shown = () => ['filter', 'max-height'].map((name) => css(element, name));
  scope.set(element, { filter: 'brightness(2)', maxHeight: 0 });
  expect(shown()).toEqual(['brightness(2)', '0px']);
  scope.revert();
  expect(shown()).toEqual(['blur(2px)', 'none']);
  runtime.run(element, tw.to(1, { filter: 'blur(4px)' }));
  await runtime.advance(0.5);
  expect(shown()[0]).toBe('blur(3px)');
});

test('a refused run leaves no trace for the next', async () => {
  const runtime = manualRuntime('inline');
  const element = page('<p id="it">text</p>');
  expect(() => runtime.run(element, tw.to(1, { filter: 'blur(2px)', nope: 3 }))).toThrow(/nope/);
  runtime.run(element, tw.to(1, { filter: 'brightness(2)' }));
  await runtime.advance(0.5);
  expect(css(element, 'filter')).toBe('brightness(1.5)');
});

test('revert puts back a shorthand that uses var(), and a priority', async () => {
  const runtime = manualRuntime('inline');
  const scope = runtime.scope();
  const element = page(
    '<p id="it" style="--c: red; background: var(--c); width: 9px !important"></p>',
  );
  scope.run(element, tw.to(1, { backgroundColor: 'blue', width: 20 }));
  await runtime.advance(0.5);
  scope.revert();
  expect(css(element, 'background-color')).toBe('rgb(255, 0, 0)');
  expect(element.style.getPropertyPriority('width')).toBe('important');
});

test('an outermost svg is sized and moved by its CSS box', async () => {
  const runtime = manualRuntime('inline');
  const icon = page('<svg id="it" viewBox="0 0 1 1" style="width: 24px"><circle r="1" /></svg>');
  runtime.run(icon, tw.to(1, { width: 48, x: '100%' }));
  await runtime.advance(1);
  expect([css(icon, 'width'), matrixOf(icon).e]).toEqual(['48px', 48]);
});

test.each([
  ['0', 1, '0.5'],
  ['0%', '100%', '0.5'],
  ['50%', 1, '0.75'],
])("a gradient stop's offset goes from %s to %s", async (start, offset, halfway) => {
  const runtime = manualRuntime('inline');
  const stop = page(
    `<svg><linearGradient><stop id="it" offset="${start}" /></linearGradient></svg>`,
  );
  runtime.run(stop, tw.to(1, { offset }));
  await runtime.advance(0.5);
  expect(stop.getAttribute('offset')).toBe(halfway);
});

test('a from leaves the text that was there, not pixels', async () => {
  const runtime = manualRuntime('inline');
  const element = page('<p id="it" style="width: 50%">text</p>');
  runtime.run(element, tw.from(1, { width: 0, height: 0, color: 'red' }));
  await runtime.advance(0.5);
  expect(element.style.height).toMatch(/px$/);
  await runtime.advance(0.5);
  expect(element.style.cssText).toBe('width: 50%;');
});

test.each([{ clipPath: 'circle(0% at 50% 50%)' }, { lineHeight: 3 }])(
  'a from that has no number to come back to switches, as CSS does: %o',
  async (values) => {
    const runtime = manualRuntime('inline');
    const element = page('<p id="it" style="line-height: normal">text</p>');
    runtime.run(element, tw.from<string>(1, values));
    const first = element.style.cssText;
    expect(first).not.toBe('line-height: normal;');
    await runtime.advance(0.25);
    expect(element.style.cssText).toBe(first);
    await runtime.advance(0.5);
    expect(element.style.cssText).toBe('line-height: normal;');
  },
);

test('a percentage is of the box that a hidden element will have', () => {
  const element = page('<p id="it" style="width: 100px; display: none">text</p>');
  manualRuntime('inline').set(element, { x: '-100%' });
  expect(element.style.display).toBe('none');
  element.style.display = '';
  expect(matrixOf(element).e).toBe(-100);
});

test('set takes a keyword, and a later run starts from it', async () => {
  const runtime = manualRuntime('inline');
  const element = page('<p id="it" style="max-height: 0; filter: blur(2px)">text</p>');
  runtime.set(element, { maxHeight: 'none', filter: 'none' });
  expect([element.style.maxHeight, element.style.filter]).toEqual(['none', 'none']);
  runtime.run(element, tw.to(1, { filter: 'brightness(3)' }));
  await runtime.advance(0.5);
  expect(css(element, 'filter')).toBe('brightness(2)');
});

test('an attribute with no unit goes to one with a unit', async () => {
  const runtime = manualRuntime('inline');
  const rect = page('<svg><rect id="it" width="10" /></svg>');
  runtime.run(rect, tw.to(1, { width: '20px' }));
  await runtime.advance(0.5);
  expect(rect.getAttribute('width')).toBe('15px');
});

test('a speed of 0 holds an element where the compositor had it', async () => {
  const runtime = testRuntime();
  const element = page('<p id="it">text</p>');
  const playback = runtime.run(element, tw.moveBy(60, { x: 60_000 }));
  await playback.ready;
  for (let round = 0; round < 4; round++) {
    const start = matrixOf(element).e;
    playback.speed = 1;
    await until(() => element.getAnimations().length > 0 && matrixOf(element).e > start + 50);
    playback.speed = 0;
    const held = matrixOf(element).e;
    await runtime.run({}, tw.delay(0.1)).finished;
    expect(Math.abs(matrixOf(element).e - held)).toBeLessThan(1);
  }
});

test('going to the none that is there only takes its time', async () => {
  const runtime = manualRuntime('inline');
  const element = page('<p id="it">text</p>');
  const none = { filter: 'none' };
  for (const action of [tw.to(1, none), tw.springTo(none)]) runtime.run(element, action);
  runtime.run(element, tw.sequence(tw.to(1, none), tw.to(1, { filter: 'brightness(3)' })));
  await runtime.advance(0.5);
  expect(css(element, 'filter')).toBe('none');
  await runtime.advance(1);
  expect(css(element, 'filter')).toBe('brightness(2)');
});

test('a hidden parent is not shown to measure a percentage', () => {
  const parent = page(`<div id="it" hidden>${'<p style="width: 30px">text</p>'.repeat(20)}</div>`);
  const observer = new MutationObserver(() => {});
  observer.observe(parent, { attributes: true });
  manualRuntime('inline').set(parent.children, { x: '100%' });
  expect(observer.takeRecords()).toHaveLength(0);
  parent.hidden = false;
  expect(matrixOf(parent.lastChild as Element).e).toBe(30);
});
