import { apply, armsOf, centerOf, lineageOf, sizeOf, Spaces } from '../dom/geometry.js';
import { computed } from '../dom/style.js';
import { resolve, type Length } from './range.js';
import { pageOf } from './watch.js';

/** A pixel of slack, since scroll offsets are rounded. */
const SLACK = 1;

export interface Sight {
  /** How far something must scroll for the element to be in view. It is 0 or less while it is. */
  readonly distance: number;
  /** The page's offsets between which it is in view, if only the page's vertical scroll keeps it out. */
  readonly range?: [start: number, end: number] | undefined;
  readonly top?: number;
}

/**
 * Says how far an element is from being in view. Its own transform is left out, and so is any ancestor that clips
 * without scrolling, since an entrance often begins out of sight. An amount or a margin that no scrolling could
 * satisfy is met at the end of the scroll. `margins` are top, right, bottom and left.
 */
export function sightOf(element: Element, amount: number, margins: readonly Length[]): Sight {
  if (!element.getClientRects().length) return { distance: Infinity };
  const page = pageOf(element);
  const space = new Spaces().around(element);
  const [plain, transformed] = armsOf(element);
  const shift = apply(space, [transformed[0] - plain[0], transformed[1] - plain[1]]);
  const center = centerOf(element);
  const [width, height] = sizeOf(element);
  const sizes = [
    Math.abs(space.a * width) + Math.abs(space.c * height),
    Math.abs(space.b * width) + Math.abs(space.d * height),
  ];
  const lineage = lineageOf(element);
  const scrollers = lineage
    .slice(1)
    .filter((node) => node !== page && /auto|scroll/.test(computed(node, 'overflow')));
  let distance = -Infinity;
  let range: Sight['range'];
  let isOnlyPage = !lineage.some((node) => /fixed|sticky/.test(computed(node, 'position')));
  for (const scroller of [...scrollers, page]) {
    const isPage = scroller === page;
    const box = scroller.getBoundingClientRect();
    for (const axis of [0, 1]) {
      const [view, content, offset] = axis
        ? [scroller.clientHeight, scroller.scrollHeight, scroller.scrollTop]
        : [scroller.clientWidth, scroller.scrollWidth, scroller.scrollLeft];
      if (!isPage && content <= view) continue;
      const [before, after] = (axis ? [0, 2] : [3, 1]).map((side) =>
        isPage ? resolve(margins[side], view) : 0,
      );
      const size = sizes[axis];
      const edge = center[axis] - shift[axis] - size / 2 - (isPage ? 0 : axis ? box.y : box.x);
      const needed = Math.max(Math.min(amount * size, view + before + after) - SLACK / 2, 0.01);
      let enter = edge + needed - view - after;
      let leave = edge + size - needed + before;
      // What is on screen at an end of the scroll counts as in view there.
      const room = content - view - Math.abs(offset);
      if (axis && edge - room < view) enter = Math.min(enter, room - SLACK);
      if (axis && edge + size + offset > 0) leave = Math.max(leave, SLACK - offset);
      const own = Math.max(enter, -leave);
      distance = Math.max(distance, own);
      if (isPage && axis) range = [offset + enter, offset + leave];
      else isOnlyPage &&= own <= 0;
    }
  }
  return {
    distance,
    range: isOnlyPage ? range : undefined,
    top: center[1] - shift[1] - sizes[1] / 2,
  };
}
