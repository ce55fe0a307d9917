import { refuse, refuseLimit } from '../check.js';
import { LIMITS } from '../limits.js';
import type { Amount, PerRow } from './per-row.js';

/** What a value is for: to go to, to add, to come back from, or to jump to, whatever was there. */
export type Role = 'goal' | 'change' | 'from' | 'set';

/** A value as a step has it. Null stands for no inline value. */
export type Given = Amount | string | null;

/** Amounts by channel name. */
export type Amounts = Record<string, Amount>;

/** What an action may ask about the target it is about to run on. */
export interface Translator {
  /** The target itself, if it is an element. */
  readonly element?: object;
  /** Whether the target lives in a plane, so that only `rotation` turns it. */
  readonly flat: boolean;
  /** Whether the target has a number of a name. An element, which has every known channel, does without this. */
  readonly has?: ((name: string) => boolean) | undefined;
  /** The channels that take a tint's red, green and blue, on a target whose own `r`, `g` and `b` are in other units. */
  readonly tintChannels?: readonly string[] | undefined;
  /** The numbers that stand for a value on this target. */
  translate(key: string, value: Given, role: Role): Amounts;
  /** The numbers at the two ends of a blend that is given both. */
  translateEnds(key: string, start: Given, end: Given): [start: Amounts, end: Amounts];
}

// The targets for which a step must be translated: those that hold text, as elements do, or all.
export const FOR_TEXT = 1;
export const FOR_ALL = 2;

/** Makes a leaf anew for one target, where its meaning depends on the target. */
export interface Translation {
  readonly needed: typeof FOR_TEXT | typeof FOR_ALL;
  readonly make: (translator: Translator) => Recipe;
}

/** The translation of a leaf that is made from another leaf. */
export function mapTranslation(
  translation: Translation | undefined,
  map: (translated: Recipe) => Recipe,
): Translation | undefined {
  return (
    translation && {
      needed: translation.needed,
      make: (translator) => map(translation.make(translator)),
    }
  );
}

/** What an action is made of. Only the runtimes' notes, from `info` on, ever change. */
export interface Recipe {
  /** The builder that made the recipe. */
  readonly name: string;
  readonly op: number;
  readonly duration: Amount;
  /** The channels a leaf writes, in the order of its parameters. */
  readonly channels: readonly number[];
  readonly params: readonly Amount[];
  readonly children: readonly Recipe[];
  /** What cannot be a number: a callback, another target, a label, a custom definition. */
  readonly subject: unknown;
  readonly translation: Translation | undefined;
  /** The targets for which some part of the recipe needs its `translation`: 0 for none. */
  readonly translatedFor: number;
  /** Page-side code that the step needs. It travels here, so only an app that imports the builder ships it. */
  readonly feature: unknown;
  readonly depth: number;
  readonly parts: number;
  /** The page's `ActionInfo` for the recipe, which is kept here to save a map lookup for each run. */
  info: unknown;
  /** The program id that the recipe last had in an engine. */
  program: number;
  /** Ids are used again, so this tells the recipe's definition from any other with the same id. */
  stamp: number;
}

/** Seconds, for all targets or for each. */
export type Seconds = number | PerRow;

export const NONE: readonly never[] = [];

let open: (action: Action) => Recipe;

/**
 * A frozen description of a change over time. It holds no state, so one action runs on any number
 * of targets at once. `Key` is the properties that it needs its target to have.
 * @example const pop: Action = sequence(scaleTo(0.1, 1.2), scaleTo(0.1, 1));
 */
export class Action<out Key extends string = string> {
  /** Exists for the type checker only. */
  declare readonly keys?: readonly Key[];
  readonly #recipe: Recipe;

  /** @internal */
  constructor(recipe: Recipe) {
    this.#recipe = recipe;
    open ??= (action) => action.#recipe;
    Object.freeze(this);
  }
}

/** An action that names no property of its own choosing, and so fits any target. */
export type Plain = Action<never>;

export function recipeOf(where: string, action: unknown, name = 'action'): Recipe {
  if (action instanceof Action) return open(action);
  return refuse(where, name, 'an action', action, 'Make one with a builder such as moveBy().');
}

export function leaf(
  name: string,
  op: number,
  duration: Amount,
  channels: readonly number[],
  params: readonly Amount[],
  subject?: unknown,
  translation?: Translation,
): Recipe {
  // Both literals keep one shape, so that code reading recipes stays monomorphic.
  // prettier-ignore
  return { name, op, duration, channels, params, children: NONE, subject, translation, translatedFor: translation?.needed ?? 0, feature: undefined, depth: 1, parts: 1, info: undefined, program: 0, stamp: 0 };
}

/** The same leaf, carrying a feature's page-side code. Its translations carry the code too. */
export function withFeature(recipe: Recipe, feature: unknown): Recipe {
  const translation = mapTranslation(recipe.translation, (made) => withFeature(made, feature));
  return { ...recipe, translation, feature };
}

export function group(
  name: string,
  op: number,
  duration: Amount,
  children: readonly Recipe[],
  params: readonly Amount[] = NONE,
  subject?: unknown,
): Recipe {
  let depth = 1;
  let parts = 1;
  let translatedFor = 0;
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    depth = Math.max(depth, child.depth + 1);
    parts += child.parts;
    // Inside `targeted`, the run's own target says nothing about what is needed.
    translatedFor = Math.max(
      translatedFor,
      child.translatedFor && subject ? FOR_ALL : child.translatedFor,
    );
  }
  if (depth > LIMITS.nesting) refuseLimit(name, 'nesting');
  if (parts > LIMITS.actionParts) refuseLimit(name, 'actionParts');
  // prettier-ignore
  return { name, op, duration, channels: NONE, params, children, subject, translation: undefined, translatedFor, feature: undefined, depth, parts, info: undefined, program: 0, stamp: 0 };
}
