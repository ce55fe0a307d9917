import { FIRST_OTHER, lowestChannel } from '../../../src/channels.js';

/** The channels that an action needs of one target. */
export interface ChannelSet {
  /** The known channels that it writes. */
  mask: number;
  /** The other channels that it writes. */
  others: readonly number[];
  /** The known channels that it only reads, as `follow` does. */
  reads: number;
  /** Whether a tint is among the steps, which makes a colour of `r`, `g` and `b` on any target. */
  tints?: boolean;
}

/** In place of a mask: all the known channels, and the others too. */
export const EVERY_CHANNEL = -1;
export const NO_OTHERS: readonly number[] = [];

/** A list of other channels that is longer than this is searched by an index. */
const MOST_SEARCHED = 32;
const indexes = /* @__PURE__ */ new WeakMap<readonly number[], Set<number>>();

/** The set must not share its list of other channels with another set. */
export function addChannel(set: ChannelSet, channel: number): void {
  if (channel < FIRST_OTHER) set.mask |= 1 << channel;
  else if (set.others === NO_OTHERS) set.others = [channel];
  else if (!writes(set, channel)) {
    (set.others as number[]).push(channel);
    indexes.get(set.others)?.add(channel);
  }
}

export function channelSetOf(channels: Iterable<number>): ChannelSet {
  const set = { mask: 0, others: NO_OTHERS, reads: 0 };
  for (const channel of channels) addChannel(set, channel);
  return set;
}

/** Lists the channels of a mask, lowest first, after any `others`. */
export function channelsIn(mask: number, others = NO_OTHERS): number[] {
  const channels = [...others];
  for (; mask; mask &= mask - 1) channels.push(lowestChannel(mask));
  return channels;
}

export function writtenChannels({ mask, others }: ChannelSet): number[] {
  return channelsIn(mask, others);
}

export function writesAny({ mask, others }: ChannelSet): boolean {
  return mask !== 0 || others.length > 0;
}

export function writes({ mask, others }: ChannelSet, channel: number): boolean {
  if (channel < FIRST_OTHER) return !!(mask & (1 << channel));
  if (others.length <= MOST_SEARCHED) return others.includes(channel);
  if (!indexes.has(others)) indexes.set(others, new Set(others));
  return indexes.get(others)!.has(channel);
}

export function overlap(a: ChannelSet, b: ChannelSet): boolean {
  return (
    !!(a.mask & b.mask) ||
    (a.others.length > b.others.length
      ? overlap(b, a)
      : a.others.some((channel) => writes(b, channel)))
  );
}
