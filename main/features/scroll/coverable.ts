import { CUSTOM, STREAMED } from '../../../src/protocol/ops.js';
import type { Kernel, Run } from '../../kernel/seams.js';

/** Says why no part of a run can have a cover, if none can. */
export function coverObstacle({ options, manual }: Kernel, run: Run): string | undefined {
  if (manual) return 'the clock is manual';
  if (!globalThis.ScrollTimeline) return 'the browser has no ScrollTimeline';
  if ((run.settings.compositor ?? options.compositor) === false) return '"compositor" is false';
  if (options.autoApply === false) return '"autoApply" is false';
  if (
    !run.duration ||
    run.duration === Infinity ||
    [CUSTOM, ...STREAMED].some((op) => run.hasOp(op))
  )
    return 'the action cannot be baked';
  return undefined;
}
