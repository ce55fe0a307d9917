// The page's own account of the commonest actions, for the moments before the engine has answered. The
// engine's steps are the definition, and a property test holds this to them.

import type { Recipe } from '../actions/action.js';
import { amountAt } from '../actions/per-row.js';
import { VISIBLE } from '../channels.js';
import { curveFor, progress, segmentEnd } from '../easing/curve.js';
import * as op from '../protocol/ops.js';

/** One target as an action finds it, and then as the action leaves it. Both lists are by channel id. */
export interface Pose {
  readonly values: number[];
  /** Units a second. Only an action that has a spring needs them. */
  velocities: number[] | undefined;
  /** The target's index in its run. */
  readonly row: number;
  /** Whether it is taken only to measure a velocity. A spring that is about to end then counts as at rest. */
  readonly isProbe?: boolean;
}

/** The `subject` of a spring or a glide. It gives one channel's value, and travels on the recipe to stay out of other apps. */
export type SpringSampler = (step: Recipe, time: number, pose: Pose, index: number) => number;

/** Beyond these, posing an action for each frame would cost more than waiting for the engine. */
const MOST_PARTS = 256;
const MOST_DEPTH = 8;
/** A velocity is measured over this long. */
const MOMENT_SECONDS = 1e-6;

/** The channels that a step writes, and how it writes each. */
type Written = Map<number, number>;
const ADDS = 0;
const TAKES = 1;
const ENTERS = 2;

const isSampled = (kind: number): boolean => kind === op.SPRING || kind === op.GLIDE;

function isMix(kind: number): boolean {
  return kind === op.MIX || kind === op.MIX_FROM;
}

/** What a step writes, if it can be posed. */
function posedChannels(step: Recipe): Written | undefined {
  const { op: kind, channels, children, duration } = step;
  const isKnown = kind <= op.TWEEN || kind === op.TABLE || isSampled(kind) || isMix(kind);
  const written: Written = new Map();
  for (const channel of channels) {
    if (channel === VISIBLE) continue;
    if (!isKnown) return undefined;
    written.set(channel, kind === op.BY ? ADDS : op.isEntrance(kind, step) ? ENTERS : TAKES);
  }
  if (kind === op.TARGETED || kind === op.REVERSE_TIME) return undefined;
  for (const child of children) {
    const own = posedChannels(child);
    if (!own || (kind === op.REPEAT && duration && !child.duration)) return undefined;
    for (const [channel, how] of own) {
      const earlier = written.get(channel);
      // An entrance shows its start ahead of its turn in the first lap only, and other steps then start from that.
      if (how === ENTERS && (kind === op.REPEAT || earlier !== undefined)) return undefined;
      // The parts of a spawn are posed one after another, which is right for a shared channel only if they all add.
      if (kind === op.SPAWN && earlier !== undefined && earlier + how !== ADDS) return undefined;
      written.set(channel, Math.max(earlier ?? ADDS, how));
    }
  }
  return written;
}

/** Whether an action only adds to its channels, so that it leaves other runs' steps in force. */
export function onlyAdds(ops: readonly number[]): boolean {
  return ops.every((kind) => kind === op.BY || kind >= op.DELAY);
}

/** Whether `pose` gives what the engine would. `ops` are the kinds of step in the action. */
export function canPose(action: Recipe, ops: readonly number[]): boolean {
  const has = (kind: number): boolean => ops.includes(kind);
  // Laps are skipped by adding, and a `from` that is played back ends on values that its turn has not seen.
  const lapsDiffer = has(op.REPEAT) && (has(op.MULTIPLY) || has(op.GLIDE));
  if (lapsDiffer || (has(op.YOYO) && has(op.FROM))) return false;
  return action.parts <= MOST_PARTS && action.depth <= MOST_DEPTH && !!posedChannels(action);
}

/** Takes a pose through the whole of a step. A spring that comes next starts with the velocity that this ends on. */
function poseToEnd(step: Recipe, state: Pose): void {
  const duration = amountAt(step.duration, state.row);
  const before = state.velocities &&
    duration && { ...state, values: [...state.values], isProbe: true };
  pose(step, duration, state);
  if (!before) return;
  pose(step, duration - MOMENT_SECONDS, before);
  state.velocities = state.values.map((value, id) => (value - before.values[id]) / MOMENT_SECONDS);
}

