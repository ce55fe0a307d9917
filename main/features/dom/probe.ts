import { pass } from './pass.js';

/** An element with an inline style: HTML, SVG or MathML. */
export type Styled = Element & ElementCSSInlineStyle;

/** A property's computed value. The element's own window is asked, since it may be in a frame. */
export const computed = (element: Element, name: string): string =>
  (element.ownerDocument.defaultView ?? globalThis)
    .getComputedStyle(element)
    .getPropertyValue(name)
    .trim();

/** A detached element with one declaration. Its style is empty if the browser refuses the text. */
export function declare(element: Element, name: string, text: string): HTMLElement {
  const scratch = element.ownerDocument.createElementNS('http://www.w3.org/1999/xhtml', 'i');
  scratch.style.setProperty(name, text);
  return scratch;
}

/** Returns what puts an inline declaration back, with its priority, or the shorthand that it came from. */
export function saveInline(element: Styled, name: string): () => void {
  const { style } = element;
  // The parts of a shorthand that uses var() have no text of their own.
  for (const [, shorthand] of style.cssText.matchAll(/([\w-]+): [^;]*var\(/g)) {
    if (
      !style.getPropertyValue(name) &&
      declare(element, shorthand, 'inherit').style.getPropertyValue(name)
    )
      name = shorthand;
  }
  const text = style.getPropertyValue(name);
  const priority = style.getPropertyPriority(name);
  return () => style.setProperty(name, text, priority);
}

/** Measures an element, showing for that moment whatever hides it. */
export function whileShown<T>(element: Element, measure: () => T): T {
  const restorers: (() => void)[] = [];
  let node: Node | null = element.checkVisibility?.() === false ? element : null;
  for (; node; node = node.parentNode ?? (node as ShadowRoot).host) {
    if (node.nodeType !== 1 || computed(node as Element, 'display') !== 'none') continue;
    restorers.push(saveInline(node as Styled, 'display'));
    (node as Styled).style.setProperty('display', 'block', 'important');
  }
  const measured = measure();
  if (pass) pass.afterwards.push(...restorers);
  else for (const restore of restorers) restore();
  return measured;
}

/** What `read` would compute to if the element had this declaration. */
export function probe(element: Element, name: string, text: string, read = name): string {
  let undo: () => void;
  if (element.isConnected && 'animate' in element) {
    // Unlike an inline style, an animation starts no transition and wakes no observer.
    const key = name.replace(/(?<=\w)-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const animation = element.animate({ [key]: [text, text] }, { fill: 'both' });
    undo = () => animation.cancel();
  } else {
    const root = element.ownerDocument.documentElement;
    element = root.appendChild(declare(element, name, text));
    undo = () => element.remove();
  }
  const result = computed(element, read);
  undo();
  return result;
}

/** Pixels in one of a length unit, as `name` sees it; NaN for what is no length. */
export function pixelsPer(element: Element, unit: string, name: string): number {
  const property = name === 'font-size' ? name : 'text-indent';
  const text = 100 + unit;
  if (!declare(element, property, text).style.length) return NaN;
  const result = probe(element, property, text);
  if (result.endsWith('px')) return parseFloat(result) / 100;
  // A DOM with no layout, such as jsdom, converts nothing: take a browser's defaults.
  const { innerWidth = NaN, innerHeight = NaN } = element.ownerDocument.defaultView ?? {};
  return { rem: 16, em: 16, vw: innerWidth / 100, vh: innerHeight / 100 }[unit] ?? NaN;
}

/** Red, green and blue in 0..255 and alpha in 0..1, of a colour in any spelling. */
export function toColor(element: Element, text: string): number[] | undefined {
  if (!/^rgba?\([\d., ]+\)$/.test(text)) {
    if (!declare(element, 'color', text).style.length) return undefined;
    text = probe(element, 'outline-color', text);
    // Newer colour spaces compute to themselves, but a mix computes to the space it is made in.
    if (!text.startsWith('rgb')) {
      const mix = `color-mix(in srgb,${text},${text})`;
      // The mix is computed on a detached element, because an animation would turn the result into Oklab again.
      text = probe(declare(element, 'color', mix), 'color', mix);
    }
  }
  const scale = text.startsWith('color(srgb ') ? 255 : text.startsWith('rgb') ? 1 : 0;
  const [r, g, b, alpha = 1] = text.match(/-?[\d.]+(e-?\d+)?/g)?.map(Number) ?? [];
  return scale && b! + alpha + r! + g! > -Infinity
    ? [...[r!, g!, b!].map((part) => Math.min(Math.max(part * scale, 0), 255)), alpha]
    : undefined;
}
