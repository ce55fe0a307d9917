import { Spaces, apply, lineageOf, parentOf } from '../dom/geometry.js';
import { computed, type Styled } from '../dom/style.js';
import { checkElements } from '../common/inside.js';
import { measure, moves, offsetOf, plus, type Place } from './place.js';

const WHERE = 'captureLayout';
export const WITH_ID = '[data-layout-id]';
export const idOf = (element: Element): string | null => element.getAttribute('data-layout-id');

/**
 * Where some elements were, for `animateLayout`.
 * @example const before: LayoutSnapshot = captureLayout(list.children);
 */
export interface LayoutSnapshot {
  /** The elements that were given. */
  readonly elements: readonly Element[];
}

/** What was seen of one element. */
export interface Shot {
  /** Where the layout had it, without the offset of any move. It is absent if the element had no box. */
  readonly place: Place | undefined;
  readonly parent: Element | undefined;
  readonly id: string | null;
  /** Those that it scrolls with. */
  readonly scrollers: readonly Element[];
  readonly display: string;
}

export class Snapshot implements LayoutSnapshot {
  readonly elements: readonly Styled[];
  /** The elements that are to move by themselves. */
  readonly tracked = new Set<Element>();
  /** Those, and their children, which must be held in shape. */
  readonly shots = new Map<Element, Shot>();
  /** The scroll offsets of their ancestors, in screen pixels. */
  readonly scrolls = new Map<Element, readonly number[]>();
  /** What was beside them, or had a layout id. Anything else there afterwards is new. */
  readonly known = new Set<Element>();

  /** `list` gives the elements, and is asked again after the change. With `takesSiblings`, new ones beside them count too. */
  constructor(
    readonly list: () => Styled[],
    readonly takesSiblings: boolean,
  ) {
    const { tracked, known } = this;
    const spaces = new Spaces();
    this.elements = list();
    for (const element of this.elements) {
      // An ancestor that is on its way must start again with what is inside it.
      for (const each of lineageOf(element))
        if (each === element || moves.get(each)?.isTracked) tracked.add(each);
      for (const each of element.querySelectorAll(WITH_ID)) tracked.add(each);
    }
    for (const parent of new Set(this.elements.map(({ parentNode }) => parentNode)))
      for (const child of parent?.children ?? []) known.add(child);
    for (const each of this.root?.querySelectorAll(WITH_ID) ?? []) known.add(each);
    for (const element of tracked)
      for (const each of [element, ...element.children]) this.shoot(each, spaces);
  }

  get root(): ParentNode | undefined {
    return this.elements[0]?.ownerDocument ?? globalThis.document;
  }

  private shoot(element: Element, spaces: Spaces): Shot {
    const parent = parentOf(element);
    const [shown] = measure(element, spaces);
    const shot = this.shots.get(element) ?? {
      place: shown && plus(shown, offsetOf(element), -1),
      parent,
      id: idOf(element),
      scrollers: this.scrollersOf(element, spaces),
      display: computed(element, 'display'),
    };
    this.shots.set(element, shot);
    return shot;
  }

  private readonly around = new Map<Element, Element[]>();

  private scrollersOf(element: Element, spaces: Spaces): Element[] {
    const parent = parentOf(element);
    if (!parent || computed(element, 'position') === 'fixed') return [];
    if (!this.around.has(parent)) {
      this.around.set(parent, [parent, ...this.scrollersOf(parent, spaces)]);
      this.scrolls.set(parent, scrollOf(parent, spaces));
    }
    return this.around.get(parent)!;
  }
}

export const scrollOf = (element: Element, spaces: Spaces): readonly number[] =>
  apply(spaces.inside(element), [element.scrollLeft, element.scrollTop]);

/**
 * Notes where elements are on screen, before a change that `animateLayout` is to show.
 * @param elements An element, a list of them, or a selector.
 * @example
 * const before = captureLayout(list.children);
 * list.prepend(list.lastElementChild!);
 * animateLayout(runtime, before);
 */
export function captureLayout(elements: Element | Iterable<Element> | string): LayoutSnapshot {
  const list = (): Styled[] =>
    checkElements(
      WHERE,
      'elements',
      typeof elements === 'string' ? document.querySelectorAll(elements) : elements,
    );
  return new Snapshot(list, true);
}
