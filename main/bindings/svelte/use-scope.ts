import { onMount } from 'svelte';
import type { Runtime, Scope } from '../../api/types.js';
import { componentScope } from '../component-scope.js';
import { checkRuntime } from '../options.js';

/** Makes a scope that lasts as long as the component that is being set up. */
export function useOwnedScope(where: string, runtime: Runtime | undefined): Scope {
  checkRuntime(where, runtime);
  let unmount: (() => void) | undefined;
  // Actions, transitions and children's effects come before `onMount`, so the first use begins the life too. It is not
  // begun here and now, since Svelte tells a component nothing if it is destroyed before it has mounted.
  const begin = (): (() => void) => (unmount ??= mount());
  const isServer = typeof document === 'undefined';
  const { scope, mount } = componentScope(runtime, isServer ? {} : { usedBeforeMount: begin });
  try {
    onMount(begin);
  } catch (cause) {
    const remedy = "Call it at the top level of a component's script.";
    throw new Error(`${where}: there is no component to belong to. ${remedy}`, { cause });
  }
  return scope;
}

/**
 * Returns a scope that is reverted when the component is destroyed. After that, and on a server, it ignores calls
 * and its runs are `'stopped'` at once.
 * @param runtime The runtime to use. Without one, components share a runtime that is made on first
 * use and disposed when the last of them is destroyed.
 * @example
 * const scope = useScope();
 * onMount(() => void scope.run(card, from(0.3, { y: 20, opacity: 0 })));
 */
export function useScope(runtime?: Runtime): Scope {
  return useOwnedScope('useScope', runtime);
}
