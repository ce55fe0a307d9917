import type { TransitionConfig } from 'svelte/transition';
import { recipeOf, type Action } from '../../../src/actions/action.js';
import { checkPresenceOptions, type PresenceOptions } from '../options.js';
import { Presences } from '../presences.js';
import { removeWatched } from '../removals.js';
import { holdTransition } from './held-transition.js';
import { separateLift } from './lifted.js';
import { turnWatchers } from './turns.js';
import { useOwnedScope } from './use-scope.js';

function secondsOf(action: Action | undefined): number {
  const duration = action && recipeOf('usePresence', action).duration;
  return typeof duration === 'number' ? duration : 0;
}

/**
 * Returns a function for `transition:`, `in:` and `out:`. It plays `enter` on an element that comes, and keeps one
 * that goes until `exit` has ended on it. An element that comes back meanwhile goes on from where it is. The
 * directive's parameter may give another `enter` or `exit`.
 * @example
 * const presence = usePresence({ enter: from(0.2, { y: 20, opacity: 0 }), exit: fadeOut(0.2) });
 * // {#if isOpen}<p transition:presence>Saved</p>{/if}
 */
export function usePresence(
  options: PresenceOptions = {},
): (element: Element, actions?: Omit<PresenceOptions, 'runtime'>) => () => TransitionConfig {
  const { runtime } = checkPresenceOptions(options);
  const presences = new Presences(useOwnedScope('usePresence', runtime));
  const lifts = new WeakMap<Element, (() => void) | undefined>();

  function endLift(element: Element): void {
    lifts.get(element)?.();
    lifts.delete(element);
  }

  function forget(element: Element): void {
    endLift(element);
    presences.forget(element);
  }

  function show(element: Element, enter: Action | undefined): Promise<unknown> {
    endLift(element);
    for (const watch of turnWatchers) watch(element);
    return presences.show(element, enter);
  }

  function intro(element: Element, enter: Action | undefined): TransitionConfig {
    const over = show(element, enter);
    const seconds = secondsOf(enter);
    return holdTransition(element, { seconds, over, destroyed: () => forget(element) });
  }

  function outro(element: Element, exit: Action | undefined, isAlone: boolean): TransitionConfig {
    lifts.set(element, separateLift(element as HTMLElement));
    for (const watch of turnWatchers) watch(element);
    let remove!: () => void;
    const over = new Promise<void>((resolve) => (remove = resolve));
    presences.hide(element, exit, remove);
    const config = holdTransition(element, {
      seconds: secondsOf(exit),
      over,
      ending: removeWatched,
      destroyed: () => forget(element),
    });
    // All that an `out:` hears of a return is a tick at 1, which comes before Svelte has put the element back in the flow.
    const comeBack = (): void => void show(element, undefined);
    return isAlone ? { ...config, tick: (t) => t === 1 && queueMicrotask(comeBack) } : config;
  }

  return (element, actions = {}, directive?: { direction: string }) => {
    checkPresenceOptions(actions, ['enter', 'exit']);
    // Svelte keeps what this returns while a transition is reversed. Only a function is then asked again.
    return (turn?: { direction: string }) => {
      try {
        const { enter, exit } = checkPresenceOptions(options);
        return turn?.direction === 'out'
          ? outro(element, actions.exit ?? exit, directive?.direction === 'out')
          : intro(element, actions.enter ?? enter);
      } catch (error) {
        // Svelte starts all of an update's transitions in one loop, and would leave the rest on the page for good.
        reportError(error);
        return {};
      }
    };
  };
}
