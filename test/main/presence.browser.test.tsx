import {
  act,
  Activity,
  StrictMode,
  Suspense,
  use,
  useLayoutEffect,
  useRef,
  type ReactNode,
} from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { fadeIn, fadeOut, from, repeatForever, to } from 'tickwright';
import { drag } from 'tickwright/gestures';
import { Presence, useLayout, useScope } from 'tickwright/react';
import { expect, onTestFinished, test } from 'vitest';
import { nextPaint } from '../support/frames.js';
import { manualRuntime, until } from '../support/runtimes.js';
import { css, matrixOf, page } from './pages/page.js';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

const actions = { enter: from(1, { opacity: 0, y: 40 }), exit: to(1, { opacity: 0, x: 80 }) };

function app() {
  const container = page('<div id="it"></div>');
  const root = createRoot(container);
  const runtime = manualRuntime('inline', { reducedMotion: 'never' });
  onTestFinished(() => act(async () => root.unmount()));
  const find = (id: string) => container.querySelector(`#${id}`) as HTMLElement;
  return {
    runtime,
    container,
    find,
    render: (children: ReactNode) =>
      act(async () => root.render(<StrictMode>{children}</StrictMode>)),
    advance: (seconds: number) => act(() => runtime.advance(seconds)),
    lookOf: (id: string) => [+css(find(id), 'opacity'), matrixOf(find(id)).e, matrixOf(find(id)).f],
    topOf: (id: string) =>
      find(id).getBoundingClientRect().top - container.getBoundingClientRect().top,
  };
}

const lines = (ids: string, ref?) =>
  ids.split('').map((id) => (
    <div key={id} id={id} ref={ref}>
      {id}
    </div>
  ));

test('children enter, and those that go keep their places until their exits end', async () => {
  const { runtime, render, advance, container, lookOf } = app();
  const seen = new Set();
  const ref = (element) => void seen.add(element?.id);
  const show = (ids: string) =>
    render(
      <Presence runtime={runtime} {...actions}>
        {lines(ids, ref)}
      </Presence>,
    );
  await show('abcd');
  expect(lookOf('a')).toEqual([0, 0, 40]);
  await advance(1);
  await show('ecd');
  await advance(0.5);
  await show('ec');
  expect([container.textContent, lookOf('b'), lookOf('e')]).toEqual([
    'abecd',
    [0.5, 40, 0],
    [0.5, 0, 20],
  ]);
  await advance(0.5);
  expect(container.textContent).toBe('ecd');
  await advance(0.5);
  expect([container.innerHTML, seen.has('e')]).toEqual([
    '<div id="e">e</div><div id="c">c</div>',
    true,
  ]);
});

test.each([
  ['after its entrance', actions.enter, 1, ''],
  ['during its entrance', actions.enter, 0.25, ''],
  ['during an entrance to values of its own', fadeIn(1), 0.25, '#a { opacity: 0 }'],
])(
  'a child that leaves %s and comes back half-way goes on from there, and can leave again',
  async (_, enter, seconds, rules) => {
    const { runtime, render, advance, find, lookOf } = app();
    const show = (ids: string) =>
      render(
        <>
          <style>{rules}</style>
          <Presence runtime={runtime} {...actions} enter={enter}>
            {lines(ids)}
          </Presence>
        </>,
      );
    await show('a');
    const element = find('a');
    await advance(seconds);
    for (const wait of [0.125, 2]) {
      await show('');
      await advance(0.5);
      const shown = lookOf('a');
      await show('a');
      expect(lookOf('a')).toEqual(shown.map((value) => expect.closeTo(value, 2)));
      await advance(wait);
    }
    expect([find('a') === element, lookOf('a')]).toEqual([true, [1, 0, 0]]);
    await show('');
    await advance(1);
    expect(find('a')).toBe(null);
  },
);

