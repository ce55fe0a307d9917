// The page's own CSS transitions and animations, which cover the values of the style sheets while they last.

import type { Kernel } from '../../kernel/seams.js';
import { AnimationLists, hasDuration } from './animations.js';
import { isCss } from './inline.js';
import { pass } from './pass.js';
import type { Property } from './property.js';
import { computed, isLive, keyframeKey, unresolved, type Styled } from './style.js';

const keepsEnd = ({ effect }: Animation): boolean =>
  /forwards|both/.test(effect!.getTiming().fill!);

const keyframesOf = ({ effect }: Animation): ComputedKeyframe[] =>
  (effect as KeyframeEffect).getKeyframes();

/** A task that makes more calls than this goes on with the lists it has, and misses a CSS motion that begins later in it. */
const MOST_FRESH_LISTS = 256;

let latest: { lists: AnimationLists; pass: object | undefined; count: number } | undefined;

/** Styles may change between two calls, so each has lists of its own. */
function currentLists(): AnimationLists {
  if (!latest) void Promise.resolve().then(() => (latest = undefined));
  if (!latest || ((!pass || pass !== latest.pass) && latest.count < MOST_FRESH_LISTS))
    latest = { lists: new AnimationLists(), pass, count: (latest?.count ?? 0) + 1 };
  return latest.lists;
}

/** The CSS transitions and animations of one property, lowest first. */
function cssMotionsOf(element: Element, name: string): Animation[] {
  return currentLists()
    .of(element)
    .filter((animation) => 'animationName' in animation || 'transitionProperty' in animation)
    .filter((animation) => keyframesOf(animation).some((frame) => keyframeKey(name) in frame));
}

/** Takes a CSS animation to a time at which it has no effect, and returns what takes it back. */
function setAside(animation: Animation): () => void {
  const { currentTime, startTime, effect } = animation;
  const { endTime, delay } = effect!.getComputedTiming();
  animation.currentTime = endTime === Infinity ? delay! - 1 : +endTime! + 1;
  return () => {
    if (startTime === null) animation.currentTime = currentTime;
    else animation.startTime = startTime;
  };
}

/** The `unresolved` value that will be there once CSS has stopped moving a property, if it is moving it now. */
export function atRest(element: Styled, name: string): string | undefined {
  if (!isLive(element)) return undefined;
  if (!hasDuration(element, 'animation') && !hasDuration(element, 'transition')) return undefined;
  const motions = cssMotionsOf(element, name);
  if (!motions.length || motions.some(keepsEnd)) return undefined;
  if ('transitionProperty' in motions[0])
    return String(keyframesOf(motions[0]).at(-1)![keyframeKey(name)]);
  const restorers = motions.map(setAside);
  const text = unresolved(element, name);
  for (const restore of restorers) restore();
  return text;
}

/** Warns, once for each animation and property, where a CSS animation that has ended hides every inline value. */
export function warnIfCovered({ warned }: Kernel, { target, name }: Property): void {
  const element = target as Element;
  if (
    !isCss(name) ||
    !isLive(element) ||
    !/forwards|both/.test(computed(element, 'animation-fill-mode'))
  )
    return;
  for (const { animationName } of cssMotionsOf(element, name).filter(keepsEnd) as CSSAnimation[]) {
    if (warned.has(`${animationName} ${name}`)) continue;
    warned.add(`${animationName} ${name}`);
    console.warn(
      `run: the CSS animation "${animationName}" keeps "${name}" on its last keyframe, which hides what a run ` +
        'leaves there. Give it "animation-fill-mode: backwards", or remove it when it has ended.',
    );
  }
}
