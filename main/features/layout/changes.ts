// Compares a snapshot with the page as it is now.

import { Spaces, lineageOf } from '../dom/geometry.js';
import type { Styled } from '../dom/style.js';
import { WITH_ID, idOf, scrollOf, type Snapshot } from './capture.js';
import { Ghost } from './exits.js';
import { measure, offsetOf, plus, type Place } from './place.js';
import { successors } from './successors.js';
import { MOMENT_SECONDS } from './timing.js';

/** Where an element was last shown, and how fast that was changing if it was on its way. */
export interface Origin {
  readonly place: Place;
  readonly velocity: Place;
  /** How far that was from its place in the layout. */
  readonly offset: Place;
}

export interface Changes {
  /** The elements that are to move by themselves. */
  readonly tracked: Set<Element>;
  /** Those of them and of their children that had a place. */
  readonly origins: Map<Element, Origin>;
  readonly entered: Styled[];
  readonly gone: [Styled, Place][];
}

const hasBox = (element: Element): boolean => element.getClientRects().length > 0;

/**
 * How far the user has scrolled each ancestor since the snapshot. A scroll that the change itself caused is part of
 * the change: the browser does that at the end of shortened content, and to keep what is on screen still.
 */
function scrolledSince({ scrolls, shots, tracked }: Snapshot): Map<Element, Place> {
  const spaces = new Spaces();
  const scrolled = new Map<Element, Place>();
  for (const [scroller, [left, top]] of scrolls) {
    const [x, y] = scroller.isConnected ? scrollOf(scroller, spaces) : [left, top];
    const isAtEnd =
      y < top && scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop < 1;
    if (Math.hypot(x - left, y - top) > 0.5 && !isAtEnd)
      scrolled.set(scroller, [x - left, y - top, 0, 0]);
  }
  for (const element of scrolled.size ? tracked : []) {
    const { place, scrollers } = shots.get(element)!;
    const [now] = measure(element, spaces);
    const isStill = place && now && plus(now, place, -1).every((change) => Math.abs(change) < 1);
    for (const scroller of isStill ? scrollers : []) scrolled.delete(scroller);
  }
  return scrolled;
}

export function changesSince(snapshot: Snapshot): Changes {
  const { shots, known } = snapshot;
  for (const element of shots.keys()) Ghost.all.get(element)?.check();
  const scrolled = scrolledSince(snapshot);
  const origins = new Map<Element, Origin>();
  for (const [element, { place, scrollers }] of shots) {
    if (!place) continue;
    const offset = offsetOf(element);
    const velocity = plus(offsetOf(element, MOMENT_SECONDS), offset, -1).map(
      (way) => way / MOMENT_SECONDS,
    );
    const shown = scrollers.reduce(
      (at, each) => (scrolled.has(each) ? plus(at, scrolled.get(each)!, -1) : at),
      place,
    );
    origins.set(element, { place: plus(shown, offset), velocity, offset });
  }

  const parents = new Set(
    snapshot.elements.map((element) =>
      snapshot.takesSiblings ? shots.get(element)!.parent : undefined,
    ),
  );
  const beside = [...parents]
    .flatMap((parent) => [...(parent?.children ?? [])])
    .filter((each) => !known.has(each));
  const present = (element: Element): boolean => hasBox(element) && !Ghost.all.has(element);
  const listed = new Set<Element>([...snapshot.tracked, ...snapshot.list(), ...beside]);
  const tracked = new Set([...listed].filter(present));
  const gone = new Set([...snapshot.tracked].filter((each) => origins.has(each) && !hasBox(each)));

  /** The offset is the heir's own, since it decides whether a move of the heir can be left to go on. */
  const inherit = (heir: Element, source: Element): unknown =>
    origins.set(heir, { ...origins.get(source)!, offset: offsetOf(heir) });

  // An element that has come, or whose namesake has gone, goes on from that namesake. One that has gone comes first.
  const byId = new Map(
    [...snapshot.tracked, ...gone]
      .filter((each) => origins.has(each))
      .map((each) => [shots.get(each)!.id, each]),
  );
  const heirs = new Set<Element>();
  for (const heir of snapshot.root?.querySelectorAll(WITH_ID) ?? []) {
    const namesake = byId.get(idOf(heir));
    const isNew = shots.has(heir) ? !shots.get(heir)!.place : !known.has(heir);
    if (!namesake || namesake === heir || !(isNew || gone.has(namesake)) || !present(heir))
      continue;
    inherit(heir, namesake);
    tracked.add(heir);
    heirs.add(heir).add(namesake);
  }
  for (const element of gone) {
    const successor = successors.get(element);
    if (successor && tracked.has(successor)) inherit(successor, element);
  }

  // What has come or gone inside another element does so with it.
  const isOutermost = (all: Set<Element>, element: Element): boolean =>
    !lineageOf(element)
      .slice(1)
      .some((each) => all.has(each));
  const entered = new Set([...tracked].filter((each) => !origins.has(each)));
  return {
    tracked,
    origins,
    entered: [...entered].filter((each) => isOutermost(entered, each)) as Styled[],
    gone: [...gone]
      .filter(
        (each) =>
          !heirs.has(each) && isOutermost(gone, each) && shots.get(each)!.parent?.isConnected,
      )
      .map((each) => [each as Styled, origins.get(each)!.place]),
  };
}
