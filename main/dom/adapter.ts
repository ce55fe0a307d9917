import { CHANNELS } from '../../src/channels.js';
import type { StyledAdapter } from '../targets/adapter.js';
import { saveInline } from './probe.js';
import {
  inlineText,
  keyOf,
  locate,
  propertiesOf,
  propertyOf,
  textOf,
  writeText,
  type Property,
} from './property.js';
import { nameOf, translate } from './translate.js';

/** What the next `flush` writes. */
const pending = /* @__PURE__ */ new Map<Property, string>();

/** Animates HTML and SVG elements, of any window. */
export const elementAdapter: StyledAdapter<Element> = {
  matches: (target) => (target as Partial<Node>).nodeType === 1 && 'style' in target,

  read(element, channel) {
    const [key, index] = locate(channel);
    // Channels that `translate` made are named after their property; a user's key may not be.
    const named = /^[@.]|#/.test(channel) || key !== channel || key === 'opacity';
    const name = named ? key : nameOf(element, key);
    if (!name) return undefined;
    const { numbers, shown } = propertyOf(element, name);
    return (shown?.(numbers) ?? numbers)[index];
  },

  write(element, values, changed) {
    const touched = new Set<Property>();
    let property: Property | undefined;
    for (const channel of [...CHANNELS.filter((known) => changed[known]), ...changed.others]) {
      const [name, index] = locate(channel);
      if (property?.name !== name) touched.add((property = propertyOf(element, name, true)));
      property.numbers[index] = values[channel]!;
      property.own = true;
    }
    for (property of touched) if (!property.shown) pending.set(property, textOf(property));
  },

  flush() {
    for (const [property, text] of pending) {
      pending.delete(property);
      writeText(property, text);
    }
  },

  translate,

  remove: (element) => element.remove(),

  release(element) {
    for (const property of propertiesOf(element)) {
      // Text such as `auto` or `2rem` may mean other numbers by the next run.
      if (property.spellings.size) property.own = false;
      property.spellings.clear();
    }
  },

  remember(element, channels) {
    const saved = channels.map((channel) => {
      const [name, index] = locate(channel);
      const property = propertyOf(element, name);
      const { origin, shown } = property;
      const numbers = shown?.(property.numbers) ?? property.numbers;
      const present = [inlineText(property), shown ? '' : keyOf(numbers)] as const;
      const putBack = /^[@.]/.test(name) ? undefined : saveInline(property.element, name);
      return { property, index, number: numbers[index]!, texts: [origin!, present], putBack };
    });
    return () => {
      for (const { property, index, number } of saved) property.numbers[index] = number;
      for (const { property, texts, putBack } of saved) {
        // Another run may have moved the property's other channels, and those stay.
        const before = texts.find(([, numbers]) => numbers === keyOf(property.numbers));
        pending.delete(property);
        writeText(property, before?.[0] ?? textOf(property));
        if (before?.[0] === texts[1][0]) putBack?.();
        // Text that was there before may have another shape.
        if (before && (!before[0] || property.shape)) property.own = false;
      }
    };
  },
};
