import { moveBy } from 'tickwright';
import { inView, pin, scroll } from 'tickwright/scroll';
import { expect, test } from 'vitest';
import { testRuntime } from '../../support/runtimes.js';
import { box, css } from '../pages/page.js';

test("dispose ends a scope's pins, and its runs that follow or wait for a scroll", async () => {
  const scope = testRuntime().scope();
  const element = box();
  function start() {
    pin(scope, element, { distance: 100 });
    return [
      scope.run(element, moveBy(1, { x: 10 }), { drive: scroll() }),
      scope.run(element, moveBy(100, { y: 10 }), { when: inView() }),
    ];
  }
  const before = start();
  await Promise.all(before.map(({ ready }) => ready));
  expect(css(element, 'position')).toBe('sticky');
  scope.dispose();
  expect([...before, ...start()].map(({ state }) => state)).toEqual(Array(4).fill('stopped'));
  expect([css(element, 'position'), element.nextSibling]).toEqual(['static', null]);
  expect(element.getAnimations()).toEqual([]);
});
