// A `random` has no rows until it meets its targets. It is an array of its least and its most, so the builders'
// checks hold for every number that it may give, and their arithmetic is noted down to be done later.

import { checkNumber, refuse } from '../check.js';
import { seedOf, stir, unitAt } from '../math/random.js';
import { mapTranslation, type Given, type Recipe, type Translator } from './action.js';
import {
  PerRow,
  amountAt,
  openRowsOf,
  type Amount,
  type OpenRows,
  type RowValues,
} from './per-row.js';

type Operate = (numbers: number[]) => number;
export type Settle = (amount: Amount) => Amount;

/** For each runtime, how many calls have drawn numbers. That seeds the next, so a replay gets the same ones. */
const drawCounts = /* @__PURE__ */ new WeakMap<object, number>();

function extremesOf(amount: Amount): [least: number, most: number] {
  if (typeof amount === 'number') return [amount, amount];
  const extremes: [number, number] = [Infinity, -Infinity];
  for (const value of amount) {
    extremes[0] = Math.min(extremes[0], value);
    extremes[1] = Math.max(extremes[1], value);
  }
  return extremes;
}

/** A random number for each row, or with `operate`, a number that is worked out from some. */
export class Draw implements OpenRows {
  readonly extremes: RowValues;

  constructor(
    bounds: readonly number[],
    readonly seed: number,
    readonly inputs: readonly Amount[] = [],
    readonly operate?: Operate,
  ) {
    const extremes = Float64Array.of(Math.min(...bounds), Math.max(...bounds));
    this.extremes = Object.assign(extremes, { open: this });
  }

  derive(inputs: readonly Amount[], operate: Operate): RowValues {
    const extremes = inputs.map(extremesOf);
    // These are all the corners for two inputs. With more, the bounds only need to tell 0 and Infinity from the rest.
    const corners = [0, 1, 2, 3].map((corner) =>
      operate(extremes.map((ends, index) => ends[(corner >> (index & 1)) & 1])),
    );
    return new Draw(corners, 0, inputs, operate).extremes;
  }

  checkedBy(check: (value: number) => unknown): RowValues {
    const { extremes } = this;
    const [least, most] = extremes;
    try {
      check(Math.min(least + 0.5, most));
      return extremes;
    } catch {
      // Only a count refuses a fraction between two numbers that it accepts. Each whole number is then as likely.
      const share = (most - least + 1) / (most - least);
      const whole: Operate = ([value]) =>
        Math.min(least + Math.floor((value - least) * share), most);
      return this.derive([extremes], whole);
    }
  }

  settlerFor(owner: object, count: number): Settle {
    const calls = drawCounts.get(owner) ?? 0;
    drawCounts.set(owner, calls + 1);
    return settler(stir(1, calls), 0, count);
  }

  settleAction<Action>(recipe: Action, owner: object, count: number): Action {
    const settle = this.settlerFor(owner, count);
    // One target needs no columns, and its action can then share a program with others like it.
    return mapAmounts(recipe as Recipe, (amount) =>
      count === 1 && openRowsOf(amount) ? amountAt(settle(amount), 0) : settle(amount),
    ) as Action;
  }
}

export function drawOf(amount: Amount): Draw | undefined {
  return openRowsOf(amount) as Draw | undefined;
}

/** Tells a `random` from the others of one action. `places` notes the order in which they were first met. */
export function saltOf(draw: Draw, places: Map<Draw, number>): number {
  if (!places.has(draw)) places.set(draw, places.size);
  return stir(draw.seed, places.get(draw) as number);
}

/** Returns what gives random amounts their numbers, for `count` rows from `first` of a seed's stream. */
export function settler(
  seed: number,
  first: number,
  count: number,
  places = new Map<Draw, number>(),
): Settle {
  const settled = new Map<Draw, Float64Array>();

  function rowsOf(draw: Draw): Float64Array {
    const { operate, extremes } = draw;
    const inputs = draw.inputs.map(settle);
    const lengths = inputs.map((input) => (typeof input === 'number' ? count : input.length));
    // A `perRow` of the wrong length keeps that length, for which the run refuses it.
    const rows = new Float64Array(lengths.find((length) => length !== count) ?? count);
    const stream = operate ? 0 : stir(seed, saltOf(draw, places));
    for (let row = 0; row < rows.length; row++) {
      rows[row] = operate
        ? operate(inputs.map((input) => amountAt(input, row % (lengthOf(input) || 1))))
        : extremes[0] + (extremes[1] - extremes[0]) * unitAt(stream, first + row);
    }
    return rows;
  }

  function settle(amount: Amount): Amount {
    const draw = drawOf(amount);
    if (draw && !settled.has(draw)) settled.set(draw, rowsOf(draw));
    return draw ? (settled.get(draw) as Float64Array) : amount;
  }

  return settle;
}

const lengthOf = (amount: Amount): number => (typeof amount === 'number' ? 0 : amount.length);

/** A translator that is given settled amounts, since a step's translation has kept the open ones. */
function settling(translator: Translator, settle: Settle): Translator {
  const given = (value: Given): Given =>
    value && typeof value === 'object' ? settle(value) : value;
  return {
    ...translator,
    translate: (key, value, role) => translator.translate(key, given(value), role),
    translateEnds: (key, start, end) => translator.translateEnds(key, given(start), given(end)),
  };
}

/** The same action with other numbers. */
export function mapAmounts(recipe: Recipe, map: Settle): Recipe {
  const { duration, params, children } = recipe;
  const translation = mapTranslation(recipe.translation, (made) => mapAmounts(made, map));
  return {
    ...recipe,
    children: children.map((child) => mapAmounts(child, map)),
    duration: map(duration),
    params: params.map(map),
    translation: translation && {
      ...translation,
      make: (translator) => translation.make(settling(translator, map)),
    },
    info: undefined,
    stamp: 0,
  };
}

/**
 * A number from `min` up to `max` that is drawn for each row or target, wherever `perRow` goes. The same calls
 * give the same numbers on each run of a program, unless `seed` differs. Used twice in one action, it is one number.
 * @example runtime.run(stars, moveTo(random(1, 2), { x: random(0, 800), y: random(0, 600) }));
 */
export function random(min: number, max: number, seed = 0): PerRow {
  checkNumber('random', 'min', min);
  if (checkNumber('random', 'max', max) < min)
    refuse('random', 'max', `at least "min", which is ${min}`, max);
  return new PerRow(new Draw([min, max], seedOf(checkNumber('random', 'seed', seed))).extremes);
}
