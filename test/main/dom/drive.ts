import { by, to } from 'tickwright';
import { manualRuntime } from '../../support/runtimes.js';

/** Starts a `to` or a `by` of one value, and returns what plays it on to a progress. */
export function begin(target: object, key: string, value: number | string, relative = false) {
  const runtime = manualRuntime('inline');
  runtime.run(target, (relative ? by : to)<string>(1, { [key]: value }));
  let reached = 0;
  return async (progress: number) => {
    await runtime.advance(progress - reached);
    reached = progress;
  };
}
