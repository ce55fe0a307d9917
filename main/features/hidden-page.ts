import { retimeScope, type Kernel } from '../kernel/seams.js';

/** These have runs that will go on, so they must not be collected, even if their users have dropped them. */
const suspended = /* @__PURE__ */ new Set<Kernel>();

/** Pauses every run while the page is hidden. */
export function pauseWhileHidden(kernel: Kernel): void {
  const page = globalThis.document as Document | undefined;
  if (!page || kernel.manual) return;
  const noteVisibility = (): void => {
    kernel.rootScope.suspended = page.hidden;
    suspended[page.hidden ? 'add' : 'delete'](kernel);
    retimeScope(kernel, kernel.rootScope);
  };
  noteVisibility();
  kernel.connection.lifeline.listen(page, 'visibilitychange', noteVisibility);
  kernel.observe({ closed: () => suspended.delete(kernel) });
}
