import {
  act,
  Activity,
  StrictMode,
  Suspense,
  use,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  type ReactNode,
} from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import {
  createRuntime,
  from,
  moveBy,
  repeatForever,
  rotateBy,
  type Playback,
  type Runtime,
  type Scope,
} from 'tickwright';
import { task } from 'tickwright/game';
import { useScope } from 'tickwright/react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { manualRuntime, transports, until } from '../support/runtimes.js';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

const slide = moveBy(1, { x: 64 });

function strictRoot() {
  const container = document.body.appendChild(document.createElement('div'));
  const root = createRoot(container);
  onTestFinished(async () => {
    await act(async () => root.unmount());
    container.remove();
  });
  const render = (children: ReactNode) =>
    act(async () => root.render(<StrictMode>{children}</StrictMode>));
  return { container, render };
}

/** Keeps track of the real workers that are made from now on. */
function watchWorkers() {
  const workers = { made: 0, live: new Set<Worker>() };
  vi.stubGlobal(
    'Worker',
    class extends Worker {
      constructor(...parameters: ConstructorParameters<typeof Worker>) {
        super(...parameters);
        workers.made++;
        workers.live.add(this);
      }
      override terminate() {
        workers.live.delete(this);
        super.terminate();
      }
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  return workers;
}

function Effect({ runtime, body }: { runtime?: Runtime; body: (scope: Scope) => unknown }) {
  const scope = useScope(runtime);
  useEffect(() => void body(scope), [scope, body]);
  return null;
}

describe.each(transports)('under StrictMode (%s)', (transport) => {
  test('the signal lasts until unmount, and a task counts once and ends there', async () => {
    const runtime = manualRuntime(transport);
    const signals: AbortSignal[] = [];
    let [laps, handle] = [0, runtime as Scope];
    const { render } = strictRoot();
    function body(scope: Scope) {
      signals.push((handle = scope).signal, scope.scope().signal);
      task(scope, function* () {
        for (; ; laps++) yield 0.75;
      });
    }
    await render(<Effect runtime={runtime} body={body} />);
    await runtime.advance(1);
    expect(signals[0]).toBe(signals[2]);
    expect([laps, signals.some(({ aborted }) => aborted)]).toEqual([1, false]);
    await render(null);
    await runtime.advance(1);
    signals.push(handle.scope().signal);
    expect([laps, signals.every(({ aborted }) => aborted)]).toEqual([1, true]);
  });

  test('dispose ends a scope for good, and unmount still puts its values back', async () => {
    const runtime = manualRuntime(transport);
    const node = { x: 0 };
    let scope!: Scope;
    const { render } = strictRoot();
    await render(<Effect runtime={runtime} body={(given) => (scope = given)} />);
    const [used, unused] = [scope.scope(), scope.scope()];
    const { signal } = used.scope();
    used.run(node, slide);
    await runtime.advance(0.5);
    used.dispose();
    unused.dispose();
    expect([signal.aborted, unused.signal.aborted, scope.signal.aborted]).toEqual([
      true,
      true,
      false,
    ]);
    for (const each of [used, unused, used.scope(), unused.scope()])
      expect(each.run(node, slide).state).toBe('stopped');
    scope.dispose();
    scope.set(node, { x: 1 });
    await runtime.advance(0.5);
    expect([node.x, scope.signal.aborted]).toEqual([32, true]);
    await render(null);
    expect(node.x).toBe(0);
  });

  test('the signal is aborted with the runtime', async () => {
    const runtime = manualRuntime(transport);
    let signal!: AbortSignal;
    await strictRoot().render(<Effect runtime={runtime} body={(scope) => ({ signal } = scope)} />);
    expect(signal.aborted).toBe(false);
    runtime.dispose();
    expect(signal.aborted).toBe(true);
  });

  test("an effect's runs and timers count once, and are reverted on unmount", async () => {
    const runtime = manualRuntime(transport);
    const node = { x: 5 };
    const timer = vi.fn();
    const body = vi.fn((scope: Scope) => {
      scope.run(node, slide);
      scope.schedule(timer, { interval: 0.375 });
    });
    const { render } = strictRoot();
    await render(<Effect runtime={runtime} body={body} />);
    await runtime.advance(0.5);
    expect(body).toHaveBeenCalledTimes(2);
    expect(node.x).toBe(37);
    expect(timer).toHaveBeenCalledTimes(1);

    await render(null);
    expect(node.x).toBe(5);
    await runtime.advance(1);
    expect(node.x).toBe(5);
    expect(timer).toHaveBeenCalledTimes(1);
    expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
  });

  test("a child's layout effect can use its parent's scope, and from ends where it should", async () => {
    const runtime = manualRuntime(transport);
    function Child({ scope }: { scope: Scope }) {
      const card = useRef<HTMLParagraphElement>(null);
      useLayoutEffect(() => void scope.run(card.current!, from(1, { opacity: 0 })), [scope]);
      return <p ref={card} />;
    }
    function Parent() {
      return <Child scope={useScope(runtime)} />;
    }
    const { container, render } = strictRoot();
    await render(<Parent />);
    const style = getComputedStyle(container.firstElementChild!);
    expect(style.opacity).toBe('0');
    await runtime.advance(1);
    expect(style.opacity).toBe('1');
  });

  test('the scope is the same on every render, and works in a handler', async () => {
    const runtime = manualRuntime(transport);
    const node = { x: 0 };
    const seen: Scope[] = [];
    function Button({ text }: { text: string }) {
      const scope = useScope(runtime);
      useEffect(() => void seen.push(scope));
      return <button onClick={() => scope.run(node, slide)}>{text}</button>;
    }
    const { container, render } = strictRoot();
    await render(<Button text="one" />);
    container.querySelector('button')!.click();
    await render(<Button text="two" />);
    expect(new Set(seen).size).toBe(1);

    seen[0].timeScale = 0.5;
    await runtime.advance(0.5);
    seen[0].pause();
    await runtime.advance(0.5);
    expect(node.x).toBe(16);
    seen[0].resume();
    await runtime.advance(0.5);
    seen[0].stop();
    await runtime.advance(0.5);
    expect(node.x).toBe(32);
  });
});

test('after unmount the scope ignores calls', async () => {
  const runtime = manualRuntime('inline');
  const node = { x: 0 };
  const timer = vi.fn();
  let scope!: Scope;
  const { render } = strictRoot();
  await render(<Effect runtime={runtime} body={(given) => (scope = given)} />);
  await render(null);

  scope.set(node, { x: 9 });
  scope.schedule(timer);
  const late = [scope.run(node, slide), scope.scope().run(node, slide)];
  await runtime.advance(1);
  expect(await Promise.all(late.map((run) => run.finished))).toEqual(['stopped', 'stopped']);
  expect(node.x).toBe(0);
  expect(timer).not.toHaveBeenCalled();
});

test('a nested scope made while rendering works, and goes with its parent', async () => {
  const runtime = manualRuntime('inline');
  const node = { x: 0 };
  function Nested() {
    const outer = useScope(runtime);
    const inner = useMemo(() => outer.scope(), [outer]);
    useEffect(() => {
      outer.timeScale = 0.5;
      inner.timeScale = 0.5;
      inner.run(node, slide);
    }, [outer, inner]);
    return null;
  }
  const { render } = strictRoot();
  await render(<Nested />);
  await runtime.advance(1);
  expect(node.x).toBe(16);
  await render(null);
  expect(node.x).toBe(0);
});

test('a change of runtime moves the work to the new one', async () => {
  const runtimes = [manualRuntime('inline'), manualRuntime('inline')] as const;
  const node = { x: 0 };
  const body = (scope: Scope) => scope.run(node, slide);
  const { render } = strictRoot();
  for (const runtime of runtimes) {
    await render(<Effect runtime={runtime} body={body} />);
    await runtime.advance(0.5);
    expect(node.x).toBe(32);
  }
  expect(runtimes.map((runtime) => runtime.playbacks().length)).toEqual([0, 1]);
});

test('a component may outlive its runtime', async () => {
  const runtime = manualRuntime('inline');
  const { container, render } = strictRoot();
  await render(<Effect runtime={runtime} body={(scope) => scope.run({ x: 0 }, slide)} />);
  runtime.dispose();
  await render('gone');
  expect(container.textContent).toBe('gone');
});

test('a hidden Activity is reverted, and starts again when shown', async () => {
  const runtime = manualRuntime('inline');
  const node = { x: 0 };
  const effect = <Effect runtime={runtime} body={(scope) => scope.run(node, slide)} />;
  const { render } = strictRoot();
  const shown: number[] = [];
  for (const mode of ['visible', 'hidden', 'visible'] as const) {
    await render(<Activity mode={mode}>{effect}</Activity>);
    await runtime.advance(0.5);
    shown.push(node.x);
  }
  expect(shown).toEqual([32, 0, 32]);
});

test("a sibling that suspends does not end an effect's run", async () => {
  const runtime = manualRuntime('inline');
  const node = { x: 0 };
  const effect = <Effect runtime={runtime} body={(scope) => scope.run(node, slide)} />;
  const never = new Promise<null>(() => {});
  const Sibling = ({ waits }: { waits: boolean }) => (waits ? use(never) : null);
  const { container, render } = strictRoot();
  for (const waits of [false, true]) {
    await render(
      <Suspense fallback="waiting">
        {effect}
        <Sibling waits={waits} />
      </Suspense>,
    );
    await runtime.advance(0.25);
  }
  expect(container.textContent).toBe('waiting');
  expect(node.x).toBe(32);
});

test('what a layout effect started is replaced when its content has suspended again', async () => {
  const runtime = manualRuntime('inline');
  const [own, ofChild, passive] = [{ x: 0 }, { x: 0 }, { x: 0 }];
  const spin = repeatForever(slide);
  let calls = 0;
  function Child({ scope }: { scope: Scope }) {
    useLayoutEffect(() => void scope.run(ofChild, spin), [scope]);
    return null;
  }
  function Spinner() {
    const scope = useScope(runtime);
    useLayoutEffect(() => {
      scope.run(own, spin);
      scope.schedule(() => calls++, { interval: 0.25 });
    }, [scope]);
    useEffect(() => void scope.run(passive, spin), [scope]);
    return <Child scope={scope} />;
  }
  const never = new Promise<null>(() => {});
  const Sibling = ({ waits }: { waits: boolean }) => (waits ? use(never) : null);
  const { render } = strictRoot();
  for (const waits of [false, true, false, true, false]) {
    await render(
      <Suspense fallback="waiting">
        <Spinner />
        <Sibling waits={waits} />
      </Suspense>,
    );
  }
  await runtime.advance(1);
  expect([own.x, ofChild.x, passive.x, calls]).toEqual([64, 64, 64, 4]);
});

describe('with no runtime given', () => {
  test('components share one worker, from first use until the last unmount', async () => {
    const workers = watchWorkers();
    const runs: Playback[] = [];
    const spin = (scope: Scope) =>
      runs.push(scope.run({ rotation: 0 }, repeatForever(rotateBy(1, 90))));
    const spinners = (...keys: string[]) => keys.map((key) => <Effect key={key} body={spin} />);
    const { render } = strictRoot();

    await render(<Effect body={(scope) => scope.stop()} />);
    expect(workers.made).toBe(0);
    await render(spinners('a', 'b'));
    await render(spinners('b'));
    await render(spinners('c'));
    await until(() => runs.at(-1)!.time > 0);
    expect([workers.made, workers.live.size]).toEqual([1, 1]);

    await render(null);
    await until(() => workers.live.size === 0);
    expect(new Set(runs.map((run) => run.state))).toEqual(new Set(['stopped']));

    await render(spinners('d'));
    await until(() => runs.at(-1)!.time > 0);
    expect([workers.made, workers.live.size]).toEqual([2, 1]);
  });

  test('server markup hydrates with no mismatch, and then moves', async () => {
    const workers = watchWorkers();
    let playback!: Playback;
    function Card() {
      const scope = useScope();
      const card = useRef<HTMLParagraphElement>(null);
      useLayoutEffect(() => {
        playback = scope.run(card.current!, moveBy(0.05, { x: 40 }));
      }, [scope]);
      return <p ref={card} style={{ color: 'red' }} />;
    }
    const app = (
      <StrictMode>
        <Card />
      </StrictMode>
    );
    const container = document.body.appendChild(document.createElement('div'));
    container.innerHTML = renderToString(app);
    const card = container.querySelector('p')!;
    expect(workers.made).toBe(0);

    const complaints = vi.spyOn(console, 'error');
    const root = await act(async () =>
      hydrateRoot(container, app, { onRecoverableError: console.error }),
    );
    expect(await playback.finished).toBe('finished');
    expect(container.firstChild).toBe(card);
    expect(new DOMMatrix(getComputedStyle(card).transform).m41).toBe(40);
    expect(complaints).not.toHaveBeenCalled();

    await act(async () => root.unmount());
    expect([card.style.transform, card.style.color]).toEqual(['', 'red']);
    complaints.mockRestore();
    container.remove();
  });
});

test.each(transports)(
  'StrictMode on one transferred canvas leaves one runtime and no ghost (%s)',
  async (transport) => {
    const renderer = new Worker(new URL('./react-canvas.worker.js', import.meta.url), {
      type: 'module',
    });
    onTestFinished(() => renderer.terminate());
    const workers = watchWorkers();
    const errors: unknown[] = [];
    renderer.addEventListener('error', (event) => errors.push(event.message));
    const runtimes: Runtime[] = [];
    const runs: Playback[] = [];

    function Game() {
      const canvas = useRef<HTMLCanvasElement>(null);
      const transferred = useRef(false);
      useEffect(() => {
        if (!transferred.current) {
          const offscreen = canvas.current!.transferControlToOffscreen();
          renderer.postMessage({ canvas: offscreen }, [offscreen]);
          transferred.current = true;
        }
        const runtime = createRuntime({
          transport,
          clock: 'manual',
          onError: (error) => errors.push(error),
        });
        const batch = runtime.batch(1, { x: 0 });
        const shared = batch.share();
        renderer.postMessage({ shared }, shared.transfer);
        runtimes.push(runtime);
        runs.push(runtime.run(batch, slide));
        return () => runtime.dispose();
      }, []);
      return <canvas ref={canvas} />;
    }
    const inkedColumns = () =>
      new Promise((resolve) => {
        renderer.onmessage = ({ data }) => resolve(data);
        renderer.postMessage({ draw: true });
      });

    const { render } = strictRoot();
    await render(<Game />);
    await runtimes[1].advance(0.5);
    await expect.poll(inkedColumns, { timeout: 20_000 }).toEqual([32]);
    expect(runs.map((run) => run.state)).toEqual(['stopped', 'running']);
    await until(() => workers.live.size === (transport === 'inline' ? 0 : 1));

    await render(null);
    await until(() => workers.live.size === 0);
    expect(errors).toEqual([]);
  },
);

test("under StrictMode, a late child's from on its parent's scope ends where it should", async () => {
  const runtime = manualRuntime('inline');
  function Child({ scope }: { scope: Scope }) {
    const element = useRef<HTMLParagraphElement>(null);
    useLayoutEffect(() => void scope.run(element.current!, from(1, { opacity: 0 })), [scope]);
    return <p ref={element} />;
  }
  function Parent({ open }: { open: boolean }) {
    const scope = useScope(runtime);
    return open && <Child scope={scope} />;
  }
  const { container, render } = strictRoot();
  await render(<Parent open={false} />);
  await render(<Parent open />);
  const { style } = container.querySelector('p')!;
  expect(style.opacity).toBe('0');
  await runtime.advance(1);
  expect(style.opacity).toBe('');
});

test('a scope reads values while its component is mounted, and afterwards', async () => {
  const runtime = manualRuntime('inline');
  const target = { x: 0 };
  let scope!: Scope;
  function Reader() {
    scope = useScope(runtime);
    return null;
  }
  const { render } = strictRoot();
  await render(<Reader />);
  runtime.run(target, moveBy(1, { x: 64 }));
  await runtime.advance(0.5);
  expect([scope.get(target, 'x'), scope.velocity(target, 'x')]).toEqual([32, 64]);
  await render(<p />);
  expect([scope.get(target, 'x'), scope.velocity(target, 'x')]).toEqual([32, 0]);
});
