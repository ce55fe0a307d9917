import { checkObject, isObject, refuse } from '../../src/check.js';
import { BatchHandle } from '../batch/handles.js';
import type { ObjectSlots } from './object-slots.js';

/**
 * The targets that a user means. An iterable is a list of them, unless it is running as a target
 * itself, an adapter takes it, or it holds numbers, as a vector does.
 */
export function listOf(objects: ObjectSlots, where: string, given: object): readonly object[] {
  const single =
    !(Symbol.iterator in checkObject(where, 'target', given)) ||
    objects.kindOf(given) ||
    objects.find(given) !== undefined;
  if (single) return [given];
  const items: unknown[] = Array.from(given as Iterable<unknown>);
  if (typeof items[0] === 'number') return [given];
  for (const item of items)
    if (!isObject(item) || item instanceof BatchHandle)
      refuse(where, 'targets', 'objects, elements or rows', item);
  return items as object[];
}

export function checkSingle(objects: ObjectSlots, where: string, target: object): void {
  if (listOf(objects, where, target)[0] !== target)
    refuse(where, 'target', 'one target, not a list', target, 'Give each its own.');
}
