import { checkNumber, checkObject, isObject } from '../check.js';
import { checkOptions } from '../options.js';
import { DELAY, SEQUENCE, SPAWN, STAGGERED, TARGETED } from '../protocol/ops.js';
import { Action, NONE, group, leaf, recipeOf, type Plain } from './action.js';
import { join } from './compose.js';
import type { Having } from './keys.js';

const WHERE = 'targeted';

/** The targets in an array, a set or a list of nodes. Any other iterable is one target, which an adapter may take. */
function listOf(given: object): readonly unknown[] {
  const isNodes = Symbol.iterator in given && 'item' in given && !('nodeType' in given);
  if (!(Array.isArray(given) || given instanceof Set || isNodes)) return [given];
  const items = [...(given as Iterable<unknown>)];
  return typeof items[0] === 'number' ? [given] : items;
}

/**
 * Runs an action on another target, or on each of a list. `pause` and `stop` go by the run's own target.
 * @param action An action, or a function from a target's index to one.
 * @example
 * runtime.play(sequence(targeted(title, fadeIn(0.3)), targeted(cards, fadeIn(0.3), { stagger: 0.05 })));
 */
export function targeted<T extends object, Key extends string = never>(
  target: T & Having<T, Key>,
  action: Action<Key> | ((index: number) => Action<Key>),
  options: {
    /** Seconds between one target's start and the next, or each target's delay by index. */
    readonly stagger?: number | ((index: number) => number);
  } = {},
): Plain {
  const targets = listOf(checkObject(WHERE, 'target', target));
  const { stagger = 0 } = checkOptions(WHERE, options, ['stagger']);
  if (typeof action !== 'function') recipeOf(WHERE, action);
  if (typeof stagger !== 'function') checkNumber(WHERE, 'stagger', stagger, 0);
  const branches = targets.map((each, index) => {
    if (!isObject(each)) checkObject(WHERE, `target[${index}]`, each);
    const child = recipeOf(WHERE, typeof action === 'function' ? action(index) : action);
    const aimed = group(WHERE, TARGETED, child.duration, [child], NONE, each);
    const wait =
      typeof stagger === 'function'
        ? checkNumber(WHERE, 'stagger()', stagger(index), 0)
        : stagger * index;
    if (!wait) return aimed;
    return join(WHERE, SEQUENCE, [leaf(WHERE, DELAY, wait, NONE, STAGGERED), aimed]);
  });
  return new Action(branches.length === 1 ? branches[0] : join(WHERE, SPAWN, branches));
}
