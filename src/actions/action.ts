import { refuse, refuseLimit } from '../check.js';
import { LIMITS } from '../limits.js';
import type { Amount, PerRow } from './per-row.js';

/** What a value is for: to go to, to add, to come back from, or to jump to, whatever was there. */
export type Role = 'goal' | 'change' | 'from' | 'start';

/** What an action may ask about the target it is about to run on. */
export interface Translator {
  /** Whether the target lives in a plane, so that only `rotation` turns it. */
  readonly flat: boolean;
  /** The numbers, by channel, that stand for a value on this target. */
  translate(key: string, value: number | string, role: Role): Record<string, number>;
}

export const FOR_ELEMENTS = 1;
export const FOR_ALL = 2;

/** Makes a leaf anew for one target, where its meaning depends on the target. */
export interface Translation {
  readonly needed: typeof FOR_ELEMENTS | typeof FOR_ALL;
  readonly make: (translator: Translator) => Recipe;
}

/** The translation of a leaf that is made from another leaf. */
export function mapTranslation(
  translation: Translation | undefined,
  map: (fitted: Recipe) => Recipe,
): Translation | undefined {
  return (
    translation && {
      needed: translation.needed,
      make: (translator) => map(translation.make(translator)),
    }
  );
}

/** What an action is made of. Only the runtimes' notes, from `survey` on, ever change. */
export interface Recipe {
  /** The builder that made it. */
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
  /** On which targets any of its parts needs its `translation`: 0 for none. */
  readonly translatedFor: number;
  readonly depth: number;
  readonly parts: number;
  /** What a runtime found out about it, kept here to save a map lookup for each run. */
  info: unknown;
  /** The id it last had in an engine. */
  program: number;
  /** Tells that sending from any other that had the same id. */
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

export function recipeOf(where: string, action: unknown): Recipe {
  if (action instanceof Action) return open(action);
  return refuse(where, 'action', 'an action', action, 'Make one with a builder such as moveBy().');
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
  return { name, op, duration, channels, params, children: NONE, subject, translation, translatedFor: translation?.needed ?? 0, depth: 1, parts: 1, info: undefined, program: 0, stamp: 0 };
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
  return { name, op, duration, channels: NONE, params, children, subject, translation: undefined, translatedFor, depth, parts, info: undefined, program: 0, stamp: 0 };
}
