import { Action, withFeature, type Seconds } from '../../../src/actions/action.js';
import { checkSeconds } from '../../../src/actions/per-row.js';
import { checkGiven, endsLeaf, type Properties } from '../../../src/actions/property.js';
import { checkObject, refuse } from '../../../src/check.js';
import { showFirstKeys } from './first-keys.js';

const WHERE = 'fromTo';

/**
 * Goes from one set of values to another, whatever was there, so each lap of a repeat plays the same. At
 * the head of a run, it shows the first values before `run` returns, whatever the stagger.
 * @example runtime.run(card, repeatForever(fromTo(1, { x: '-100%' }, { x: '100%' })));
 */
export function fromTo<Key extends string>(
  seconds: Seconds,
  start: Properties<Key>,
  end: Properties<Key>,
): Action<Key> {
  const duration = checkSeconds(WHERE, seconds);
  const both = { ...checkObject(WHERE, 'start', start), ...checkObject(WHERE, 'end', end) };
  const ends = (Object.keys(both) as Key[]).map((key) => {
    for (const [name, values] of [
      ['start', start],
      ['end', end],
    ] as const) {
      if (values[key] === undefined)
        refuse(WHERE, `${name}.${key}`, 'given', undefined, 'Name each property at both ends.');
    }
    return [key, checkGiven(WHERE, key, start[key]), checkGiven(WHERE, key, end[key])] as const;
  });
  if (!ends.length) refuse(WHERE, 'end', 'an object with at least one property', end);
  return new Action(withFeature(endsLeaf(WHERE, duration, ends), showFirstKeys));
}
