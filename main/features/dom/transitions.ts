import { channelName } from '../../../src/channels.js';
import { elementAdapter } from './adapter.js';
import { inlineText, locate, propertyOf, type Property } from './property.js';

// A CSS transition would play a write that is meant to show at once: the start of a `from`, or, in
// Firefox and WebKit, the values put inline from under an animation.

const written = /* @__PURE__ */ new Set<Property>();

export function skipTransition(property: Property): void {
  written.add(property);
}

/** `skipTransition` by channel ids. A target that is no element is left alone. */
export function skipTransitions(target: object, channels: readonly number[]): void {
  if (!elementAdapter.matches(target)) return;
  for (const channel of channels)
    written.add(propertyOf(target as Element, locate(channelName(channel))[0], true));
}

/** Finding the transitions costs a style pass, so it is done once for all of a task's writes. */
export function dropTransitions(): void {
  if (!written.size) return;
  for (const property of written) {
    if (inlineText(property) !== property.seen) continue;
    for (const animation of property.element.getAnimations?.() ?? []) {
      if ((animation as CSSTransition).transitionProperty === property.name) animation.cancel();
    }
  }
  written.clear();
}
