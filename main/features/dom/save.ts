import { channelId, channelName } from '../../../src/channels.js';
import { ChannelProperty } from './channel-property.js';
import { saveText } from './inline.js';
import { channelOf, knownProperty, locate, propertyOf } from './properties.js';
import type { Property } from './property.js';
import { isElement } from './style.js';

/** Where a channel of a target is in its properties. A plain object has them only for text. */
function placeOf(target: object, channel: number): [Property, index: number] | undefined {
  const [key, index] = locate(channelName(channel)) ?? [];
  if (!key || !(isElement(target) || knownProperty(target, key))) return undefined;
  return [propertyOf(target, key), index!];
}

/**
 * Returns what puts some channels of a target back as they are now, inline styles included. That is given what
 * sets the channels' numbers.
 */
export function saveTexts(
  target: object,
  channels: readonly number[],
): (setNumbers: () => void) => void {
  const goals: (() => unknown)[] = [];
  const saved = new Map<
    Property,
    { text: string; origin: Property['origin']; putBack: () => void }
  >();
  for (const channel of channels) {
    const [property, index] = placeOf(target, channel) ?? [];
    if (!property) continue;
    goals.push(property.saveGoal(index!));
    if (saved.has(property)) continue;
    const { name, origin, shown, numbers } = property;
    const isNumeric = name[0] === '.' && typeof Reflect.get(target, name.slice(1)) === 'number';
    // Under an animation the inline text is out of date, so only the origin's can be put back.
    const text = shown ? origin.text : property.textOf(numbers);
    saved.set(property, {
      text,
      origin,
      putBack: shown ? origin.restore : saveText(target, name, isNumeric),
    });
  }
  return (setNumbers) => {
    for (const restoreGoal of goals) restoreGoal();
    setNumbers();
    for (const [property, { text, origin, putBack }] of saved) {
      // Another run may have moved the other channels of a transform, and those stay.
      const now = property instanceof ChannelProperty ? property.textOf(property.numbers) : text;
      if (now !== text && now !== origin.text) continue;
      (now === text ? putBack : origin.restore)();
      property.seen = property.inline;
      property.isCurrent = property.isWritten = false;
    }
  };
}

/** Returns what makes a channel's present value a goal again. That gives the other channels that must be set with it. */
export function saveGoal(
  target: object,
  channel: number,
): () => [channel: number, value: number][] {
  const [property, index] = placeOf(target, channel) ?? [];
  const restore = property?.saveGoal(index!);
  return () =>
    Array.from(restore?.() ?? [], ([at, value]) => [
      channelId('run', channelOf(property!.name, at)),
      value,
    ]);
}
