import type { Recipe } from '../../../src/actions/action.js';
import type { Label } from '../../../src/actions/labels.js';
import { openRowsOf, type OpenRows, type RowValues } from '../../../src/actions/per-row.js';
import { COLOUR_MASK, ROTATION_X, Z } from '../../../src/channels.js';
import * as op from '../../../src/protocol/ops.js';
import { NO_OTHERS, addChannel, channelSetOf, type ChannelSet } from '../targets/channel-set.js';
import { NO_OPS, type OpSet } from './op-set.js';

/** What the page must know of an action to run it. As a channel set, it is that of the run's own target. */
export interface ActionInfo extends ChannelSet {
  /** The kinds of step in the action. */
  ops: OpSet;
  /** Whether any of its steps ends somewhere that depends on where it starts. */
  relative: boolean;
  /** How many targets its `perRow` numbers are enough for. */
  rows: number;
  /** One of its amounts that has yet to be given its numbers, if it has any. */
  open: OpenRows | undefined;
  /** The targets that the action names itself. */
  namedTargets: Map<object, ChannelSet> | undefined;
  /** The page-side code that its steps carry, each once. */
  features: Set<unknown> | undefined;
  /** Gives the time of a label. Only through this does a run keep its action alive. */
  findLabel: ((name: string) => number | undefined) | undefined;
}

/** As `rows`, this stands for no limit. Unlike Infinity, it is stored without a box. */
export const UNLIMITED_ROWS = 0x3fffffff;
const XY = 3;
const XYZ = 7;

function emptyInfo(): ActionInfo {
  // prettier-ignore
  return { mask: 0, others: NO_OTHERS, reads: 0, tints: false, ops: NO_OPS, relative: false, rows: UNLIMITED_ROWS, open: undefined, namedTargets: undefined, features: undefined, findLabel: undefined };
}

/** The info of a run that has no action: one that has not been launched, or has ended. */
export const NO_ACTION = /* @__PURE__ */ emptyInfo();

function channelsOfNamed(info: ActionInfo, target: object): ChannelSet {
  const namedTargets = (info.namedTargets ??= new Map<object, ChannelSet>());
  const channels = namedTargets.get(target) ?? channelSetOf([]);
  namedTargets.set(target, channels);
  return channels;
}

function isRelative({ op: kind, params }: Recipe): boolean {
  // The first parameter of these says whether their points are offsets.
  if ((kind >= op.JUMP && kind <= op.SPLINE) || kind === op.CUSTOM) return !!params[0];
  return (
    kind === op.BY ||
    kind === op.MULTIPLY ||
    kind === op.FROM ||
    kind === op.GLIDE ||
    kind === op.DRIFT ||
    kind === op.YOYO ||
    kind === op.REVERSE_TIME
  );
}

function addRows(info: ActionInfo, rows: RowValues): void {
  info.rows = Math.min(info.rows, rows.length);
  info.open ??= openRowsOf(rows);
}

/** Adds a step of `action` to `info`. `channels` is the set of the target that the step is aimed at. */
function addStep(info: ActionInfo, action: Recipe, step: Recipe, channels: ChannelSet): void {
  const { op: kind, children, subject, params, duration, feature } = step;
  for (let index = 0; index < step.channels.length; index++)
    addChannel(channels, step.channels[index]);
  if (step.name === 'tintTo' || step.name === 'tintBy') channels.tints = true;
  info.ops = info.ops.with(kind);
  info.relative ||= isRelative(step);
  if (typeof duration !== 'number') addRows(info, duration);
  for (let index = 0; index < params.length; index++) {
    const param = params[index];
    if (typeof param !== 'number') addRows(info, param);
  }
  if (feature) (info.features ??= new Set()).add(feature);
  if (kind === op.TARGETED) channels = channelsOfNamed(info, subject as object);
  else if (kind === op.DELAY && subject) info.findLabel ??= labelFinder(action, subject as Label);
  else if (kind === op.EMIT) channels.reads |= params[0] as number;
  else if (op.WATCHERS.includes(kind)) {
    const axes = step.channels.some((id) => id === Z || id === ROTATION_X) ? XYZ : XY;
    channelsOfNamed(info, subject as object).reads |= axes;
    if (kind === op.LOOK_AT) channels.reads |= axes;
  }
  for (let index = 0; index < children.length; index++)
    addStep(info, action, children[index], channels);
}

function labelFinder(action: Recipe, { find }: Label): ActionInfo['findLabel'] {
  return (name) => find(action, name);
}

/** Whether an action needs nothing of the page but a claim on known channels of its own target, none of which may be a colour. */
export function isSimple({
  mask,
  others,
  rows,
  namedTargets,
  features,
  findLabel,
}: ActionInfo): boolean {
  return (
    others === NO_OTHERS &&
    !(mask & COLOUR_MASK) &&
    rows === UNLIMITED_ROWS &&
    !(namedTargets ?? features ?? findLabel)
  );
}

/** Actions that are built in a loop differ only in their numbers, so they share one info. */
let latestSimple = NO_ACTION;

export function infoOf(recipe: Recipe): ActionInfo {
  if (recipe.info) return recipe.info as ActionInfo;
  let info = emptyInfo();
  addStep(info, recipe, recipe, info);
  if (isSimple(info)) {
    const { mask, ops, relative } = latestSimple;
    if (info.mask === mask && info.ops === ops && info.relative === relative) info = latestSimple;
    else latestSimple = info;
  }
  return (recipe.info = info);
}
