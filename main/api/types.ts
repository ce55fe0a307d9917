import type { Action } from '../../src/actions/action.js';
import type { Having } from '../../src/actions/keys.js';
import type { PerRow } from '../../src/actions/per-row.js';
import type { Adapter } from '../kernel/targets/adapter.js';

/**
 * Anything that can be animated: a plain object, an element, a batch or one of its rows, or
 * whatever an {@link Adapter} matches.
 * @example const target: Target = { x: 0, y: 0 };
 */
export type Target = object;

/**
 * Values by channel name. Elements also take CSS text, and so do the keys of plain objects that hold text.
 * @example const values: Values = { x: 10, visible: false, width: '50%' };
 */
export type Values<Key extends string = string> = Readonly<Record<Key, number | boolean | string>>;

/** What `set` takes. Programs read `Values` as well as give them, so that type cannot be widened. */
export type ValuesByRow<Key extends string = string> = Readonly<
  Record<Key, Values[string] | PerRow>
>;

/**
 * Settings for `createRuntime`.
 * @example createRuntime({ tickRate: 120, whenHidden: 'pause' });
 */
export interface RuntimeOptions {
  /** Ticks a second, from 1 to 1000. Default 60. */
  tickRate?: number;
  /** A `'manual'` clock moves only in `step` and `advance`. Default `'realtime'`. */
  clock?: 'realtime' | 'manual';
  /**
   * Makes a manual clock pace as the real one does: a run moves in its first tick, and one that follows
   * another starts at the very moment of that ending. Default `false`.
   */
  gapless?: boolean;
  /** How values reach this thread. Default `'auto'`: the best that works here. */
  transport?: 'auto' | 'shared' | 'message' | 'inline';
  /** Makes the engine's worker from your own entry: a web `Worker`, or Node's. */
  worker?: () => { postMessage(message: unknown): void; terminate(): unknown };
  /** Tried in order, before the built-in element and object adapters. */
  adapters?: readonly Adapter[];
  /** With `false`, call `apply(now)` from your own render loop. Default `true`. */
  autoApply?: boolean;
  /** Whether elements' properties go to the compositor where they can. Default `true`. */
  compositor?: boolean;
  /** What time does while the page is hidden. Default `'continue'`. */
  whenHidden?: 'continue' | 'pause';
  /** When elements' transforms jump to their ends; fades and timing stay. Default `'user'`. */
  reducedMotion?: 'user' | 'always' | 'never';
  /** Receives errors that have no caller to be thrown at. Default `reportError`. */
  onError?: (error: Error) => void;
}

/**
 * What moves a run's time in place of the clock.
 * @example const drive: Drive = scroll({ trigger: section });
 */
export interface Drive {
  readonly option: 'drive';
}

/**
 * What a run waits for.
 * @example const when: Trigger = inView({ amount: 0.5 });
 */
export interface Trigger {
  readonly option: 'when';
}

/**
 * What `drag`, `hover`, `press`, `pin` and `splitText` leave on the page. It also ends when its scope is reverted or disposed.
 * @example const binding: Binding = drag(scope, card);
 */
export interface Binding {
  /** Removes its listeners and its styles. */
  stop(): void;
}

/**
 * Settings for one run.
 * @example runtime.run(cards, fadeIn(0.3), { stagger: 0.05, tag: 'enter' });
 */
export interface RunOptions<T = Target> {
  /** A name for `stop`, `playbacks` and `replace`. */
  tag?: string;
  /** First stops these targets' runs with the same tag. For `play`, those of the targets it moves. */
  replace?: boolean;
  /** Seconds between one target's start and the next, or each target's delay by index. */
  stagger?: number | ((index: number) => number);
  /** Waits for `resume`. */
  paused?: boolean;
  /** Holds at either end until stopped: for scrubbing. */
  keep?: boolean;
  /** Stops the run when aborted. */
  signal?: AbortSignal;
  /** Called for each target after each frame's writes, the last too. */
  onUpdate?: (target: T) => void;
  /** When elements' transforms jump to their ends. Default: the runtime's setting. */
  reducedMotion?: 'user' | 'always' | 'never';
  /** Whether elements may go to the compositor. Default: the runtime's setting. */
  compositor?: boolean;
  /** Ties the run's time to a scroll position: see `tickwright/scroll`. */
  drive?: Drive;
  /** Holds the run until an element is in view: see `tickwright/scroll`. */
  when?: Trigger;
}

