import type { Recipe } from '../../../src/actions/action.js';
import type { RowValues } from '../../../src/actions/per-row.js';
import type { FixedStore } from '../targets/store.js';
import type { RunScope } from './run-scope.js';
import type { Run, RunClaim, RunSettings } from './run.js';

/** A call that starts a run. Its options have been checked. */
export interface RunRequest {
  /** The public call, for errors. */
  readonly where: string;
  readonly scope: RunScope;
  /** One target, a list, or the whole of a store. Without it, the action names every target that it moves. */
  readonly targets: object | undefined;
  /** An action, or a function from an index to one. */
  readonly action: unknown;
  readonly settings: RunSettings;
  readonly stagger?: number | RowValues | ((index: number) => number) | undefined;
  readonly replace?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** An older run, and the ref that it must leave, which may be ALL_TARGETS. */
export type HandOver = readonly [older: Run, ref: number];

/** A run that has passed every check, and has changed nothing yet. */
export interface PreparedRun {
  readonly request: RunRequest;
  readonly count: number;
  /** The run's own targets, unless it is on all of `wholeStore`. */
  targets: readonly object[] | undefined;
  readonly wholeStore: FixedStore<RunClaim> | undefined;
  /** One for each target, or fewer: then the last stands for the rest. */
  readonly recipes: readonly Recipe[];
  /** Unless some target has one, there are none. */
  readonly delays: RowValues | undefined;
  readonly duration: number;
  /** The older runs that leave once this one has claimed their targets, so that it carries on from their motion. */
  readonly handOvers: HandOver[];
  /** Whether the run takes over the velocity of what is moving its targets. */
  takesOver: boolean;
}

export function recipeAt({ recipes }: PreparedRun, index: number): Recipe {
  return recipes[Math.min(index, recipes.length - 1)];
}

/** Whether a target's action differs from that of the target before it. */
export function beginsAction({ recipes }: PreparedRun, index: number): boolean {
  return !index || (index < recipes.length && recipes[index] !== recipes[index - 1]);
}

/** The index of each target. For a whole store these are its `slots`, of which one may stand for a crowd. */
export function indicesOf({ wholeStore, count }: PreparedRun): Iterable<number> {
  return wholeStore?.slots ?? Array<undefined>(count).keys();
}

/** Whether a target has a delay. A crowd has no index of its own, and counts as delayed if any target is. */
export function isDelayed({ delays }: PreparedRun, index: number): boolean {
  return !!delays && delays[index] !== 0;
}

/** Whether a target starts to move as soon as the run does. */
export function startsAtOnce(prepared: PreparedRun, index: number): boolean {
  return !isDelayed(prepared, index) && !prepared.request.settings.paused;
}
