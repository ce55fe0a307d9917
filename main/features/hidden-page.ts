import { retimeScope, type Kernel } from '../kernel/seams.js';

/** Pauses every run while the page is hidden. */
export function pauseWhileHidden(kernel: Kernel): void {
  const page = globalThis.document as Document | undefined;
  if (!page || kernel.manual) return;
  const noteVisibility = (): void => {
    kernel.rootScope.suspended = page.hidden;
    retimeScope(kernel, kernel.rootScope);
  };
  noteVisibility();
  page.addEventListener('visibilitychange', noteVisibility);
  kernel.observe({ closed: () => page.removeEventListener('visibilitychange', noteVisibility) });
}
