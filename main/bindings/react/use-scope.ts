import { useEffect, useInsertionEffect, useLayoutEffect, useMemo } from 'react';
import type { Runtime, Scope } from '../../api/types.js';
import { componentScope, type ScopeHost } from '../component-scope.js';
import { LayoutWork } from './layout-work.js';

// React 18 warns of a layout effect on the server.
export const useLayoutEffectInBrowser =
  typeof document === 'undefined' ? useEffect : useLayoutEffect;

function refuseUse(): never {
  throw new Error(
    'useScope: the scope was used while its component was rendering. ' +
      'Use it in an effect or an event handler.',
  );
}

/**
 * Returns a scope for a component's effects and event handlers. It is the same object on every
 * render, starts nothing on the server, and is reverted when the component unmounts. After that it
 * ignores calls, runs started on it are `'stopped'` at once, and its `signal` is aborted.
 * @param runtime The runtime to use. Without one, components share a runtime that is made on first
 * use and disposed when the last of them unmounts.
 * @example
 * function Card() {
 *   const scope = useScope();
 *   const card = useRef<HTMLDivElement>(null);
 *   useLayoutEffect(() => {
 *     scope.run(card.current!, from(0.3, { y: 20, opacity: 0 }));
 *   }, [scope]);
 *   return <div ref={card} />;
 * }
 */
export function useScope(runtime?: Runtime): Scope {
  const { scope, mount, layout } = useMemo(() => {
    const layout = new LayoutWork();
    const host: ScopeHost = { usedBeforeMount: refuseUse, note: (work) => layout.add(work) };
    return { ...componentScope(runtime, host), layout };
  }, [runtime]);
  // An insertion effect runs before any layout effect, a child's too, and StrictMode does not
  // repeat it: it marks the component's real life.
  useInsertionEffect(mount, [mount]);
  useInsertionEffect(layout.open);
  useLayoutEffectInBrowser(layout.show, [layout]);
  useEffect(layout.close);
  // StrictMode and <Activity> take effects down and run them again: the first round must not stay.
  useEffect(() => () => scope.revert(), [scope]);
  return scope;
}
