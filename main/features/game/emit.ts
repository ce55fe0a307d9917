import {
  Action,
  FOR_ALL,
  NONE,
  group,
  leaf,
  recipeOf,
  withFeature,
  type Plain,
  type Recipe,
  type Seconds,
  type Translation,
  type Translator,
} from '../../../src/actions/action.js';
import { checkAmount, checkEach, checkSeconds, type PerRow } from '../../../src/actions/per-row.js';
import { X, Y, Z } from '../../../src/channels.js';
import { checkCount, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import { EMIT, SPAWN } from '../../../src/protocol/ops.js';
import { StoredTarget, endRun, type ActionFeature, type PreparedRun } from '../../kernel/seams.js';
import { PoolHandle } from './pool-handle.js';
import type { PoolStore } from './pool-store.js';
import { eachStep, prepareRowAction } from './row-action.js';
import type { Emitter } from './row-actions.js';
import type { Pool } from './types.js';

const WHERE = 'emit';
const XY = (1 << X) | (1 << Y);
const XYZ = XY | (1 << Z);

/**
 * When an emitter starts rows.
 * @example const fountain: EmitOptions = { rate: 500, burst: 100, seed: 7 };
 */
export interface EmitOptions {
  /** Rows a second, evenly spaced. */
  rate?: number | PerRow;
  /** Rows that start at once, when the action's turn comes. */
  burst?: number | PerRow;
  /** Seconds. Default: until it is stopped if there is a `rate`, and otherwise none. */
  duration?: Seconds;
  /** With the same seed, the rows get the same `random` numbers each time. Without one, each start has its own. */
  seed?: number | PerRow;
}

interface PoolEmitter extends Emitter {
  /** It is not, after `hold`, if its pool has been disposed, or a target that its rows watch has been destroyed. */
  isHeld(): boolean;
}

/** What one run holds of its emitters' pools. */
interface Held {
  readonly emitters: Set<PoolEmitter>;
  readonly releases: (() => void)[];
  stop(): void;
}

function emittersOf({ recipes }: PreparedRun): Set<PoolEmitter> {
  const emitters = new Set<PoolEmitter>();
  for (const recipe of new Set(recipes))
    eachStep(recipe, (step) => step.op === EMIT && emitters.add(step.subject as PoolEmitter));
  return emitters;
}

const emitting: ActionFeature = (kernel) => {
  /** What the runs that are being started hold. A run that is not launched in the end must let go too. */
  const pending = new Map<PreparedRun, Held>();
  kernel.observe({
    changesDone() {
      for (const { releases } of pending.values()) for (const release of releases) release();
      pending.clear();
    },
  });
  return {
    // The pool must be ready before the run's first moment, which may have a burst.
    beforeLaunch(prepared) {
      const emitters = emittersOf(prepared);
      for (const emitter of emitters) emitter.check(prepared.request.where, kernel);
      const held: Held = { emitters, releases: [], stop() {} };
      pending.set(prepared, held);
      for (const emitter of emitters) held.releases.push(emitter.hold(() => held.stop()));
    },
    afterLaunch(run, prepared) {
      const held = pending.get(prepared);
      if (!held || !pending.delete(prepared)) return;
      held.stop = () => endRun(kernel, run);
      kernel.runs.whenEnded(run, () => held.releases.forEach((release) => release()));
      if ([...held.emitters].some((emitter) => !emitter.isHeld())) held.stop();
    },
  };
};

/**
 * An action that starts rows of a pool where its target is, each with `action`. It runs in the engine, so it goes on
 * while this thread is blocked. Rows that find the pool full are left out.
 * @example runtime.run(ship, emit(sparks, { rate: 300 }, spawn(moveBy(1, { y: random(80, 120) }), fadeOut(1))));
 */
export function emit(pool: Pool, options: EmitOptions, action: Action): Plain {
  if (!(pool instanceof PoolHandle)) refuse(WHERE, 'pool', 'what createPool() returned', pool);
  const store = StoredTarget.storeOf(pool as PoolHandle) as PoolStore;
  const { rate, burst, duration, seed } = checkOptions(WHERE, options, [
    'rate',
    'burst',
    'duration',
    'seed',
  ]);
  if (rate === undefined && burst === undefined)
    refuse(WHERE, 'options', 'given a rate or a burst', options);
  const isEndless = duration === Infinity || (duration === undefined && rate !== undefined);
  const seconds = isEndless ? Infinity : checkSeconds(WHERE, duration ?? 0);
  const rowAction = prepareRowAction(WHERE, store, recipeOf(WHERE, action));
  const id = store.actions.newId();
  const emitter: PoolEmitter = {
    check: (where, kernel) => store.checkOpen(where, kernel),
    hold: (stop) => store.holdFor(emitter, id, rowAction, stop),
    isHeld: () => !!store.actions.get(emitter),
  };
  const params = [
    store.stage,
    id,
    checkAmount(WHERE, 'rate', rate ?? 0, 0),
    checkEach(burst ?? 0, (count) => checkCount(WHERE, 'burst', count)),
    seed === undefined ? NaN : checkAmount(WHERE, 'seed', seed),
  ];
  const stepOf = (axes: number, translation?: Translation): Recipe =>
    leaf(WHERE, EMIT, seconds, NONE, [axes, ...params], emitter, translation);
  // A target that has no z leaves the rows theirs. A translated step that has no channel would be taken for a wait.
  const make = ({ flat }: Translator): Recipe =>
    group(WHERE, SPAWN, seconds, [stepOf(flat ? XY : XYZ)]);
  const step = stepOf(XY, store.columns[Z] && { needed: FOR_ALL, make });
  return new Action(withFeature(step, emitting));
}
