import { callFunc, delay, from, moveBy, sequence, targeted } from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  inBrowser,
  manualRuntime,
  testRuntime,
  transports,
  until,
} from '../../support/runtimes.js';

const slide = moveBy(1, { x: 64 });
const collect = (globalThis as { gc?: () => void }).gc;

/** Lists the errors that the platform reports as uncaught during this test, and keeps them from the test runner. */
function catchUncaught(): unknown[] {
  const errors: unknown[] = [];
  if (inBrowser) {
    const listener = (event: ErrorEvent) => (event.preventDefault(), errors.push(event.error));
    addEventListener('error', listener);
    onTestFinished(() => removeEventListener('error', listener));
    return errors;
  }
  const others = process.listeners('uncaughtException');
  process.removeAllListeners('uncaughtException').on('uncaughtException', (e) => errors.push(e));
  onTestFinished(() => {
    process.removeAllListeners('uncaughtException');
    for (const other of others) process.on('uncaughtException', other);
  });
  return errors;
}

describe.each(transports)('on the %s transport', (transport) => {
  test('dispose stops the runs and timers of a scope and those in it, and leaves the values', async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const scopes = [level, level.scope().scope(), runtime.scope()];
    const nodes = scopes.map(() => ({ x: 0, ticks: 0 }));
    const playbacks = scopes.map((scope, at) => scope.run(nodes[at], slide));
    scopes.forEach((scope, at) => scope.schedule(() => nodes[at].ticks++, { interval: 0.25 }));
    await runtime.advance(0.5);
    level.dispose();
    level.dispose();
    await runtime.advance(0.5);
    expect(playbacks.map(({ state }) => state)).toEqual(['stopped', 'stopped', 'finished']);
    expect(nodes.map(({ x }) => x)).toEqual([32, 32, 64]);
    expect(nodes.map(({ ticks }) => ticks)).toEqual([2, 2, 4]);
  });

  test('a disposed scope, and any in it, neither reads nor writes a target', async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const earlier = level.scope();
    level.dispose();
    const touched = vi.fn(() => 0);
    const node = Object.defineProperty({ x: 0 }, 'x', { get: touched, set: touched });
    for (const scope of [level, earlier, level.scope()]) {
      const playbacks = [
        scope.run(node, slide),
        scope.run([node, node], from(1, { x: 5 }), { stagger: 0.1 }),
        scope.run([], slide),
        scope.play(sequence(callFunc(touched), targeted(node, slide))),
      ];
      expect(playbacks.map(({ state }) => state)).toEqual(Array(4).fill('stopped'));
      expect(await playbacks[0].finished).toBe('stopped');
      scope.set(node, { x: 1 });
      scope.schedule(touched).resume();
    }
    await runtime.advance(0.5);
    expect(touched).not.toHaveBeenCalled();
    expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
  });

  test('a disposed scope replaces no run of another', () => {
    const runtime = manualRuntime(transport);
    const [node, level] = [{ x: 0 }, runtime.scope()];
    const other = runtime.run(node, slide, { tag: 'move' });
    level.dispose();
    level.run(node, slide, { tag: 'move', replace: true });
    expect(other.state).toBe('running');
  });

  test('revert after dispose puts the values back', async () => {
    const runtime = manualRuntime(transport);
    const [node, level] = [{ x: 3, y: 4 }, runtime.scope()];
    level.run(node, slide);
    level.scope().set(node, { y: 9 });
    await runtime.advance(0.5);
    level.dispose();
    expect(node).toEqual({ x: 35, y: 9 });
    level.revert();
    expect(node).toEqual({ x: 3, y: 4 });
    expect(level.run(node, slide).state).toBe('stopped');
  });

  test('only dispose aborts a signal, and it reaches inwards', () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const unread = level.scope();
    const signals = [runtime, runtime.scope(), level, level.scope().scope()].map((s) => s.signal);
    const heard = vi.fn();
    level.signal.addEventListener('abort', heard);
    level.stop();
    level.revert();
    expect(signals.map(({ aborted }) => aborted)).toEqual([false, false, false, false]);
    level.dispose();
    level.dispose();
    expect(signals.map(({ aborted }) => aborted)).toEqual([false, false, true, true]);
    expect([unread.signal.aborted, level.scope().signal.aborted]).toEqual([true, true]);
    expect(level.signal).toBe(signals[2]);
    runtime.dispose();
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, true, true]);
    expect(heard).toHaveBeenCalledOnce();
  });

  test('set still writes after the runtime is disposed, but not in a scope that was itself', () => {
    const runtime = manualRuntime(transport);
    const [node, kept, disposed] = [{ x: 0, y: 0 }, runtime.scope(), runtime.scope()];
    disposed.dispose();
    runtime.dispose();
    kept.set(node, { x: 1 });
    disposed.set(node, { y: 1 });
    expect(node).toEqual({ x: 1, y: 0 });
  });

  test('an abort listener finds the runs stopped, and can start nothing', async () => {
    const runtime = manualRuntime(transport);
    const [node, level] = [{ x: 0 }, runtime.scope()];
    const playback = level.run(node, slide);
    const states: string[] = [];
    level.signal.addEventListener('abort', () => {
      level.dispose();
      level.set(node, { x: 9 });
      states.push(playback.state, level.scope().run(node, slide).state);
    });
    const { signal } = level.scope();
    level.dispose();
    await runtime.advance(0.5);
    expect([states, node.x, signal.aborted]).toEqual([['stopped', 'stopped'], 0, true]);
  });

  test('a callback or a getter may dispose of its own scope', async () => {
    const runtime = manualRuntime(transport);
    const [first, second, later] = [runtime.scope(), runtime.scope(), vi.fn()];
    const dispose = callFunc(() => first.dispose());
    first.play(sequence(delay(0.25), dispose, callFunc(later)));
    const node = Object.defineProperty({ x: 0 }, 'x', {
      get: () => (second.dispose(), 0),
      set: later,
    });
    expect(second.run(node, slide).state).toBe('stopped');
    await runtime.advance(0.5);
    expect(later).not.toHaveBeenCalled();
  });
});

test('an abort listener that throws keeps no other from being called', async () => {
  const uncaught = catchUncaught();
  const level = manualRuntime('inline').scope();
  const error = new Error('from a listener');
  level.signal.addEventListener('abort', () => {
    throw error;
  });
  const { signal } = level.scope();
  level.dispose();
  expect(signal.aborted).toBe(true);
  await until(() => uncaught.includes(error));
});

test('a runtime that fails aborts every signal', async () => {
  const runtime = testRuntime({
    worker() {
      throw new Error('no worker');
    },
    onError() {},
  });
  const signals = [runtime.signal, runtime.scope().signal];
  await expect(runtime.ready).rejects.toThrow(/no worker/);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});

test.runIf(collect)('a dropped scope is collected, and its listeners still hear', async () => {
  const level = manualRuntime('inline').scope();
  const heard = vi.fn();
  const refs: WeakRef<object>[] = [];
  (() => {
    const scope = level.scope();
    scope.signal.addEventListener('abort', heard);
    refs.push(new WeakRef(scope));
  })();
  // A disposed scope's signal goes too, with all that its listeners hold.
  (() => {
    const scope = level.scope();
    refs.push(new WeakRef(scope.signal));
    scope.dispose();
  })();
  await until(() => (collect!(), refs.every((ref) => !ref.deref())));
  level.dispose();
  expect(heard).toHaveBeenCalledOnce();
});
