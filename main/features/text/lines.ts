// Holds the line breaks where they were, and makes the pieces for lines.

import { computed, overrideInline } from '../dom/style.js';
import { widthOf } from './boxes.js';
import type { Line } from './flow.js';
import {
  BOX,
  create,
  createSpoken,
  DECORATED,
  NO_SIZE,
  type TakePiece,
  type Undo,
} from './pieces.js';

const CONTROL = 'a,label,[role]:not([role=none]),[tabindex]';

/**
 * A line may break between any two inline blocks, so the start of one could move up to the line before. A strut as
 * long as the line prevents that, and a margin takes its room back. With a percentage in it, it widens no container.
 */
export function holdLine({ first, last, box, isWrapped }: Line, undo: Undo): void {
  // A word that is alone cannot move up, and would go below a strut if its mask were too long for the line.
  if (!isWrapped || (first === last && !first.needsStrut)) return;
  const width = `min(100%,${widthOf(box)})`;
  const strut = create(
    'text',
    '',
    create('text', `${BOX}${NO_SIZE}inline-size:${width}`),
    create('text', `${BOX}${NO_SIZE}margin-inline-end:calc(-1*${width})`),
  );
  strut.ariaHidden = 'true';
  first.node.before(strut);
  undo.push(() => strut.remove());
}

/** A node and its later siblings, as far as `last`. */
function siblingsFrom(node: ChildNode | null, last?: Node): ChildNode[] {
  const siblings = [];
  for (; node; node = node === last ? null : node.nextSibling) siblings.push(node);
  return siblings;
}

/** Moves a node and those after it into a copy of their parent. To the user, the two are still one element. */
function continueInCopy(node: Element, undo: Undo): Element {
  const original = node.parentElement!;
  const copy = original.cloneNode() as HTMLElement;
  if (computed(original, 'box-decoration-break') !== 'clone') {
    const [spelled, declared] = [original.getAttribute('style'), original.style.cssText];
    undo.push(() => {
      // A strict CSP refuses the attribute, but under one it either declares nothing or is spelled as `cssText` is.
      if (declared && declared !== spelled && declared === original.style.cssText)
        original.setAttribute('style', spelled!);
    });
    for (const name of ['margin', 'border', 'padding']) {
      overrideInline(copy, `${name}-inline-start`, '0');
      undo.push(overrideInline(original, `${name}-inline-end`, '0'));
    }
  }
  copy.removeAttribute('id');
  copy.append(...siblingsFrom(node));
  original.after(copy);
  if (original.matches(CONTROL) || !copy.querySelector(':scope>:not([aria-hidden],[role=none])')) {
    // A link stays one link, with all of its name and one stop for the Tab key.
    copy.ariaHidden = 'true';
    if (copy.tabIndex >= 0) copy.tabIndex = -1;
    const spoken = create('text', '');
    for (const each of copy.querySelectorAll<HTMLImageElement>('tw-spoken,[alt],[aria-label]'))
      spoken.append(
        each.matches('tw-spoken') ? each : createSpoken(` ${each.ariaLabel ?? each.alt} `),
      );
    original.append(spoken);
    undo.push(() => spoken.remove());
    // What follows with no space, such as a comma, must be read on the same line, or a space would be put before it.
    const next = copy.nextElementSibling;
    const following = next?.matches('tw-spoken') ? next : next?.querySelector(':scope>tw-spoken');
    if (following) {
      original.after(following);
      undo.push(() => following.remove());
    }
  }
  copy.addEventListener('click', (event) => {
    const control = (event.target as Element).closest(CONTROL);
    if (control !== copy && copy.contains(control)) return;
    event.preventDefault();
    event.stopPropagation();
    original.dispatchEvent(new MouseEvent('click', event));
  });
  undo.push(() => {
    original.append(...copy.childNodes);
    copy.remove();
  });
  return copy;
}

/**
 * Puts a line into a piece of its own. Lines must be taken from the last to the first: then each node is moved
 * once, and an element that is on several lines stays on the first.
 */
export function buildLine(line: Line, index: number, take: TakePiece, undo: Undo): void {
  const { block, decoration } = line.flow;
  let [first, last]: Element[] = [line.first.node, line.last.node];
  // What ends a line must come after its piece, or a space would be dropped and a <br> would break nothing.
  const ending: Node[] = [];
  for (; last.parentNode !== block; last = last.parentElement!) {
    for (const node of siblingsFrom(last.nextSibling)) {
      const partsLines = node.nodeType === 3 && node.nodeValue && line !== line.flow.line;
      if (!partsLines && !/^(br|tw-space)$/i.test(node.nodeName)) continue;
      const standIn = createSpoken((node as Element).ariaHidden ? '' : ' ');
      node.replaceWith(standIn);
      ending.push(node);
      undo.push(() => standIn.replaceWith(node));
    }
  }
  while (first.parentNode !== block) {
    const parent = first.parentElement!;
    first = first.previousElementSibling ? continueInCopy(first, undo) : parent;
    if (last === parent) last = first;
  }
  if (last.nextElementSibling?.matches('tw-spoken')) last = last.nextElementSibling;
  const [piece, outer] = take('lines', index, decoration);
  const holder = create('text', DECORATED, outer);
  last.after(holder, ...ending);
  piece.append(...siblingsFrom(first, last));
  undo.push(() => holder.replaceWith(...piece.childNodes));
}
