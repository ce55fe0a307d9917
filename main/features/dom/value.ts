import { pixelsPer, toColor } from './probe.js';
import { round } from './transform.js';

/**
 * CSS text with its numbers taken out. In `shape`, each `{L}` stands for a length (two numbers:
 * pixels and percent, so that one can become the other with no layout), each `{C}` for a colour
 * (four) and each `{N}` for one number. Two values of one shape can be blended.
 */
export interface Value {
  shape: string;
  numbers: number[];
}

/** A number as CSS and SVG write it. */
export const NUMBER = '[-+]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?';

const TOKEN = `(#\\w+|\\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color)\\([^()]*\\))|calc\\((${NUMBER})% ([-+]) (${NUMBER})px\\)|(?<![\\w.-])(${NUMBER})(%|[a-z]*)`;

const SIDE = '(calc\\([^()]*\\)|[-\\d.][\\w.%]*)';
const INSET = /* @__PURE__ */ new RegExp(`^inset\\(${SIDE}${`(?: ${SIDE})?`.repeat(3)}`);

/**
 * Alpha is multiplied in, so that a fade from `transparent` does not pass through grey. Not so for
 * `color`, whose numbers are the channels `r`, `g` and `b`.
 */
const weight = (name: string, alpha: number): number => (name === 'color' ? 1 : alpha);

/** Takes the numbers out of the text of property `name`, as pixels, degrees and sRGB. */
export function parseValue(element: Element, name: string, text: string): Value {
  const numbers: number[] = [];
  const takeColor = (color: string): string => {
    const parts = toColor(element, color);
    if (!parts) return color;
    const alpha = parts.pop()!;
    numbers.push(...parts.map((part) => part * weight(name, alpha)), alpha);
    return '{C}';
  };
  // The browser computes no custom property, so a name or a mix would never become numbers.
  let shape = /^--|^color$/.test(name) && /^[a-z]/i.test(text) ? takeColor(text) : text;
  // Browsers leave out a gradient's usual angle, and an inset's sides that are alike.
  shape = shape
    .replace(/linear-gradient\((?=rgb|#)/g, '$&180deg, ')
    .replace(
      INSET,
      (_, top: string, right = top, bottom = top, left = right) =>
        `inset(${[top, right, bottom, left].join(' ')}`,
    )
    .replace(new RegExp(TOKEN, 'gi'), (...match: string[]) => {
      const [, color, percent, sign, pixels, digits, suffix] = match;
      if (color) return takeColor(color);
      if (percent) {
        numbers.push(Number(sign! + pixels!), Number(percent));
        return '{L}';
      }
      const number = Number(digits);
      const unit = suffix!.toLowerCase();
      if (name === '@offset' && unit === '%') {
        numbers.push(number / 100);
        return '{N}';
      }
      const degrees = { deg: 1, turn: 360, grad: 0.9, rad: 180 / Math.PI }[unit];
      if (typeof degrees === 'number') {
        numbers.push(number * degrees);
        return '{N}deg';
      }
      const size = unit === 'px' ? 1 : unit && unit !== '%' ? pixelsPer(element, unit, name) : NaN;
      if (unit === '%') numbers.push(0, number);
      else if (size >= 0) numbers.push(number * size, 0);
      else {
        numbers.push(number);
        return '{N}' + unit;
      }
      return '{L}';
    });
  return { shape, numbers };
}

/**
 * Puts numbers back into their shape. With `clamp`, each is wrapped in `calc()`, which the browser
 * rounds and limits to the property's range where it would refuse the bare number.
 */
export function formatValue(name: string, { shape, numbers }: Value, clamp?: boolean): string {
  let index = 0;
  const next = (): number => numbers[index++]!;
  return shape.replace(/\{(.)\}([a-z]*)/g, (_, kind: string, unit: string) => {
    const first = next();
    if (kind === 'C') {
      const parts = [first, next(), next()];
      const alpha = Math.min(Math.max(next(), 0), 1);
      const rgb = parts.map((part) => Math.round(part / (weight(name, alpha) || 1)));
      return `rgba(${rgb.join(', ')}, ${round(alpha)})`;
    }
    const percent = kind === 'L' ? round(next()) : 0;
    const text = round(first) + (kind === 'L' ? 'px' : unit);
    if (percent && round(first)) return `calc(${percent}% + ${text})`;
    const single = percent ? percent + '%' : text;
    return clamp ? `calc(${single})` : single;
  });
}

/** The value of a shape that looks like `none`: zeros, but ones in the filters that multiply. */
export function neutralValue(shape: string): Value {
  const numbers: number[] = [];
  for (const [, one, kind] of shape.matchAll(/((?:ness|contrast|saturate|opacity)\()?\{(.)/g)) {
    if (kind === 'N') numbers.push(one ? 1 : 0);
    else if (kind === 'L') numbers.push(0, one ? 100 : 0);
    else numbers.push(0, 0, 0, 0);
  }
  return { shape, numbers };
}
