// @vitest-environment jsdom
import { act, useLayoutEffect, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { createRuntime, fadeOut, from } from 'tickwright';
import { drag } from 'tickwright/gestures';
import { animateLayout, captureLayout } from 'tickwright/layout';
import { Presence, useLayout, useScope } from 'tickwright/react';
import { morphTo } from 'tickwright/svg';
import { installTestClock } from 'tickwright/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);

function onPage(html = '') {
  const host = document.body.appendChild(document.createElement('div'));
  host.innerHTML = html;
  onTestFinished(() => host.remove());
  return host;
}

function testClock() {
  const clock = installTestClock();
  onTestFinished(() => clock.restore());
  return clock;
}

function testRuntime() {
  const runtime = createRuntime();
  onTestFinished(() => runtime.dispose());
  return runtime;
}

function render() {
  const host = onPage();
  const root = createRoot(host);
  onTestFinished(() => act(() => root.unmount()));
  return { host, show: (content) => act(() => root.render(content)) };
}

function Card() {
  const scope = useScope();
  const card = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => void scope.run(card.current!, from(1, { opacity: 0 })), [scope]);
  return <p ref={card} />;
}

function List({ items }: { items: string[] }) {
  const layout = useLayout();
  return (
    <Presence exit={fadeOut(0.2)}>
      {items.map((item) => (
        <p key={item} ref={layout}>
          {item}
        </p>
      ))}
    </Presence>
  );
}

test('a new test clock drives new components, though older ones are still mounted', async () => {
  for (let round = 0; round < 2; round++) {
    const clock = installTestClock();
    const { host, show } = render();
    show(<Card />);
    await clock.advance(0.5);
    clock.restore();
    expect(+host.querySelector('p')!.style.opacity).toBeCloseTo(0.5);
  }
});

test.each(['real', 'fake'])(
  'a list is reordered and loses an item, with %s timers',
  async (timers) => {
    if (timers === 'fake') vi.useFakeTimers({ toFake: ['queueMicrotask', 'setTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const clock = testClock();
    const { host, show } = render();
    show(<List items={['a', 'b', 'c']} />);
    show(<List items={['c', 'a']} />);
    expect(host.textContent).toContain('b');
    await act(() => clock.settle());
    expect(host.textContent).toBe('ca');
  },
);

test('a layout animation moves nothing, and finishes', async () => {
  const clock = testClock();
  const host = onPage('<p>a</p><p>b</p>');
  const before = captureLayout(host.children);
  host.prepend(host.lastChild!);
  const { finished } = animateLayout(testRuntime(), before);
  await clock.settle();
  expect([await finished, host.innerHTML]).toEqual(['finished', '<p>b</p><p>a</p>']);
});

test('a drag follows the pointer and the keys', () => {
  testClock();
  const host = onPage('<p></p>');
  const [card, runtime] = [host.firstElementChild!, testRuntime()];
  drag(runtime, card, { bounds: host, inertia: false });
  for (const [type, clientX] of Object.entries({ pointerdown: 5, pointermove: 45, pointerup: 45 }))
    card.dispatchEvent(
      Object.assign(new MouseEvent(type, { clientX, bubbles: true }), { isPrimary: true }),
    );
  for (const type of ['pointerdown', 'pointermove', 'pointerup'])
    card.dispatchEvent(new Event(type, { bubbles: true }));
  expect(runtime.get(card, 'x')).toBe(40);
  card.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
  expect(runtime.get(card, 'x')).toBe(50);
});

test('a shape with percentages can be morphed to', async () => {
  const clock = testClock();
  const host = onPage('<svg><path d="M0 0h9v9z" /><rect width="100%" height="50%" /></svg>');
  const [path, rect] = host.firstElementChild!.children;
  testRuntime().run(path, morphTo(1, rect));
  await clock.settle();
  expect(path.getAttribute('d')).toBe('M0 0H100V50H0V0Z');
});
