// Tells when something may have moved an element in its page. All who ask share the observers, and are told together.

import { lineageOf, parentOf } from '../dom/geometry.js';

/** Some changes, such as that of a margin, have no observer. So while a page is scrolled it is measured this often. */
const REMEASURE_MS = 250;

export interface Watcher {
  /** Reads the layout. `isStale` says that more than a scroll position may have changed. */
  read(isStale: boolean): void;
  /** Acts on what was read. All reads come first, so that one layout does for them all. */
  write(): void;
}

const watchers = /* @__PURE__ */ new Set<Watcher>();
let observers: ReturnType<typeof startObserving> | undefined;
let measuredAt = 0;

function update(cause?: unknown): void {
  const now = performance.now();
  const isStale =
    (cause as Event | undefined)?.type !== 'scroll' || now - measuredAt > REMEASURE_MS;
  if (isStale) measuredAt = now;
  for (const watcher of watchers) watcher.read(isStale);
  for (const watcher of watchers) watcher.write();
}

function startObserving() {
  const sizes = new ResizeObserver(update);
  const children = new MutationObserver((records) => {
    let hasElements = false;
    for (const { addedNodes, removedNodes } of records) {
      for (const node of [...addedNodes, ...removedNodes]) {
        if (node.nodeType !== 1) continue;
        hasElements = true;
        sizes[node.isConnected ? 'observe' : 'unobserve'](node as Element);
      }
    }
    if (hasElements) update();
  });
  return { sizes, children, parents: new WeakSet<Element>(), listeners: new AbortController() };
}

/**
 * Watches the size of an element, of its ancestors and of all their siblings, and the scrolling of anything around
 * it. It returns what ends that. Where there is no layout, as in jsdom, it does nothing.
 */
export function watch(element: Element, watcher: Watcher): () => void {
  if (!('animate' in element)) return () => {};
  const { sizes, children, parents, listeners } = (observers ??= startObserving());
  const options = { capture: true, passive: true, signal: listeners.signal };
  for (const parent of lineageOf(parentOf(element) ?? element)) {
    if (parents.has(parent)) break;
    parents.add(parent);
    children.observe(parent, { childList: true });
    for (const child of parent.children) sizes.observe(child);
    // A scroll event does not leave its shadow tree.
    parent.getRootNode().addEventListener('scroll', update, options);
  }
  element.ownerDocument.defaultView?.addEventListener('resize', update, options);
  watchers.add(watcher);
  return () => {
    if (!watchers.delete(watcher) || watchers.size) return;
    sizes.disconnect();
    children.disconnect();
    listeners.abort();
    observers = undefined;
  };
}

export const pageOf = ({ ownerDocument }: Node): Element =>
  ownerDocument!.scrollingElement ?? ownerDocument!.documentElement;