function showEntrances(step: Recipe, state: Pose): void {
  if (op.isEntrance(step.op, step) && amountAt(step.duration, state.row))
    step.channels.forEach((id, at) => (state.values[id] = amountAt(step.params[at], state.row)));
  for (const child of step.children) showEntrances(child, state);
}

function poseMix(step: Recipe, time: number, duration: number, state: Pose): void {
  const { channels, params } = step;
  const { values } = state;
  const spring = step.subject as SpringSampler | undefined;
  const part = spring?.(step, time, state, 0) ?? (duration ? time / duration : 1);
  if (step.op === op.MIX_FROM && part === 1) return;
  for (let index = 0; index < channels.length; index += 2) {
    values[channels[index + 1]] = values[channels[index]];
    values[channels[index]] = (params[index] as number) + part;
  }
}

function poseLeaf(step: Recipe, time: number, duration: number, state: Pose): void {
  const { op: kind, channels, params } = step;
  const { values, row } = state;
  let part = duration ? time / duration : 1;
  for (let index = 0; index < channels.length; index++) {
    let from = values[channels[index]];
    let to = amountAt(params[index] ?? 0, row);
    if (kind === op.BY) to += from;
    else if (kind === op.MULTIPLY) to *= from;
    else if (kind === op.FROM) [from, to] = [to, from];
    else if (isSampled(kind)) from = to = (step.subject as SpringSampler)(step, time, state, index);
    else if (kind === op.TURN_TO) {
      const away = to - (from %= 360);
      to -= 360 * Math.sign(away) * Math.max(0, Math.ceil((Math.abs(away) - 180) / 360 - 1e-12));
    } else if (kind === op.TWEEN) {
      from = amountAt(params[2 * index], row);
      to = amountAt(params[2 * index + 1], row);
    } else if (kind === op.TABLE) {
      const table = params as readonly number[];
      const count = table.length / (channels.length + 1);
      const whole = (progress[0] = duration ? time / duration : 1);
      const end = segmentEnd(table, count);
      const width = table[end] - table[end - 1];
      part = width ? (whole - table[end - 1]) / width : +(whole >= table[end]);
      from = amountAt(params[(index + 1) * count + end - 1], row);
      to = amountAt(params[(index + 1) * count + end], row);
    }
    values[channels[index]] = part === 1 ? to : from + (to - from) * part;
  }
}

/** Changes a pose to what an action makes of it by a time. Only an easing's overshoot is outside the action's length. */
export function pose(step: Recipe, time: number, state: Pose): void {
  const { op: kind, children, params } = step;
  const { row } = state;
  const duration = amountAt(step.duration, row);
  const [child] = children;
  if (!child) return (isMix(kind) ? poseMix : poseLeaf)(step, time, duration, state);
  if (kind === op.SEQUENCE) {
    let turn = 0;
    for (; turn < children.length - 1; turn++) {
      const length = amountAt(children[turn].duration, row);
      if (Math.max(time, 0) < length - 1e-9) break;
      poseToEnd(children[turn], state);
      time -= length;
    }
    pose(children[turn], time, state);
    while (++turn < children.length) showEntrances(children[turn], state);
  } else if (kind === op.SPAWN) {
    for (const each of children) {
      const length = amountAt(each.duration, row);
      pose(each, length < duration - 1e-9 ? Math.min(time, length) : time, state);
    }
  } else if (kind === op.REPEAT) {
    const length = amountAt(child.duration, row);
    const last = amountAt(params[0], row) - 1;
    const laps = length ? Math.min(Math.floor((Math.max(time, 0) + 1e-9) / length), last) : last;
    // From the second on, every lap adds the same to each channel.
    if (laps) poseToEnd(child, state);
    if (laps > 1) {
      const before = [...state.values];
      poseToEnd(child, state);
      state.values.forEach((value, id, all) => (all[id] += (value - before[id]) * (laps - 2)));
    }
    pose(child, laps ? time - laps * length : time, state);
  } else if (kind === op.EASE) {
    progress[0] = duration ? Math.min(Math.max(time / duration, 0), 1) : 1;
    curveFor(params as readonly number[]).apply();
    pose(child, progress[0] * duration, state);
  } else if (kind === op.SPEED) {
    const rate = amountAt(params[0], row);
    const { velocities } = state;
    state.velocities &&= state.velocities.map((velocity) => velocity / (rate || 1));
    pose(child, time * rate, state);
    state.velocities = velocities;
  } else if (time < duration) pose(child, Math.min(time, duration - time), state);
}
