// What the text of a transform channel or of opacity comes to, in pixels, degrees or a plain number.

import { pixelsPer, probe } from './probe.js';
import { isExpression, parseTerms, type Terms } from './spelling.js';
import { computed, declare, hasCssBox } from './style.js';
import { DEGREES, NUMBER } from './value.js';

/** The size of an element's own box along x (0) or y (1). */
export function boxSize(element: Element, axis: number): number {
  const side = axis ? 'height' : 'width';
  if (!hasCssBox(element)) return (element as Partial<SVGGraphicsElement>).getBBox?.()[side] ?? 0;
  const size =
    (element as Partial<HTMLElement>)[axis ? 'offsetHeight' : 'offsetWidth'] ??
    element[axis ? 'clientHeight' : 'clientWidth'];
  // A hidden element has no box. Any size will do for it, since what is written is the percentage.
  return size || Number(/^([\d.]+)px$/.exec(computed(element, side))?.[1]) || 100;
}

/** Whether CSS takes a percentage in the element's transform to be of its own box, and not of the view box. */
export function isOwnReference(element: Element): boolean {
  return hasCssBox(element) || !/^(view-box|)$/.test(computed(element, 'transform-box'));
}

function referenceSize(element: Element, axis: number): number {
  if (isOwnReference(element)) return boxSize(element, axis) || 100;
  const view = (element as SVGElement).ownerSVGElement!;
  return view.viewBox?.baseVal?.[axis ? 'height' : 'width'] || boxSize(view, axis);
}

function measureExpression(element: Element, text: string, base: string, axis: number): number {
  const [, variable, fallback = ''] = /^var\(\s*(--[^\s,)]+)\s*(?:,(.*))?\)$/i.exec(text) ?? [];
  if (variable) {
    const value = computed(element, variable) || fallback.trim();
    // CSS takes no bare number for a length or an angle.
    return value ? measure(element, parseTerms(value, +value ? '' : base), base, axis) : NaN;
  }
  const property = { px: 'text-indent', deg: 'rotate' }[base] ?? 'scale';
  const inPixels = `calc(${text})`.replace(
    new RegExp(`(${NUMBER})%`, 'g'),
    (whole, amount: string) =>
      base === 'px' ? `${(+amount * referenceSize(element, axis)) / 100}px` : whole,
  );
  const isMissing = ([, name]: RegExpExecArray): boolean => !computed(element, name);
  if ([...text.matchAll(/var\(\s*(--[^\s,)]+)\s*\)/g)].some(isMissing)) return NaN;
  if (!declare(element, property, inPixels).style.length) return NaN;
  return parseFloat(probe(element, property, inPixels));
}

function sizeOf(element: Element, unit: string, base: string, axis: number): number {
  if (unit === base) return 1;
  if (isExpression(unit)) return measureExpression(element, unit, base, axis);
  if (base === 'deg') return (Object.hasOwn(DEGREES, unit) && DEGREES[unit]) || NaN;
  if (unit === '%') return !base ? 0.01 : axis < 2 ? referenceSize(element, axis) / 100 : NaN;
  // A frame that has no size yet is like a box that has none.
  const size = base && unit ? pixelsPer(element, unit) : NaN;
  return size === 0 ? 1 : size;
}

/** The sum of some terms in the `base` unit, or NaN if one of them is of another kind. */
export function measure(element: Element, terms: Terms, base: string, axis: number): number {
  let sum = 0;
  for (const [unit, amount] of terms) sum += amount * sizeOf(element, unit, base, axis);
  return sum;
}
