// What the Vue and Svelte entries take, and its checks.

import { Action } from '../../src/actions/action.js';
import { checkObject, refuse } from '../../src/check.js';
import { checkOptions } from '../../src/options.js';
import type { Runtime } from '../api/types.js';
import { checkEnterAndExit } from '../features/common/enter-exit.js';
import { INSIDE } from '../features/common/inside.js';
import { timingOf, type LayoutOptions, type Timing } from '../features/layout/timing.js';

/**
 * What `usePresence` takes.
 * @example const fading: PresenceOptions = { enter: from(0.2, { opacity: 0 }), exit: fadeOut(0.2) };
 */
export interface PresenceOptions {
  /** Runs on each element that comes. */
  enter?: Action;
  /** Runs on each element that goes, which stays until it ends. */
  exit?: Action;
  /** As for `useScope`. */
  runtime?: Runtime;
}

export type MoveOptions = Omit<LayoutOptions, 'enter' | 'exit'> & {
  /** As for `useScope`. */
  runtime?: Runtime;
};

export function checkRuntime(where: string, runtime: Runtime | undefined): void {
  if (runtime !== undefined && !(INSIDE in Object(runtime)))
    refuse(where, 'runtime', 'what createRuntime() returns', runtime);
}

export function checkPresenceOptions(
  options: PresenceOptions,
  known: readonly string[] = ['enter', 'exit', 'runtime'],
): PresenceOptions {
  if (options instanceof Action)
    refuse('usePresence', 'options', 'an object such as { enter, exit }', options);
  checkEnterAndExit(
    'usePresence',
    checkOptions('usePresence', options, known, { leave: '"exit"' }),
  );
  return options;
}

export function readMoveOptions(options: MoveOptions): { runtime?: Runtime; timing: Timing } {
  const { runtime, ...given } = checkObject('useLayout', 'options', options);
  for (const name of ['enter', 'exit'] as const) {
    const action = (given as LayoutOptions)[name];
    if (action !== undefined) refuse('useLayout', name, 'left out', action, 'Use usePresence().');
  }
  return { runtime, timing: timingOf('useLayout', given) };
}
