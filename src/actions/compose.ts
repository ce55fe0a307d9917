import { checkCount, checkNumber, refuse, refuseLimit } from '../check.js';
import { LIMITS } from '../limits.js';
import {
  DELAY,
  FROM,
  REPEAT,
  REVERSE_TIME,
  SEQUENCE,
  SPAWN,
  SPEED,
  TABLE,
  TARGETED,
  TO,
  TWEEN,
  YOYO,
} from '../protocol/ops.js';
import {
  Action,
  NONE,
  group,
  leaf,
  mapTranslation,
  recipeOf,
  type Plain,
  type Recipe,
  type Seconds,
} from './action.js';
import { PerRow, checkEach, checkSeconds, combine, longest, type Amount } from './per-row.js';

/** The properties that a list of actions needs between them. */
type KeysIn<Actions extends readonly Action[]> = NonNullable<Actions[number]['keys']>[number];

const add = (a: number, b: number): number => a + b;
// No time stays no time at any rate, and no laps take none.
const multiply = (a: number, b: number): number => a && b && a * b;
const divide = (a: number, b: number): number => a && a / b;

export function delayRecipe(duration: Amount): Recipe {
  return leaf('delay', DELAY, duration, NONE, NONE);
}

/** Joins recipes one after another (SEQUENCE) or side by side (SPAWN). */
export function join(where: string, op: number, children: readonly Recipe[]): Recipe {
  let duration: Amount = 0;
  for (const { duration: next } of children) {
    // A duration for each row is shared where it can be, since every copy goes to the engine.
    if (duration === 0 || (op === SPAWN && next === duration)) duration = next;
    else if (next !== 0) duration = combine(duration, next, op === SPAWN ? Math.max : add);
  }
  return children.length ? group(where, op, duration, children) : delayRecipe(0);
}

export function finiteRecipe(where: string, action: unknown): Recipe {
  const recipe = recipeOf(where, action);
  if (longest(recipe.duration) < Infinity) return recipe;
  return refuse(
    where,
    'action',
    'of finite duration',
    Infinity,
    `Put ${where}() inside the endless action.`,
  );
}

/**
 * Runs actions one after another. Time left over from one carries into the next.
 * @example sequence(moveBy(0.4, { x: 120 }), fadeOut(0.2));
 */
export function sequence<Actions extends readonly Action[]>(
  ...actions: Actions
): Action<KeysIn<Actions>> {
  return new Action(
    join(
      'sequence',
      SEQUENCE,
      actions.map((action) => recipeOf('sequence', action)),
    ),
  );
}

/**
 * Runs actions side by side, for as long as the longest.
 * @example spawn(moveBy(0.4, { y: -20 }), fadeIn(0.2));
 */
export function spawn<Actions extends readonly Action[]>(
  ...actions: Actions
): Action<KeysIn<Actions>> {
  return new Action(
    join(
      'spawn',
      SPAWN,
      actions.map((action) => recipeOf('spawn', action)),
    ),
  );
}

/**
 * Waits.
 * @example sequence(delay(2), fadeOut(0.3));
 */
export function delay(seconds: Seconds): Plain {
  return new Action(delayRecipe(checkSeconds('delay', seconds)));
}

/**
 * Runs an action a number of times, each lap from the values that the last one left.
 * @example repeat(moveBy(0.2, { x: 10 }), 5);
 */
export function repeat<Key extends string>(
  action: Action<Key>,
  times: number | PerRow,
): Action<Key> {
  const child = recipeOf('repeat', action);
  // A repeat of no laps is another action, so it cannot be so for some rows only.
  const least = +(times instanceof PerRow);
  const laps = checkEach(times, (count) =>
    checkCount('repeat', 'times', count, least, 'To loop without end, use repeatForever().'),
  );
  if (longest(laps) > LIMITS.lapsPerTick && !longest(child.duration))
    refuseLimit('repeat', 'lapsPerTick');
  if (!laps) return new Action(delayRecipe(0));
  return new Action(
    group('repeat', REPEAT, combine(child.duration, laps, multiply), [child], [laps]),
  );
}

/**
 * Runs an action until it is stopped. An action that takes no time runs once a tick.
 * @example runtime.run(spinner, repeatForever(rotateBy(1, 360)));
 */
export function repeatForever<Key extends string>(action: Action<Key>): Action<Key> {
  return new Action(
    group('repeatForever', REPEAT, Infinity, [recipeOf('repeatForever', action)], [Infinity]),
  );
}

/**
 * Plays an action from its end to its start: the target jumps to the far end, and returns.
 * @example runtime.run(card, reverseTime(moveTo(0.4, { x: 300 })));
 */
export function reverseTime<Key extends string>(action: Action<Key>): Action<Key> {
  const child = finiteRecipe('reverseTime', action);
  return new Action(group('reverseTime', REVERSE_TIME, child.duration, [child]));
}

/** The value that each channel of a TWEEN or a TABLE starts on. */
export function firstValuesOf({ op, channels, params }: Recipe): Amount[] {
  // A tween has two values for each channel. A table has its stops, and then as many values for each.
  const count = op === TWEEN ? 2 : params.length / (channels.length + 1);
  return channels.map((_, index) => params[(index + +(op === TABLE)) * count]);
}

/** Instants that set the first values of the steps at the head of an action that are given their own start. */
function givenStarts(step: Recipe): Recipe[] {
  const { name, op, channels, children, subject, translation, duration } = step;
  if (op === REVERSE_TIME || !longest(duration)) return [];
  if (op === TWEEN || (op === TABLE && name === 'keyframes')) {
    const translated = mapTranslation(translation, (made) => join(name, SPAWN, givenStarts(made)));
    return [leaf(name, TO, 0, channels, firstValuesOf(step), undefined, translated)];
  }
  const starts = (op === SEQUENCE ? children.slice(0, 1) : children).flatMap(givenStarts);
  return op === TARGETED ? starts.map((each) => group(name, op, 0, [each], NONE, subject)) : starts;
}

function hasFrom({ op, children }: Recipe): boolean {
  return op === FROM || children.some(hasFrom);
}

/**
 * Plays an action, then retraces it to where it started. Instants fire on the way out only.
 * @example runtime.run(card, repeatForever(yoyo(scaleTo(0.5, 1.1))));
 */
export function yoyo<Key extends string>(action: Action<Key>): Action<Key> {
  const child = finiteRecipe('yoyo', action);
  const retraced = group('yoyo', YOYO, combine(child.duration, 2, multiply), [child]);
  // A yoyo ends on the values that it found, so a step that is given its start must find that. A `from` beside
  // such a step would no longer be at the head.
  const starts = givenStarts(child);
  if (!starts.length || hasFrom(child)) return new Action(retraced);
  return new Action(join('yoyo', SEQUENCE, [...starts, retraced]));
}

/**
 * Runs an action `rate` times as fast. At 0 it never ends.
 * @example speed(sequence(fadeOut(1), fadeIn(1)), 2);
 */
export function speed<Key extends string>(action: Action<Key>, rate: number | PerRow): Action<Key> {
  const child = recipeOf('speed', action);
  const given = checkEach(rate, (each) =>
    checkNumber('speed', 'rate', each) < 0
      ? refuse('speed', 'rate', '>= 0', each, 'To go backwards, use reverseTime().')
      : (each as number),
  );
  // Adding 0 turns -0 into 0.
  const rates = combine(given, 0, add);
  return new Action(
    group('speed', SPEED, combine(child.duration, rates, divide), [child], [rates]),
  );
}
