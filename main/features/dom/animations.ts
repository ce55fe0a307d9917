import { computed } from './style.js';

/** Asking this many elements for their animations costs about as much as listing all of a document's. */
const FEW_ELEMENTS = 16;

/** Whether an element's styles give a transition or an animation any time. It is far cheaper than listing them. */
export function hasDuration(element: Element, kind: 'transition' | 'animation'): boolean {
  return /[1-9]/.test(computed(element, `${kind}-duration`));
}

/**
 * Lists elements' animations, for as long as their styles stay as they are. A browser goes through all the
 * animations of a document to list those of one element, so after a few it is asked for them all at once.
 */
export class AnimationLists {
  private asked = 0;
  private readonly byRoot = new Map<Node, Map<Element | null, Animation[]>>();

  /** Lowest first. */
  of(element: Element): Animation[] {
    if (!element.isConnected || ++this.asked <= FEW_ELEMENTS)
      return element.getAnimations?.() ?? [];
    const root = element.getRootNode() as Document | ShadowRoot;
    let lists = this.byRoot.get(root);
    if (!lists) {
      this.byRoot.set(root, (lists = new Map()));
      for (const animation of root.getAnimations?.() ?? []) {
        const { target, pseudoElement } = animation.effect as KeyframeEffect;
        if (!pseudoElement && !lists.get(target)?.push(animation)) lists.set(target, [animation]);
      }
    }
    return lists.get(element) ?? [];
  }
}
