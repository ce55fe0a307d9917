import { refuse, refuseLimit } from './check.js';
import { LIMITS } from './limits.js';

/** The known channels. A channel's index is its id, and its bit in a mask. */
export const CHANNELS = [
  'x',
  'y',
  'z',
  'rotation',
  'rotationX',
  'rotationY',
  'scaleX',
  'scaleY',
  'scaleZ',
  'skewX',
  'skewY',
  'opacity',
  'r',
  'g',
  'b',
  'visible',
] as const;

/**
 * The name of a channel that every kind of target has.
 * @example const channel: Channel = 'opacity';
 */
export type Channel = (typeof CHANNELS)[number];

export const X = 0;
export const Y = 1;
export const Z = 2;
export const ROTATION = 3;
export const ROTATION_X = 4;
export const ROTATION_Y = 5;
export const SCALE_X = 6;
export const SCALE_Y = 7;
export const SCALE_Z = 8;
export const SKEW_X = 9;
export const SKEW_Y = 10;
export const OPACITY = 11;
export const RED = 12;
export const GREEN = 13;
export const BLUE = 14;
export const VISIBLE = 15;
export const COLOUR_MASK = (1 << RED) | (1 << GREEN) | (1 << BLUE);
/** Ids from here on are other properties, numbered as they are first named. */
export const FIRST_OTHER = 16;

/**
 * During a blink, `visible` is BLINKING × (1 + the value to restore) + the value to show. The two
 * travel as one number so that `stop` can restore exactly what the frame on screen had hidden.
 */
export const BLINKING = 2;

/** What `visible` goes back to when any blink is over. */
export function visibleAtRest(value: number): number {
  return value >= BLINKING ? +(value >= 2 * BLINKING) : value;
}

const names: string[] = /* @__PURE__ */ CHANNELS.slice();
const ids = /* @__PURE__ */ new Map<string, number>(
  /* @__PURE__ */ names.map((name, id) => [name, id]),
);

export function channelId(where: string, name: string): number {
  let id = ids.get(name);
  if (id === undefined) {
    if (typeof name !== 'string' || !name || name === 'prototype' || name in Object.prototype) {
      refuse(where, 'key', 'the name of a property that holds a value', name);
    }
    if (names.length >= LIMITS.channelNames) refuseLimit(where, 'channelNames');
    ids.set(name, (id = names.push(name) - 1));
  }
  return id;
}

export function channelName(id: number): string {
  return names[id];
}

/** What a target that lacks the channel starts from. Of other properties, only `frame` has one. */
export function defaultOf(id: number): number | undefined {
  if (id >= FIRST_OTHER) return names[id] === 'frame' ? 0 : undefined;
  if (id >= RED && id <= BLUE) return 255;
  return (id >= SCALE_X && id <= SCALE_Z) || id >= OPACITY ? 1 : 0;
}

export function isAngle(channel: number): boolean {
  return channel >= ROTATION && channel <= ROTATION_Y;
}

/**
 * The engine lets opacity and colour overshoot, so that By steps still add up; targets never see it. On a target
 * that has no colour, `r`, `g` and `b` are numbers like any other.
 */
export function clampOutput(id: number, value: number, hasColour = true): number {
  if (id === VISIBLE) return value >= BLINKING ? value & 1 : +(value >= 0.5);
  if (id < OPACITY || id > (hasColour ? BLUE : OPACITY)) return value;
  return Math.min(Math.max(value, 0), id === OPACITY ? 1 : 255);
}

/** The id of the lowest channel in a mask. */
export function lowestChannel(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export function countChannels(mask: number): number {
  let count = 0;
  for (; mask; mask &= mask - 1) count++;
  return count;
}
