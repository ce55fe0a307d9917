import * as op from '../protocol/ops.js';
import {
  Action,
  group,
  leaf,
  mapTranslation,
  recipeOf,
  withFeature,
  type Recipe,
} from './action.js';
import { join, delayRecipe } from './compose.js';
import { combine, longest, type Amount } from './per-row.js';

const subtract = (a: Amount, b: Amount): Amount => combine(a, b, (left, right) => left - right);
const negate = (amount: Amount): Amount => subtract(0, amount);

/** Maps the points of a curve, which follow `head` other parameters, channel by channel. */
function mapColumns(
  { params }: Recipe,
  head: number,
  count: number,
  map: (column: Amount[], index: number) => Amount[],
): Amount[] {
  const length = (params.length - head) / count;
  const columns = Array.from({ length: count }, (_, index) =>
    map(params.slice(head + index * length, head + (index + 1) * length), index),
  );
  return params.slice(0, head).concat(columns.flat());
}

/** The parameters of a reversed leaf, or nothing where it has no reverse. */
function reverseParams(recipe: Recipe): readonly Amount[] | undefined {
  const { name, params, channels } = recipe;
  const count = channels.length;
  const relative = params[0] === 1;
  switch (recipe.op) {
    case op.BY:
      return params.map(negate);
    case op.MULTIPLY: {
      const inverses = params.map((factor) => combine(1, factor, (one, by) => one / by));
      return inverses.every((inverse) => longest(combine(inverse, 0, Math.abs)) < Infinity)
        ? inverses
        : undefined;
    }
    case op.TO:
      if (name === 'fadeIn' || name === 'fadeOut') return [subtract(1, params[0])];
      return name === 'place' || name === 'assign' ? params : undefined;
    case op.TWEEN:
    case op.FRAMES:
      return mapColumns(recipe, 0, count, (ends) => ends.reverse());
    case op.JUMP:
      return relative ? mapColumns(recipe, 3, count, ([offset]) => [negate(offset)]) : undefined;
    case op.BEZIER:
      if (!relative) return undefined;
      return mapColumns(recipe, 2, count, ([c1, c2, end]) => [
        subtract(c2, end),
        subtract(c1, end),
        negate(end),
      ]);
    case op.SPLINE:
      return mapColumns(recipe, 2, count, (points) => {
        const first = points[0];
        const [last] = points.reverse();
        return relative ? points.map((point) => subtract(subtract(point, last), first)) : points;
      });
    case op.TABLE:
      return mapColumns(recipe, 0, count + 1, (column, index) =>
        column.reverse().map((value) => (index ? value : subtract(1, value))),
      );
    case op.SWITCH:
      return params[0] === op.TOGGLE ? params : [subtract(1, params[0])];
    case op.BLINK:
    case op.FOLLOW:
    case op.LOOK_AT:
    case op.CHASE:
    case op.WOBBLE:
    case op.EMIT:
    case op.CALL:
    case op.REMOVE:
      return params;
    case op.DELAY:
      // The delay of a stagger comes last now, and is like any other.
      return [];
    default:
      return undefined;
  }
}

function reversed(recipe: Recipe): Recipe {
  const { name, duration, children, params, subject, translation } = recipe;
  // A yoyo is its own reverse, with any instants that its builder has put before it.
  if (name === 'yoyo') return recipe;
  switch (recipe.op) {
    case op.SEQUENCE:
      return join(name, op.SEQUENCE, children.map(reversed).reverse());
    case op.SPAWN: {
      // Reversed children end together, where there is an end.
      const padded = children.map((child) => {
        const wait = combine(duration, child.duration, (all, own) =>
          all < Infinity ? all - own : 0,
        );
        return longest(wait)
          ? join(name, op.SEQUENCE, [delayRecipe(wait), reversed(child)])
          : reversed(child);
      });
      return group(name, op.SPAWN, duration, padded);
    }
    case op.EASE:
      return group(name, op.EASE, duration, children.map(reversed), [
        subtract(1, params[0]),
        ...params.slice(1),
      ]);
    case op.REPEAT:
    case op.SPEED:
    case op.TARGETED:
      return group(name, recipe.op, duration, children.map(reversed), params, subject);
    case op.REVERSE_TIME:
      return children[0];
    case op.ORBIT:
      return group(name, op.REVERSE_TIME, duration, [recipe]);
  }
  const mirrored = reverseParams(recipe);
  if (!mirrored) {
    throw new TypeError(
      `reverse: "action" holds a ${name}(), which has no reverse: the way back depends on where it starts. Use reverseTime() or yoyo().`,
    );
  }
  const step = leaf(
    name,
    recipe.op,
    duration,
    recipe.channels,
    mirrored,
    subject,
    mapTranslation(translation, reversed),
  );
  return recipe.feature ? withFeature(step, recipe.feature) : step;
}

/**
 * Makes the action that undoes another: the opposite move, the children last first, the easing
 * mirrored. Most To steps have no reverse, and it throws on them.
 * @example
 * const hop = moveBy(0.3, { y: -40 });
 * runtime.run(card, sequence(hop, reverse(hop)));
 */
export function reverse<Key extends string>(action: Action<Key>): Action<Key> {
  return new Action(reversed(recipeOf('reverse', action)));
}