/** What `run` takes. Programs read `RunOptions` as well as give them, so that type cannot be widened. */
export interface RunOptionsByRow<T = Target> extends Omit<RunOptions<T>, 'stagger'> {
  /** Seconds between one target's start and the next, or each target's delay. */
  stagger?: number | PerRow | ((index: number) => number);
}

/**
 * One run of an action. Once it has ended it ignores its controls.
 * @example
 * const playback = runtime.run(card, fadeOut(0.2));
 * if ((await playback.finished) === 'finished') card.remove();
 */
export interface Playback {
  /** Resolves once the run is on screen (on the compositor, if it goes there), or has ended. */
  readonly ready: Promise<void>;
  /** Always settles, and never rejects. */
  readonly finished: Promise<'finished' | 'stopped'>;
  readonly state: 'running' | 'paused' | 'finished' | 'stopped';
  /** How the values reach the screen. */
  readonly route: 'pending' | 'stream' | 'compositor';
  /** Why an element's run is streamed. */
  readonly routeReason?: string | undefined;
  /** Seconds, stagger included. May be `Infinity`. */
  readonly duration: number;
  /** The time shown, in seconds. */
  readonly time: number;
  /** 0 holds; below 0 plays backwards. */
  speed: number;
  /** Holds at the time shown. Callbacks not yet delivered wait. */
  pause(): void;
  resume(): void;
  /** Ends the run at the values shown. None of its callbacks fires afterwards. */
  stop(): void;
  /** Goes to the end, firing the callbacks that are left. Throws on an endless run. */
  finish(): void;
  /** Goes to a time in seconds, or to a label, and fires no callbacks. */
  seek(timeOrLabel: number | string): void;
}

/**
 * A callback that `schedule` repeats.
 * @example runtime.schedule(spawnWave, { interval: 5 }).stop();
 */
export interface Timer {
  stop(): void;
  pause(): void;
  resume(): void;
}

/**
 * Settings for `schedule`.
 * @example runtime.schedule(fire, { interval: 0.2, times: 3, target: ship });
 */
export interface ScheduleOptions {
  /** Seconds between calls. Without it, the callback runs each tick. */
  interval?: number;
  /** Seconds before the first call, in place of the first interval. */
  delay?: number;
  /** How many calls in all. Default: no end. */
  times?: number;
  /** The timer is paused and stopped with this target. */
  target?: Target;
}

/**
 * A group of runs and timers: a screen, a component, the game but not its menu. Its controls reach
 * the scopes nested in it too.
 * @example
 * const game = runtime.scope();
 * game.run(ship, moveBy(2, { x: 300 }));
 * game.timeScale = 0.25;
 */
export interface Scope {
  /** 0 or more. Multiplies down nested scopes. */
  timeScale: number;
  /** Starts an action, or one action for each index, on one or many targets. */
  run<T extends Target, Key extends string = never>(
    targets: T & Having<T, Key>,
    action: Action<Key> | ((index: number) => Action<Key>),
    options?: RunOptionsByRow<
      T extends Batch ? Row : T extends Iterable<infer Item extends object> ? Item : T
    >,
  ): Playback;
  /** Starts an action that has no target of its own: a timeline of `targeted` actions. */
  play(action: Action, options?: RunOptions): Playback;
  /** Writes values at once, on a target or a list of them, and takes their channels from To steps. */
  set<T extends Target, Key extends string>(
    target: T & Having<T, Key>,
    values: ValuesByRow<Key>,
  ): void;
  /** The value now shown. Of text, it is the first number, with a length in pixels. */
  get(target: Target, channel: string): number;
  /** The units a second by which the value now shown is moving. It is 0 unless a run is moving it. */
  velocity(target: Target, channel: string): number;
  /** Calls back on this thread by the engine's clock, with the seconds since the last call. */
  schedule(callback: (dt: number) => void, options?: ScheduleOptions): Timer;
  /** Stops every match on a target or a list. With no tag, timers too; with no target, everything. */
  stop(target?: Target, tag?: string): void;
  /** Holds actions and timers, those started later too. */
  pause(target?: Target): void;
  resume(target?: Target): void;
  /** The runs that have not ended, oldest first. */
  playbacks(target?: Target, tag?: string): Playback[];
  /** Makes a nested scope. `revert` stops it and puts back what was there before. */
  scope(): Scope & { revert(): void };
  /**
   * Aborted when this scope, one around it or the runtime is disposed.
   * @example addEventListener('keydown', steer, { signal: level.signal });
   */
  readonly signal: AbortSignal;
  /**
   * Ends the scope and those nested in it for good: their runs, timers, tasks and bindings. It puts no values back.
   * Later runs are `'stopped'` at once, timers never fire, and `set` writes nothing.
   * @example level.dispose();
   */
  dispose(): void;
}

