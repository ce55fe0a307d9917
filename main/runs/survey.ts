import { group, type Translator, type Recipe } from '../../src/actions/action.js';
import { delayRecipe } from '../../src/actions/compose.js';
import { FIRST_OTHER, lowestChannel } from '../../src/channels.js';
import * as op from '../../src/protocol/ops.js';

/** The channels that an action needs of one target. */
export interface Footprint {
  /** The known channels it writes. */
  mask: number;
  /** The other channels it writes. */
  others: readonly number[];
  /** The known channels it only reads. */
  watches: number;
}

/** What the page must know of an action to run it. Its own footprint is on the run's own target. */
export interface Survey extends Footprint {
  /** The action itself, if it has labels. Otherwise a run does not keep it alive. */
  labelled: Recipe | undefined;
  /** The targets that it names itself. */
  guests: Map<object, Footprint> | undefined;
  callbacks: ((target: object) => unknown)[] | undefined;
  /** A bit for each kind of step in it. */
  ops: number;
  /** Whether it begins with a spring. */
  springsFirst: boolean;
  /** Whether any of its steps ends somewhere that depends on where it starts. */
  relative: boolean;
  /** How many targets its `perRow` numbers are enough for. */
  rows: number;
}

const NO_OTHERS: readonly number[] = [];
export const NO_FOOTPRINT: Footprint = { mask: 0, others: NO_OTHERS, watches: 0 };
/** Stands for no limit, and unlike Infinity is stored without a box. */
export const ANY_ROWS = 0x3fffffff;
const XY = 3;
const XYZ = 7;

function include(footprint: Footprint, channel: number): void {
  if (channel < FIRST_OTHER) footprint.mask |= 1 << channel;
  else if (!footprint.others.includes(channel)) footprint.others = [...footprint.others, channel];
}

export function footprintOf(channels: Iterable<number>): Footprint {
  const footprint = { ...NO_FOOTPRINT };
  for (const channel of channels) include(footprint, channel);
  return footprint;
}

export function channelsOf({ mask, others }: Pick<Footprint, 'mask' | 'others'>): number[] {
  const channels = [...others];
  for (; mask; mask &= mask - 1) channels.push(lowestChannel(mask));
  return channels;
}

function guestOf(survey: Survey, target: object): Footprint {
  const guests = (survey.guests ??= new Map<object, Footprint>());
  const footprint = guests.get(target) ?? footprintOf([]);
  guests.set(target, footprint);
  return footprint;
}

function walk(survey: Survey, recipe: Recipe, guest: object | undefined, first: boolean): void {
  const { op: kind, children, subject, params, duration } = recipe;
  const footprint = guest ? guestOf(survey, guest) : survey;
  for (let index = 0; index < recipe.channels.length; index++)
    include(footprint, recipe.channels[index]);
  survey.ops |= 1 << kind;
  if (typeof duration !== 'number') survey.rows = Math.min(survey.rows, duration.length);
  for (let index = 0; index < params.length; index++) {
    const param = params[index];
    if (typeof param !== 'number') survey.rows = Math.min(survey.rows, param.length);
  }
  if (
    kind === op.BY ||
    kind === op.MULTIPLY ||
    kind === op.FROM ||
    kind === op.YOYO ||
    kind === op.REVERSE_TIME
  )
    survey.relative = true;
  else if ((kind >= op.JUMP && kind <= op.SPLINE) || kind === op.CUSTOM)
    survey.relative ||= !!params[0];
  else if (kind === op.DELAY && subject) survey.labelled = recipe;
  else if (kind === op.SPRING) survey.springsFirst ||= first;
  else if (kind === op.FOLLOW || kind === op.LOOK_AT) {
    const axes = recipe.channels.length > 2 ? XYZ : XY;
    guestOf(survey, subject as object).watches |= axes;
    if (kind === op.LOOK_AT) footprint.watches |= axes;
  }
  for (let index = 0; index < children.length; index++) {
    walk(
      survey,
      children[index],
      kind === op.TARGETED ? (subject as object) : guest,
      first && (!index || kind === op.SPAWN),
    );
  }
}

/** Steps that need more of the page than a claim on their channels. */
const INVOLVED =
  (1 << op.CALL) |
  (1 << op.TARGETED) |
  (1 << op.FOLLOW) |
  (1 << op.LOOK_AT) |
  (1 << op.CUSTOM) |
  (1 << op.FROM) |
  (1 << op.SPRING) |
  (1 << op.TIMER);

/** Whether the action only moves known channels of its own target. Such surveys are shared. */
export function isSimple({ ops, others, labelled, rows }: Survey): boolean {
  return !(ops & INVOLVED) && others === NO_OTHERS && !labelled && rows === ANY_ROWS;
}

/** Actions that are built in a loop differ only in their numbers, and one survey does for all. */
let latestSimple: Survey | undefined;

export function surveyOf(recipe: Recipe): Survey {
  if (recipe.info) return recipe.info as Survey;
  // prettier-ignore
  let survey: Survey = { mask: 0, others: NO_OTHERS, watches: 0, labelled: undefined, guests: undefined, callbacks: undefined,  ops: 0, springsFirst: false, relative: false, rows: ANY_ROWS };
  walk(survey, recipe, undefined, true);
  if (survey.labelled) survey.labelled = recipe;
  if (isSimple(survey)) {
    const { mask, ops, relative } = survey;
    if (
      latestSimple?.mask === mask &&
      latestSimple.ops === ops &&
      latestSimple.relative === relative
    )
      survey = latestSimple;
    else latestSimple = survey;
  }
  return (recipe.info = survey);
}

/** The action as it is for one target, with CSS text turned into numbers. */
export function fit(
  recipe: Recipe,
  target: object,
  translatorOf: (target: object) => Translator,
): Recipe {
  const {
    name,
    op: kind,
    duration,
    children,
    params,
    subject,
    translation,
    translatedFor,
  } = recipe;
  if (!translatedFor) return recipe;
  if (translation) {
    const made = translation.make(translatorOf(target));
    return made.channels.length || made.children.length ? made : delayRecipe(duration);
  }
  const aim = kind === op.TARGETED ? (subject as object) : target;
  return group(
    name,
    kind,
    duration,
    children.map((child) => fit(child, aim, translatorOf)),
    params,
    subject,
  );
}
