/**
 * Where a run is between a control and the engine's answer to it.
 *
 * | Phase     | Means                                                 | Entered by             | Left by                   |
 * | --------- | ----------------------------------------------------- | ---------------------- | ------------------------- |
 * | playing   | The screen shows the run's time                       | starting, and `retime` | `seek`, `finish`, `rest`  |
 * | seeking   | The values of a seek are on their way                 | `seek`                 | `showValues`, `finish`    |
 * | finishing | The end values are on their way                       | `finish`               | `showValues`, `seek`      |
 * | ending    | The end values show; callbacks and the ending are due | `showValues`           | `seek`, or the run's end  |
 * | resting   | A `keep` run is at an end                             | `rest`                 | `retime`, `seek`, `finish` |
 */
export type Phase = 'playing' | 'seeking' | 'finishing' | 'ending' | 'resting';

/** A run's targets stand at `clock` until values that have seen message `seq` are written. */
export interface Hold {
  readonly seq: number;
  readonly clock: number;
}

/** A callback or timer event that the engine has sent, and whose time the run has not reached. */
export interface DeferredEvent {
  /** Its place among the deferred events of all runs. */
  readonly order: number;
  /** The run's time at which the event is due, less its target's lag. */
  readonly time: number;
  /** The run's own target that the event belongs to. */
  readonly ownRef: number;
  readonly record: Float64Array;
}

/**
 * The engine is ahead of the screen, so its answers may be older than the latest control. This keeps the
 * phase, and says from an event's `seq` whether the event still counts. A `seq` is a command message's number.
 */
export class PendingControls {
  phase: Phase = 'playing';
  /** While values are awaited: the message whose values those are. */
  valuesSeq = 0;
  /** While values are awaited: the time that the screen still shows. */
  timeOnScreen = 0;
  /** Whether the run was sought since it was paused, so that its channels are open all the same. */
  showsWhilePaused = false;
  deferred: DeferredEvent[] | undefined = undefined;
  /** The latest hold on all the run's targets. */
  hold: Hold | undefined = undefined;
  /** The latest message that had the run computed again while its frames went on being shown. */
  recomputedSeq = 0;
  /** The message and the time of the latest rewind of all the run's targets, unless the run has moved since. */
  rewound: readonly [seq: number, time: number] | undefined = undefined;
  /** Whether the latest seek was a driver's. The callbacks that have come since have been passed, whatever the run's time is now. */
  keepsCallbacks = false;
  /** An ending computed before this message does not count. */
  private endingSeq = 0;
  /** Callbacks computed before this message were sought past. */
  private seekSeq = 0;
  /** Callbacks computed before this message wait until the run's time comes to them again. */
  private pauseSeq = 0;
  /** A seek in the same message takes a `finish` back, but the engine still sends its events. */
  private cancelledFinishes = 0;
  private cancelledSeq = 0;

  get awaitsValues(): boolean {
    return this.phase === 'seeking' || this.phase === 'finishing';
  }

  /** Such a run has been promised its end values and callbacks, so only a seek or a stop changes it. */
  get isFinishing(): boolean {
    return this.phase === 'finishing' || this.phase === 'ending';
  }

  seek(seq: number, timeOnScreen: number): void {
    if (this.phase === 'finishing' && this.valuesSeq === seq) {
      this.cancelledFinishes = this.cancelledSeq === seq ? this.cancelledFinishes + 1 : 1;
      this.cancelledSeq = seq;
    }
    this.seekSeq = seq;
    this.deferred = undefined;
    this.jump('seeking', seq, timeOnScreen);
  }

  finish(seq: number, timeOnScreen: number): void {
    this.jump('finishing', seq, timeOnScreen);
  }

  private jump(phase: Phase, seq: number, timeOnScreen: number): void {
    this.phase = phase;
    this.valuesSeq = this.endingSeq = seq;
    this.timeOnScreen = timeOnScreen;
    this.showsWhilePaused = true;
  }

  /** The awaited values have been written. */
  showValues(): void {
    this.phase = this.isFinishing ? 'ending' : 'playing';
  }

  rest(): void {
    this.phase = 'resting';
  }

  /** The rate or pause of a run at rest has changed, so it may move again. */
  retime(): void {
    this.phase = 'playing';
  }

  pause(seq: number): void {
    this.keepsCallbacks = false;
    this.pauseSeq = seq;
    this.showsWhilePaused = this.awaitsValues;
  }

  /** The run's rate has changed, or one target of several was paused or resumed. */
  postpone(seq: number): void {
    this.pauseSeq = this.endingSeq = seq;
  }

  /** The engine is going to compute the run's ending again. */
  discardEnding(seq: number): void {
    this.endingSeq = seq;
  }

  acceptsEnding(seq: number): boolean {
    return seq >= this.endingSeq;
  }

  /** Whether an event comes from a `finish` that a seek took back. */
  isCancelled(seq: number): boolean {
    return this.cancelledFinishes > 0 && seq === this.cancelledSeq;
  }

  /** The ending of a cancelled `finish` has come, which is the last of its events. */
  passCancelledEnding(): void {
    this.cancelledFinishes--;
  }

  /**
   * What to do with a callback: `fire` it, `discard` it, `defer` it until the run's time comes to it
   * again, or `queue` it behind any that are deferred.
   */
  fateOfCallback(seq: number): 'fire' | 'discard' | 'defer' | 'queue' {
    if (this.keepsCallbacks) return 'fire';
    if (!this.pauseSeq && !this.seekSeq && !this.awaitsValues) return 'fire';
    if (seq < this.seekSeq) return 'discard';
    return seq < this.pauseSeq ? 'defer' : 'queue';
  }
}

/** The part of {@link PendingControls} that changes nothing. */
export type ControlState = Readonly<
  Pick<
    PendingControls,
    | 'phase'
    | 'valuesSeq'
    | 'timeOnScreen'
    | 'showsWhilePaused'
    | 'deferred'
    | 'hold'
    | 'recomputedSeq'
    | 'awaitsValues'
    | 'isFinishing'
    | 'acceptsEnding'
    | 'isCancelled'
    | 'fateOfCallback'
  >
>;
