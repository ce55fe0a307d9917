import type { Recipe } from '../../../src/actions/action.js';
import { REVERSE_TIME, TARGETED } from '../../../src/protocol/ops.js';
import { channelSetOf, recipeAt, setValues, type ActionFeature } from '../../kernel/seams.js';

/** Where a shape's first `drawTo` has a `from`, shows that before `run` returns, however late its turn is. */
export const showStart: ActionFeature = (kernel) => ({
  beforeLaunch(prepared) {
    const seen = new Set<object>();
    function visit(step: Recipe, target: object): void {
      const { name, op, feature, channels, params, children, subject } = step;
      for (const child of op === REVERSE_TIME ? [] : children)
        visit(child, op === TARGETED ? (subject as object) : target);
      // The instant that a yoyo puts before such a step has its name, but not its two ends.
      if (name !== 'drawTo' || params.length < 4 || seen.has(target)) return;
      seen.add(target);
      if (!feature) return;
      for (const willChange of kernel.observers.willChange)
        willChange(prepared.request.scope, target, channelSetOf(channels));
      setValues(kernel, target, new Map(channels.map((id, at) => [id, params[2 * at] as number])));
    }
    prepared.targets?.forEach((target, index) => visit(recipeAt(prepared, index), target));
  },
});
