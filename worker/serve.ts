import type { AnyDefinition } from '../src/actions/custom.js';
import { checkType, refuse } from '../src/check.js';
import type { Scheduler } from '../src/engine/scheduler.js';
import { listen } from './listen.js';

/**
 * What {@link serve} adds to the engine.
 * @example const options: ServeOptions = { actions: [wobble] };
 */
export interface ServeOptions {
  /** Builders made by `defineAction`. */
  actions?: readonly { readonly definition: AnyDefinition }[];
  /** Called once, before the first tick. */
  setup?: (scheduler: Scheduler) => void;
}

/**
 * Makes this worker the engine of the runtime that started it. Call it at the top level of your
 * entry, before any `await`: what the page sends earlier than that is lost.
 * @example
 * serve({
 *   actions: [wobble],
 *   setup: (scheduler) => void scheduler.scheduleUpdate(stepPhysics),
 * });
 */
export function serve({ actions = [], setup }: ServeOptions = {}): void {
  checkType('serve', 'setup', setup, 'function');
  const definitions = new Map<string, AnyDefinition>();
  for (const action of actions) {
    const definition =
      action?.definition ?? refuse('serve', 'actions', 'builders made by defineAction()', action);
    if (definitions.has(definition.name))
      refuse('serve', 'actions', 'all of different names', definition.name);
    definitions.set(definition.name, definition);
  }
  listen(definitions, setup);
}
