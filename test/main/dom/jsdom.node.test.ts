// @vitest-environment jsdom
import { expect, test } from 'vitest';
import { elementAdapter as adapter } from '../../../main/features/dom/adapter.js';
import { begin, show } from './drive.js';

function box(style = '') {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = style;
  return element;
}

test('matches elements only', () => {
  const targets = [box(), {}, { style: {} }, document];
  expect(targets.map((target) => adapter.matches(target))).toEqual([true, false, false, false]);
});

test('channels start from the style, or their defaults', () => {
  const element = box('transform: translate(4px, 5px) rotate(720deg); color: red');
  const channels = ['x', 'y', 'rotation', 'scaleX', 'opacity', 'r', 'visible'];
  expect(channels.map((channel) => adapter.read(element, channel))).toEqual([
    4, 5, 720, 1, 1, 255, 1,
  ]);
  expect(adapter.read(box(), 'g')).toBe(0);
  show(element, { x: 9, opacity: 0.5, g: 9, visible: 0 });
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
])('from "%s", %s goes to %s', (style, key, value, name, halfway, end) => {
  const element = box(style);
  const at = begin(element, key, value);
  at(0.5);
  expect(element.style.getPropertyValue(name)).toBe(halfway);
  at(1);
  expect(element.style.getPropertyValue(name)).toBe(end);
});

test('colours and units are converted with no browser to ask', () => {
  expect(adapter.translate(box(), 'tint', 'teal', 'goal')).toEqual({ r: 0, g: 128, b: 128 });
  expect(adapter.translate(box(), 'tint', '#f00', 'goal')).toEqual({ r: 255, g: 0, b: 0 });
  expect(adapter.translate(box(), 'x', '2rem', 'goal')).toEqual({ x: 32 });
  expect(() => adapter.translate(box(), 'widht', 1, 'goal')).toThrow('"widht"');
  expect(() => adapter.translate(box(), '--a', '1; color: red', 'goal')).toThrow('"--a"');
});

test('SVG attributes are animated', () => {
  const parent = box();
  parent.innerHTML = '<svg><circle cx="10"/></svg>';
  const circle = parent.querySelector('circle')!;
  begin(circle, 'cx', 20)(0.5);
  expect(circle.getAttribute('cx')).toBe('15');
});
