import { checkNumber, refuse } from '../check.js';
import { SEQUENCE, SPAWN } from '../protocol/ops.js';
import { Action, recipeOf, type Recipe } from './action.js';
import { join, delayRecipe } from './compose.js';
import { collectLabels } from './labels.js';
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

/** The entries so far, and what a position may refer to. */
class Layout {
  readonly placed: Placed[] = [];
  end = 0;
  private readonly labels = new Map<string, number>();
  /** How many entries have been searched for labels. A timeline that names none searches none. */
  private searched = 0;

  add(recipe: Recipe, start: number): void {
    const end = start + longest(recipe.duration);
    this.placed.push({ recipe, start, end });
    this.end = Math.max(this.end, end);
  }

  timeOf(anchor: string): number | undefined {
    const { placed, labels } = this;
    if (anchor === '') return this.end;
    if (anchor === '<') return placed.at(-1)?.start ?? 0;
    if (anchor === '>') return placed.at(-1)?.end ?? 0;
    for (const { recipe, start } of placed.slice(this.searched))
      collectLabels(recipe, (time) => start + time, labels);
    this.searched = placed.length;
    return labels.get(anchor);
  }
}

function startOf(position: unknown, layout: Layout): number {
  if (position === undefined) return layout.end;
  if (typeof position !== 'string') return checkNumber('timeline', 'position', position, 0);
  const whole = position ? layout.timeOf(position) : undefined;
  if (whole !== undefined) return whole;
  const [, anchor, sign, offset] =
    new RegExp(`^(.*)([+-])=${NUMBER}$`).exec(position) ??
    new RegExp(`^([<>])([+-]?)${NUMBER}$`).exec(position) ??
    [];
  const time = offset && +offset < Infinity ? layout.timeOf(anchor) : undefined;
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
  const layout = new Layout();
  for (const entry of entries as readonly unknown[]) {
    const [action, position]: unknown[] = Array.isArray(entry) ? entry : [entry];
    const recipe = recipeOf('timeline', action);
    const start = startOf(position, layout);
    if (start === Infinity)
      refuse(
        'timeline',
        'position',
        'before the end of an endless entry',
        position,
        'Give it in seconds.',
      );
    layout.add(recipe, start);
  }
  // In order of time, so that entries which one tick passes take their turns in that order.
  const placed = layout.placed.sort((a, b) => a.start - b.start);
  const branches = placed.map(({ recipe, start }) =>
    start ? join('timeline', SEQUENCE, [delayRecipe(start), recipe]) : recipe,
  );
  return new Action(join('timeline', SPAWN, branches));
}
