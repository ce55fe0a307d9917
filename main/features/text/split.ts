// Keeps one element split, whatever happens to its width, its fonts or its text.

import { lineageOf } from '../dom/geometry.js';
import { computed } from '../dom/style.js';
import { untransformed } from './boxes.js';
import { spelledOut } from './capitals.js';
import { buildLine, holdLine } from './lines.js';
import type { Draft } from './passage.js';
import { pieceTaker, type Undo, type Unit } from './pieces.js';
import { readChildren } from './read.js';

/** The stages of splitting an element afresh. Those that read the layout alternate with those that change it. */
type Stages = readonly (() => void)[];

/** The splits whose sizes have changed since the last frame, each with what says whether that matters. */
const resized = /* @__PURE__ */ new Map<Stages, () => boolean>();

/** All the splits go through each stage together, so the page is laid out twice however many they are. */
function perform(splits: Stages[]): void {
  const focused = document.activeElement as HTMLElement | null;
  splits[0]?.forEach((_, stage) => splits.forEach((stages) => stages[stage]()));
  // A link that is moved into a line, or out of one, loses the focus.
  if (document.activeElement === document.body) focused?.focus({ preventScroll: true });
}

function performResized(): void {
  const stale = [...resized].filter(([, isStale]) => isStale()).map(([stages]) => stages);
  resized.clear();
  perform(stale);
}

/**
 * Returns what splits an element and keeps it so, and what undoes that. `onChange` is given the pieces after each
 * split, with an outline that differs between two splits if their pieces do, or the words on their lines.
 */
export function splitter(
  element: Element,
  units: Unit[],
  mask: Unit | undefined,
  onChange: (pieces: Map<string, HTMLElement>, outline: string) => void,
): [start: () => void, stop: () => void] {
  const undo: Undo = [];
  /** The text that each of the user's text nodes had, unless the user has written to it since. */
  const emptied = new Map<Node, string>();
  let pieces = new Map<string, HTMLElement>();
  let draft: Draft;

  /** Returns whether the user has changed the content. What is done to the pieces themselves does not count. */
  function noteEdits(records: MutationRecord[]): boolean {
    for (const { target } of records) emptied.delete(target);
    return records.some(
      ({ target }) =>
        !(target.nodeType === 3 ? target.parentElement : (target as Element))?.matches(
          'tw-text,tw-word,tw-char,tw-mask',
        ),
    );
  }

  function restore(): void {
    while (undo.length) undo.pop()!();
    // Chromium capitalizes a text that was empty as if a word began with it, until it is written once more.
    for (const extra of [' ', '']) {
      computed(element, 'color');
      for (const [node, text] of emptied) node.nodeValue = text + extra;
    }
    emptied.clear();
  }

  function read(): void {
    const earlier = pieces;
    pieces = new Map();
    const take = pieceTaker(earlier, pieces, mask);
    spelledOut(element, (originals) => {
      draft = {
        take,
        originals,
        wantsChars: units.includes('chars'),
        lines: [],
        passages: [],
        gauges: [],
        offset: 0,
      };
      untransformed(element, () => readChildren(draft, element));
    });
  }

  function write(): void {
    // The user's text nodes stay where they are, empty, since a framework may write to them or remove them.
    for (const [nodes, shown] of draft.passages) {
      for (const node of nodes) {
        emptied.set(node, node.data);
        node.data = '';
      }
      nodes.at(-1)!.after(...shown);
      undo.push(() => shown.forEach((node) => node.remove()));
    }
    for (let index = draft.lines.length; index--;) {
      const line = draft.lines[index];
      if (units.includes('lines') && !line.flow.isInset) buildLine(line, index, draft.take, undo);
      else holdLine(line, undo);
    }
  }

  function watch(): void {
    const watched = [...lineageOf(element), ...draft.gauges];
    const readWidths = (): string => watched.map((each) => computed(each, 'inline-size')).join();
    const widths = readWidths();
    // Text that has been hidden keeps its pieces as they are.
    const isStale = (): boolean =>
      widths !== readWidths() && draft.gauges.some((gauge) => gauge.clientHeight);
    const edits = new MutationObserver((records) => noteEdits(records) && perform([stages]));
    edits.observe(element, { subtree: true, childList: true, characterData: true });
    // A split in the observer's own callback could change a height, which the browser reports as an error.
    const sizes =
      'animate' in element
        ? new ResizeObserver(() => {
            if (!resized.size) requestAnimationFrame(performResized);
            resized.set(stages, isStale);
          })
        : undefined;
    for (const each of watched) sizes?.observe(each);
    undo.push(() => {
      noteEdits(edits.takeRecords());
      edits.disconnect();
      sizes?.disconnect();
      resized.delete(stages);
    });
  }

  function tell(): void {
    const ends = units.includes('lines') ? draft.lines.map(({ last }) => last.offset) : [];
    // Another split's callback may have stopped this one.
    if (undo.length) onChange(pieces, [...pieces.keys(), ...ends, element.textContent].join());
  }

  const stages = [restore, read, write, watch, tell];
  return [() => perform([stages]), () => perform([[restore]])];
}
