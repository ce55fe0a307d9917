import type { Role } from '../../../src/actions/action.js';
import { matchShape } from './match-shape.js';
import { declare, probe, toColor, whileShown, type Styled } from './probe.js';
import { channelOf, keyOf, noteChange, propertyOf, spaceOut } from './property.js';
import { TRANSFORM_CHANNELS, unitOf } from './transform.js';
import { parseValue } from './value.js';

type Channels = Record<string, number>;

/** Whether an element is laid out as HTML is, which an outermost `<svg>` is too. */
const hasCssBox = (element: Element): boolean =>
  !(element as Partial<SVGElement>).ownerSVGElement &&
  (element.localName === 'svg' || !('ownerSVGElement' in element));

/** The property that a key means on this element, if any. */
export function nameOf(element: Element, key: string): string | undefined {
  if (/^--[\w-]+$/.test(key)) return key;
  const attribute = key.replace(/^attr:/, '');
  if (!/^-?[a-z][\w-]*$/i.test(attribute)) return undefined;
  const name = key.replace(/^webkit|[A-Z]/g, (start) => '-' + start.toLowerCase());
  const field = Reflect.get(element, attribute) as { baseVal?: unknown } | undefined;
  const isStyle = globalThis.CSS?.supports?.(name, 'inherit');
  if (
    'ownerSVGElement' in element &&
    !/^(on|href|style|class|id$|transform)/i.test(attribute) &&
    (key !== attribute ||
      key === 'd' ||
      (field?.baseVal !== undefined && !(isStyle && hasCssBox(element))) ||
      (!isStyle && element.hasAttribute(key)))
  ) {
    return '@' + attribute;
  }
  if (isStyle ?? name in (element as Styled).style) return name;
  return typeof field === 'number' ? '.' + key : undefined;
}

/** A known channel's number, from text such as `50%`, `2rem` or `0.5turn`. */
function channelValue(element: Element, key: string, text: string): number {
  const index = TRANSFORM_CHANNELS.indexOf(key);
  const unit = index < 0 ? '' : unitOf(index);
  if (unit === 'px' && /\(/.test(text) && declare(element, 'text-indent', text).style.length) {
    text = probe(element, 'text-indent', text);
  }
  const { shape, numbers } = parseValue(element, key, text);
  const [amount = NaN, percent = 0] = numbers;
  if (shape === '{N}' || shape === '{N}' + unit) return amount;
  if (shape !== '{L}' || unit === 'deg') return NaN;
  if (!unit) return amount || !/^[so]/.test(key) ? NaN : percent / 100;
  if (!percent) return amount;
  // As in CSS, a percentage is of the element's own box.
  const measure = (): number =>
    (element as Partial<HTMLElement>)[index ? 'offsetHeight' : 'offsetWidth'] ??
    (hasCssBox(element)
      ? element[index ? 'clientHeight' : 'clientWidth']
      : ((element as Partial<SVGGraphicsElement>).getBBox?.()[index ? 'height' : 'width'] ?? 0));
  return index < 2 ? amount + (percent * whileShown(element, measure)) / 100 : NaN;
}

/** Turns a value that a user gave into numbers on channels, or throws, naming the key. */
export function translate(
  element: Element,
  key: string,
  value: number | string,
  role: Role,
): Channels {
  const relative = role === 'change';
  const refuse = (why: string): never => {
    throw new TypeError(`Cannot animate "${key}" to ${JSON.stringify(value)}: ${why}.`);
  };
  const unusable = (): never => refuse('give a number, length, angle or colour that it takes');
  let text = String(value).trim();
  // Nothing that could end a declaration, open a string or fetch anything gets further.
  if (!/^[\w\s.,%#()+*/-]+$/.test(text) || /url\(|\/\*/i.test(text)) unusable();

  const channels: Channels = {};
  // Going to the `none` that is there already moves nothing, and is no mistake.
  let idle = false;
  const known = key === 'rotate' ? 'rotation' : key === 'scale' ? 'scaleX' : key;
  if (key === 'tint') {
    const color = toColor(element, text) ?? unusable();
    for (const index of [0, 1, 2]) channels[channelOf('color', index)] = color[index]!;
  } else if (TRANSFORM_CHANNELS.includes(known) || /^(opacity|[rgb]|visible)$/.test(key)) {
    channels[known] = channelValue(element, known, text);
    if (key === 'scale') channels.scaleY = channels[known];
  } else {
    if (key === 'transform') refuse('use x, y, rotation, scale and the like');
    if (key === 'visibility') refuse('use "visible"');
    const name = nameOf(element, key) ?? refuse('the element has no such property');
    // The browser checks no negative width, so an amount to take away is checked without its sign.
    const sign = relative && /^-[\d.]+[a-z%]*$/i.test(text) ? -1 : 1;
    if (sign < 0) text = text.slice(1);

    const isStyle = /^-?[a-z]/.test(name);
    let parts = [[name, text]] as [name: string, text: string][];
    if (isStyle) {
      // jsdom takes any text for the lengths that the pattern names.
      const isLength = !isNaN(+text) && /(radius|gap|spacing|size)$|^m(in|ax)-/.test(name);
      if (isLength || !declare(element, name, text).style.length) text += 'px';
      // A shorthand becomes its longhands, so that `padding` and `paddingLeft` share a channel.
      const { style } = declare(element, name, text);
      parts = Array.from(style, (part) => [part, style.getPropertyValue(part)]);
    } else if (name[0] !== '-') {
      if (/[()#]/.test(text)) unusable();
      parts = [[name, spaceOut(text)]];
    } else if (!declare(element, name, text).style.length) unusable();

    for (const [part, spelling] of parts) {
      const property = propertyOf(element, part);
      noteChange(property);
      const numbers =
        matchShape(property, spelling, () => probe(element, name, text, part), role) ??
        refuse(`its present ${part} has another form; give it a like one to start from`);
      // What a `from` comes back to is the text that was there: `auto`, a percentage, or none at all.
      if (role === 'from') property.spellings.set(keyOf(property.numbers), property.seen!);
      if (numbers.length) property.spellings.set(relative ? '' : keyOf(numbers), spelling || text);
      idle ||= property.shape === 'none' && spelling === 'none';
      numbers.forEach((number, index) => (channels[channelOf(part, index)] = number * sign + 0));
    }
  }
  const numbers = Object.values(channels);
  return (numbers.length || idle) && numbers.every(Number.isFinite) ? channels : unusable();
}
