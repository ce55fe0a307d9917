import { recipeOf } from '../../src/actions/action.js';
import { channelName } from '../../src/channels.js';
import { checkNumber, checkObject, checkType, refuse } from '../../src/check.js';
import { infoOf } from '../kernel/runs/action-info.js';
import { INSIDE, type Inside } from '../kernel/runs/inside.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { quickStart } from '../kernel/runs/quick-start.js';
import { RunScope } from '../kernel/runs/run-scope.js';
import type { Run } from '../kernel/runs/run.js';
import {
  disposeScope,
  eachRun,
  setPaused,
  setTimeScale,
  stopRuns,
  type Selection,
} from '../kernel/runs/scope-controls.js';
import { startRun } from '../kernel/runs/start.js';
import { writtenChannels } from '../kernel/targets/channel-set.js';
import { readRunOptions, starterOf } from './options.js';
import { kernelOfScope, playbackOf } from './playback.js';
import { get, velocity } from './read.js';
import { set } from './set.js';
import type { Playback, RunOptionsByRow, Scope, Target, Timer } from './types.js';

/** `scope.schedule`, which a feature supplies. */
export type Schedule = (scope: RunScope, ...given: Parameters<Scope['schedule']>) => Timer;

/** It is made apart from a scope's closures, which the scopes around would otherwise keep alive with the listener. */
function signalOf(scope: RunScope): AbortSignal {
  const controller = new AbortController();
  scope.onDispose(() => controller.abort());
  return controller.signal;
}

/** What users have of a scope. Its members are closures, so it shows no state and works behind a Proxy. */
export function createScope(kernel: Kernel, scope: RunScope, schedule: Schedule): Scope {
  kernelOfScope.set(scope, kernel);
  let signal: AbortSignal | undefined;

  function select(where: string, target: Target | undefined, tag?: string): Selection {
    checkType(where, 'tag', tag, 'string');
    const targets = target === undefined ? undefined : kernel.stores.listOf(where, target);
    return { scope, targets, tag };
  }

  const inside = (): Inside<Scope, Playback> => ({ kernel, scope, handle, playbackOf });

  function start(
    where: string,
    targets: Target | undefined,
    action: unknown,
    options: RunOptionsByRow<never> | undefined,
  ): Playback {
    const request = { ...readRunOptions(where, kernel.warned, options), scope, targets, action };
    const starter = starterOf(where, options);
    return starter && !scope.isInert
      ? starter(inside(), request)
      : playbackOf(startRun(kernel, request));
  }

  const handle: Scope & { [INSIDE]: typeof inside } = {
    [INSIDE]: inside,
    get timeScale() {
      return scope.timeScale;
    },
    set timeScale(scale) {
      setTimeScale(kernel, scope, checkNumber('scope', 'timeScale', scale, 0));
    },
    get signal() {
      return (signal ??= signalOf(scope));
    },
    dispose: () => disposeScope(kernel, scope),
    run(targets: Target, action: unknown, options?: RunOptionsByRow<never>) {
      const run = options === undefined && quickStart(kernel, scope, targets, action);
      if (run) return playbackOf(run);
      return start('run', checkObject('run', 'targets', targets), action, options);
    },
    play(action, options) {
      const [channel] = writtenChannels(infoOf(recipeOf('play', action)));
      if (channel !== undefined) {
        const remedy = 'Wrap that step in targeted(), or use run().';
        refuse('play', 'action', 'one with a target for each step', channelName(channel), remedy);
      }
      return start('play', undefined, action, options);
    },
    set: (targets, values) => set(kernel, scope, targets, values),
    get: (target, channel) => get(kernel, target, channel),
    velocity: (target, channel) => velocity(kernel, target, channel),
    schedule: (callback, options) => schedule(scope, callback, options),
    stop: (target, tag) => stopRuns(kernel, select('stop', target, tag)),
    pause: (target) => setPaused(kernel, select('pause', target), true),
    resume: (target) => setPaused(kernel, select('resume', target), false),
    playbacks(target, tag) {
      const found = new Set<Run>();
      eachRun(
        kernel,
        select('playbacks', target, tag),
        (run) => run.settings.unlisted || found.add(run),
      );
      return [...found].sort((a, b) => a.order - b.order).map(playbackOf);
    },
    scope() {
      const nested = new RunScope(scope);
      return Object.assign(createScope(kernel, nested, schedule), {
        revert() {
          stopRuns(kernel, { scope: nested });
          nested.cleanUp();
        },
      });
    },
  };
  return handle;
}
