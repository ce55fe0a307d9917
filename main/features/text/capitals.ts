// Some letters have two capitals, as "ß" has "SS". WebKit counts a range's offsets in the text that it draws, so under
// `text-transform: uppercase` it would give the wrong box for everything after one.

import { computed } from '../dom/style.js';

/** Writes each letter that has several capitals as those capitals. */
export const spellOut = (text: string): string =>
  text.replace(/[^\0-~]/g, (letter) => (letter.toUpperCase()[1] ? letter.toUpperCase() : letter));

/**
 * Calls `read` while the uppercased text in an element is spelled out, and gives it what each changed node held.
 * All nodes change at once, so that the page is laid out once.
 */
export function spelledOut(element: Element, read: (originals: Map<Text, string>) => void): void {
  const originals = new Map<Text, string>();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode() as Text | null);)
    if (
      spellOut(node.data) !== node.data &&
      computed(node.parentElement!, 'text-transform') === 'uppercase'
    )
      originals.set(node, node.data);
  for (const [node, text] of originals) node.data = spellOut(text);
  read(originals);
  for (const [node, text] of originals) node.data = text;
}
