import { pass } from './pass.js';
import { computed, whileShown, type Styled } from './probe.js';
import { parseTransform, round, TRANSFORM_CHANNELS, transformWriter } from './transform.js';
import { formatValue, NUMBER, parseValue, type Value } from './value.js';

/**
 * One thing that is written on an element, and the numbers behind it. Its name is a CSS property,
 * `@` and an SVG attribute, or `.` and a numeric field such as `scrollTop`.
 */
export interface Property extends Value {
  readonly element: Styled;
  readonly name: string;
  /** The inline text as we last saw it. Any other text there is the user's doing. */
  seen?: string;
  /** Whether `numbers` are ours. If not, they are the style sheets', which change unannounced. */
  own?: boolean;
  /** The pass in which it was loaded. */
  pass?: object | undefined;
  /** The inline text and the numbers that were there before we wrote. */
  origin?: readonly [text: string, numbers: string];
  /** While an animation covers the inline style: turns `numbers` into those on screen. */
  shown?: ((numbers: readonly number[]) => number[]) | undefined;
  /** The user's own spelling of end values, such as `2rem` or `auto`, by their numbers. */
  readonly spellings: Map<string, string>;
}

/** Lets a call that throws take back a property's new shape or spelling. It must come before the change. */
export function noteChange(property: Property): void {
  const before = { ...property, spellings: new Map(property.spellings) };
  pass?.undoers.push(() => Object.assign(property, before));
}

const properties = /* @__PURE__ */ new WeakMap<Element, Map<string, Property>>();

/** The properties of an element that have been read. */
export const propertiesOf = (element: Element): Iterable<Property> =>
  properties.get(element)?.values() ?? [];

/** Numbers as a key that survives rounding on the way through the engine. */
export const keyOf = (numbers: readonly number[]): string =>
  numbers.map((number) => round(Math.fround(number))).join();

/** The property and the place in its numbers that a channel stands for. */
export function locate(channel: string): [name: string, index: number] {
  const transform = TRANSFORM_CHANNELS.indexOf(channel);
  if (transform >= 0) return ['transform', transform];
  if (/^[rgb]$/.test(channel)) return ['color', 'rgb'.indexOf(channel)];
  const [name, index = 0] = channel.split('#');
  return [name === 'visible' ? 'visibility' : name!, Number(index)];
}

/** The inverse of `locate`, for what is not a transform. */
export const channelOf = (name: string, index: number): string =>
  (name === 'color' && 'rgb'[index]) || (index ? `${name}#${index}` : name);

/** Sets the numbers and commands of an SVG attribute apart by one space each. */
export const spaceOut = (text: string): string =>
  text.match(new RegExp(`${NUMBER}(%|px|r?em|v[wh])?|[a-z]`, 'gi'))?.join(' ') ?? '';

/** The text that the element itself holds for a property. Reading it costs no layout. */
export function inlineText({ element, name }: Property): string {
  const key = name.slice(1);
  if (name[0] === '@') return element.getAttribute(key) ?? '';
  if (name[0] === '.') return String(Reflect.get(element, key));
  return element.style.getPropertyValue(name);
}

/** Writes a property's text. Empty text removes it. */
export function writeText(property: Property, text: string): void {
  const { element, name } = property;
  const key = name.slice(1);
  if (name[0] === '.') Reflect.set(element, key, Number(text));
  else if (name[0] !== '@') element.style.setProperty(name, text);
  else if (text) element.setAttribute(key, text);
  else element.removeAttribute(key);
  // Reading a field such as `scrollTop` back would force a layout between two writes.
  property.seen = name[0] === '.' ? text : inlineText(property);
  property.own = true;
}

/** The text of a property's present numbers. */
export function textOf(property: Property): string {
  const { name, numbers, spellings } = property;
  if (name === 'transform') return transformWriter([numbers])(numbers);
  if (name === 'visibility') return numbers[0] ? 'visible' : 'hidden';
  const text = spellings.get(keyOf(numbers)) ?? formatValue(name, property);
  // An easing may overshoot to a negative width, and `z-index` takes whole numbers only.
  const refused = text && /^[a-z]/.test(name) && globalThis.CSS?.supports?.(name, text) === false;
  return refused ? formatValue(name, property, true) : text;
}

function computedTransform(element: Styled): string {
  const read = (): string => computed(element, 'transform');
  let text = read();
  // A hidden element computes no transform, or one for a box of no size.
  const hidden = text && element.checkVisibility?.() === false;
  if (hidden && String(element.computedStyleMap?.().get('transform') ?? text) !== 'none')
    text = whileShown(element, read);
  if (text && text !== 'none') return text;
  // Not every browser counts the `transform` attribute of SVG as a style.
  const list = (element as Partial<SVGGraphicsElement>).transform?.baseVal;
  return list?.length
    ? String([...list].reduce((all, { matrix }) => all.multiply(matrix), new DOMMatrix()))
    : '';
}

function load(property: Property, inline: string): Value {
  const { element, name } = property;
  if (name === 'transform') {
    return { shape: '', numbers: parseTransform(inline, () => computedTransform(element)) };
  }
  const text = /^[@.]/.test(name) ? spaceOut(inline) : computed(element, name) || inline;
  if (name === 'visibility') return { shape: '', numbers: [/hidden|collapse/.test(text) ? 0 : 1] };
  const value = parseValue(element, name, text);
  // A detached element computes nothing, and jsdom little.
  const fallback = name === 'opacity' ? '1' : name === 'color' ? 'rgb(0, 0, 0)' : '';
  return fallback && !value.numbers.length ? parseValue(element, name, fallback) : value;
}

/**
 * An element's property, read again if the user has changed it. With `trust`, style sheets are
 * taken not to have changed, which spares a computed style.
 */
export function propertyOf(element: Element, name: string, trust?: boolean): Property {
  let known = properties.get(element);
  if (!known) properties.set(element, (known = new Map()));
  let property = known.get(name);
  if (!property) {
    property = { element: element as Styled, name, shape: '', numbers: [], spellings: new Map() };
    known.set(name, property);
  }
  if (property.shown) return property;
  const inline = inlineText(property);
  const fresh = pass && pass === property.pass;
  if (inline !== property.seen || !(trust || property.own || fresh)) {
    property.pass = pass;
    const value = load(property, inline);
    // `none` has no shape of its own: it keeps the one that a run has given it.
    if (value.numbers.length || !property.spellings.size) Object.assign(property, value);
    property.seen = inline;
    property.own = false;
    property.origin = [inline, keyOf(property.numbers)];
  }
  return property;
}
