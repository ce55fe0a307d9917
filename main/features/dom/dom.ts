import type { RuntimeOptions } from '../../api/types.js';
import type { Kernel, StyledAdapter } from '../../kernel/seams.js';
import { elementAdapter } from './adapter.js';
import { PropertyClaims } from './claims.js';

/** The element adapter as one runtime has it. */
export function elementAdapterFor({ reducedMotion = 'user' }: RuntimeOptions): StyledAdapter {
  let preference: MediaQueryList | undefined;
  return {
    ...elementAdapter,
    reducesMotion(choice = reducedMotion) {
      if (choice !== 'user') return choice === 'always';
      preference ??= globalThis.matchMedia?.('(prefers-reduced-motion: reduce)');
      return !!preference?.matches;
    },
  };
}

export function installDom(kernel: Kernel): void {
  new PropertyClaims(kernel);
}
