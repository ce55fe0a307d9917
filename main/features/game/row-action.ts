// What the page works out of an action before a pool's rows can have it.

import type { Recipe } from '../../../src/actions/action.js';
import { longest, type Amount, type RowValues } from '../../../src/actions/per-row.js';
import { drawOf, mapAmounts, saltOf, settler, type Draw } from '../../../src/actions/random.js';
import { refuse } from '../../../src/check.js';
import * as op from '../../../src/protocol/ops.js';
import type { RowActionNotes } from '../../../src/protocol/pool.js';
import { UNLIMITED_ROWS, infoOf, translateRecipe } from '../../kernel/seams.js';
import type { ColumnStore } from '../batch/column-store.js';

/** The engine cannot do a builder's arithmetic on a `random`, so the page works this many rows of that out. */
const TABLE_ROWS = 4096;

/** The steps that may show something else in their first moment than the values that they find. */
// prettier-ignore
const JUMPING = [op.FROM, op.TWEEN, op.TABLE, op.SPLINE, op.ORBIT, op.BLINK, op.FRAMES, op.CUSTOM, op.FOLLOW, op.LOOK_AT, op.REVERSE_TIME];

/** An action that has been checked and translated for one pool. */
export interface RowAction {
  readonly recipe: Recipe;
  readonly notes: RowActionNotes;
  /** The order in which its `random` amounts were met, which decides their streams. */
  readonly draws: Map<Draw, number>;
  /** The amounts that a row takes from a table, each with that table. */
  readonly tables: ReadonlyMap<Amount, RowValues>;
  /** The length of its `perRow` amounts, or UNLIMITED_ROWS. */
  readonly rows: number;
  /** Whether a row looks in its first moment as its start values say. */
  readonly startsAsGiven: boolean;
}

/** Visits an action's steps, outermost first. */
export function eachStep(step: Recipe, visit: (step: Recipe) => void): void {
  visit(step);
  for (const child of step.children) eachStep(child, visit);
}

function jumpsAtStart(step: Recipe): boolean {
  if (JUMPING.includes(step.op) || (step.channels.length && !longest(step.duration))) return true;
  for (const child of step.children) {
    if (jumpsAtStart(child)) return true;
    if (step.op === op.SEQUENCE && longest(child.duration)) break;
  }
  return false;
}

/** Adds the arrays that an amount is worked out from, and the amount itself. */
function collect(amount: Amount, into: Set<RowValues>): void {
  if (typeof amount === 'number' || into.has(amount)) return;
  into.add(amount);
  for (const input of drawOf(amount)?.inputs ?? []) collect(input, into);
}

/** Checks an action for a pool, and throws if its rows cannot have it. */
export function prepareRowAction(where: string, store: ColumnStore, given: Recipe): RowAction {
  const { ops } = infoOf(given);
  if (ops.has(op.TARGETED)) {
    const remedy = 'Start that from a callFunc().';
    refuse(where, 'action', 'one that moves only its own row', 'targeted', remedy);
  }
  const translated = translateRecipe(given, store.whole, () => store.translatorFor(where));
  store.checkChannels(where, infoOf(translated));
  for (const target of infoOf(translated).namedTargets?.keys() ?? []) {
    store.kernel.stores.wholeStoreOf(where, target)?.refuseWhole(where);
    store.kernel.stores.checkNotList(where, target);
  }

  // The engine works out the duration of a step that has children.
  const all = new Set<RowValues>();
  const entangled = new Set<RowValues>();
  let hasEntrances = false;
  eachStep(translated, (step) => {
    hasEntrances ||= op.isEntrance(step.op, step);
    for (const amount of step.children.length ? step.params : [step.duration, ...step.params]) {
      collect(amount, all);
      if (drawOf(amount)?.operate) collect(amount, entangled);
    }
  });
  let rows = UNLIMITED_ROWS;
  const draws = new Map<Draw, number>();
  const ranges: [RowValues, number][] = [];
  for (const amount of all) {
    const draw = drawOf(amount);
    if (draw && !entangled.has(amount)) ranges.push([amount, saltOf(draw, draws)]);
    if (draw) continue;
    const remedy = 'Use one or the other there.';
    if (entangled.has(amount)) refuse(where, 'perRow', 'in a step without random', amount, remedy);
    if (!amount.length || (rows !== UNLIMITED_ROWS && amount.length !== rows))
      refuse(where, 'perRow', 'of one length throughout, and not empty', amount.length);
    rows = amount.length;
  }

  const settle = settler(0, 0, TABLE_ROWS, draws);
  const tabulate = (amount: Amount): Amount =>
    entangled.has(amount as RowValues) ? settle(amount) : amount;
  // An array's `open` is not copied to a worker, and an inline engine does not look at it.
  const recipe = entangled.size ? mapAmounts(translated, tabulate) : translated;
  const tables = new Map([...entangled].map((amount) => [amount, settle(amount) as RowValues]));
  const isReported = [op.CALL, op.EMIT, ...op.WATCHERS].some((kind) => ops.has(kind));
  const startsAsGiven = !hasEntrances && !jumpsAtStart(translated);
  return {
    recipe,
    notes: { ranges, tables: [...tables.values()], isReported },
    draws,
    tables,
    rows,
    startsAsGiven,
  };
}
