import { lineageOf } from '../dom/geometry.js';
import type { Styled } from '../dom/style.js';
import { Snapshot } from './capture.js';
import { plus, type Place } from './place.js';

/** What takes an element back to a rectangle: the change of its own place, and that of its content's. */
function wayBack(element: Element, before: DOMRect): [own: Place, content: Place] {
  const now = element.getBoundingClientRect();
  const [x, y] = [before.x - now.x, before.y - now.y];
  const [width, height] = [before.width - now.width, before.height - now.height];
  return [
    [x + width / 2, y + height / 2, width, height],
    [x, y, 0, 0],
  ];
}

/**
 * Makes the snapshots that would have been taken before a change, from the rectangles that groups of elements had.
 * A rectangle must have been measured in this frame, and after any of those elements around it had been moved.
 */
export function rewoundSnapshots(groups: readonly ReadonlyMap<Element, DOMRect>[]): Snapshot[] {
  const ways = new Map(
    groups.flatMap((rects) =>
      [...rects].map(([each, rect]) => [each, wayBack(each, rect)] as const),
    ),
  );
  return groups.map((rects) => {
    const snapshot = new Snapshot(() => [...rects.keys()] as Styled[], false);
    for (const [element, shot] of snapshot.shots) {
      let { place } = shot;
      for (const each of lineageOf(element)) {
        const way = ways.get(each)?.[each === element ? 0 : 1];
        if (place && way) place = plus(place, way);
      }
      snapshot.shots.set(element, { ...shot, place });
    }
    return snapshot;
  });
}
