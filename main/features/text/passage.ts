// Makes the pieces for some text, each as wide as that text was among its neighbours. That keeps the kerning.

import { computed } from '../dom/style.js';
import { union, widthOf, type Box } from './boxes.js';
import { measureWords, type Cell } from './cells.js';
import { decorationOf } from './decoration.js';
import { addItem, startFlow, type Flow, type Line } from './flow.js';
import {
  BOX,
  create,
  createAside,
  createSpoken,
  DECORATED,
  NO_SIZE,
  type TakePiece,
} from './pieces.js';

/** What is gathered while an element is read. The document does not change meanwhile. */
export interface Draft {
  readonly take: TakePiece;
  /** The user's text of each node that is spelled out in capitals while it is measured. */
  readonly originals: ReadonlyMap<Text, string>;
  readonly wantsChars: boolean;
  readonly lines: Line[];
  /** The text nodes of each passage, and what is to be shown in their place. */
  readonly passages: [nodes: Text[], shown: ChildNode[]][];
  /** Hidden elements whose widths change whenever the text's would, as when a font loads. */
  readonly gauges: Element[];
  /** How much text has been read. */
  offset: number;
}

/** Reads a passage: text nodes that follow one another, which the browser lays out as one. */
export function readPassage(draft: Draft, flow: Flow, nodes: Text[], parent: Element): void {
  const text = nodes.map((node) => draft.originals.get(node) ?? node.data).join('');
  const words = measureWords(nodes, text, parent, draft.wantsChars);
  const isShown = words.some(([{ box }]) => box);
  const hasWords = text.trim();
  if (!hasWords && !isShown) return void pass(text);

  const style = (name: string): string => computed(parent, name);
  const isRtl = style('direction') === 'rtl';
  const capitalizes = style('text-transform') === 'capitalize';
  const collapses = style('white-space-collapse') === 'collapse';
  const decoration = decorationOf(parent);
  const mayBeDecorated =
    parent.closest('a') || /under|over|through/.test(style('text-decoration-line') + decoration);
  // In a flex or grid container the pieces must stay one item, as the text was.
  const item = /flex|grid/.test(style('display')) && create('text', DECORATED);
  if (item) flow = startFlow(item, flow.isInset, parent);
  /** It holds the first word, and the text for screen readers, which must not wrap away from that word. */
  const opening = create('text', `${DECORATED}white-space:nowrap`);
  const spoken = new Text();

  function pass(text: string): string {
    draft.offset += text.length;
    flow.tail = flow.tail.slice(-2) + text;
    return text;
  }

  /** Screen readers would read the pieces out one by one, so they get the text in one piece instead. */
  function mute(element: HTMLElement): HTMLElement {
    if (isShown && hasWords) element.ariaHidden = 'true';
    spoken.appendData(element.textContent.replace(/[ \t\n]+/g, ' '));
    return element;
  }

  function take(unit: 'chars' | 'words', box: Box | undefined): HTMLElement[] {
    // Each inline block would otherwise be capitalized as the start of a word.
    const isInWord = capitalizes && /[\p{L}\p{N}]['’]?$/u.test(flow.tail);
    const taken = draft.take(
      unit,
      draft.offset,
      `${decoration}white-space:nowrap;text-align-last:justify;inline-size:${widthOf(box)};text-transform:${isInWord ? 'none' : 'inherit'}`,
    );
    [flow.leaf] = taken;
    return taken;
  }

  function makeWord(cells: Cell[], isBroken: boolean): HTMLElement {
    const box = cells.map(({ box }) => box).reduce(union);
    const [piece, outer] = take('words', box);
    // If its box overflowed with its text, it would go below the strut that holds its line.
    piece.style.maxInlineSize = style('text-wrap-mode') === 'wrap' ? '100%' : '';
    if (draft.wantsChars) {
      const [{ box: first }, second] = cells;
      if (first && second?.box)
        piece.style.direction = second.box.start < first.start ? 'rtl' : 'ltr';
      for (const cell of cells) {
        const [char, charOuter] = take('chars', cell.box);
        char.append(pass(cell.text));
        piece.append(charOuter);
      }
    } else piece.append(pass(cells.map(({ text }) => text).join('')));
    if (isBroken && (style('hyphens') === 'auto' ? /[\p{LC}\xad]$/u : /\xad$/).test(flow.tail))
      flow.leaf!.append(createAside('hyphen', '', '-'));
    let node = mute(create('text', DECORATED, outer));
    if (!opening.firstChild) {
      opening.append(node);
      node = opening;
    }
    addItem(
      draft.lines,
      flow,
      { node, box, offset: draft.offset, needsStrut: node === opening },
      isRtl,
    );
    return node;
  }

  /** A space keeps its kerning, and its share of a justified line. One that can collapse must stay inline. */
  function makeSpace({ text, box }: Cell, endsLine: boolean): HTMLElement {
    const isInline = collapses && /[ \t\n]/.test(text);
    const isSized = box && !endsLine && (isInline || !text.includes('\n'));
    const css = isInline ? `${NO_SIZE}word-spacing:` : `${BOX}white-space:pre;inline-size:`;
    // Such a space has no underline, so the piece before it draws that, and takes it along when it moves.
    if (isSized && mayBeDecorated) {
      const spacing = `white-space:pre;word-spacing:calc(${widthOf(box)} - .25em)`;
      flow.leaf?.append(createAside('underline', spacing, ' '));
    }
    return mute(create('space', isSized ? css + widthOf(box) : '', pass(text)));
  }

  const shown = words.map((cells, index): ChildNode => {
    const [cell] = cells;
    const next = words[index + 1]?.[0];
    const endsLine = !!next?.box && next.box.middle !== cell.box?.middle;
    if (cell.text.trim()) return makeWord(cells, endsLine && !!next.text.trim());
    if (cell.box || (index && next)) return makeSpace(cell, endsLine);
    // A space at an edge that takes no room stays plain text, and is spoken only where it parts two words.
    if (index) flow.trimmed = spoken;
    else if (/\S$/.test(flow.tail)) spoken.data = ' ';
    return new Text(pass(cell.text));
  });
  if (hasWords) {
    const gauge = create('text', 'display:block;inline-size:max-content', text);
    const hidden = 'position:absolute;width:0;height:0;overflow:hidden;visibility:hidden';
    opening.prepend(createAside('gauge', hidden, gauge));
    if (isShown) opening.prepend(createSpoken(spoken));
    draft.gauges.push(gauge);
  }
  if (item) item.append(...shown);
  draft.passages.push([nodes, item ? [item] : shown]);
}
