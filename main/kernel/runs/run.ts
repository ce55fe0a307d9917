import type { ReducedMotion } from '../targets/adapter.js';
import { writesAny, type ChannelSet } from '../targets/channel-set.js';
import type { Claim } from '../targets/claim.js';
import { NO_ACTION, type ActionInfo } from './action-info.js';
import { NO_OPS } from './op-set.js';
import { PendingControls, type ControlState, type Hold } from './pending-controls.js';
import type { RunClock } from './run-clock.js';
import type { RunScope } from './run-scope.js';

export type Outcome = 'finished' | 'stopped';

/** A feature that holds a run, and moves its time itself. The engine has such a run as paused. */
export interface Driver {
  /** Why the run's properties cannot be timed by the clock. A driver that gives a reason sets the run's route itself. */
  readonly obstacle?: string;
  /** The run may have been paused or resumed, or another runtime may be moving its targets. */
  reconsider(): void;
}

/** What the user has asked of a run. The record is replaced rather than changed, so most runs share one. */
export interface RunSettings {
  readonly tag?: string | undefined;
  readonly keep?: boolean | undefined;
  readonly reducedMotion?: ReducedMotion | undefined;
  readonly compositor?: boolean | undefined;
  readonly onUpdate?: ((target: never) => void) | undefined;
  /** Whether `playbacks` and `stats` leave the run out. */
  readonly unlisted?: boolean | undefined;
  readonly driver?: Driver | undefined;
  readonly paused: boolean;
  readonly speed: number;
}

export const DEFAULT_SETTINGS: RunSettings = { paused: false, speed: 1 };

/** How a run's values reach the screen. This is the seam for a feature that shows them itself. */
export interface Route {
  readonly name: 'pending' | 'stream' | 'compositor';
  readonly reason?: string | undefined;
  /** Gives the engine's clock as the screen shows it for the run. Without it, the frames tell. */
  readonly timeSource?: (() => number) | undefined;
  /** Whether some part of the run is not on screen yet, whatever the frames have shown. */
  readonly loading?: boolean;
}

const STREAMED: Route = { name: 'stream' };

/** A claim on one of a run's own targets has the target's action as its channels. */
export type RunClaim = Claim & { readonly run: Run } & (
    | { readonly named: false; readonly channels: ActionInfo }
    | { readonly named: true; readonly channels: ChannelSet }
  );

/** The targets of a run that has more than one, or a named or paused one. Most runs have no such group. */
export class TargetGroup {
  /** The run's own targets, where it has more than one. */
  refs: number[] | undefined = undefined;
  /** How many of its own targets the run still has. */
  remaining = 1;
  dropped: Set<number> | undefined = undefined;
  /** The targets that its actions name themselves. */
  readonly namedRefs: number[] = [];
  /** The target that stands for a whole store, if the run is paused and stopped with that. */
  whole: object | undefined = undefined;
  // These two are of the run's actions after the first.
  readonly programs: number[] = [];
  ops = NO_OPS;
  /** By ref, how far each own target has fallen behind the run by its own pauses. */
  lags: Map<number, number> | undefined = undefined;
  /** Whether any of those actions, or any named target, writes a channel. */
  moves = false;
  /** The targets that are paused on their own, each with the run's time when it was paused. */
  pausedAt: Map<number, number> | undefined = undefined;
  /** Whether some target has been paused on its own, and so may end after the run's `duration`. */
  overruns = false;
  /** By ref, the latest hold on each own target that has had one to itself. */
  holds: Map<number, Hold> | undefined = undefined;
}

const NO_CONTROLS: ControlState = /* @__PURE__ */ new PendingControls();

/**
 * The state of one run. The other files of this folder change it. A program may have many thousands of
 * runs, so a run has few fields, and is itself the claim of its first action.
 */
export class Run {
  id = -1;
  /** Its first own target. */
  ref = 0;
  /** The engine's id of its first action. */
  program = -1;
  /** Its first action. */
  channels = NO_ACTION;
  group: TargetGroup | undefined = undefined;
  controls = NO_CONTROLS;
  route = STREAMED;
  outcome: Outcome | undefined = undefined;
  /** Whether the engine has been told that the run is paused, by its own pause or any other. */
  paused = false;
  /** Its speed times its scopes' time scales. */
  rate: number;
  /** What the registry counts the run as. */
  activity = 0;
  /** What the user has of the run. */
  playback: object | undefined = undefined;

  /**
   * `firstSeq` is the message that starts the run. Ids are used again, so earlier events are not about it.
   * `order` counts the runtime's runs.
   */
  constructor(
    readonly scope: RunScope,
    public settings: RunSettings,
    readonly duration: number,
    readonly firstSeq: number,
    readonly order: number,
    public clock: RunClock,
  ) {
    this.rate = scope.rate;
  }

  // These two, and `channels`, make the run a claim.
  get run(): this {
    return this;
  }

  get named(): false {
    return false;
  }

  changeControls(): PendingControls {
    if (this.controls === NO_CONTROLS) this.controls = new PendingControls();
    return this.controls as PendingControls;
  }

  changeGroup(): TargetGroup {
    return (this.group ??= new TargetGroup());
  }

  /** Its own targets, those that were dropped too. */
  get refs(): readonly number[] {
    return this.group?.refs ?? [this.ref];
  }

  hasOp(op: number): boolean {
    return this.channels.ops.has(op) || !!this.group?.ops.has(op);
  }

  lagOf(ref: number): number {
    return this.group?.lags?.get(ref) ?? 0;
  }

  hasDropped(ref: number): boolean {
    return !!this.group?.dropped?.has(ref);
  }

  /** The time at which the run ends, going the way it is going. */
  get endTime(): number {
    return this.rate < 0 ? 0 : this.duration;
  }

  /** The run's time goes no further than this. */
  get lastTime(): number {
    return this.group?.overruns ? Infinity : this.duration;
  }

  /** Whether the run writes any channel. */
  get moves(): boolean {
    return writesAny(this.channels) || !!this.group?.moves;
  }

  /** Whether frames are needed to show the run while its time passes. */
  get needsFrames(): boolean {
    return !!this.settings.onUpdate || (this.route.name === 'stream' && this.moves);
  }

  get wantsPause(): boolean {
    return !!this.settings.driver || this.isPausedByUser;
  }

  /** Whether the run itself, a scope, or the pause of all its targets asks for it to be paused. */
  get isPausedByUser(): boolean {
    const { scope, group } = this;
    if (this.settings.paused || scope.isPaused) return true;
    return (
      !!group && (group.pausedAt?.size === group.remaining || scope.isTargetPaused(group.whole))
    );
  }

  keepsFramesOff(ownRef?: number): boolean {
    if (this.paused && !this.controls.showsWhilePaused) return true;
    return ownRef !== undefined && !!this.group?.refs && !!this.group.pausedAt?.has(ownRef);
  }
}
