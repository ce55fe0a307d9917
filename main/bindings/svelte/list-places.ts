import { Spaces, apply, type Vector } from '../../features/dom/geometry.js';

/** Where the layout has a child in its list, whatever its transforms and the scroll. It is NaN for a shape of an SVG. */
function placeOf(child: HTMLElement, list: HTMLElement): Vector {
  const [left, top] = child.offsetParent === list ? [0, 0] : [list.offsetLeft, list.offsetTop];
  return [child.offsetLeft - left, child.offsetTop - top];
}

/**
 * Remembers where a list's children are. Svelte says where an element was only if it stays, and gives no moment
 * before a change in which to measure those that are leaving or coming back.
 */
export class ListPlaces {
  private readonly places = new WeakMap<Element, Vector>();
  /** Between two changes of the list, places follow sizes. */
  private readonly sizes = globalThis.ResizeObserver && new ResizeObserver(() => this.measure());

  constructor(private readonly list: HTMLElement) {}

  private get children(): HTMLElement[] {
    return [...this.list.children] as HTMLElement[];
  }

  private measure(): void {
    for (const child of this.children) this.places.set(child, placeOf(child, this.list));
  }

  /** The rectangles that some children would have now, if they were where they were last seen. Unmoved ones are left out. */
  rectsBefore(isWanted: (child: HTMLElement) => boolean): [Element, DOMRect][] {
    const space = new Spaces().inside(this.list);
    return this.children.filter(isWanted).flatMap((child): [Element, DOMRect][] => {
      const now = placeOf(child, this.list);
      const [left, top] = this.places.get(child) ?? now;
      const [x, y] = apply(space, [left - now[0], top - now[1]]);
      // Offsets are rounded to whole pixels.
      if (!(Math.hypot(x, y) > 1.5)) return [];
      const rect = child.getBoundingClientRect();
      return [[child, new DOMRect(rect.x + x, rect.y + y, rect.width, rect.height)]];
    });
  }

  /** Call it after each change of the list. */
  update(): void {
    this.stop();
    this.measure();
    for (const each of [this.list, ...this.children]) this.sizes?.observe(each);
  }

  stop(): void {
    this.sizes?.disconnect();
  }
}
