// Svelte gives a transition no way to say that it is over. It times one by two Web Animations on the element, one
// for the delay and then one for the duration, and acts on their `finish` events. So the first is skipped, and the
// second is paused until the run has ended. Where they are not found, the transition lasts for `seconds`.

import type { TransitionConfig } from 'svelte/transition';

/** A transition's first animation is known by its delay, which is a few of these steps: too short to be seen. */
const MARK_STEP_MS = 0.125;
const MARK_COUNT = 32;
const lastMarks = /* @__PURE__ */ new WeakMap<Element, number>();

/** An element that comes and goes in one task has several transitions waiting, which must be told apart. */
function nextMark(element: Element): number {
  const steps = ((lastMarks.get(element) ?? 0) % MARK_COUNT) + 1;
  lastMarks.set(element, steps);
  return steps * MARK_STEP_MS;
}

/** Svelte is told at once: `finish()` would wait for a frame, which a hidden page or a test clock need not have. */
function end(animation: Animation): void {
  animation.dispatchEvent(new Event('finish'));
  animation.onfinish = null;
}

const animationsOf = (element: Element): Animation[] => element.getAnimations?.() ?? [];

function takeOver(element: Element, mark: number): Animation | undefined {
  const before = animationsOf(element);
  const delay = before.findLast(({ effect }) => effect?.getTiming().duration === mark);
  if (!delay) return undefined;
  end(delay);
  const timer = animationsOf(element).findLast((each) => each.onfinish && !before.includes(each));
  timer?.pause();
  return timer;
}

export interface Hold {
  /** How long the run is expected to take. */
  readonly seconds: number;
  /** Resolves when the transition is to end. */
  readonly over: Promise<unknown>;
  /** Is given what ends the transition, to call at once. */
  readonly ending?: (end: () => void) => void;
  /** Called if Svelte has destroyed the element, during the transition or at its end. */
  readonly destroyed: () => void;
}

/** Returns a transition that changes no style, and lasts as long as a run does on its own clock. */
export function holdTransition(element: Element, hold: Hold): TransitionConfig {
  const { seconds, over, ending = (call) => call(), destroyed } = hold;
  const mark = nextMark(element);

  function check(): void {
    if (!element.isConnected) destroyed();
  }

  function begin(): void {
    const timer = takeOver(element, mark);
    if (!timer) return check();
    // Svelte cancels the animation when it has done with it, for whatever reason.
    timer.finished.catch(check);
    void over.then(() => timer.playState === 'paused' && ending(() => end(timer)));
  }

  // Svelte makes the first animation in a microtask that it has yet to queue.
  queueMicrotask(() => queueMicrotask(begin));
  return {
    delay: mark,
    duration: Math.max(seconds * 1000, 1),
    // Svelte skips a transition that reverses one with no progress, and a paused animation has none.
    easing: () => 0.5,
  };
}
