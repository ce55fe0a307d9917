import type { Recipe } from '../../../src/actions/action.js';
import type { Report } from '../../../src/protocol/messages.js';
import type { ChannelSet } from '../targets/channel-set.js';
import type { TargetStore } from '../targets/store.js';
import type { PreparedRun } from './prepared-run.js';
import type { RunScope } from './run-scope.js';
import type { Outcome, Run, RunClaim } from './run.js';

/** How a run leaves a target. A run that has `handedOver` is stopped, but a newer one carries on from its motion. */
export type Departure = Outcome | 'handedOver';

/** What a feature may hear of. The kernel calls features through these functions, and in no other way. */
export interface Observer {
  /** A run or a `set` in a scope is about to change some channels of a target. It may read the target. */
  willChange(scope: RunScope, target: object, channels: ChannelSet): void;
  /** Values are about to be written to a target at once, whether or not any run claims it. */
  willSet(target: object, channels: ChannelSet, values: ReadonlyMap<number, number>): void;
  /** Those values have been written. */
  didSet(target: object): void;
  /** A run has claimed its targets, which still show its start values. Without `prepared`, it has one target and `action`. */
  launched(run: Run, action: Recipe, prepared?: PreparedRun): void;
  /** A run has claimed its targets, and its action's features have acted. */
  started(run: Run): void;
  /** A run has been sought, and its channels are fenced until the engine's values come. */
  sought(run: Run): void;
  /** A run's time will pass differently, on one `ref` or on ALL_TARGETS. With no run, the clock itself has changed. */
  retimed(run: Run | undefined, ref: number): void;
  /** Nothing that was computed so far may show on these channels. The `cause` is the run that changed them, if any. */
  invalidated(store: TargetStore<RunClaim>, slot: number, channels: ChannelSet, cause?: Run): void;
  /** A claim is about to go. The slot still has its target. */
  releasing(store: TargetStore<RunClaim>, slot: number, claim: RunClaim): void;
  /** A claim has gone. If its run has finished, a frame has brought its end values. */
  released(store: TargetStore<RunClaim>, slot: number, claim: RunClaim, how: Departure): void;
  /** A run is about to end. It still has its claims. */
  ending(run: Run, how: Departure): void;
  /** All the runs of a scope are about to be stopped: by `stop` with no target or tag, `revert` or `dispose`. */
  stopping(scope: RunScope): void;
  /** A `callFunc` of a run has been called. */
  called(run: Run): void;
  /** The velocity that a channel has on screen, in units a second, if the feature is the one that shows it. */
  velocityOf(store: TargetStore<RunClaim>, slot: number, channel: number): number | undefined;
  /** A TIMER step of a run has fired, `value` seconds after it last did, or a pool has reported. The engine had applied message `seq`. */
  fired(run: Run, value: number, seq: number): void;
  /** A report has come from the engine. Its frames have been taken in, and its events have not. */
  received(report: Report): void;
  /** The clock up to which events may be delivered, or with a run, the moment up to which its callbacks may. */
  eventLimit(run?: Run): number;
  /** A round of changes is over: this is called just before commands go, and after each frame and report. */
  changesDone(): void;
  /** The engine has died, and every run has ended. What is written now is the first that the next engine hears. */
  engineLost(): void;
  /** The runtime has been disposed, or has given up its engine. */
  closed(): void;
}

/** For each thing that can be heard of, the functions to call. */
export type Observers = { readonly [Name in keyof Observer]: Observer[Name][] };

export function noObservers(): Observers {
  // prettier-ignore
  return {
    willChange: [], willSet: [], didSet: [], launched: [], started: [], sought: [], retimed: [], invalidated: [],
    releasing: [], released: [], ending: [], called: [], velocityOf: [], fired: [], received: [], eventLimit: [], changesDone: [],
    stopping: [], engineLost: [], closed: [],
  };
}
