// Asking the browser what a value would come to. Unlike an inline style, an animation starts no transition
// and wakes no observer, so that is what carries the value.

import { parseColor, type Rgba } from '../../../src/color.js';
import { cssEasing } from '../../../src/fit/key.js';
import { computed, declare, dependsOnLayout, isLive, keyframeKey } from './style.js';

/** A property of an element, with a value or a point between two. */
export interface Question {
  readonly element: Element;
  readonly name: string;
  readonly start: string;
  readonly end?: string;
  readonly progress?: number;
}

/** Returns what undoes any scrolling that a change of size has forced on the elements or those around them. */
function saveScrolling(elements: readonly Element[]): () => void {
  const seen = new Set<Node>();
  const scrolled: [Element, top: number, left: number][] = [];
  for (const element of elements) {
    for (
      let node: Node | null = element;
      node && !seen.has(node);
      node = node.parentNode ?? (node as ShadowRoot).host
    ) {
      const { scrollTop, scrollLeft } = node as Element;
      seen.add(node);
      if (scrollTop || scrollLeft) scrolled.push([node as Element, scrollTop, scrollLeft]);
    }
  }
  return () => {
    for (const [element, top, left] of scrolled) {
      if (element.scrollTop !== top || element.scrollLeft !== left)
        element.scrollTo({ top, left, behavior: 'instant' });
    }
  };
}

function pose({ element, name, start, end, progress = 0 }: Question): Animation {
  const keyframes = { [keyframeKey(name)]: [start, end ?? start] };
  if (end === undefined) return element.animate(keyframes, 1);
  // Half-way through, this curve is at the progress, which may be beyond 0..1.
  const height = (progress - 0.125) / 0.75;
  const easing = cssEasing([height, height]);
  return element.animate(keyframes, { duration: 2, delay: -1, easing });
}

/** The computed values, with all the questions in force at once, for one layout. The elements must be live. */
export function probeAll(questions: readonly Question[]): string[] {
  const resized = questions.filter(({ name }) => dependsOnLayout(name));
  const restoreScrolling = saveScrolling(resized.map(({ element }) => element));
  const animations = questions.map((question) => (question.start ? pose(question) : undefined));
  const answers = questions.map(({ element, name }) => computed(element, name));
  for (const animation of animations) animation?.cancel();
  restoreScrolling();
  return answers;
}

/** What a property would compute to if the element had this declaration. */
export function probe(element: Element, name: string, text: string): string {
  if (isLive(element)) return probeAll([{ element, name, start: text }])[0];
  const scratch = element.ownerDocument.documentElement.appendChild(declare(element, name, text));
  const result = computed(scratch, name);
  scratch.remove();
  return result;
}

/** Pixels in one of a length unit, as `name` sees it; NaN for what is no length. */
export function pixelsPer(element: Element, unit: string, name?: string): number {
  const property = name === 'font-size' ? name : 'text-indent';
  const text = 100 + unit;
  if (!declare(element, property, text).style.length) return NaN;
  const result = probe(element, property, text);
  if (result.endsWith('px')) return parseFloat(result) / 100;
  // A DOM with no layout, such as jsdom, converts nothing: take a browser's defaults.
  const { innerWidth = NaN, innerHeight = NaN } = element.ownerDocument.defaultView ?? {};
  return { rem: 16, em: 16, vw: innerWidth / 100, vh: innerHeight / 100 }[unit] ?? NaN;
}

/** The colours that are the same on every element, so that a list of elements needs one probe and not one each. */
const fixedColors = /* @__PURE__ */ new Map<string, Rgba>();
const MOST_FIXED_COLORS = 1000;
/** Variables, the current colour and the system's colours. */
const VARYING_COLOR =
  /var\(|current|light-dark|text|canvas|field|button|highlight|mark|accent|selected/i;

/** A colour in any spelling, clipped to sRGB. */
export function toColor(element: Element | undefined, text: string): Readonly<Rgba> | undefined {
  const simple = parseColor(text);
  if (simple || !element) return simple;
  if (VARYING_COLOR.test(text)) return probeColor(element, text);
  if (fixedColors.size > MOST_FIXED_COLORS) fixedColors.clear();
  const color = fixedColors.get(text) ?? probeColor(element, text);
  if (color) fixedColors.set(text, color);
  return color;
}

function probeColor(element: Element, text: string): Rgba | undefined {
  if (!declare(element, 'color', text).style.length) return undefined;
  // No page has a reason to mark `flood-color` as important, which would beat the probe.
  text = probe(element, 'animate' in element ? 'flood-color' : 'color', text);
  if (text.startsWith('rgb')) return parseColor(text);
  // Newer colour spaces compute to themselves, but a mix computes to the space it is made in. It is computed
  // on a detached element, because an animation would turn the result into Oklab again.
  const mix = `color-mix(in srgb,${text},${text})`;
  const [, parts] =
    /^color\(srgb (.*)\)$/.exec(probe(declare(element, 'color', mix), 'color', mix)) ?? [];
  const [r, g, b, alpha = 1] = parts?.split(/[ /]+/).map(Number) ?? [];
  return parseColor(`rgb(${255 * r} ${255 * g} ${255 * b} / ${alpha})`);
}