test('an exit ends though its content suspends, is hidden, is stopped, or has no element', async () => {
  const { runtime, render, advance, container } = app();
  let wake!: () => void;
  const loading = new Promise<void>((resolve) => (wake = resolve));
  const Loader = ({ waits }) => (waits && use(loading), null);
  const NoRef = () => <p>x</p>;
  const show = (children, waits = false, mode: 'visible' | 'hidden' = 'visible') =>
    render(
      <Activity mode={mode}>
        <Suspense>
          <Loader waits={waits} />
          <Presence runtime={runtime} {...actions}>
            {children}
          </Presence>
        </Suspense>
      </Activity>,
    );
  await show([...lines('abc'), <NoRef key="x" />]);
  await advance(1);
  await show(lines('bc'));
  expect(container.textContent).toBe('abc');
  await show(lines('bc'), true);
  await advance(1);
  await act(async () => wake());
  expect(container.innerHTML.replaceAll(' style=""', '')).toBe(
    '<div id="b">b</div><div id="c">c</div>',
  );
  await show(lines('c'));
  await act(async () => runtime.stop());
  expect(container.textContent).toBe('c');
  await show(null);
  await show(null, false, 'hidden');
  await show(null);
  await advance(1);
  expect(container.textContent).toBe('');
});

test('a server renders the start of an entrance, and no frame shows more than the run has', async () => {
  const tree = (
    <StrictMode>
      <Presence enter={from(0.3, { opacity: 0 })}>{lines('a')}</Presence>
      <Presence enter={from(0.3, { opacity: 0 })} initial={false}>
        {lines('b')}
      </Presence>
    </StrictMode>
  );
  const container = page(`<div id="it">${renderToString(tree)}</div>`);
  const [a, b] = container.children as never as HTMLElement[];
  const opacities = [+css(a, 'opacity')];
  const root = await act(async () => hydrateRoot(container, tree));
  onTestFinished(() => act(async () => root.unmount()));
  while (opacities.at(-1)! < 1) opacities.push((await nextPaint(), +css(a, 'opacity')));
  expect([opacities[0], opacities, b.style.cssText]).toEqual([
    0,
    opacities.toSorted((x, y) => x - y),
    '',
  ]);
  expect(opacities.some((opacity) => opacity > 0 && opacity < 1)).toBe(true);
  await until(() => a.style.cssText === '');
});

test('an exit that never ends is refused', () => {
  expect(() => renderToString(<Presence exit={repeatForever(fadeOut(1))} />)).toThrow(
    /"exit" must be an action that ends/,
  );
});

const EVEN = { duration: 1, easing: 'linear' } as const;

test('useLayout moves elements after a render, and after an exit beside them', async () => {
  const { runtime, render, advance, topOf } = app();
  function List({ ids }) {
    const layout = useLayout({ runtime, ...EVEN });
    return (
      <Presence runtime={runtime} exit={fadeOut(1)}>
        {lines(ids, layout)}
      </Presence>
    );
  }
  const topSoon = async (seconds: number) => (await advance(seconds), Math.round(topOf('c')));
  await render(<List ids="cab" />);
  await render(<List ids="abc" />);
  expect([await topSoon(0), await topSoon(0.25)]).toEqual([0, 10]);
  await render(<List ids="abc" />);
  expect([await topSoon(0.25), await topSoon(0.5)]).toEqual([20, 40]);
  await render(<List ids="bc" />);
  expect([await topSoon(1), await topSoon(0.5), await topSoon(0.5)]).toEqual([40, 30, 20]);
});

test('nested components that change in one commit keep in step', async () => {
  const { runtime, render, advance, topOf, find } = app();
  function Inner({ isOpen }) {
    return (
      <div
        id="inner"
        ref={useLayout({ runtime, ...EVEN })}
        style={{ width: 20, height: 20, marginTop: isOpen ? 40 : 0 }}
      />
    );
  }
  function Outer({ isOpen }) {
    const style = {
      display: 'flow-root',
      position: 'relative',
      top: isOpen ? 100 : 0,
      height: isOpen ? 200 : 30,
    } as const;
    return (
      <div ref={useLayout({ runtime, ...EVEN })} style={style}>
        <Inner isOpen={isOpen} />
      </div>
    );
  }
  await render(<Outer isOpen={false} />);
  await render(<Outer isOpen />);
  await advance(0.5);
  expect([topOf('inner'), find('inner').getBoundingClientRect().height]).toEqual([
    expect.closeTo(70, 0),
    expect.closeTo(20, 1),
  ]);
});

test("a gesture in a component's scope lasts as long as the component", async () => {
  const { runtime, render, find } = app();
  function Card() {
    const scope = useScope(runtime);
    const card = useRef<HTMLDivElement>(null);
    useLayoutEffect(() => void drag(scope, card.current!), [scope]);
    return <div id="card" ref={card} />;
  }
  await render(<Card />);
  const card = find('card');
  expect(card.style.touchAction).toBe('none');
  await render(null);
  expect(card.outerHTML).toBe('<div id="card"></div>');
});
