import { Spaces, lineageOf, parentOf } from '../dom/geometry.js';
import { computed } from '../dom/style.js';
import type { Origin } from './changes.js';
import { measure, moves, plus } from './place.js';
import { Mover } from './mover.js';
import type { Timing } from './timing.js';

/** An element whose way has changed by less than this many pixels is left to go on. */
const UNCHANGED = 0.75;

/** Takes the moves of some elements and of their children off the screen, and returns what puts them back. */
export function suspendMoves(elements: Iterable<Element>): () => void {
  const effects = [
    ...new Set([...elements].flatMap((element) => [element, ...element.children])),
  ].flatMap((element) =>
    (moves.get(element)?.animations ?? []).map(
      ({ effect }) => [effect as KeyframeEffect, element] as const,
    ),
  );
  for (const [effect] of effects) effect.target = null;
  return () => effects.forEach(([effect, element]) => (effect.target = element));
}

/**
 * Makes a mover for each tracked element, and for the children that must be held in shape. Those inside one another
 * move as a whole, so all of them are left out if none has changed. No move may be on screen.
 */
export function planMovers(
  tracked: ReadonlyMap<Element, Timing>,
  origins: ReadonlyMap<Element, Origin>,
): Mover[] {
  const spaces = new Spaces();
  const movers = new Map<Element, Mover>();
  const changedRoots = new Set<Mover>();
  const rootOf = (mover: Mover): Mover => (mover.outer ? rootOf(mover.outer) : mover);

  function add(element: Element, timing: Timing): void {
    const [place, size] = movers.has(element) ? [] : measure(element, spaces);
    const isInline =
      computed(element, 'display') === 'inline' &&
      !element.matches('img, video, canvas, svg, iframe');
    if (!place || !size || isInline || (element as SVGElement).ownerSVGElement) return;
    const mover = new Mover(
      element,
      place,
      size,
      tracked.get(element) ?? timing,
      tracked.has(element),
      spaces,
    );
    mover.outer = movers.get(lineageOf(parentOf(element)).find((each) => movers.has(each))!);
    const origin = origins.get(element);
    mover.aim(origin);
    movers.set(element, mover);
    const isChanged =
      origin && plus(mover.start, origin.offset, -1).some((way) => Math.abs(way) > UNCHANGED);
    if (isChanged) changedRoots.add(rootOf(mover));
    for (const child of mover.isTracked ? element.children : [])
      if (mover.scales || moves.has(child)) add(child, mover.timing);
  }

  const byDepth = [...tracked].map(
    ([element, timing]) => [lineageOf(element).length, element, timing] as const,
  );
  for (const [, element, timing] of byDepth.sort(([a], [b]) => a - b)) add(element, timing);
  return [...movers.values()].filter((mover) => changedRoots.has(rootOf(mover)));
}

/** Makes the movers' animations. Reads and writes take turns, so that many elements cost no more layouts than one. */
export function playMovers(movers: readonly Mover[]): void {
  const resized = movers.filter((mover) => mover.isResized && !mover.scales);
  for (const play of resized.map((mover) => mover.planSize())) play();
  const spaces = new Spaces();
  for (const mover of resized.length ? movers : [])
    mover.shift = plus(measure(mover.element, spaces)[0] ?? mover.place, mover.place, -1);
  for (const play of movers.map((mover) => mover.planMove())) play();
}
