export type Outcome = 'finished' | 'stopped';

/** What few runs have. It is made when first needed, since a program may hold many thousands of runs. */
export class Extras {
  /** All its own targets, where it has more than one. */
  refs: number[] | undefined = undefined;
  /** The engine's ids of its actions after the first. */
  readonly programs: number[] = [];
  keep = false;
  /** A `keep` run that is holding at an end. */
  resting = false;
  finishing = false;
  /** Sought since it was paused, so its channels are open all the same. */
  scrubbed = false;
  /** The commands whose values are on their way ahead of the frames, or 0. */
  awaitedPatch = 0;
  /** The time on screen while `awaitedPatch` is not 0. */
  timeBeforePatch = 0;
  /** How many `finish` calls among commands `undoneSeq` a seek took back. Their events are void. */
  undoneFinishes = 0;
  undoneSeq = 0;
  /** Callbacks computed before these commands were sought past. */
  seekSeq = 0;
  /** Callbacks computed before these commands wait until the run's time comes to them again. */
  pauseSeq = 0;
  /** The targets that are paused on their own, with the run's time when they were. */
  heldAt: Map<number, number> | undefined = undefined;
  /** Some target was held, and so may end after `duration`. */
  shifted = false;
  dropped: Set<number> | undefined = undefined;
  /** The targets that its actions name themselves. */
  readonly guests: number[] = [];
  onUpdate: ((target: never) => void) | undefined = undefined;
  updatedAt = NaN;
  onTimer: ((dt: number) => void) | undefined = undefined;
  /** The batch that it runs on the whole of. */
  batch: object | undefined = undefined;
  ready: Promise<void> | undefined = undefined;
  finished: Promise<Outcome> | undefined = undefined;
  readonly onEnd: ((outcome: Outcome) => void)[] = [];
  routeReason: string | undefined = undefined;
}
