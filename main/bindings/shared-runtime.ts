// The runtime of the components that name none, whatever their framework.

import type { Runtime } from '../api/types.js';
import { createRuntime } from '../create-runtime.js';

let shared: Runtime | undefined;
/** How many of those components are mounted. */
let sharers = 0;

export const findSharedRuntime = (make: boolean): Runtime | undefined =>
  make ? (shared ??= createRuntime()) : shared;

export function joinSharedRuntime(): void {
  sharers++;
}

export function leaveSharedRuntime(): void {
  sharers--;
  // Waits out the commit, so that a screen which replaces another keeps the warm worker.
  queueMicrotask(() => {
    if (sharers > 0) return;
    shared?.dispose();
    shared = undefined;
  });
}
