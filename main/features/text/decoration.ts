import { lineageOf } from '../dom/geometry.js';
import { computed } from '../dom/style.js';

/**
 * The declarations that give a piece the underline of the text in `parent`. A decoration is not inherited: it is
 * drawn through the descendants, but not through an inline block, which a piece is.
 */
export function decorationOf(parent: Element): string {
  const source = lineageOf(parent).find(
    (each) =>
      computed(each, 'text-decoration-line') !== 'none' ||
      /inline-/.test(computed(each, 'display')),
  );
  // What is inherited from the parent follows its `:hover` too.
  return ['line', 'style', 'color', 'thickness']
    .map((part) => `text-decoration-${part}`)
    .map((name) => `${name}:${source && source !== parent ? computed(source, name) : 'inherit'};`)
    .join('');
}
