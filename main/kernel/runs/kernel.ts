import { toError } from '../../../src/check.js';
import { Connection } from '../connection/connection.js';
import { PageClock } from '../connection/page-clock.js';
import type { Adapter, StyledAdapter } from '../targets/adapter.js';
import { ObjectStore } from '../targets/object-store.js';
import { Stores } from '../targets/stores.js';
import { noObservers, type Observer } from './observers.js';
import type { PreparedRun } from './prepared-run.js';
import { RunRegistry } from './registry.js';
import { RunScope } from './run-scope.js';
import type { Run, RunClaim } from './run.js';

export interface KernelOptions {
  readonly tickRate?: number;
  readonly clock?: string;
  readonly gapless?: boolean;
  readonly autoApply?: boolean;
  readonly compositor?: boolean;
  readonly adapters?: readonly Adapter[];
  readonly onError?: (error: Error) => void;
}

/** The part of `runtime.stats()` that the frames tell. */
export type ScreenStats = Record<'ticks' | 'droppedTicks' | 'tickMs' | 'applyMs' | 'bytes', number>;

/** What the kernel and the features may ask of the screen, which is loaded later than they are. */
export interface Screen {
  /** Whether a frame is being written, or its events delivered. */
  readonly showing: boolean;
  /** Whether an event is waiting for its run's time to come, which only frames can tell. */
  readonly needsEachTick: boolean;
  /**
   * The clock of the values on targets that were fenced by message `seq`, or 0 if none have been written
   * since. The patches of a later `recomputedSeq` take over when they come.
   */
  clockWritten(seq: number, recomputedSeq: number): number;
  /** Whether the effects of a command message are on screen. */
  hasShown(seq: number): boolean;
  /** The units a second by which the frame on screen moves a channel. */
  velocityOf(stage: number, slot: number, channel: number): number;
  stats(): ScreenStats;
  /** Shows the values for the timestamp of one of the user's own frames. */
  apply(now: number): void;
  /** Tells the engine where users have moved the targets that are followed or looked at. */
  sendWatched(): void;
}

/** What a feature that is carried by an action does when a run of that action starts. */
export interface StartHooks {
  /** It may stop older runs, set values and change `prepared`. Start values are read after it. */
  beforeLaunch(prepared: PreparedRun): void;
  /** The run has claimed its targets, and the engine has been given their start values. */
  afterLaunch?(run: Run, prepared: PreparedRun): void;
}

/** The `feature` of a recipe. It is called once for each runtime, when the first such action is run. */
export type ActionFeature = (kernel: Kernel) => StartHooks;

/** The state of one runtime. It knows no feature: they observe it. */
export class Kernel {
  readonly tickRate: number;
  readonly manual: boolean;
  readonly clock: PageClock;
  readonly connection: Connection;
  readonly stores: Stores<RunClaim>;
  readonly runs: RunRegistry;
  readonly rootScope = new RunScope();
  readonly observers = noObservers();
  /** What the user has been warned of, so that nothing is said twice. */
  readonly warned = new Set<string>();
  screen: Screen | undefined;
  private readonly startHooks = new Map<ActionFeature, StartHooks>();

  constructor(
    readonly options: KernelOptions,
    styled: StyledAdapter,
  ) {
    this.tickRate = options.tickRate ?? 60;
    this.manual = options.clock === 'manual';
    this.clock = new PageClock(this.tickRate, this.manual, !this.manual || !!options.gapless);
    this.connection = new Connection(
      this.clock,
      () => this.noteChangesDone(),
      (target) => this.stores.refOf(target),
    );
    this.stores = new Stores(new ObjectStore(this.connection, styled, options.adapters ?? []));
    this.runs = new RunRegistry(this.connection);
  }

  get closed(): boolean {
    return this.connection.closed;
  }

  /** It is 0 on a manual clock, where nothing is interpolated. */
  get tickMs(): number {
    return this.manual ? 0 : 1000 / this.tickRate;
  }

  /** Observers are called in the order in which they were added, as plain functions. */
  observe(observer: Partial<Observer>): void {
    for (const [name, listener] of Object.entries(observer))
      (this.observers[name as keyof Observer] as unknown[]).push(listener);
  }

  hooksOf(feature: ActionFeature): StartHooks {
    const hooks = this.startHooks.get(feature) ?? feature(this);
    this.startHooks.set(feature, hooks);
    return hooks;
  }

  noteChangesDone(): void {
    this.clock.settle();
    for (const changesDone of this.observers.changesDone) changesDone();
  }

  /** Gives the user an error that has no caller to be thrown at. */
  report(error: unknown): void {
    const fallback = globalThis.reportError ?? console.error;
    try {
      (this.options.onError ?? fallback)(toError(error));
    } catch (thrown) {
      fallback(thrown);
    }
  }
}
