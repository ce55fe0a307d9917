import { pixelsPer, toColor } from './probe.js';

/** A number as CSS and SVG write it. */
export const NUMBER = '[-+]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?';

/** Keeps text short, and free of the noise of binary fractions. */
export const round = (value: number): number => Math.round(value * 1e5) / 1e5 + 0;

/** A unit as it is written, and its size in the `base` that numbers are kept in. */
export interface Unit {
  readonly name: string;
  readonly size: number;
  readonly base: string;
}

/**
 * Text with its numbers taken out. In `shape`, AMOUNT stands for two numbers: one in a base unit and a
 * percentage, so that one can become the other with no layout. COLOR stands for four.
 */
export interface Value {
  readonly shape: string;
  readonly numbers: readonly number[];
  /** The unit of each AMOUNT, at the index of its first number. */
  readonly units: readonly (Unit | undefined)[];
  /** Whether only the browser knows the way from this value to another. */
  readonly needsBrowser?: boolean;
}

// No text that people write has these private characters.
export const AMOUNT = '\ue000';
const COLOR = '\ue001';
const SLOT = /[\ue000\ue001]/g;

export const NO_VALUE: Value = { shape: '', numbers: [], units: [] };

const TOKEN = /* @__PURE__ */ new RegExp(
  [
    `("[^"]*"|'[^']*'|url\\([^)]*\\))`,
    '(#\\w+|\\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color)\\([^()]*\\))',
    `calc\\((${NUMBER})% ([-+]) (${NUMBER})px\\)`,
    `(?<![\\w.-])(${NUMBER})(%|[a-z]*)`,
  ].join('|'),
  'gi',
);

const SIDE = '(calc\\([^()]*\\)|[-\\d.][\\w.%]*)';
const INSET = /* @__PURE__ */ new RegExp(`^inset\\(${SIDE}${`(?: ${SIDE})?`.repeat(3)}`);

