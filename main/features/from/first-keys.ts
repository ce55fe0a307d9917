import type { Recipe } from '../../../src/actions/action.js';
import { amountAt } from '../../../src/actions/per-row.js';
import { channelName } from '../../../src/channels.js';
import { REVERSE_TIME, SEQUENCE, TARGETED } from '../../../src/protocol/ops.js';
import {
  channelSetOf,
  recipeAt,
  setValues,
  type ActionFeature,
  type PreparedRun,
} from '../../kernel/seams.js';
import { skipTransitions } from '../dom/transitions.js';
import { isPreamble } from './from-steps.js';

/** Values by channel, for each named target. The key of the run's own target is `undefined`. */
type FirstKeys = Map<object | undefined, Map<number, number>>;

/** The values with which the `keyframes` at the head of an action begin. */
function firstKeysOf(action: Recipe, row: number): FirstKeys {
  const found: FirstKeys = new Map();
  function visit(step: Recipe, target: object | undefined): void {
    const { op, channels, params, children } = step;
    if (op === REVERSE_TIME || !amountAt(step.duration, row)) return;
    if (step.feature === showFirstKeys) {
      // A table is its stops, and then as many values for each channel.
      const count = params.length / (channels.length + 1);
      const values = found.get(target) ?? new Map<number, number>();
      channels.forEach((id, index) => values.set(id, params[(index + 1) * count] as number));
      found.set(target, values);
    }
    for (const child of children) {
      visit(child, op === TARGETED ? (step.subject as object) : target);
      if (op === SEQUENCE && !isPreamble(child)) break;
    }
  }
  visit(action, undefined);
  return found;
}

/** Sets the targets to the first values of leading `keyframes`, which the run then takes for its start. */
export const showFirstKeys: ActionFeature = (kernel) => ({
  beforeLaunch(prepared: PreparedRun): void {
    const { count, recipes, targets, wholeStore, request } = prepared;
    const announce = (target: object, values: Map<number, number>): void => {
      const channels = channelSetOf(values.keys());
      for (const willChange of kernel.observers.willChange)
        willChange(request.scope, target, channels);
    };
    const show = (target: object, values: Map<number, number>): void => {
      announce(target, values);
      setValues(kernel, target, values);
      skipTransitions(target, [...values.keys()]);
    };
    let own: Map<number, number> | undefined;
    for (let index = 0; index < count; index++) {
      if (index < recipes.length) {
        const keys = firstKeysOf(recipeAt(prepared, index), index);
        own = keys.get(undefined);
        for (const [target, values] of keys) if (target) show(target, values);
      }
      if (own && wholeStore && recipes.length === 1) {
        announce(wholeStore.whole, own);
        const named = [...own].map(([id, value]) => [channelName(id), value]);
        return wholeStore.prepareSet(Object.fromEntries(named)).apply();
      }
      if (own) show(targets?.[index] ?? wholeStore!.targetAt(index), own);
    }
  },
});
