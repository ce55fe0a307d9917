// Cuts a text up, and finds where the browser has drawn each part.

import { computed } from '../dom/style.js';
import { boxReader, tighten, touches, union, type Box } from './boxes.js';
import { spellOut } from './capitals.js';
import { charsOf, wordsOf } from './segment.js';

/** A character, some white space, or a word that need not be cut. */
export interface Cell {
  readonly text: string;
  /** It has none if it takes no room, or is not rendered. */
  readonly box: Box | undefined;
}

/** Every range that has not been collected slows each change of the document, so there is only one. */
let sharedRange: Range | undefined;

/**
 * Measures text nodes that follow one another, and returns the cells of each word or white space in them. A word
 * counts as several where a line ends in it, or where its direction changes.
 */
export function measureWords(
  nodes: Text[],
  text: string,
  parent: Element,
  wantsChars: boolean,
): Cell[][] {
  const range = (sharedRange ??= new Range());
  const readBoxes = boxReader(parent);
  const words: Cell[][] = [];
  // WebKit leaves the word spacing out of every box.
  const wordSpacing = Math.abs(parseFloat(computed(parent, 'word-spacing')) || 0);
  const isSpelledOut = nodes.map(({ data }) => data).join('') !== text;
  const lengthOf = (part: string): number => (isSpelledOut ? spellOut(part) : part).length;
  let offset = 0;
  let previous: Box | undefined;

  function locate(at: number): [Text, number] {
    let index = 0;
    while (at > nodes[index].length) at -= nodes[index++].length;
    return [nodes[index], at];
  }
  function boxesAhead(part: string): Box[] {
    range.setStart(...locate(offset));
    range.setEnd(...locate(offset + lengthOf(part)));
    return readBoxes(range);
  }

  const wholes = boxesAhead(text);
  for (const word of wordsOf(text)) {
    const isCut = word.trim() && (wantsChars || boxesAhead(word).length > 1);
    (isCut ? charsOf(word) : [word]).forEach((text, index) => {
      const boxes = boxesAhead(text);
      // The hyphen at the end of a line can also be among the boxes of the letter after it.
      const box = boxes
        .filter(({ middle }) => middle === boxes.at(-1)!.middle)
        .reduce(union, undefined);
      if (box) tighten(box, previous, wholes, index ? 0 : wordSpacing);
      if (!index || (box && previous && !touches(previous, box))) words.push([]);
      words.at(-1)!.push({ text, box });
      previous = box;
      offset += lengthOf(text);
    });
  }
  return words;
}