/** What a browser blends in another way than number by number: wide colours in Oklab, a matrix by its parts. */
const NOT_BY_NUMBERS =
  /\b((ok)?l(ab|ch)|color(-mix)?|min|max|clamp|matrix(3d)?|rotate3d|perspective)\(/i;

export const DEGREES: Readonly<Record<string, number | undefined>> = {
  deg: 1,
  turn: 360,
  grad: 0.9,
  rad: 180 / Math.PI,
};

const plainUnit = (name: string): Unit => ({ name, size: 1, base: name });

function cssUnit(element: Element, property: string, suffix: string): Unit {
  const name = suffix.toLowerCase();
  if (Object.hasOwn(DEGREES, name)) return { name, size: DEGREES[name]!, base: 'deg' };
  const size = name === 'px' || name === '%' ? 1 : name ? pixelsPer(element, name, property) : 0;
  return size > 0 ? { name, size, base: 'px' } : plainUnit(name);
}

/**
 * Alpha is multiplied in, so that a fade from `transparent` does not pass through grey. Not so for
 * `color`, whose numbers are the channels `r`, `g` and `b`.
 */
const weight = (name: string, alpha: number): number => (name === 'color' ? 1 : alpha);

/** Takes the numbers out of the text of property `name`. With an element, they are pixels and degrees. */
export function parseValue(element: Element | undefined, name: string, text: string): Value {
  const numbers: number[] = [];
  const units: Unit[] = [];
  const takeColor = (color: string): string => {
    const parts = toColor(element ?? globalThis.document?.documentElement, color);
    if (!parts) return color;
    const alpha = parts[3];
    numbers.push(...parts.slice(0, 3).map((part) => part * weight(name, alpha)), alpha);
    return COLOR;
  };
  const takeAmount = (unit: Unit, amount: number, percent = 0): string => {
    units[numbers.length] = unit;
    numbers.push(amount, percent);
    return AMOUNT;
  };
  // The browser would not compute the name of a colour in a field or a custom property.
  const mayBeName =
    /^(--|\.)|color$/.test(name) &&
    /^(?!var|current|inherit|initial|unset|revert)[a-z]/i.test(text);
  const shape = (mayBeName ? takeColor(text) : text)
    // Browsers leave out a gradient's usual angle, and an inset's sides that are alike.
    .replace(/linear-gradient\((?=rgb|#)/g, '$&180deg, ')
    .replace(
      INSET,
      (_, top: string, right = top, bottom = top, left = right) =>
        `inset(${[top, right, bottom, left].join(' ')}`,
    )
    .replace(TOKEN, (...match: string[]) => {
      const [, verbatim, color, percent, sign, pixels, digits, suffix] = match;
      if (verbatim) return verbatim;
      if (color) return takeColor(color);
      if (percent)
        return takeAmount({ name: 'px', size: 1, base: 'px' }, +(sign + pixels), +percent);
      if (!element) return takeAmount(plainUnit(suffix), +digits);
      if (name === '@offset' && suffix === '%') return takeAmount(plainUnit(''), +digits / 100);
      const unit = cssUnit(element, name, suffix);
      return suffix === '%' ? takeAmount(unit, 0, +digits) : takeAmount(unit, +digits * unit.size);
    });
  const isCurved = name === 'aspect-ratio' || (name === 'rotate' && numbers.length > 2);
  const needsBrowser = /^-?[a-z]/.test(name) && (isCurved || NOT_BY_NUMBERS.test(text));
  return { shape, numbers, units, needsBrowser };
}

/**
 * Puts numbers back into their shape. With `clamp`, each is wrapped in `calc()`, which the browser
 * rounds and limits to the property's range where it would refuse the bare number.
 */
export function formatValue(
  name: string,
  { shape, numbers, units }: Value,
  clamp?: boolean,
): string {
  let index = 0;
  return shape.replace(SLOT, (slot) => {
    const unit = units[index];
    const parts = numbers.slice(index, (index += slot === COLOR ? 4 : 2));
    if (!unit) {
      const alpha = Math.min(Math.max(parts.pop()!, 0), 1);
      const rgb = parts.map((part) => Math.round(part / (weight(name, alpha) || 1)));
      return `rgba(${rgb.map((part) => Math.min(Math.max(part, 0), 255)).join(', ')}, ${round(alpha)})`;
    }
    const [amount, percent] = [round(parts[0] / unit.size), round(parts[1])];
    const isPercentage = unit.name === '%' && unit.base === 'px';
    const text = amount + (isPercentage ? 'px' : unit.name);
    if (percent && amount) return `calc(${percent}% + ${text})`;
    const single = percent || (isPercentage && !amount) ? percent + '%' : text;
    return clamp ? `calc(${single})` : single;
  });
}

/** The value of the same shape that looks like `none`: zeros, but ones in the filters that multiply. A gradient only loses its colours. */
export function neutralValue({ shape, numbers: own, units }: Value): Value {
  const numbers: number[] = [];
  const isGradient = shape.includes('gradient(');
  for (const [, one, slot] of shape.matchAll(
    /((?:ness|contrast|saturate|opacity)\()?([\ue000\ue001])/g,
  )) {
    if (slot === COLOR) numbers.push(0, 0, 0, 0);
    else if (isGradient) numbers.push(own[numbers.length], own[numbers.length + 1]);
    else if (units[numbers.length]?.name === '%') numbers.push(0, one ? 100 : 0);
    else numbers.push(one ? 1 : 0, 0);
  }
  return { shape, numbers, units };
}

/** Whether two values can be blended number by number. Unless `anyUnits`, a length cannot become an angle. */
export function areAlike(a: Value, b: Value, anyUnits = false): boolean {
  return (
    a.shape === b.shape &&
    a.numbers.length > 0 &&
    (anyUnits || a.units.every((unit, index) => unit?.base === b.units[index]?.base))
  );
}

/** The unit to write between two amounts: the one that they share, or that of the one that is not zero. */
function unitBetween(start: Value, goal: Value, index: number): Unit {
  const [from, to] = [start.units[index]!, goal.units[index]!];
  if (from.name === to.name || !to.base) return from;
  if (from.base !== to.base || !start.numbers[index]) return to;
  return goal.numbers[index] ? plainUnit(to.base) : from;
}

export function blendValues(start: Value, goal: Value, progress: number): Value {
  return {
    shape: goal.shape,
    numbers: start.numbers.map((from, index) => from + (goal.numbers[index] - from) * progress),
    units: goal.units.map((_, index) => unitBetween(start, goal, index)),
  };
}
