// Finding the property that a channel belongs to. What is known of a target is shared by all runtimes.

import { FOUND, POSITION } from '../../../src/protocol/position.js';
import { ChannelProperty, Visibility } from './channel-property.js';
import { FOUND_AT, Mixer, POSITION_AT, VALUE_AT } from './mixer.js';
import type { Property } from './property.js';
import { TRANSFORM_CHANNELS } from './transform.js';

// The keys of the properties that are written from known channels. A mixer's key is its name.
export const TRANSFORM_KEY = '=transform';
export const OPACITY_KEY = '=opacity';
const VISIBLE_KEY = '=visibility';

type Place = readonly [key: string, index: number];

const places = /* @__PURE__ */ new Map<string, Place | undefined>();

function findPlace(channel: string): Place | undefined {
  if (TRANSFORM_CHANNELS.includes(channel))
    return [TRANSFORM_KEY, TRANSFORM_CHANNELS.indexOf(channel)];
  if (channel === 'opacity' || channel === 'visible')
    return [channel === 'opacity' ? OPACITY_KEY : VISIBLE_KEY, 0];
  if (/^[rgb]$/.test(channel)) return ['color', VALUE_AT + 'rgb'.indexOf(channel)];
  const [, name, part] = /^(.+)(#\w+)$/s.exec(channel) ?? [];
  if (!name) return undefined;
  return [
    name,
    part === POSITION ? POSITION_AT : part === FOUND ? FOUND_AT : VALUE_AT + +part.slice(1),
  ];
}

/** The key of a channel's property, and the channel's place in its numbers. A key that has not been translated has none. */
export function locate(channel: string): Place | undefined {
  if (!places.has(channel)) places.set(channel, findPlace(channel));
  return places.get(channel);
}

/** The inverse of `locate`, for a mixer. */
export function channelOf(name: string, index: number): string {
  if (index < VALUE_AT) return name + (index === POSITION_AT ? POSITION : FOUND);
  return (name === 'color' && 'rgb'[index - VALUE_AT]) || `${name}#${index - VALUE_AT}`;
}

const byTarget = /* @__PURE__ */ new WeakMap<object, Map<string, Property>>();

/** A target's property, as it was last read. */
export function knownProperty(target: object, key: string): Property | undefined {
  return byTarget.get(target)?.get(key);
}

/** Whether any of a target's properties has been read. */
export const hasProperties = (target: object): boolean => byTarget.has(target);

/** A target's property, read again if need be. `trust` and `isTextEnough` are those of `Property.refresh`. */
export function propertyOf(
  target: object,
  key: string,
  trust?: boolean,
  isTextEnough?: boolean,
): Property {
  let known = byTarget.get(target);
  if (!known) byTarget.set(target, (known = new Map()));
  let property = known.get(key);
  if (!property) {
    const Kind = key === VISIBLE_KEY ? Visibility : key[0] === '=' ? ChannelProperty : Mixer;
    property = new Kind(target, key.replace(/^=/, ''));
  }
  known.set(key, property.refresh(trust, isTextEnough));
  return property;
}

/** The property of a channel that has been translated. */
export function propertyAt(target: object, channel: string, trust?: boolean): Property {
  return propertyOf(target, locate(channel)![0], trust);
}
