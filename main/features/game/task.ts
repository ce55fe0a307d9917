import type { Scope } from '../../api/types.js';
import { insideOf } from '../common/inside.js';

/**
 * Runs a generator function as a script of a scope. So far it only checks the scope.
 * @example task(level, function* () { yield level.run(ship, fadeIn(1)); });
 */
export function task(scope: Scope, _script: () => Generator): void {
  insideOf('task', scope);
  throw new Error('task: not implemented yet.');
}
