import { channelName } from '../channels.js';
import { checkObject, checkPositive, isObject, refuse } from '../check.js';
import { NEARLY_SETTLED, springResponse } from '../math/spring.js';
import { SPRING, TO } from '../protocol/ops.js';
import type { SpringSampler } from '../sketch/pose.js';
import { leaf, mapTranslation, type Recipe } from './action.js';
import {
  PerRow,
  amountAt,
  checkAmount,
  checkEach,
  combineAll,
  type Amount,
  type ByRow,
} from './per-row.js';
import { valuesLeaf, type Properties } from './property.js';

const WHERE = 'springTo';
/** A spring has settled when this much of its distance is left. */
const SETTLED = 1e-4;

/**
 * How a spring feels.
 * @example const bouncy: SpringOptions = { stiffness: 300, damping: 12 };
 */
export interface SpringOptions<Key extends string = string> {
  /** Default 170. */
  stiffness?: number;
  /** Default 26, which with the other defaults barely overshoots. */
  damping?: number;
  /** Default 1. */
  mass?: number;
  /** Units a second, for all properties or by name. Default: each one's present velocity. */
  velocity?: number | Readonly<Partial<Record<Key, number>>>;
}

/** When the spring's energy, which only ever falls, is that of an offset of SETTLED. */
function settlingTime(decay: number, frequencySquared: number): number {
  const io = new Float64Array(2);
  const restless = (time: number): boolean => {
    io[0] = time;
    springResponse(io, decay, frequencySquared);
    return io[0] ** 2 + frequencySquared * io[1] ** 2 > SETTLED ** 2;
  };
  let late = 1e-3;
  while (restless(late)) late *= 2;
  for (let width = late / 4; width > late / 1e4; width /= 2)
    if (!restless(late - width)) late -= width;
  return late;
}

/** A spring's decay, its frequency squared and its duration. */
function constantsOf([stiffness, mass, damping]: number[]): number[] {
  const frequencySquared = stiffness / mass;
  const decay = damping / (2 * mass);
  if (!(frequencySquared > 1e-12 && frequencySquared < 1e12 && decay > 1e-12 && decay < 1e12))
    refuse(WHERE, 'mass', 'within a factor of 1e12 of stiffness and damping', mass);
  return [decay, frequencySquared, settlingTime(decay, frequencySquared)];
}

const response = /* @__PURE__ */ new Float64Array(2);

const sample: SpringSampler = ({ params, channels, duration }, time, pose, index) => {
  const start = pose.values[channels[index]];
  const goal = amountAt(params[2 + index], pose.row);
  const given = amountAt(params[2 + channels.length + index], pose.row);
  const velocity = Number.isNaN(given) ? (pose.velocities?.[channels[index]] ?? 0) : given;
  if (time >= amountAt(duration, pose.row) * (pose.isProbe ? NEARLY_SETTLED : 1) - 1e-9)
    return goal;
  response[0] = Math.max(time, 0);
  springResponse(response, amountAt(params[0], pose.row), amountAt(params[1], pose.row));
  return start + (goal - start) * (1 - response[0]) + velocity * response[1];
};

export function springLeaf(values: Properties<string>, options: ByRow<SpringOptions>): Recipe {
  const {
    stiffness = 170,
    damping = 26,
    mass = 1,
    velocity,
  } = checkObject(WHERE, 'options', options);
  const feel = Object.entries({ stiffness, mass, damping }).map(([name, value]) =>
    checkEach(value, (each) => checkPositive(WHERE, name, each)),
  );
  const [decay, frequencySquared, duration] = combineAll(feel, 3, constantsOf);
  const goals = valuesLeaf(WHERE, TO, 0, values);
  const isByName = isObject(velocity) && !(velocity instanceof PerRow);
  const named = new Map<string, Amount>();
  for (const [key, value] of isByName ? Object.entries(velocity) : []) {
    if (value !== undefined) named.set(key, checkAmount(WHERE, `velocity.${key}`, value));
  }
  // NaN tells the engine to take the present velocity.
  const common =
    velocity === undefined || isByName ? NaN : checkAmount(WHERE, 'velocity', velocity);
  const spring = ({ channels, params, translation }: Recipe): Recipe => {
    const speeds = channels.map((id) => named.get(channelName(id)) ?? common);
    const all = [decay, frequencySquared, ...params, ...speeds];
    return leaf(
      WHERE,
      SPRING,
      duration,
      channels,
      all,
      sample,
      mapTranslation(translation, spring),
    );
  };
  return spring(goals);
}
