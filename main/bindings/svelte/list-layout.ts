import type { Scope } from '../../api/types.js';
import { rewoundSnapshots } from '../../features/layout/rewind.js';
import type { Timing } from '../../features/layout/timing.js';
import { ComponentLayout, playLayouts } from '../layouts.js';
import { ListPlaces } from './list-places.js';

/** The layouts that this update has changed. Svelte tells of elements one by one, and only afterwards. */
const changed = /* @__PURE__ */ new Set<ListLayout>();

function playChanged(): void {
  const layouts = [...changed];
  changed.clear();
  const snapshots = rewoundSnapshots(layouts.map((each) => each.takeRects()));
  playLayouts(layouts.map(({ layout }, index) => [layout, snapshots[index]]));
}

/** The lists that one `useLayout` animates. It knows of a list once Svelte has moved one of its elements. */
export class ListLayout {
  readonly layout: ComponentLayout;
  private readonly lists = new Map<Element, ListPlaces>();
  /** What this update has changed: lists, the elements that stay with their old rectangles, and those that come or go. */
  private readonly changedLists = new Set<ListPlaces>();
  private moved = new Map<Element, DOMRect>();
  private readonly turned = new Set<Element>();

  constructor(scope: Scope, timing: Timing) {
    this.layout = new ComponentLayout(scope, timing);
  }

  private noteChange(list: ListPlaces | undefined): void {
    if (!changed.size) queueMicrotask(playChanged);
    changed.add(this);
    if (list) this.changedLists.add(list);
  }

  noteMove(element: Element, from: DOMRect): void {
    const list = element.parentElement;
    if (list && !this.lists.has(list)) this.lists.set(list, new ListPlaces(list));
    if (!this.moved.has(element)) this.moved.set(element, from);
    this.noteChange(this.lists.get(list!));
  }

  readonly noteTurn = (element: Element): void => {
    const list = this.lists.get(element.parentElement!);
    if (!list) return;
    this.turned.add(element);
    this.noteChange(list);
  };

  /** Gives the rectangles that elements had before this update. */
  takeRects(): Map<Element, DOMRect> {
    const { moved, turned, changedLists } = this;
    this.dropRemovedLists();
    for (const list of changedLists) {
      // Svelte makes an element inert while it leaves.
      for (const [child, rect] of list.rectsBefore((child) => child.inert || turned.has(child)))
        if (!moved.has(child)) moved.set(child, rect);
      list.update();
    }
    this.moved = new Map();
    turned.clear();
    changedLists.clear();
    return moved;
  }

  /** Svelte leaves an element in the flow if it is animating when it goes, and moves nothing when it removes that. */
  readonly beforeRemoval = (): (() => void) | undefined => {
    if (this.layout.isQueued || !this.lists.size) return undefined;
    this.dropRemovedLists();
    for (const list of this.lists.keys()) for (const child of list.children) this.layout.add(child);
    this.layout.captureOnce();
    return () => queueMicrotask(() => this.lists.forEach((list) => list.update()));
  };

  private dropRemovedLists(): void {
    for (const [element, list] of this.lists) {
      if (element.isConnected) continue;
      list.stop();
      this.lists.delete(element);
      this.changedLists.delete(list);
    }
  }

  stop(): void {
    for (const list of this.lists.values()) list.stop();
    this.lists.clear();
    this.changedLists.clear();
  }
}
