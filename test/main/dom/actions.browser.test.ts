import * as tw from 'tickwright';
import { describe, expect, onTestFinished, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';

function box(style = '') {
  const parent = document.body.appendChild(document.createElement('div'));
  parent.innerHTML = `<div style="${style}"></div>`;
  parent.style.cssText = 'width: 400px; font-size: 10px';
  onTestFinished(() => parent.remove());
  return parent.firstElementChild as HTMLElement;
}

const css = (element: Element, name: string) => getComputedStyle(element).getPropertyValue(name);

describe.each(transports)('CSS values on the %s transport', (transport) => {
  test.each<[string, () => tw.Action, string, string, string]>([
    ['to', () => tw.to(1, { width: '50%' }), 'width', '150px', '200px'],
    ['by', () => tw.by(1, { width: '-2em' }), 'width', '90px', '80px'],
    ['from', () => tw.from(1, { width: '50%' }), 'width', '150px', '100px'],
    ['keyframes', () => tw.keyframes(1, { width: [0, '50%', '3em'] }), 'width', '200px', '30px'],
    ['tween', () => tw.tween(1, 'marginLeft', 10, 30), 'margin-left', '20px', '30px'],
    ['reverse', () => tw.reverse(tw.by(1, { width: '2em' })), 'width', '90px', '80px'],
    ['from none', () => tw.from(1, { filter: 'blur(4px)' }), 'filter', 'blur(2px)', 'none'],
    [
      'tintTo',
      () => tw.tintTo(1, 'rgb(200 0 100)'),
      'color',
      'rgb(100, 0, 50)',
      'rgb(200, 0, 100)',
    ],
    [
      'x',
      () => tw.to(1, { x: '50%' }),
      'transform',
      'matrix(1, 0, 0, 1, 25, 0)',
      'matrix(1, 0, 0, 1, 50, 0)',
    ],
    [
      'scale',
      () => tw.to(1, { scale: 3 }),
      'transform',
      'matrix(2, 0, 0, 2, 0, 0)',
      'matrix(3, 0, 0, 3, 0, 0)',
    ],
  ])('%s', async (_, action, name, halfway, end) => {
    const runtime = manualRuntime(transport);
    const element = box('width: 100px; color: black');
    runtime.run(element, action());
    await runtime.advance(0.5);
    expect(css(element, name)).toBe(halfway);
    await runtime.advance(0.5);
    expect(css(element, name)).toBe(end);
  });

  test('steps in different units follow on from each other, lap after lap', async () => {
    const runtime = manualRuntime(transport);
    const element = box('width: 100px');
    const lap = tw.sequence(tw.to(1, { width: 100 }), tw.to(1, { width: '50%' }));
    runtime.run(element, tw.repeat(lap, 2));
    await runtime.advance(2.5);
    expect(css(element, 'width')).toBe('150px');
    await runtime.advance(1.5);
    expect(element.style.width).toBe('50%');
  });

  test("a spring ends on the user's own text", async () => {
    const runtime = manualRuntime(transport);
    const element = box('height: 5px');
    runtime.run(element, tw.springTo({ height: '4em' }));
    await runtime.advance(5);
    expect([element.style.height, runtime.get(element, 'height')]).toEqual(['4em', 40]);
  });

  test('set writes at once, and revert puts the inline style back', () => {
    const scope = manualRuntime(transport).scope();
    const element = box('width: 25%');
    scope.set(element, { width: '3em', backgroundColor: 'teal', '--level': 2, x: '1em' });
    expect(element.style.width).toBe('3em');
    expect([css(element, 'background-color'), css(element, '--level')]).toEqual([
      'rgb(0, 128, 128)',
      '2',
    ]);
    scope.revert();
    expect(element.style.cssText).toBe('width: 25%;');
  });

  test('a class that changes between two runs is seen', () => {
    const runtime = manualRuntime(transport);
    const element = box();
    element.innerHTML = '<style>.faint { opacity: .25 }</style>';
    runtime.run(element, tw.fadeOut(1)).stop();
    element.className = 'faint';
    expect(runtime.get(element, 'opacity')).toBe(0.25);
  });

  test('a refused value starts nothing', () => {
    const runtime = manualRuntime(transport);
    expect(() => runtime.run(box(), tw.to(1, { x: 5, display: 'gone' }))).toThrow('"display"');
    expect(runtime.playbacks()).toEqual([]);
  });
});
