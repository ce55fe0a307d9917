import { Action } from '../../../src/actions/action.js';
import { delay } from '../../../src/actions/compose.js';
import { checkNumber, refuse } from '../../../src/check.js';
import type { Playback, Scope } from '../../api/types.js';
import { DEFAULT_SETTINGS, startRun, type RunScope } from '../../kernel/seams.js';
import { insideOf, perKernel, type ScopeInside } from '../common/inside.js';

const WHERE = 'task';
/** A loop of yields that have all ended already would freeze the page, so after this many it waits for a tick. */
const MOST_WITHOUT_WAITING = 1000;
/** A `finally` block that yields is left there for the next one out. Only a loop that refuses to end has more than this. */
const MOST_FINALLY_BLOCKS = 100;

/**
 * A script that `task` has started.
 * @example const intro: Task = task(level, function* () { yield 2; });
 */
export interface Task {
  /** `'stopped'` if the task was stopped or threw. It never rejects. */
  readonly finished: Promise<'finished' | 'stopped'>;
  /** Ends the task and runs its `finally` blocks. A playback that it has yielded goes on. */
  stop(): void;
}

/** What a task can wait for. */
type Wait = Playback | Task | PromiseLike<unknown> | number | Action | readonly Wait[];

type Script = Generator<Wait, unknown, unknown>;

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof Object(value).then === 'function';

const hasEnded = (wait: unknown): boolean =>
  Array.isArray(wait) ? wait.every(hasEnded) : /^(finished|stopped)$/.test(Object(wait).state);

/** Nobody is left to hear of a rejection of what a stopped task has yielded, and an aborted `fetch` is no error. */
function abandon(wait: unknown): void {
  if (Array.isArray(wait)) wait.forEach(abandon);
  else if (wait instanceof Promise) wait.catch(() => {});
}

/** The tasks of one runtime. */
class Tasks {
  /** By scope, the tasks in it or further in. */
  private readonly byScope = new WeakMap<RunScope, Set<Runner>>();
  private readonly stopping: RunScope[] = [];

  /** Adds a task, and returns what takes it out. */
  add(runner: Runner, scope: RunScope): () => void {
    const sets: Set<Runner>[] = [];
    for (let outer: RunScope | undefined = scope; outer; outer = outer.parent) {
      const set = this.byScope.get(outer) ?? new Set();
      this.byScope.set(outer, set.add(runner));
      sets.push(set);
    }
    return () => sets.forEach((set) => set.delete(runner));
  }

  /** A task that a `finally` block starts must not escape the stop that runs the block. */
  admits(scope: RunScope): boolean {
    return !scope.isDisposed && !this.stopping.some((outer) => outer.contains(scope));
  }

  /** The newest goes first, so that a task's helpers are cleaned up before it is. */
  stop(scope: RunScope): void {
    this.stopping.push(scope);
    for (const runner of [...(this.byScope.get(scope) ?? [])].reverse()) runner.stop();
    this.stopping.pop();
  }
}

const tasksOf = /* @__PURE__ */ perKernel((kernel) => {
  const tasks = new Tasks();
  kernel.observe({
    stopping: (scope) => tasks.stop(scope),
    closed: () => tasks.stop(kernel.rootScope),
  });
  return tasks;
});

/** Takes one generator through its yields. */
class Runner {
  private isOver = false;
  /** A generator cannot be closed from inside itself, so a stop that comes then takes effect at its next yield. */
  private isExecuting = false;
  private yieldsWithoutWaiting = 0;
  /** What the runner has played itself for the present yield. */
  private readonly played: Playback[] = [];
  private readonly leave: () => void;

  constructor(
    private readonly inside: ScopeInside,
    private readonly script: Script,
    private readonly resolve: (outcome: 'finished' | 'stopped') => void,
  ) {
    this.leave = tasksOf(inside.kernel).add(this, inside.scope);
  }

  /** Runs the script up to its next yield, and waits for that. */
  advance(step: () => IteratorResult<Wait>): void {
    const { script } = this;
    let result: IteratorResult<Wait> | undefined;
    this.isExecuting = true;
    try {
      result = step();
    } catch (error) {
      this.end('stopped');
      this.inside.kernel.report(error);
    }
    this.isExecuting = false;
    if (!result) return;
    if (result.done) return this.end('finished');
    const wait = result.value;
    if (this.isOver) return (abandon(wait), this.close());
    const fail = (error: unknown): void => this.resume(() => script.throw(error));
    try {
      this.yieldsWithoutWaiting = hasEnded(wait) ? this.yieldsWithoutWaiting + 1 : 0;
      // An ending's date lasts for only a few microtasks, so no promise is put between it and the script.
      this.promiseOf(wait).then((value) => this.resume(() => script.next(value)), fail);
    } catch (error) {
      abandon(wait);
      this.yieldsWithoutWaiting++;
      void Promise.resolve(error).then(fail);
    }
  }

