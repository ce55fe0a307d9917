import { channelName } from '../../../src/channels.js';
import { AnimationLists, hasDuration } from './animations.js';
import { isCss } from './inline.js';
import { propertyAt } from './properties.js';
import type { Property } from './property.js';
import { isElement } from './style.js';

// A CSS transition would play a write that is meant to show at once: the start of a `from`, or, in
// Firefox and WebKit, the values put inline from under an animation.

const written = /* @__PURE__ */ new Set<Property>();

export function skipTransition(property: Property): void {
  if (isCss(property.name)) written.add(property);
}

/** `skipTransition` by channel ids. A target that is no element is left alone. */
export function skipTransitions(target: object, channels: readonly number[]): void {
  if (!isElement(target)) return;
  for (const channel of channels) skipTransition(propertyAt(target, channelName(channel), true));
}

/** Finding the transitions costs a style pass, so it is done once for all of a task's writes. */
export function dropTransitions(): void {
  if (!written.size) return;
  const suspects = [...written].filter(
    ({ target, inline, seen }) => inline === seen && hasDuration(target as Element, 'transition'),
  );
  written.clear();
  const lists = new AnimationLists();
  for (const { target, name } of suspects) {
    for (const animation of lists.of(target as Element))
      if ((animation as CSSTransition).transitionProperty === name) animation.cancel();
  }
}
