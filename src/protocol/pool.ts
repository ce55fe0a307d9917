// What the page and the engine say to each other of a pool. Each command is carried by TELL_STAGE.

import type { RowValues } from '../actions/per-row.js';
import { stir, unitAt } from '../math/random.js';

/** Adds the pool's stage. Operands: object (a {@link PoolOpening}). */
export const OPEN_POOL = 0;
/** Gives the pool an action for rows. Operands: object (a {@link RowActionNotes}), id, then its outermost step. */
export const DEFINE_ROW_ACTION = 1;
/** No more rows will get an action. Those that have it keep it. Operands: id. */
export const FORGET_ROW_ACTION = 2;
/**
 * Starts rows that the page has chosen. Operands: action, the first row's place in the stream whose seed is the stage, a list
 * of the rows, then a list with, for each start value, its channel and a list of one number or one for each row.
 */
export const EMIT_ROWS = 3;
/** Frees rows, unless an emitter has taken them since a frame. Operands: that frame's serial, then a list of the rows. */
export const KILL_ROWS = 4;
/** Frees the rows that have an action. Operands: id. */
export const KILL_ROWS_OF = 5;
/** Asks for an IS_EMPTY report when the pool is empty, and the same of each action that is `isReported`. */
export const ASK_IF_EMPTY = 6;

export interface PoolOpening {
  readonly capacity: number;
  readonly ring: SharedArrayBuffer | undefined;
  /** What a row starts from, by channel. */
  readonly initial: readonly (readonly [channel: number, values: number | RowValues])[];
}

/** How to pick each row's numbers from the arrays of an action. A row takes any other array's in turn. */
export interface RowActionNotes {
  /** The arrays that hold a least and a most, each with the salt of its random stream. */
  readonly ranges: readonly (readonly [extremes: RowValues, salt: number])[];
  /** The arrays that were drawn together, and from which a row takes one random place. */
  readonly tables: readonly RowValues[];
  /** Whether the page keeps something for the action, and so must hear when it has no rows. */
  readonly isReported: boolean;
}

/** The number that the row at one place of a seed's stream takes from one of an action's `tables`. */
export function pickFromTable(table: RowValues, seed: number, place: number): number {
  return table[Math.floor(table.length * unitAt(stir(seed, 0), place))];
}

// A pool reports by FIRED events of the run that is its clock. A value from 0 up is a callback's number times
// CALLBACK_UNIT, plus the row that it is called for.
export const CALLBACK_UNIT = 2 ** 23;
export const IS_EMPTY = -1;
/** This, less an action's id, says that the action has no rows. */
export const HAS_NO_ROWS = -2;

// An EMIT step's parameters.
/** The mask of the channels in which its rows start where its target is. */
export const EMIT_AXES = 0;
export const EMIT_STAGE = 1;
export const EMIT_ACTION = 2;
export const EMIT_RATE = 3;
export const EMIT_BURST = 4;
/** It is NaN where each start is to have a seed of its own. */
export const EMIT_SEED = 5;
