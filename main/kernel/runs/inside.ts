// How a feature that is an entry of its own gets from what users hand it to the kernel, and back.

import type { Kernel } from './kernel.js';
import type { RunRequest } from './prepared-run.js';
import type { RunScope } from './run-scope.js';
import type { Run } from './run.js';

/** The key of a scope's method that gives its {@link Inside}, and of a run option's {@link Starter}. */
export const INSIDE = /* @__PURE__ */ Symbol('tickwright');

/** What is behind a scope. The kernel does not know the public types, so they are parameters. */
export interface Inside<Scope, Playback> {
  readonly kernel: Kernel;
  readonly scope: RunScope;
  readonly handle: Scope;
  readonly playbackOf: (run: Run) => Playback;
}

/** Starts a run that was given a `drive` or a `when`. */
export type Starter<Scope, Playback> = (
  inside: Inside<Scope, Playback>,
  request: RunRequest,
) => Playback;
