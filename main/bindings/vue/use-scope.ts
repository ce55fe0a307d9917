import {
  getCurrentInstance,
  getCurrentScope,
  inject,
  onActivated,
  onBeforeUnmount,
  onDeactivated,
  onScopeDispose,
  onUnmounted,
  ssrContextKey,
} from 'vue';
import type { Runtime, Scope } from '../../api/types.js';
import { componentScope } from '../component-scope.js';
import { checkRuntime } from '../options.js';
import { holdLook } from './last-look.js';

export const isServerRendering = (): boolean =>
  !!getCurrentInstance() && !!inject(ssrContextKey, null);

/**
 * Makes a scope that lasts as long as the current effect scope.
 * @param pausesWhenInactive Whether it is paused while a `<KeepAlive>` keeps its component out of the page.
 */
export function useOwnedScope(
  where: string,
  runtime: Runtime | undefined,
  pausesWhenInactive: boolean,
): Scope {
  if (!getCurrentScope()) {
    throw new Error(
      `${where}: there is no component to belong to. Call it in setup(), or in an effectScope().`,
    );
  }
  checkRuntime(where, runtime);
  // The pause is on a scope around the user's, so that neither lifts the other's. It exists once the scope has been used.
  let outer: Scope | undefined;
  let isActive = true;
  function parentIn(used: Runtime): Scope {
    if (outer) return outer;
    outer = used.scope();
    if (!isActive) outer.pause();
    return outer;
  }
  const { scope, mount } = componentScope(runtime, { parentIn });
  // A server never unmounts its components, so there the scope never begins.
  if (isServerRendering()) return scope;

  const unmount = mount();
  const instance = getCurrentInstance();
  let root: Node | null | undefined;
  let releaseLook: (() => void) | undefined;
  let isUnmounting = false;
  onScopeDispose(() => {
    root = instance?.proxy?.$el as Node | null | undefined;
    if (!outer || !isUnmounting || root?.nodeType !== 1) return unmount();
    // The values shown are inline only once their runs have stopped.
    scope.stop();
    releaseLook = holdLook(root as Element, unmount);
  });
  if (!instance) return scope;

  onBeforeUnmount(() => (isUnmounting = true));
  onUnmounted(() => root?.isConnected || releaseLook?.());
  if (pausesWhenInactive) {
    onActivated(() => {
      if (!isActive) outer?.resume();
      isActive = true;
    });
    onDeactivated(() => {
      outer?.pause();
      isActive = false;
    });
  }
  return scope;
}

/**
 * Returns a scope that is reverted when the component unmounts, or when the effect scope around the call stops.
 * After that, and on a server, it ignores calls and its runs are `'stopped'` at once. It is paused while a
 * `<KeepAlive>` keeps its component out of the page.
 * @param runtime The runtime to use. Without one, components share a runtime that is made on first
 * use and disposed when the last of them unmounts.
 * @example
 * const scope = useScope();
 * onMounted(() => scope.run(card, from(0.3, { y: 20, opacity: 0 })));
 */
export function useScope(runtime?: Runtime): Scope {
  return useOwnedScope('useScope', runtime, true);
}
