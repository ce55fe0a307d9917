import { from, moveBy, to, type Action } from 'tickwright';
import { expect, onTestFinished, test } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';

function panel() {
  const element = document.body.appendChild(document.createElement('div'));
  element.innerHTML = '<div style="height: 80px"></div>';
  onTestFinished(() => element.remove());
  return element;
}

const open = from(1, { height: 0 });
const REPLACE = { tag: 'panel', replace: true };

test.each<[string, Action]>([
  ['the same from', open],
  ['a move', moveBy(1, { x: 10 })],
  ['a fade', to(1, { opacity: 0.5 })],
])('a from that replaces %s leaves no inline height', async (_, older) => {
  const runtime = manualRuntime('inline');
  const element = panel();
  runtime.run(element, older, REPLACE);
  await runtime.advance(0.5);
  runtime.run(element, open, REPLACE);
  await runtime.advance(0.5);
  expect(element.offsetHeight).toBe(40);
  await runtime.advance(0.5);
  expect([element.style.height, element.offsetHeight]).toEqual(['', 80]);
});

test('a from that is stopped and started again leaves no inline height', async () => {
  const runtime = manualRuntime('inline');
  const element = panel();
  runtime.run(element, open);
  await runtime.advance(0.5);
  runtime.stop(element);
  await runtime.advance(0.25);
  runtime.run(element, open);
  await runtime.advance(1);
  expect([element.style.height, element.offsetHeight]).toEqual(['', 80]);
});

test("a staggered run that replaces another ends on the user's own text", async () => {
  const runtime = manualRuntime('inline');
  const elements = [panel(), panel()];
  runtime.run(elements, moveBy(1, { x: 10 }), REPLACE);
  await runtime.advance(0.5);
  runtime.run(elements, to(1, { height: '2rem' }), { ...REPLACE, stagger: 0.25 });
  await runtime.advance(1.25);
  expect(elements.map(({ style }) => style.height)).toEqual(['2rem', '2rem']);
});

test("the end of another runtime's run does not make a from leave its height", async () => {
  const [first, second] = [manualRuntime('inline'), manualRuntime('inline')];
  const element = panel();
  first.run(element, open);
  second.run(element, moveBy(0.25, { x: 10 }));
  await second.advance(0.25);
  await first.advance(1);
  expect(element.style.height).toBe('');
});
