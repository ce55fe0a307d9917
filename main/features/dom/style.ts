// Reading and restoring an element's styles.

import { afterPass } from './pass.js';

/** An element with an inline style: HTML, SVG or MathML. */
export type Styled = Element & ElementCSSInlineStyle;

export const isElement = (target: object): target is Styled =>
  (target as Partial<Node>).nodeType === 1 && 'style' in target;

/** Whether an element is laid out as HTML is, which an outermost `<svg>` is too. */
export const hasCssBox = (element: Element): boolean =>
  !(element as Partial<SVGElement>).ownerSVGElement &&
  (element.localName === 'svg' || !('ownerSVGElement' in element));

/** Whether a browser works out the element's styles. It does not for a detached element, and jsdom is no browser. */
export const isLive = (element: Element): boolean => element.isConnected && 'animate' in element;

/** Whether a property's computed style is what the layout made of it, such as pixels for `auto` or `50%`. */
export const dependsOnLayout = (name: string): boolean =>
  /^(transform|width|height|(block|inline)-size|top|right|bottom|left|line-height|(inset|margin|padding|grid-template)-.*|(transform|perspective)-origin)$/.test(
    name,
  );

/** A property's name as a `style` object has it. */
export function camelCase(name: string): string {
  if (name.startsWith('--')) return name;
  return name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

export function keyframeKey(name: string): string {
  return name === 'float' ? 'cssFloat' : camelCase(name.replace(/^-(?=w)/, ''));
}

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

/** The elements that had no `style` attribute before one of their declarations was saved. */
const unstyled = /* @__PURE__ */ new WeakSet<Element>();

/** Returns what puts an inline declaration back, with its priority, or the shorthand that it came from. */
export function saveInline(element: Styled, name: string): () => void {
  const { style } = element;
  // Asking for the attribute has the browser write the whole style out.
  if (!style.length && !element.hasAttribute('style')) unstyled.add(element);
  const hasShorthand = !/^(transform|opacity)$/.test(name);
  // The parts of a shorthand that uses var() have no text of their own.
  for (const [, shorthand] of (hasShorthand ? style.cssText : '').matchAll(
    /([\w-]+): [^;]*var\(/g,
  )) {
    if (
      !style.getPropertyValue(name) &&
      declare(element, shorthand, 'inherit').style.getPropertyValue(name)
    )
      name = shorthand;
  }
  const text = style.getPropertyValue(name);
  const priority = style.getPropertyPriority(name);
  return () => {
    style.setProperty(name, text, priority);
    if (unstyled.has(element) && !element.getAttribute('style')) element.removeAttribute('style');
  };
}

/** Sets an inline declaration, and returns what puts the earlier one back. */
export function overrideInline(
  element: Element,
  name: string,
  text: string,
  priority?: 'important',
): () => void {
  const restore = saveInline(element as Styled, name);
  (element as Styled).style.setProperty(name, text, priority);
  return restore;
}

/** Shows whatever hides an element, until the pass is over. */
function whileShown<T>(element: Element, read: () => T): T {
  const restorers: (() => void)[] = [];
  for (let node: Node | null = element; node; node = node.parentNode ?? (node as ShadowRoot).host) {
    if (node.nodeType !== 1 || computed(node as Element, 'display') !== 'none') continue;
    restorers.push(overrideInline(node as Element, 'display', 'block', 'important'));
  }
  const result = read();
  restorers.forEach(afterPass);
  return result;
}

/** Has an animation at its very start write out what is under it. That works only on an element that has a box. */
function committed(element: Styled, name: string): string {
  if (!element.checkVisibility()) return '';
  const restore = saveInline(element, name);
  const animation = element.animate([{ [keyframeKey(name)]: 'initial' }], 1);
  animation.commitStyles();
  animation.cancel();
  const text = element.style.getPropertyValue(name);
  restore();
  return text;
}

/** A property's value before layout: `auto`, percentages and the functions of a transform are still there. */
export function unresolved(element: Styled, name: string): string {
  if (!dependsOnLayout(name) || !isLive(element)) return computed(element, name);
  if (element.computedStyleMap) return String(element.computedStyleMap().get(name) ?? '');
  // Firefox has no typed styles.
  const text = computed(element, name);
  if (text === 'none') return text;
  const read = (): string => committed(element, name);
  return read() || (name === 'transform' && whileShown(element, read)) || text;
}
