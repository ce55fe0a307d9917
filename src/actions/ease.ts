import { checkNumber, checkPositive, refuse } from '../check.js';
import { parseCssEasing } from '../easing/css.js';
import { curveFor, progress } from '../easing/curve.js';
import { BACK, FAMILIES, LINEAR, POINTS, SHAPES } from '../easing/families.js';
import { EASE } from '../protocol/ops.js';
import { Action, group } from './action.js';
import { finiteRecipe } from './compose.js';

type Shape = (typeof SHAPES)[number];

/**
 * A curve for {@link ease}: a name, a name with its number (the rate of `power`, the period of
 * `elastic`, the overshoot of `back`), a CSS easing, or a function of 0..1.
 * @example const curves: Easing[] = ['quadOut', ['powerIn', 3], 'cubic-bezier(0.2, 0, 0, 1)', (t) => t * t];
 */
export type Easing =
  | 'linear'
  | `${(typeof FAMILIES)[number]}${Shape}`
  | readonly [`${'back' | 'elastic' | 'power'}${Shape}`, number]
  | `ease${'' | '-in' | '-out' | '-in-out'}`
  | `step-${'start' | 'end'}`
  | `${'cubic-bezier' | 'steps' | 'linear'}(${string})`
  | ((t: number) => number);

/** How many straight pieces stand for a function. */
const PIECES = 1024;
/** The numbers that `back`, `elastic` and `power` have when none is given. */
const DEFAULT_ARGUMENTS = [1.70158, 0.3, 2];

let named: Map<unknown, readonly number[]> | undefined;

function paramsByName(name: unknown): readonly number[] | undefined {
  if (!named) {
    named = new Map([['linear', [0, LINEAR, 0]]]);
    for (const [family, prefix] of FAMILIES.entries()) {
      const args = family < BACK ? [] : [DEFAULT_ARGUMENTS[family - BACK]];
      for (const [shape, suffix] of SHAPES.entries())
        named.set((prefix + suffix).toLowerCase(), [0, family, shape, ...args]);
    }
  }
  return named.get(typeof name === 'string' ? name.trim().toLowerCase() : name);
}

function paramsOf(where: string, easing: Easing): readonly number[] | undefined {
  if (typeof easing === 'string') {
    const params = paramsByName(easing);
    const css = params ? undefined : parseCssEasing(easing);
    return css ? [0, css[0], 0].concat(css[1]) : params;
  }
  if (typeof easing === 'function') {
    const inputs = Array.from({ length: PIECES + 1 }, (_, index) => index / PIECES);
    return [
      0,
      POINTS,
      0,
      ...inputs,
      ...inputs.map((t) => checkNumber(where, `easing(${t})`, easing(t))),
    ];
  }
  const params = Array.isArray(easing) ? paramsByName(easing[0]) : undefined;
  if (params?.length !== 4) return undefined;
  return [
    ...params.slice(0, 3),
    (params[1] === BACK ? checkNumber : checkPositive)(where, easing[0], easing[1]),
  ];
}

/** The parameters of an easing's curve. */
export function checkEasing(where: string, easing: Easing): readonly number[] {
  return (
    paramsOf(where, easing) ??
    refuse(
      where,
      'easing',
      "a name such as 'quadOut', a pair such as ['powerIn', 3], a CSS easing or a function",
      easing,
      `Names are ${FAMILIES.join(', ')}, each with In, Out or InOut.`,
    )
  );
}

/** An easing as a function of 0..1. */
export function easingFunction(where: string, easing: Easing): (t: number) => number {
  const curve = curveFor(checkEasing(where, easing));
  return (t) => {
    progress[0] = t;
    curve.apply();
    return progress[0];
  };
}

/**
 * Reshapes the progress of an action, which may be a whole sequence. A function is sampled here,
 * at 1,025 points.
 * @example ease(moveBy(0.4, { x: 120 }), 'backOut');
 */
export function ease<Key extends string>(action: Action<Key>, easing: Easing): Action<Key> {
  const child = finiteRecipe('ease', action);
  return new Action(group('ease', EASE, child.duration, [child], checkEasing('ease', easing)));
}
