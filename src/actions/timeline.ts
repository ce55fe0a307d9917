import { checkNumber, refuse } from '../check.js';
import { SEQUENCE, SPAWN } from '../protocol/ops.js';
import { Action, recipeOf, type Recipe } from './action.js';
import { join, delayRecipe } from './compose.js';
import { findLabel } from './labels.js';
import { longest } from './per-row.js';

type Entry = Action | readonly [action: Action, position?: number | string];
type KeysOf<Item> =
  Item extends Action<infer Key>
    ? Key
    : Item extends readonly [Action<infer Key>, ...unknown[]]
      ? Key
      : never;

interface Placed {
  readonly recipe: Recipe;
  readonly start: number;
  readonly end: number;
}

const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;

function anchorTime(anchor: string, placed: readonly Placed[], end: number): number | undefined {
  if (anchor === '') return end;
  if (anchor === '<') return placed.at(-1)?.start ?? 0;
  if (anchor === '>') return placed.at(-1)?.end ?? 0;
  for (const { recipe, start } of placed) {
    const time = findLabel(recipe, anchor);
    if (time !== undefined) return start + time;
  }
  return undefined;
}

function startOf(position: unknown, placed: readonly Placed[], end: number): number {
  if (position === undefined) return end;
  if (typeof position !== 'string') return checkNumber('timeline', 'position', position, 0);
  const whole = position ? anchorTime(position, placed, end) : undefined;
  if (whole !== undefined) return whole;
  const [, anchor, sign, offset] =
    new RegExp(`^(.*)([+-])=${NUMBER}$`).exec(position) ??
    new RegExp(`^([<>])([+-]?)${NUMBER}$`).exec(position) ??
    [];
  const time = offset && +offset < Infinity ? anchorTime(anchor, placed, end) : undefined;
  if (time !== undefined) return Math.max(0, time + Number(sign + offset));
  return refuse(
    'timeline',
    'position',
    "seconds, an earlier label, '<' or '>', or one of those with '+=0.2' or '-=0.2'",
    position,
  );
}

/**
 * Places actions in time. A position is seconds, an earlier label, `'<'` or `'>'` (the start or end
 * of the entry before), or an offset such as `'+=0.2'` from one of those or from the end so far.
 * With no position, an entry goes at the end so far.
 * @example
 * runtime.play(timeline([
 *   [targeted(title, fadeIn(0.4)), 0],
 *   [targeted(card, moveBy(0.4, { y: -20 })), '-=0.2'],
 * ]));
 */
export function timeline<const Entries extends readonly Entry[]>(
  entries: Entries,
): Action<KeysOf<Entries[number]>> {
  if (!Array.isArray(entries))
    refuse('timeline', 'entries', 'an array of [action, position]', entries);
  const placed: Placed[] = [];
  let end = 0;
  for (const entry of entries as readonly unknown[]) {
    const [action, position]: unknown[] = Array.isArray(entry) ? entry : [entry];
    const recipe = recipeOf('timeline', action);
    const start = startOf(position, placed, end);
    if (start === Infinity)
      refuse(
        'timeline',
        'position',
        'before the end of an endless entry',
        position,
        'Give it in seconds.',
      );
    placed.push({ recipe, start, end: start + longest(recipe.duration) });
    end = Math.max(end, placed[placed.length - 1].end);
  }
  // In order of time, so that entries which one tick passes take their turns in that order.
  placed.sort((a, b) => a.start - b.start);
  const branches = placed.map(({ recipe, start }) =>
    start ? join('timeline', SEQUENCE, [delayRecipe(start), recipe]) : recipe,
  );
  return new Action(join('timeline', SPAWN, branches));
}
