import { CHANNELS } from '../../../src/channels.js';
import type { StyledAdapter } from '../../kernel/seams.js';
import { inOnePass, pass } from './pass.js';
import { locate, propertiesOf, propertyOf, textOf, writeText, type Property } from './property.js';
import { nameOf, translate } from './translate.js';

/** What the next `flush` writes. */
const pending = /* @__PURE__ */ new Map<Property, string>();

/** How many runtimes have a slot for each element. */
const retained = /* @__PURE__ */ new WeakMap<Element, number>();

function release(element: Element): void {
  // The call in progress may have read the element for a run that is about to replace the last one.
  if (pass) return void pass.afterwards.push(() => release(element));
  const count = (retained.get(element) ?? 1) - 1;
  retained.set(element, count);
  if (count) return;
  for (const property of propertiesOf(element)) {
    // Text such as `auto` or `2rem` may mean other numbers by the next run.
    if (property.spellings.size) property.own = false;
    property.spellings.clear();
  }
}

/** Animates HTML and SVG elements, of any window. What it knows of an element is shared by all runtimes. */
export const elementAdapter: Omit<StyledAdapter<Element>, 'reducesMotion'> = {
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
      // A media element throws on a volume beyond 0..1, which an easing may overshoot to.
      const isVolume = name === '.volume' && 'paused' in element;
      property.numbers[index] = isVolume
        ? Math.min(Math.max(values[channel], 0), 1)
        : values[channel];
      property.own = true;
    }
    for (property of touched) if (!property.shown) pending.set(property, textOf(property));
  },

  flush(onError) {
    if (!pending.size) return;
    for (const [property, text] of pending) {
      pending.delete(property);
      try {
        writeText(property, text);
      } catch (error) {
        // The element has kept another value than `numbers`, so the next reader must ask the element.
        property.own = false;
        onError(property.element, error);
      }
    }
  },

  translate,

  remove: (element) => element.remove(),

  retain: (element) => void retained.set(element, (retained.get(element) ?? 0) + 1),

  release,

  inOnePass,
};
