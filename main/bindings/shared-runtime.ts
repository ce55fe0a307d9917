// The runtime of the components that name none, whatever their framework.

import { inMicrotask } from '../../src/platform.js';
import type { Runtime } from '../api/types.js';
import { createRuntime } from '../create-runtime.js';
import { installedClock } from '../features/manual-clock/installed-clock.js';

/** A runtime that is made on first use, and disposed when the last of its components has left. */
export class SharedRuntime {
  private runtime: Runtime | undefined;
  private sharers = 0;

  find(make: boolean): Runtime | undefined {
    return make ? (this.runtime ??= createRuntime()) : this.runtime;
  }

  join(): this {
    this.sharers++;
    return this;
  }

  leave(): void {
    this.sharers--;
    // Waits out the commit, so that a screen which replaces another keeps the warm worker.
    inMicrotask(() => {
      if (this.sharers > 0) return;
      this.runtime?.dispose();
      this.runtime = undefined;
    });
  }
}

/** Each test clock has its own, or a component that one test left mounted would tie the next test to the old clock. */
const byClock = /* @__PURE__ */ new WeakMap<object, SharedRuntime>();

export function joinSharedRuntime(): SharedRuntime {
  const clock = installedClock ?? globalThis;
  if (!byClock.has(clock)) byClock.set(clock, new SharedRuntime());
  return byClock.get(clock)!.join();
}
