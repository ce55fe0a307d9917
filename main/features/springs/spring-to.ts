import { Action, withFeature } from '../../../src/actions/action.js';
import type { ByRow } from '../../../src/actions/per-row.js';
import type { Properties } from '../../../src/actions/property.js';
import { springLeaf, type SpringOptions } from '../../../src/actions/spring.js';
import { springTakeover } from './takeover.js';

/**
 * Springs to values, taking over their present velocity. A newer `springTo` on the same properties
 * ends this one, so it can be started again on every pointer move. It lasts for its `duration`, or
 * until only `rest` of the distance is left, and ends exactly on the goal.
 * @example runtime.run(card, springTo({ x: 200 }, { stiffness: 300, damping: 20 }));
 */
export function springTo<Key extends string>(
  values: Properties<Key>,
  // TypeScript cannot match options whose `Key` is still generic with `ByRow`, so the plain type is named too.
  options: SpringOptions<NoInfer<Key>> | ByRow<SpringOptions<NoInfer<Key>>> = {},
): Action<Key> {
  return new Action(withFeature(springLeaf(values, options), springTakeover));
}
