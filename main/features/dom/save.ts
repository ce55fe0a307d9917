import { saveInline } from './probe.js';
import { inlineText, keyOf, locate, propertyOf, textOf, writeText } from './property.js';

/** Returns what puts some channels of an element back as they are now, inline styles included. */
export function saveStyle(element: Element, channels: readonly string[]): () => void {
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
      writeText(property, before?.[0] ?? textOf(property));
      if (before?.[0] === texts[1][0]) putBack?.();
      // Text that was there before may have another shape.
      if (before && (!before[0] || property.shape)) property.own = false;
    }
  };
}

/** Returns what teaches an element again the user's text for a channel's present value, which is forgotten when its last run ends. */
export function saveSpelling(element: Element, channel: string): () => void {
  const property = propertyOf(element, locate(channel)[0], true);
  const key = keyOf(property.numbers);
  const text = property.spellings.get(key);
  return () => {
    if (text !== undefined) property.spellings.set(key, text);
  };
}