  private resume(step: () => IteratorResult<Wait>): void {
    if (this.isOver) return;
    const { kernel, scope } = this.inside;
    // Where one of an array has failed, the others are still playing.
    this.stopPlayed();
    const isSpinning = this.yieldsWithoutWaiting >= MOST_WITHOUT_WAITING;
    if (!scope.isPaused && !isSpinning) return this.advance(step);
    this.yieldsWithoutWaiting = 0;
    // Even a wait of no length does not end while its scope is paused.
    void this.sleep(isSpinning ? 1 / kernel.tickRate : 0).then(() => this.resume(step));
  }

  private promiseOf(wait: unknown): Promise<unknown> {
    if (Array.isArray(wait)) return Promise.all(wait.map((each) => this.promiseOf(each)));
    if (typeof wait === 'number') return this.sleep(checkNumber(WHERE, 'yield', wait, 0));
    if (wait instanceof Action) return this.own(this.inside.handle.play(wait));
    const promise: unknown = isPromise(wait) ? wait : Object(wait).finished;
    if (isPromise(promise)) return Promise.resolve(promise);
    const wanted = 'a playback, a task, a promise, seconds, an action, or an array of those';
    return refuse(WHERE, 'yield', wanted, wait, 'To run another generator, use yield*.');
  }

  /** Like a timer, a wait is not among the scope's playbacks. */
  private sleep(seconds: number): Promise<unknown> {
    const { kernel, scope, playbackOf } = this.inside;
    const settings = { ...DEFAULT_SETTINGS, unlisted: true };
    const request = { where: WHERE, scope, targets: undefined, action: delay(seconds), settings };
    return this.own(playbackOf(startRun(kernel, request)));
  }

  private own(playback: Playback): Promise<unknown> {
    this.played.push(playback);
    return playback.finished;
  }

  private stopPlayed(): void {
    for (const playback of this.played.splice(0)) playback.stop();
  }

  /** The first outcome is the one that counts. */
  private end(outcome: 'finished' | 'stopped'): void {
    this.isOver = true;
    this.leave();
    this.stopPlayed();
    this.resolve(outcome);
  }

  stop(): void {
    if (this.isOver) return;
    this.end('stopped');
    if (!this.isExecuting) this.close();
  }

  /** Runs the script's `finally` blocks. */
  private close(): void {
    try {
      for (let left = MOST_FINALLY_BLOCKS; left; left--) {
        const { done, value } = this.script.return(undefined);
        if (done) return;
        abandon(value);
      }
    } catch (error) {
      this.inside.kernel.report(error);
    }
  }
}

function refuseScript(given: unknown): never {
  const remedy = 'Write function* () { ... }, with yield in place of await.';
  return refuse(WHERE, 'script', 'a generator function that is not async', given, remedy);
}

/**
 * Runs a generator function as `await` would an async one, but never resumes it once its scope has been stopped,
 * reverted or disposed: its `finally` blocks run instead. It starts at once, and waits while the scope is paused.
 * @param script It may yield a playback, a task, a promise, seconds, an action with no target of its own, or an array
 * of those. What it throws goes to the runtime's `onError`.
 * @example
 * task(level, function* () {
 *   yield level.run(ship, moveTo(1, { x: 300 }));
 *   yield 0.5;
 *   ship.destroy();
 * });
 */
export function task(scope: Scope, script: () => Script): Task {
  const inside = insideOf(WHERE, scope);
  const isAsync = Object.prototype.toString.call(script).includes('Async');
  if (typeof script !== 'function' || isAsync) refuseScript(script);
  const canStart = (): boolean => !!inside && tasksOf(inside.kernel).admits(inside.scope);
  // A plain function may return the generator, as `() => patrol(guard)` does, so only its result can tell.
  const generator = canStart() ? script() : undefined;
  if (!inside || !canStart()) return { finished: Promise.resolve('stopped'), stop() {} };
  if (!generator?.throw || !(Symbol.iterator in generator)) refuseScript(script);
  let runner!: Runner;
  const finished: Task['finished'] = new Promise((resolve) => {
    runner = new Runner(inside, generator, resolve);
  });
  runner.advance(() => generator.next());
  return { finished, stop: () => runner.stop() };
}
