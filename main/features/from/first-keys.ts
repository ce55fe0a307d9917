import type { Recipe } from '../../../src/actions/action.js';
import { firstValuesOf } from '../../../src/actions/compose.js';
import { amountAt, type Amount } from '../../../src/actions/per-row.js';
import { REVERSE_TIME, SEQUENCE, TARGETED } from '../../../src/protocol/ops.js';
import {
  channelSetOf,
  recipeAt,
  setValues,
  type ActionFeature,
  type PreparedRun,
  type Store,
} from '../../kernel/seams.js';
import { skipTransitions } from '../dom/transitions.js';
import { leadsOn } from './from-steps.js';

/** Values by channel, for each named target. The key of the run's own target is `undefined`. */
type FirstKeys = Map<object | undefined, Map<number, Amount>>;

/** Visits the `keyframes` and `fromTo` steps at the head of an action. */
export function eachKeyedHead(
  step: Recipe,
  visit: (step: Recipe, namedTarget: object | undefined) => void,
  namedTarget?: object,
): void {
  const { op, children } = step;
  if (op === REVERSE_TIME) return;
  if (step.feature === showFirstKeys) visit(step, namedTarget);
  for (const child of children) {
    eachKeyedHead(child, visit, op === TARGETED ? (step.subject as object) : namedTarget);
    if (op === SEQUENCE && !leadsOn(step, child)) break;
  }
}

/** The values with which the steps at the head of an action begin. */
function firstKeysOf(action: Recipe, row: number): [found: FirstKeys, isForAllRows: boolean] {
  const found: FirstKeys = new Map();
  let isForAllRows = true;
  eachKeyedHead(action, (step, target) => {
    const { channels, duration } = step;
    // A step that takes no time shows nothing first, and that may be so for some rows only.
    if (typeof duration !== 'number') isForAllRows &&= !duration.includes(0);
    if (!amountAt(duration, row)) return;
    const values = found.get(target) ?? new Map<number, Amount>();
    firstValuesOf(step).forEach((value, index) => values.set(channels[index], value));
    found.set(target, values);
  });
  return [found, isForAllRows];
}

/** Setting a row singles it out, and an older run that was to leave the crowd must still leave that row. */
function handOverSingledRows({ handOvers }: PreparedRun, store: Store): void {
  for (const [older] of handOvers.filter(([, ref]) => ref === store.refOf(store.crowd)))
    for (const slot of store.slots) handOvers.push([older, store.refOf(slot)]);
}

/** Sets the targets to the first values of leading `keyframes` and `fromTo` steps, which the run then takes for its start. */
export const showFirstKeys: ActionFeature = (kernel) => ({
  beforeLaunch(prepared: PreparedRun): void {
    const { count, recipes, targets, wholeStore, request } = prepared;
    const announce = (target: object, keys: Map<number, Amount>): void => {
      const channels = channelSetOf(keys.keys());
      for (const willChange of kernel.observers.willChange)
        willChange(request.scope, target, channels);
    };
    const show = (target: object, keys: Map<number, Amount>, row: number): void => {
      announce(target, keys);
      setValues(kernel, target, new Map([...keys].map(([id, key]) => [id, amountAt(key, row)])));
      skipTransitions(target, [...keys.keys()]);
    };
    let own: Map<number, Amount> | undefined;
    let isForAllRows = true;
    for (let index = 0; index < count; index++) {
      if (index < recipes.length || !isForAllRows) {
        let keys: FirstKeys;
        [keys, isForAllRows] = firstKeysOf(recipeAt(prepared, index), index);
        own = keys.get(undefined);
        for (const [target, values] of keys) if (target) show(target, values, index);
      }
      if (wholeStore && recipes.length === 1 && isForAllRows) {
        if (!own) return;
        announce(wholeStore.whole, own);
        return wholeStore.setAll(own);
      }
      if (own) show(targets?.[index] ?? wholeStore!.targetAt(index), own, index);
    }
    if (wholeStore) handOverSingledRows(prepared, wholeStore);
  },
});
