// The properties that a compositor animates. Each has a mask. Those of transform and opacity are their known
// channels. A paint, whose value is text, has one bit above those for all its channels together.

import { FIRST_OTHER, OPACITY, channelName } from '../../../src/channels.js';
import { toleranceOf } from '../../../src/fit/plan.js';
import type { PlannedChannel } from '../../../src/protocol/messages.js';
import { channelsIn, type ChannelSet, type Run } from '../../kernel/seams.js';
import { isLiteral } from '../dom/ends.js';
import { VALUE_AT, type Mixer } from '../dom/mixer.js';
import { OPACITY_KEY, TRANSFORM_KEY, knownProperty, locate } from '../dom/properties.js';
import { SEQUENCE } from '../../../src/protocol/ops.js';

const PAINTS = ['background-color', 'clip-path', 'filter'];
const KEYS = [TRANSFORM_KEY, OPACITY_KEY, ...PAINTS];

export const PROPERTY_MASKS = [
  (1 << OPACITY) - 1,
  1 << OPACITY,
  1 << FIRST_OTHER,
  2 << FIRST_OTHER,
  4 << FIRST_OTHER,
];

/** Names one property of the element in a slot. `index` is of PROPERTY_MASKS. */
export function propertyId(slot: number, index: number): number {
  return KEYS.length * slot + index;
}

// These three take a `propertyId` apart.
export const slotOfProperty = (id: number): number => Math.floor(id / KEYS.length);
export const maskOfProperty = (id: number): number => PROPERTY_MASKS[id % KEYS.length];
export const keyOfProperty = (id: number): string => KEYS[id % KEYS.length];

export const isPaint = (mask: number): boolean => mask >= 1 << FIRST_OTHER;

/** A channel's bit in these masks, or 0 for a channel of any other text. */
export function bitOf(channel: number): number {
  if (channel < FIRST_OTHER) return 1 << channel;
  const paint = PAINTS.indexOf(locate(channelName(channel))?.[0] ?? '');
  return paint < 0 ? 0 : 1 << (FIRST_OTHER + paint);
}

export function maskOf({ mask, others }: ChannelSet): number {
  for (const channel of others) mask |= bitOf(channel);
  return mask;
}

/** How far keyframes may be from the engine on a channel. */
export function nativeTolerance(channel: number): number {
  if (channel < FIRST_OTHER) return toleranceOf(channel);
  const [name, index] = locate(channelName(channel))!;
  // A blend's progress is kept within this part of its way.
  if (index < VALUE_AT) return 0.002;
  if (name === 'clip-path') return index % 2 ? 0.1 : 0.5;
  return name === 'background-color' && index < VALUE_AT + 3 ? 0.5 : 0.004;
}

/** The channels of a mask that some sets have, each with its tolerance, if the mask is a paint's. */
export function paintChannels(
  mask: number,
  sets: readonly ChannelSet[],
): PlannedChannel[] | undefined {
  if (!isPaint(mask)) return undefined;
  const channels = new Set(
    sets.flatMap(({ others }) => others).filter((channel) => bitOf(channel) === mask),
  );
  return [...channels].sort((a, b) => a - b).map((channel) => [channel, nativeTolerance(channel)]);
}

/** The channels whose values each key of a motion holds. */
export function channelsOf({
  mask,
  others,
}: {
  mask: number;
  others?: readonly PlannedChannel[] | undefined;
}): number[] {
  return others?.map(([channel]) => channel) ?? channelsIn(mask);
}

/** Says why the values that a paint is going through must be streamed, if they must. */
export function paintObstacle(element: object, mask: number): string | undefined {
  const name = KEYS[PROPERTY_MASKS.indexOf(mask)];
  const shapes = new Set<string>();
  for (const { start, goal, found, run } of (
    knownProperty(element, name) as Mixer
  ).blends.values()) {
    for (const { text, nominal } of run ? [start ?? found, goal ?? found] : []) {
      const isLate = !text || /var\(|current|inherit/i.test(text);
      if (isLate && (run as Run).hasOp(SEQUENCE))
        return `"${name}" is resolved when its step's turn comes`;
      // Any two colours blend. Other values do if they have one shape, as those that fade from `none` have.
      if (name !== 'background-color' && nominal.shape !== 'none')
        shapes.add(isLiteral(nominal) ? nominal.shape : text);
    }
  }
  const [shape = ''] = shapes;
  if (/blur|shadow|url/.test(shape)) return `"${name}" is neither a transform nor opacity`;
  return shapes.size > 1 ? `"${name}" changes its form` : undefined;
}
