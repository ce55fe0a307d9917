import { channelName } from '../../../src/channels.js';
import type { ChannelValues } from '../../kernel/seams.js';
import { isCss } from '../dom/inline.js';
import { TRANSFORM_KEY, locate, propertyOf } from '../dom/properties.js';
import type { Property } from '../dom/property.js';
import { declare, isElement } from '../dom/style.js';
import { IDENTITY } from '../dom/transform.js';
import { dropTransitions, skipTransition } from '../dom/transitions.js';

/**
 * Removes the inline styles that show an entrance's start values already, as those of `startStyle` do. The entrance
 * would otherwise take them for its goal. With `mustAllMatch`, it removes all or none. It says whether it removed any.
 */
export function removeStartStyle(
  target: object,
  values: ChannelValues,
  mustAllMatch: boolean,
): boolean {
  if (!isElement(target) || !target.style.length) return false;
  const poses = new Map<Property, number[]>();
  for (const [channel, value] of values) {
    const [key, index] = locate(channelName(channel))!;
    const property = propertyOf(target, key);
    // A transform that has more in it than the start values is the user's own.
    const pose = poses.get(property) ?? [...(key === TRANSFORM_KEY ? IDENTITY : property.numbers)];
    pose[index] = value;
    poses.set(property, pose);
  }
  const matching = [...poses].filter(([property, pose]) => {
    const { name, inline, runs, isWritten, numbers } = property;
    if (!inline || runs.size || isWritten || !isCss(name)) return false;
    const tidy = (text: string): string => declare(target, name, text).style.getPropertyValue(name);
    return tidy(property.textOf(pose)) === tidy(property.textOf(numbers));
  });
  if (!matching.length || (mustAllMatch && matching.length < poses.size)) return false;
  for (const [property] of matching) {
    target.style.removeProperty(property.name);
    property.seen = '';
    skipTransition(property);
  }
  // A transition would still show the start values when the goal is read.
  dropTransitions();
  for (const [property] of matching) property.seen = undefined;
  return true;
}
