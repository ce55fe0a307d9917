// Sorts what is in a block into the lines that the browser has made.

import { computed } from '../dom/style.js';
import { isOnNewLine, union, type Box } from './boxes.js';
import { decorationOf } from './decoration.js';
import { createAside } from './pieces.js';

/** A word, or something that is laid out as one, such as an image. */
export interface Item {
  readonly node: HTMLElement;
  /** It has none if it is not rendered. */
  readonly box: Box | undefined;
  /** Where a word ends in all the text that is split. Only a word has it. */
  readonly offset?: number;
  /** Whether it is in an element that does not wrap, which Firefox would let overflow the line before. */
  readonly needsStrut?: boolean;
  isReversed?: boolean;
}

/** The state of the reading of one block. */
export interface Flow {
  readonly block: Element;
  /** The declarations that give a piece the block's underline. */
  readonly decoration: string;
  /** Whether it is inside a button, a float or the like, whose lines are not lines of the text. */
  readonly isInset: boolean;
  readonly isJustified: boolean;
  line?: Line;
  /** The last letters that were read. */
  tail: string;
  /** The innermost piece that holds them. */
  leaf?: Element;
  /** The spoken text whose last space took no room. It needs that space only if the line wraps there. */
  trimmed?: Text;
}

export interface Line {
  readonly flow: Flow;
  readonly first: Item;
  last: Item;
  box: Box | undefined;
  /** Whether it follows another line, with no `<br>` or block between them. */
  readonly isWrapped: boolean;
}

export const startFlow = (block: Element, isInset: boolean, styled = block): Flow => ({
  block,
  isInset,
  tail: '',
  isJustified: computed(styled, 'text-align') === 'justify',
  decoration: decorationOf(styled),
});

export function addItem(lines: Line[], flow: Flow, item: Item, isRtl: boolean): void {
  const { line } = flow;
  const { node, box } = item;
  const last = line?.last;
  if (line) flow.trimmed?.appendData(' ');
  flow.trimmed = undefined;
  if (!line || (box && last?.box && isOnNewLine(last.box, box, isRtl))) {
    // A justified line is exactly full, and rounding must not push its last word off.
    if (flow.isJustified && item.offset) node.style.marginInlineStart = '-.1px';
    lines.push((flow.line = { flow, first: item, last: item, box, isWrapped: !!line }));
  } else {
    line.last = item;
    line.box = union(line.box, box);
    // The browser orders inline blocks as it does punctuation, so words that run the other way must say so.
    if (item.offset && last?.offset && box && last.box && box.start < last.box.start !== isRtl) {
      item.isReversed = true;
      for (const each of [last.node, node])
        each.style.cssText += `unicode-bidi:embed;direction:${isRtl ? 'ltr' : 'rtl'}`;
    }
  }
  // Without a mark, all that lies between two reversed runs would be reversed with them.
  if (last?.isReversed && item.offset && !item.isReversed)
    node.append(createAside('mark', '', isRtl ? '\u200f' : '\u200e'));
}
