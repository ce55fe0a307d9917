import type { Playback } from 'tickwright';
import { expect, onTestFinished } from 'vitest';

export function box(style = '') {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = `position: absolute; width: 20px; height: 20px; background: teal; ${style}`;
  onTestFinished(() => element.remove());
  return element;
}

/** The transform that the browser is showing. */
export const matrixOf = (element: Element) => new DOMMatrix(getComputedStyle(element).transform);

export const effectOf = (animation: Animation) => animation.effect as KeyframeEffect;

export const animationsOf = (element: Element, property = 'transform') =>
  element.getAnimations().filter((animation) => property in effectOf(animation).getKeyframes()[0]);

/** Waits until a run is on the compositor, and returns the one animation of that property. */
export async function handedOver(playback: Playback, element: Element, property = 'transform') {
  await playback.ready;
  expect([playback.route, playback.routeReason]).toEqual(['compositor', undefined]);
  const animations = animationsOf(element, property);
  expect(animations).toHaveLength(1);
  return animations[0];
}

/** What an animation shows at a time of the document, found on a copy so that it is not disturbed. */
export function viewer(animation: Animation) {
  const start = animation.startTime as number;
  const { playbackRate } = animation;
  const element = box();
  const effect = effectOf(animation);
  const copy = element.animate(effect.getKeyframes() as Keyframe[], effect.getTiming());
  copy.pause();
  return (time: number) => {
    copy.currentTime = (time - start) * playbackRate;
    return { matrix: matrixOf(element), opacity: Number(getComputedStyle(element).opacity) };
  };
}
