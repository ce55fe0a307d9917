import { useEffect, useInsertionEffect, useLayoutEffect, useMemo } from 'react';
import { createIdleRuntime, createRuntime } from '../create-runtime.js';
import type { Playback, Runtime, Scope, Timer } from '../api/types.js';
import { INSIDE, insideOf } from '../features/common/inside.js';
import { LayoutWork } from './layout-work.js';
import { Life } from './life.js';

// React 18 warns of a layout effect on the server.
export const useLayoutEffectInBrowser =
  typeof document === 'undefined' ? useEffect : useLayoutEffect;

type Revertible = ReturnType<Scope['scope']>;

/** The runtime of the components that name none, and how many of them are mounted. */
let sharedRuntime: Runtime | undefined;
let sharers = 0;
let idleRuntime: Runtime | undefined;

function leaveSharedRuntime(): void {
  sharers--;
  // Waits out the commit, so that a screen which replaces another keeps the warm worker.
  queueMicrotask(() => {
    if (sharers > 0) return;
    sharedRuntime?.dispose();
    sharedRuntime = undefined;
  });
}

/** A scope that has no runtime, not yet or no longer, can still be asked for a value. A runtime with no engine reads as well as any. */
function idleReader(): Scope {
  return (idleRuntime ??= createIdleRuntime());
}

function ignore(): void {}

function stoppedTimer(): Timer {
  return { stop: ignore, pause: ignore, resume: ignore };
}

function stoppedPlayback(): Playback {
  return {
    ...stoppedTimer(),
    ready: Promise.resolve(),
    finished: Promise.resolve('stopped'),
    state: 'stopped',
    route: 'stream',
    duration: 0,
    time: 0,
    speed: 1,
    finish: ignore,
    seek: ignore,
  };
}

/**
 * A scope that costs nothing until it is used, since React may render a component and never mount
 * it, and that can be used again after `revert`, since React may run a component's effects again.
 * It does nothing while it has no parent.
 * @param findParent Returns the parent, and makes it first if `make` is set.
 */
function lazyScope(
  findParent: (make: boolean) => Scope | undefined,
  layout: LayoutWork,
  life: Life,
): Revertible {
  let isDisposed = false;
  let parent: Scope | undefined;
  let inner: Revertible | undefined;

  function find(make: boolean): Scope | undefined {
    const current = findParent(make);
    if (current !== parent) inner = undefined;
    parent = current;
    if (make && !isDisposed) inner ??= parent?.scope();
    return inner;
  }

  function inside(): ReturnType<typeof insideOf> {
    const scope = find(true);
    return scope && insideOf('useScope', scope);
  }

  const lazy: Revertible & { [INSIDE]: typeof inside } = {
    [INSIDE]: inside,
    get timeScale() {
      return find(false)?.timeScale ?? 1;
    },
    set timeScale(value) {
      const scope = find(true);
      if (scope) scope.timeScale = value;
    },
    run: (targets, action, options) =>
      layout.add(find(true)?.run(targets, action, options) ?? stoppedPlayback()),
    play: (action, options) => layout.add(find(true)?.play(action, options) ?? stoppedPlayback()),
    set: (target, values) => find(true)?.set(target, values),
    get: (target, channel) => (findParent(false) ?? idleReader()).get(target, channel),
    velocity: (target, channel) => findParent(false)?.velocity(target, channel) ?? 0,
    schedule: (callback, options) =>
      layout.add(find(true)?.schedule(callback, options) ?? stoppedTimer()),
    stop: (target, tag) => find(false)?.stop(target, tag),
    pause: (target) => find(true)?.pause(target),
    resume: (target) => find(false)?.resume(target),
    playbacks: (target, tag) => find(false)?.playbacks(target, tag) ?? [],
    scope: () => lazyScope(find, layout, new Life(life)),
    get signal() {
      return life.signal;
    },
    dispose() {
      isDisposed = true;
      find(false)?.dispose();
      life.end();
    },
    revert() {
      if (find(false)) inner?.revert();
      inner = undefined;
    },
  };
  return lazy;
}

function componentScope(runtime: Runtime | undefined): {
  scope: Revertible;
  mount: () => () => void;
  layout: LayoutWork;
} {
  const layout = new LayoutWork();
  let phase: 'rendering' | 'mounted' | 'unmounted' = 'rendering';
  const life = new Life();
  let leaveRuntime: (() => void) | undefined;

  /** Has the signal abort with the runtime, which may be disposed or fail while the component is mounted. */
  function follow(used: Runtime | undefined): Runtime | undefined {
    if (!used || leaveRuntime) return used;
    leaveRuntime = insideOf('useScope', used)?.scope.onDispose(life.end);
    if (!leaveRuntime) life.end();
    return used;
  }

  function findRuntime(make: boolean): Runtime | undefined {
    if (make && phase === 'rendering') {
      throw new Error(
        'useScope: the scope was used while its component was rendering. ' +
          'Use it in an effect or an event handler.',
      );
    }
    if (phase !== 'mounted') return undefined;
    return runtime ?? follow(make ? (sharedRuntime ??= createRuntime()) : sharedRuntime);
  }
  const scope = lazyScope(findRuntime, layout, life);

  function mount(): () => void {
    phase = 'mounted';
    if (!runtime) sharers++;
    follow(runtime);
    return () => {
      try {
        scope.revert();
      } finally {
        phase = 'unmounted';
        leaveRuntime?.();
        life.end();
        if (!runtime) leaveSharedRuntime();
      }
    };
  }
  return { scope, mount, layout };
}

/**
 * Returns a scope for a component's effects and event handlers. It is the same object on every
 * render, starts nothing on the server, and is reverted when the component unmounts. After that it
 * ignores calls, runs started on it are `'stopped'` at once, and its `signal` is aborted.
 * @param runtime The runtime to use. Without one, components share a runtime that is made on first
 * use and disposed when the last of them unmounts.
 * @example
 * function Card() {
 *   const scope = useScope();
 *   const card = useRef<HTMLDivElement>(null);
 *   useLayoutEffect(() => {
 *     scope.run(card.current!, from(0.3, { y: 20, opacity: 0 }));
 *   }, [scope]);
 *   return <div ref={card} />;
 * }
 */
export function useScope(runtime?: Runtime): Scope {
  const { scope, mount, layout } = useMemo(() => componentScope(runtime), [runtime]);
  // An insertion effect runs before any layout effect, a child's too, and StrictMode does not
  // repeat it: it marks the component's real life.
  useInsertionEffect(mount, [mount]);
  useInsertionEffect(layout.open);
  useLayoutEffectInBrowser(layout.show, [layout]);
  useEffect(layout.close);
  // StrictMode and <Activity> take effects down and run them again: the first round must not stay.
  useEffect(() => () => scope.revert(), [scope]);
  return scope;
}
