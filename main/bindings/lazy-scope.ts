import type { Playback, Runtime, Scope, Timer } from '../api/types.js';
import { createIdleRuntime } from '../create-runtime.js';
import { INSIDE, insideOf } from '../features/common/inside.js';
import { Life } from './life.js';

export type Revertible = ReturnType<Scope['scope']>;

/** Is shown each playback and timer that a scope starts, and gives it back. */
export type NoteWork = <Work extends Playback | Timer>(work: Work) => Work;

let idleRuntime: Runtime | undefined;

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
 * A scope that costs nothing until it is used, since a framework may render a component and never mount
 * it, and that can be used again after `revert`, since React may run a component's effects again.
 * It does nothing while it has no parent.
 * @param findParent Returns the parent, and makes it first if `make` is set.
 */
export function lazyScope(
  findParent: (make: boolean) => Scope | undefined,
  note: NoteWork,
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
      note(find(true)?.run(targets, action, options) ?? stoppedPlayback()),
    play: (action, options) => note(find(true)?.play(action, options) ?? stoppedPlayback()),
    set: (target, values) => find(true)?.set(target, values),
    get: (target, channel) => (findParent(false) ?? idleReader()).get(target, channel),
    velocity: (target, channel) => findParent(false)?.velocity(target, channel) ?? 0,
    schedule: (callback, options) =>
      note(find(true)?.schedule(callback, options) ?? stoppedTimer()),
    stop: (target, tag) => find(false)?.stop(target, tag),
    pause: (target) => find(true)?.pause(target),
    resume: (target) => find(false)?.resume(target),
    playbacks: (target, tag) => find(false)?.playbacks(target, tag) ?? [],
    scope: () => lazyScope(find, note, new Life(life)),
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