/**
 * What a runtime is doing and what it costs.
 * @example console.log(runtime.stats().droppedTicks);
 */
export interface Stats {
  /** Targets that a run holds, and the rows of every batch. */
  nodes: number;
  playbacks: number;
  ticks: number;
  /** Ticks that were too late to make up. */
  droppedTicks: number;
  /** What the engine's latest tick took, frame writing included. */
  tickMs: number;
  /** What the latest frame's writes took on this thread. */
  applyMs: number;
  /** The engine's typed arrays and frames. */
  bytes: number;
  /** Why `'auto'` did not take shared memory. */
  fallbackReason: string | undefined;
}

/**
 * An engine and the targets it moves.
 * @example
 * const runtime = createRuntime();
 * await runtime.run(card, moveBy(0.3, { x: 120 })).finished;
 */
export interface Runtime extends Scope {
  /** Resolves when the engine runs; rejects if it cannot start. Commands need not wait for it. */
  readonly ready: Promise<void>;
  readonly transport: 'pending' | 'shared' | 'message' | 'inline';
  /** Makes `count` nodes that are only rows of typed arrays, with the channels of `initial`. */
  batch(
    count: number,
    initial: Readonly<Record<string, number | ArrayLike<number> | PerRow>>,
  ): Batch;
  /** Shows the values for a frame's timestamp, and says whether anything changed. */
  apply(now?: number): boolean;
  /** Runs ticks on a manual clock. Resolves with values and callbacks delivered. */
  step(ticks?: number): Promise<void>;
  /** Starts waiting runs at no cost in time, then steps until `seconds` have passed. */
  advance(seconds: number): Promise<void>;
  stats(): Stats;
  /** Stops everything, ends the worker and aborts the `signal` of every scope. */
  dispose(): void;
  [Symbol.dispose](): void;
}

// An app whose `lib` lacks `esnext.disposable` must still be able to read `Runtime`.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/**
 * One row of a batch, as a target.
 * @example runtime.run(batch.at(3), fadeOut(0.2));
 */
export interface Row {
  readonly batch: Batch;
  readonly index: number;
}

/**
 * Nodes that are only rows of typed arrays.
 * @example
 * const stars = runtime.batch(100_000, { x: 0, y: 0 });
 * runtime.run(stars, moveTo(2, { x: perRow(xs), y: perRow(ys) }));
 */
export interface Batch {
  readonly count: number;
  /** Read-only. The same arrays each frame, ready for WebGL. */
  readonly values: Readonly<Record<string, Float32Array>>;
  at(index: number): Row;
  set(values: Readonly<Record<string, number | ArrayLike<number> | PerRow>>): void;
  /** Adds a reader: post the result, with its `transfer` list, and give it to `attachBatch`. */
  share(): SharedBatch;
  dispose(): void;
}

/**
 * One reader's way into a batch, from `batch.share()`.
 * @example
 * const shared: SharedBatch = batch.share();
 * renderWorker.postMessage(shared, shared.transfer);
 */
export interface SharedBatch {
  /** The second argument of `postMessage`. */
  readonly transfer: Transferable[];
  /** For `attachBatch` only. */
  readonly parts: unknown;
}

/**
 * A batch as another thread reads it.
 * @example const view: BatchView = attachBatch(event.data);
 */
export interface BatchView {
  readonly count: number;
  /** Read-only. The same arrays each frame, always holding one whole frame. */
  readonly values: Batch['values'];
  /** Brings `values` to a frame's timestamp, and says whether anything changed. */
  update(now?: number): boolean;
  /** Tells the engine that this reader has left. */
  dispose(): void;
}
