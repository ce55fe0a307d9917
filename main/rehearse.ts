import { moveBy } from '../src/actions/move.js';
import type { Runtime } from './api/types.js';

/**
 * Starts runs on a runtime that has no engine, and disposes of that. A browser compiles each function at
 * its first call, which would otherwise cost the page's first real run a frame or two.
 */
export function rehearse(runtime: Runtime): void {
  // The element is in no document and plays nothing, so the page sees none of this.
  const element = Object.assign(document.createElement('i'), { animate: () => ({ cancel() {} }) });
  // An object's run starts by other code than an element's.
  for (const target of [element, { x: 0.5 }]) runtime.run(target, moveBy(1, { x: 1 }));
  // The head start is made in a microtask that `run` has queued.
  void Promise.resolve().then(() => runtime.dispose());
}
