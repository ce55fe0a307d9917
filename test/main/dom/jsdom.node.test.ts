// @vitest-environment jsdom
import { assign, fadeOut, from, sequence, tintTo, to } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { begin } from './drive.js';

function box(style = '') {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = style;
  return element;
}

test('an object that only looks like an element is a plain one', () => {
  const target = { style: {}, x: 0 };
  manualRuntime('inline').set(target, { x: 4 });
  expect(target).toEqual({ style: {}, x: 4 });
});

test('channels start from the style, or their defaults', () => {
  const runtime = manualRuntime('inline');
  const element = box('transform: translate(4px, 5px) rotate(720deg); color: red');
  const channels = ['x', 'y', 'rotation', 'scaleX', 'opacity', 'r', 'visible'];
  expect(channels.map((channel) => runtime.get(element, channel))).toEqual([
    4, 5, 720, 1, 1, 255, 1,
  ]);
  expect(runtime.get(box(), 'g')).toBe(0);
  runtime.set(element, { x: 9, opacity: 0.5, g: 9, visible: 0 });
  expect(element.style.transform).toBe('translate(9px, 5px) rotate(720deg)');
  expect(element.style.color).toBe('rgb(255, 9, 0)');
  expect([element.style.opacity, element.style.visibility]).toEqual(['0.5', 'hidden']);
});

test.each([
  ['', 'width', 100, 'width', '50px', '100px'],
  ['', 'width', '50%', 'width', '25%', '50%'],
  ['height: 16px', 'height', '3rem', 'height', '32px', '3rem'],
  ['', 'padding', '10px', 'padding-left', '5px', '10px'],
  ['', 'borderRadius', 10, 'border-radius', '5px', '10px'],
  [
    'background-color: black',
    'backgroundColor',
    'teal',
    'background-color',
    'rgb(0, 64, 64)',
    'teal',
  ],
  ['', '--count', 4, '--count', '2', '4'],
])('from "%s", %s goes to %s', async (style, key, value, name, halfway, end) => {
  const element = box(style);
  const at = begin(element, key, value);
  await at(0.5);
  expect(element.style.getPropertyValue(name)).toBe(halfway);
  await at(1);
  expect(element.style.getPropertyValue(name)).toBe(end);
});

test('colours and units are converted with no browser to ask', () => {
  const runtime = manualRuntime('inline');
  const element = box();
  const read = (...channels: string[]) => channels.map((channel) => runtime.get(element, channel));
  runtime.set(element, { tint: 'teal', x: '2rem' });
  expect(read('r', 'g', 'b', 'x')).toEqual([0, 128, 128, 32]);
  runtime.set(element, { tint: '#f00' });
  expect(read('r', 'g', 'b')).toEqual([255, 0, 0]);
  expect(() => runtime.set(element, { widht: 1 })).toThrow('"widht"');
  expect(() => runtime.set(element, { '--a': '1; color: red' })).toThrow('"--a"');
});

test.each([
  ['height: 0px', 'height', 'auto'],
  ['', 'width', 'fit-content'],
  ['color: red', 'color', 'oklch(0.7 0.1 200)'],
  ['background-color: red', 'background-color', 'var(--brand)'],
])('from "%s", %s goes straight to %s, which needs a browser', async (style, key, value) => {
  const element = box(style);
  const at = begin(element, key, value);
  for (const progress of [0.25, 1]) {
    await at(progress);
    expect(element.style.getPropertyValue(key)).toBe(value);
  }
});

test('entrances, percentages and keywords end as they do in a browser', async () => {
  const runtime = manualRuntime('inline');
  const [entering, drawer, leaving, tinted] = [box(), box(), box(), box()];
  runtime.run(entering, from(1, { height: 0, y: 20, opacity: 0 }));
  runtime.run(drawer, to(1, { x: '100%' }));
  runtime.run(leaving, sequence(fadeOut(1), assign({ display: 'none' })));
  runtime.run(tinted, tintTo(1, 'oklch(0.7 0.1 200)'));
  await runtime.advance(1);
  expect([entering, drawer, leaving, tinted].map(({ style }) => style.cssText)).toEqual([
    '',
    'transform: translate(100%, 0px);',
    'opacity: 0; display: none;',
    'color: oklch(0.7 0.1 200);',
  ]);
});

test('SVG attributes are animated', async () => {
  const parent = box();
  parent.innerHTML = '<svg><circle/></svg>';
  const circle = parent.querySelector('circle')!;
  await begin(circle, 'cx', 20)(0.5);
  expect(circle.getAttribute('cx')).toBe('10');
});
