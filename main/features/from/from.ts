import { Action, withFeature, type Seconds } from '../../../src/actions/action.js';
import { valuesLeaf, type Properties } from '../../../src/actions/property.js';
import { FROM } from '../../../src/protocol/ops.js';
import type { ActionFeature } from '../../kernel/seams.js';
import { Entrances } from './entrances.js';

const feature: ActionFeature = (kernel) => new Entrances(kernel);

/**
 * Goes from these values to those that the target has. At the head of a run, it shows them before
 * `run` returns, whatever the stagger.
 * @example runtime.run(cards, from(0.4, { y: 20, opacity: 0 }), { stagger: 0.05 });
 */
export function from<Key extends string>(seconds: Seconds, values: Properties<Key>): Action<Key> {
  return new Action(withFeature(valuesLeaf('from', FROM, seconds, values), feature));
}

/**
 * A `from` for what is not on screen yet. It shows these values from the moment that the run starts, wherever
 * it stands in the action and whatever the stagger, and goes to those that the target had then.
 * @example runtime.run(card, sequence(delay(1), enter(0.4, { y: 20, opacity: 0 })));
 */
export function enter<Key extends string>(seconds: Seconds, values: Properties<Key>): Action<Key> {
  return new Action(withFeature(valuesLeaf('enter', FROM, seconds, values, [1]), feature));
}
