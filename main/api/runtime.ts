import { checkNumber } from '../../src/check.js';
import type { Kernel, ScreenStats } from '../kernel/runs/kernel.js';
import { closeKernel } from '../kernel/runs/release.js';
import { createScope, type Schedule } from './scope.js';
import type { Runtime, Scope } from './types.js';

/** The parts of a runtime that come from its features and from the start of its engine. */
export interface RuntimeParts extends Pick<Runtime, 'ready' | 'batch' | 'step' | 'advance'> {
  readonly schedule: Schedule;
  readonly autoApply: boolean;
  /** These two change when the engine starts. */
  readonly status: { transport: Runtime['transport']; fallbackReason: string | undefined };
}

const NO_FRAMES_YET: ScreenStats = { ticks: 0, droppedTicks: 0, tickMs: 0, applyMs: 0, bytes: 0 };

/** Says whether anything was written to any target since the last call. */
function takeWritten({ stores: { objects, fixed } }: Kernel): boolean {
  let { wrote } = objects;
  objects.wrote = false;
  if (!fixed.size) return wrote;
  for (const store of fixed) {
    wrote ||= store.wrote;
    store.wrote = false;
  }
  return wrote;
}

/** What users have of a runtime: its outermost scope, with more members of the same kind. */
export function createRuntimeHandle(
  kernel: Kernel,
  { schedule, autoApply, status, ...calls }: RuntimeParts,
): Runtime {
  const { stores } = kernel;
  const members: Omit<
    Runtime,
    Exclude<keyof Scope, 'dispose'> | 'transport' | typeof Symbol.dispose
  > = {
    ...calls,
    apply(now = performance.now()) {
      if (!(Math.abs(now) < Infinity)) checkNumber('apply', 'now', now);
      // What was written since the last call is news only to a loop that does all the applying.
      if (autoApply) takeWritten(kernel);
      if (!kernel.manual) kernel.screen?.apply(now);
      return takeWritten(kernel);
    },
    stats: () => ({
      nodes: stores.size,
      playbacks: kernel.runs.listedCount,
      ...(kernel.screen?.stats() ?? NO_FRAMES_YET),
      fallbackReason: status.fallbackReason,
    }),
    dispose: () => closeKernel(kernel),
  };
  const runtime = Object.assign(
    createScope(kernel, kernel.rootScope, schedule),
    members,
  ) as Runtime;
  if (Symbol.dispose) runtime[Symbol.dispose] = () => runtime.dispose();
  return Object.defineProperty(runtime, 'transport', {
    get: () => status.transport,
    enumerable: true,
  });
}
