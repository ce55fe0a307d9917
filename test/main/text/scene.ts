import { onTestFinished } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { FRAME } from './samples.js';

/** Puts some HTML on the page for one test. `it` is the element with that id. */
export function scene(html: string) {
  const frame = document.body.appendChild(document.createElement('div'));
  frame.style.cssText = FRAME;
  frame.innerHTML = html;
  onTestFinished(() => frame.remove());
  const runtime = manualRuntime('inline', { reducedMotion: 'never' });
  return { frame, it: frame.querySelector<HTMLElement>('#it')!, runtime };
}

export const textsOf = (pieces: readonly Element[]) => pieces.map((piece) => piece.textContent);

export function nodesOf(root: Node, show: number = NodeFilter.SHOW_ALL): Node[] {
  const walker = document.createTreeWalker(root, show);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** Where each grapheme that shows is drawn, measured on the text itself and not on any piece. */
export function lettersOf(root: Element) {
  const range = document.createRange();
  return (nodesOf(root, NodeFilter.SHOW_TEXT) as Text[]).flatMap((node) =>
    [...new Intl.Segmenter().segment(node.data)]
      .filter(({ segment }) => /[^\s\xad]/.test(segment))
      .map(({ segment, index }) => {
        range.setStart(node, index);
        range.setEnd(node, index + segment.length);
        const rects = [...range.getClientRects()].filter(({ width }) => width > 0.02);
        return { letter: segment, rect: rects.findLast(({ y }, at) => !at || y !== rects[0].y)! };
      }),
  );
}
