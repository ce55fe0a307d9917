import { toValue, type MaybeRefOrGetter, type TransitionProps, type VNodeProps } from 'vue';
import { inMicrotask } from '../../../src/platform.js';
import { successors } from '../../features/layout/successors.js';
import type { Departure } from '../../features/presence/presence.js';
import { checkPresenceOptions, type PresenceOptions } from '../options.js';
import { Presences } from '../presences.js';
import { removeWatched } from '../removals.js';
import { isServerRendering, useOwnedScope } from './use-scope.js';

/**
 * Returns the props that have a `<Transition>` or a `<TransitionGroup>` play actions: one on each element that comes,
 * and one on each that goes. An element that comes back meanwhile goes on from where it is.
 * @param options With a ref or a getter, `enter` and `exit` are read each time that they are played.
 * @example
 * const presence = usePresence({ enter: from(0.2, { y: 20, opacity: 0 }), exit: fadeOut(0.2) });
 * // <Transition v-bind="presence"><p v-if="isOpen">Saved</p></Transition>
 */
export function usePresence(
  options: MaybeRefOrGetter<PresenceOptions>,
): Omit<TransitionProps, 'mode'> {
  const read = (): PresenceOptions => checkPresenceOptions(toValue(options));
  // An exit must end even if a <KeepAlive> takes the component away meanwhile.
  const presences = new Presences(useOwnedScope('usePresence', read().runtime, false));
  // A server would write the props of a <TransitionGroup> out as attributes.
  if (isServerRendering()) return {};
  /** The elements that are entering, with what tells each entrance from a later one. */
  const entering = new Map<Element, Promise<unknown>>();
  /** Vue's callbacks for each element that is leaving. It has two if `v-show` hides it and its list then drops it. */
  const leaving = new Map<Element, (() => void)[]>();
  // For what comes back under `v-if`, Vue removes the old element and announces a new one in the same call.
  let removedEarly: readonly [Element, Departure | undefined] | undefined;
  const departures = new WeakMap<Element, Departure | undefined>();

  function endLeave(element: Element): void {
    const callbacks = leaving.get(element);
    if (!callbacks) return;
    leaving.delete(element);
    removeWatched(() => {
      // `v-show` and <KeepAlive> will show the same element again.
      presences.forget(element);
      for (const done of callbacks) done();
    });
  }

  const props: TransitionProps & VNodeProps = {
    css: false,
    onBeforeEnter(element) {
      if (!removedEarly) return;
      const [old, departure] = removedEarly;
      removedEarly = undefined;
      successors.set(old, element);
      departures.set(element, departure);
    },
    onEnter(element, done) {
      const departure = departures.get(element);
      departures.delete(element);
      leaving.delete(element);
      let arrival: Promise<unknown> = Promise.resolve();
      try {
        arrival = presences.show(element, read().enter, departure);
      } finally {
        entering.set(element, arrival);
        void arrival.then(() => {
          if (entering.get(element) === arrival) entering.delete(element);
          done();
        });
      }
    },
    onLeave(element, done) {
      const callbacks = leaving.get(element) ?? [];
      leaving.set(element, callbacks);
      callbacks.push(done);
      // In `out-in` mode, older versions of Vue fail if a leave ends while they are still patching.
      const endSoon = (): void =>
        inMicrotask(() => leaving.get(element) === callbacks && endLeave(element));
      try {
        const { exit } = read();
        presences.hide(element, exit, exit ? () => endLeave(element) : endSoon);
      } catch (error) {
        endSoon();
        throw error;
      }
    },
    onAfterLeave(element) {
      if (!leaving.delete(element)) return;
      removedEarly = [element, presences.cutExitShort(element)];
      inMicrotask(() => (removedEarly = undefined));
    },
    // Vue calls no hook for the elements of a transition that goes with its ancestor.
    onVnodeUnmounted({ el }) {
      for (const element of [...entering.keys(), ...leaving.keys()])
        if (!element.isConnected || (el as Node | null)?.contains(element))
          presences.forget(element);
    },
  };
  return props;
}
