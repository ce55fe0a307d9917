// The text that a target itself holds under a property's name: a CSS property, `@` and an SVG attribute, or `.` and a field.

import { saveInline, type Styled } from './style.js';

/** Whether a name is that of a CSS property, a custom one too. */
export const isCss = (name: string): boolean => !/^[@.]/.test(name);

/** The side to which a field scrolls its target, if it does. */
export function scrollSide(target: object, key: string): 'top' | 'left' | undefined {
  const isWindow = (target as Partial<Window>).window === target;
  const pattern = isWindow ? /^(?:scroll([XY])|page([XY])Offset)$/ : /^scroll(?:(T)op|(L)eft)$/;
  const match = (isWindow || 'nodeType' in target) && pattern.exec(key);
  return match ? (/[YT]/.test(match[1] ?? match[2]) ? 'top' : 'left') : undefined;
}

/** Reading it costs no layout, unless it is a field such as `scrollTop`. */
export function readInline(target: object, name: string): string {
  const key = name.slice(1);
  if (name[0] === '@') return (target as Element).getAttribute(key) ?? '';
  if (name[0] === '.') return String(Reflect.get(target, key));
  return (target as Styled).style.getPropertyValue(name);
}

function writeField(target: object, key: string, text: string, isNumeric: boolean): void {
  const side = scrollSide(target, key);
  // A media element throws on a volume beyond 0..1, which an easing may overshoot to.
  const isVolume = key === 'volume' && 'nodeType' in target;
  const number = isVolume ? Math.min(Math.max(+text, 0), 1) : +text;
  // Under `scroll-behavior: smooth`, each write to the field would only start the browser's own animation.
  if (side && 'scrollTo' in target)
    (target as Element).scrollTo({ [side]: number, behavior: 'instant' });
  else (target as Record<string, unknown>)[key] = isNumeric && number === number ? number : text;
}

/** Empty text removes a style or an attribute. A field that `isNumeric` is given a number where the text is one. */
export function writeInline(target: object, name: string, text: string, isNumeric = false): void {
  const key = name.slice(1);
  if (name[0] === '.') writeField(target, key, text, isNumeric);
  else if (name[0] !== '@') (target as Styled).style.setProperty(name, text);
  else if (text) (target as Element).setAttribute(key, text);
  else (target as Element).removeAttribute(key);
}

/** Returns what puts back the text that is there now. */
export function saveText(target: object, name: string, isNumeric = false): () => void {
  if (isCss(name)) return saveInline(target as Styled, name);
  const text = readInline(target, name);
  return () => writeInline(target, name, text, isNumeric);
}
