import { channelId } from '../channels.js';
import { checkFunction, checkName, checkObject, checkType, refuse } from '../check.js';
import { clone } from '../platform.js';
import { CUSTOM } from '../protocol/ops.js';
import { Action, leaf, type Seconds } from './action.js';
import { checkSeconds } from './per-row.js';

/**
 * An action of your own, for {@link defineAction}. Both functions run in the engine's worker.
 * @example
 * const definition: ActionDefinition<'x'> = {
 *   name: 'nudge',
 *   channels: ['x'],
 *   update: (t, values) => void (values.x += 10 * t),
 * };
 */
export interface ActionDefinition<Key extends string = string, Params = void, State = Params> {
  /** Unique among the actions given to `serve`. */
  readonly name: string;
  readonly channels: readonly Key[];
  /** Whether it adds up with other steps, like a By step. Default `false`: a To step. */
  readonly relative?: boolean;
  /** Called when the step's turn comes, in each lap. Without it, the state is the parameters. */
  readonly start?: (values: Readonly<Record<Key, number>>, params: Params) => State;
  /**
   * Overwrites `values`, which arrive as the start values, with those at progress `t`. Easing,
   * seeking and the compositor call it with any `t` in any order, also outside 0..1.
   */
  readonly update: (t: number, values: Record<Key, number>, state: State) => void;
}

export type AnyDefinition = ActionDefinition<string, unknown, unknown>;

type Builder<Key extends string, Params> = ((seconds: Seconds, params: Params) => Action<Key>) & {
  readonly definition: AnyDefinition;
};

/** What a CUSTOM leaf carries. */
export interface CustomSubject {
  readonly definition: AnyDefinition;
  readonly params: unknown;
}

/**
 * Makes the builder of a custom action. Define it in a module that both the page and your worker
 * entry import, and give it to `serve`. Parameters must be fit for `structuredClone`.
 * @example
 * const wobble = defineAction({
 *   name: 'wobble',
 *   channels: ['x'],
 *   relative: true,
 *   update(t, values, size: number) {
 *     values.x += size * Math.sin(t * 4 * Math.PI);
 *   },
 * });
 * runtime.run(card, ease(wobble(1, 20), 'quadOut'));
 */
export function defineAction<Key extends string, Params = void>(
  definition: ActionDefinition<Key, Params, Params> & { readonly start?: undefined },
): Builder<Key, Params>;
/**
 * Makes the builder of a custom action whose `start` works out a state for `update`.
 * @example
 * const halve = defineAction({
 *   name: 'halve',
 *   channels: ['x'],
 *   start: (values) => values.x / 2,
 *   update: (t, values, half) => void (values.x -= half * t),
 * });
 */
export function defineAction<Key extends string, Params = void, State = Params>(
  definition: ActionDefinition<Key, Params, State>,
): Builder<Key, Params>;
export function defineAction<Key extends string, Params, State>(
  definition: ActionDefinition<Key, Params, State>,
): Builder<Key, Params> {
  const where = 'defineAction';
  const { name, channels, start, update } = checkObject(where, 'definition', definition);
  checkName(where, name);
  checkType(where, 'start', start, 'function');
  checkFunction(where, 'update', update);
  if (!Array.isArray(channels) || !channels.length || new Set(channels).size < channels.length) {
    refuse(where, 'channels', 'an array of distinct property names', channels);
  }
  const ids = definition.channels.map((key) => channelId(where, key));
  const erased = definition as unknown as AnyDefinition;
  const build = (seconds: Seconds, params: Params): Action<Key> => {
    const subject: CustomSubject = { definition: erased, params: copy(name, params) };
    return new Action(
      leaf(name, CUSTOM, checkSeconds(name, seconds), ids, [+!!definition.relative], subject),
    );
  };
  return Object.assign(build, { definition: erased });
}

function copy<T>(where: string, params: T): T {
  try {
    return clone(params);
  } catch {
    return refuse(where, 'params', 'plain data that can be posted to a worker', params);
  }
}
