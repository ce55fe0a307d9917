import { CHANNELS } from '../../../src/channels.js';
import type { StyledAdapter } from '../../kernel/seams.js';
import { Mixer, VALUE_AT } from './mixer.js';
import { afterPass, inOnePass } from './pass.js';
import { channelOf, knownProperty, locate, propertyOf } from './properties.js';
import type { Property } from './property.js';
import { isElement } from './style.js';
import { knownChannelsOf, nameOf, takesText, textTranslator } from './translate.js';
import { writeMixers } from './write-mixers.js';

/** What the next `flush` writes. */
export const unwritten = /* @__PURE__ */ new Set<Property>();

/** The mixer that a user's key means, if the key is not a known channel. */
function mixerFor(target: object, key: string): Mixer | undefined {
  const isText = isElement(target)
    ? !knownChannelsOf(key).length
    : typeof Reflect.get(target, key) === 'string' || takesText(target, key, []);
  const name = isText && nameOf(target, key);
  return name ? (propertyOf(target, name) as Mixer) : undefined;
}

/** Animates HTML and SVG elements of any window, and the text that plain objects hold. */
export const elementAdapter: Omit<StyledAdapter, 'reducesMotion'> = {
  matches: isElement,

  read(target, channel) {
    const [key, index] = locate(channel) ?? [];
    return key ? propertyOf(target, key).read(index!) : undefined;
  },

  shownNumber: (target, key) => mixerFor(target, key)?.shownNumber,

  channelFor(target, key) {
    const mixer = mixerFor(target, key);
    return mixer
      ? channelOf(mixer.name, VALUE_AT)
      : isElement(target)
        ? knownChannelsOf(key)[0]
        : undefined;
  },

  write(target, values, changed) {
    let lastKey: string | undefined;
    let property!: Property;
    for (const channel of [...CHANNELS.filter((known) => changed[known]), ...changed.others]) {
      const [key, index] = locate(channel)!;
      if (key !== lastKey) {
        property =
          (unwritten.has(knownProperty(target, key)!) && knownProperty(target, key)) ||
          propertyOf(target, key, true);
        if (!property.shown) unwritten.add(property);
        lastKey = key;
      }
      property.numbers[index] = values[channel];
    }
  },

  flush(onError) {
    if (!unwritten.size) return;
    const write = (property: Property): void => {
      // A setter may have flushed already.
      if (!unwritten.delete(property)) return;
      const { target, runs } = property;
      try {
        property.write();
      } catch (error) {
        onError(
          target,
          error,
          (channel) => knownProperty(target, locate(channel)?.[0] ?? '') === property,
        );
      }
      if (!runs.size) afterPass(() => property.rest(false));
    };
    const mixers = [...unwritten].filter((property) => property instanceof Mixer);
    for (const property of unwritten) if (!(property instanceof Mixer)) write(property);
    if (mixers.length) writeMixers(mixers, write);
  },

  takesText,

  translatorFor: textTranslator,

  remove: (element) => (element as Element).remove(),

  inOnePass,
};
