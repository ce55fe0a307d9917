import { channelName } from '../channels.js';
import { checkNumber, checkPositive, isObject, refuse } from '../check.js';
import { NEARLY_SETTLED, springResponse } from '../math/spring.js';
import { checkOptions } from '../options.js';
import { MIX, SPAWN, SPRING, TO } from '../protocol/ops.js';
import type { SpringSampler } from '../sketch/pose.js';
import { group, leaf, mapTranslation, type Recipe } from './action.js';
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
const DEFAULT_STIFFNESS = 170;
const OPTIONS = ['stiffness', 'damping', 'mass', 'duration', 'bounce', 'rest', 'velocity'];
const ADVICE = { visualDuration: '"duration"', restDelta: '"rest", a part of the distance' };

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
  /** Seconds until the spring ends, in place of `stiffness`, `damping` and `mass`. */
  duration?: number;
  /** In place of `damping`: 0 does not overshoot, towards 1 bounces more, and towards -1 creeps. Default 0. */
  bounce?: number;
  /** The spring ends when this part of its distance is left. Default 0.0001. */
  rest?: number;
  /** Units a second, for all properties or by name. Default: each one's present velocity. */
  velocity?: number | Readonly<Partial<Record<Key, number>>>;
}

/** When the spring's energy, which only ever falls, is that of an offset of `rest`. */
function settlingTime(decay: number, frequencySquared: number, rest: number): number {
  const io = new Float64Array(2);
  const restless = (time: number): boolean => {
    io[0] = time;
    springResponse(io, decay, frequencySquared);
    return io[0] ** 2 + frequencySquared * io[1] ** 2 > rest ** 2;
  };
  let late = 1e-3;
  while (restless(late)) late *= 2;
  for (let width = late / 4; width > late / 1e4; width /= 2)
    if (!restless(late - width)) late -= width;
  return late;
}

// These two give a spring's decay, its frequency squared and its duration.

function constantsByForce([rest, stiffness, mass, damping]: number[]): number[] {
  const frequencySquared = stiffness / mass;
  const decay = damping / (2 * mass);
  if (!(frequencySquared > 1e-12 && frequencySquared < 1e12 && decay > 1e-12 && decay < 1e12))
    refuse(WHERE, 'mass', 'within a factor of 1e12 of stiffness and damping', mass);
  return [decay, frequencySquared, settlingTime(decay, frequencySquared, rest)];
}

/** With a `duration` of 0, the spring has the default stiffness. */
function constantsByTime([rest, bounce, duration]: number[]): number[] {
  const dampingRatio = bounce < 0 ? 1 / (1 + bounce) : 1 - bounce;
  const radians = settlingTime(dampingRatio, 1, rest);
  const frequency = duration ? radians / duration : Math.sqrt(DEFAULT_STIFFNESS);
  return [dampingRatio * frequency, frequency ** 2, duration || radians / frequency];
}

function checkBetween(name: string, value: unknown, least: number, most: number): Amount {
  return checkEach(value, (each) => {
    const number = checkNumber(WHERE, name, each);
    if (number > least && number < most) return number;
    return refuse(WHERE, name, `above ${least} and below ${most}`, each);
  });
}

export function constantsOf(options: ByRow<SpringOptions>): readonly Amount[] {
  const { duration, bounce = 0, stiffness = DEFAULT_STIFFNESS, damping = 26, mass = 1 } = options;
  const rest = checkBetween('rest', options.rest ?? 1e-4, 1e-12, 1);
  if ((duration ?? options.bounce) === undefined) {
    const forces = Object.entries({ stiffness, mass, damping }).map(([name, value]) =>
      checkEach(value, (each) => checkPositive(WHERE, name, each)),
    );
    return combineAll([rest, ...forces], 3, constantsByForce);
  }
  for (const name of ['stiffness', 'damping', 'mass'] as const) {
    if (options[name] !== undefined)
      refuse(WHERE, name, 'left out where "duration" or "bounce" is given', options[name]);
  }
  const seconds = duration === undefined ? 0 : checkBetween('duration', duration, 1e-6, 1e6);
  return combineAll([rest, checkBetween('bounce', bounce, -1, 1), seconds], 3, constantsByTime);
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

/** Gives the progress of a blend of text, whose last two parameters are the spring's. */
const sampleProgress: SpringSampler = ({ params, duration }, time, { row }) => {
  if (time >= amountAt(duration, row) - 1e-9) return 1;
  response[0] = Math.max(time, 0);
  springResponse(response, amountAt(params.at(-2)!, row), amountAt(params.at(-1)!, row));
  return 1 - response[0];
};

export function springLeaf(values: Properties<string>, options: ByRow<SpringOptions>): Recipe {
  const { velocity } = checkOptions(WHERE, options, OPTIONS, ADVICE);
  const [decay, frequencySquared, duration] = constantsOf(options);
  const goals = valuesLeaf(WHERE, TO, 0, values);
  const isByName = isObject(velocity) && !(velocity instanceof PerRow);
  const named = new Map<string, Amount>();
  for (const [key, value] of isByName ? Object.entries(velocity) : []) {
    if (value !== undefined) named.set(key, checkAmount(WHERE, `velocity.${key}`, value));
  }
  // NaN tells the engine to take the present velocity.
  const common =
    velocity === undefined || isByName ? NaN : checkAmount(WHERE, 'velocity', velocity);
  /** A channel may have been made from a key that is spelled in another way, or that stands for several. */
  const speedOf = (channel: string): Amount => {
    const key = channel.replace(/^[.@]|#0$/g, '');
    const camelCase = key.replace(/(?<=\w)-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const alias = key === 'rotation' ? 'rotate' : key.replace(/^scale[XYZ]$/, 'scale');
    const given = named.get(key) ?? named.get(camelCase) ?? named.get(alias);
    // The second number of a length is its percentage, which a velocity in pixels leaves alone.
    return given ?? (channel.endsWith('#1') && !Number.isNaN(common) ? 0 : common);
  };
  const spring = ({ op, channels, params, children, translation }: Recipe): Recipe => {
    if (op === SPAWN) return group(WHERE, op, duration, children.map(spring));
    if (op === MIX)
      return leaf(
        WHERE,
        op,
        duration,
        channels,
        [...params, decay, frequencySquared],
        sampleProgress,
      );
    const speeds = channels.map((id) => speedOf(channelName(id)));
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
