import { checkNumber, refuse } from '../../src/check.js';
import { changeSettings } from '../kernel/runs/controls.js';
import { finish, seek } from '../kernel/runs/jumps.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { endRun } from '../kernel/runs/release.js';
import type { RunScope } from '../kernel/runs/run-scope.js';
import { timeOf, whenReady } from '../kernel/runs/run-time.js';
import type { Outcome, Run } from '../kernel/runs/run.js';
import type { Playback } from './types.js';

const RUN = /* @__PURE__ */ Symbol('tickwright');

/** A playback finds its kernel here, which spares each of many thousands a field. */
export const kernelOfScope = /* @__PURE__ */ new WeakMap<RunScope, Kernel>();
// The promises are made when they are first asked for, since most runs are never awaited.
const readyPromises = /* @__PURE__ */ new WeakMap<Run, Promise<void>>();
const finishedPromises = /* @__PURE__ */ new WeakMap<Run, Promise<Outcome>>();

const kernelOf = (run: Run): Kernel => kernelOfScope.get(run.scope) as Kernel;

function promiseOf<T>(
  promises: WeakMap<Run, Promise<T>>,
  run: Run,
  wait: (resolve: (value: T) => void) => void,
): Promise<T> {
  const promise = promises.get(run) ?? new Promise(wait);
  promises.set(run, promise);
  return promise;
}

function returnThis(this: Run): Run {
  return this;
}

/**
 * What users have of a run. The run is behind a function, which shows nothing of it and passes through a
 * Proxy as it is. A private field would not pass, and a hidden property measures a tenth of a run's start.
 */
class PlaybackHandle implements Playback {
  declare private readonly [RUN]: () => Run;

  constructor(run: Run) {
    this[RUN] = returnThis.bind(run);
  }

  get ready(): Promise<void> {
    const run = this[RUN]();
    return promiseOf(readyPromises, run, (resolve) => whenReady(kernelOf(run), run, resolve));
  }

  get finished(): Promise<Outcome> {
    const run = this[RUN]();
    const { runs, clock } = kernelOf(run);
    return promiseOf(finishedPromises, run, (resolve) =>
      runs.whenEnded(run, (outcome) => {
        clock.carryEventDate();
        resolve(outcome);
      }),
    );
  }

  get state(): Playback['state'] {
    const { outcome, paused, controls, isPausedByUser } = this[RUN]();
    return outcome ?? (paused && isPausedByUser && !controls.isFinishing ? 'paused' : 'running');
  }

  get route(): Playback['route'] {
    return this[RUN]().route.name;
  }

  get routeReason(): string | undefined {
    return this[RUN]().route.reason;
  }

  get duration(): number {
    return this[RUN]().duration;
  }

  get time(): number {
    const run = this[RUN]();
    return Math.min(timeOf(kernelOf(run), run), run.duration);
  }

  get speed(): number {
    return this[RUN]().settings.speed;
  }

  set speed(speed: number) {
    const run = this[RUN]();
    changeSettings(kernelOf(run), run, { speed: checkNumber('playback', 'speed', speed) });
  }

  pause(): void {
    const run = this[RUN]();
    changeSettings(kernelOf(run), run, { paused: true });
  }

  resume(): void {
    const run = this[RUN]();
    changeSettings(kernelOf(run), run, { paused: false });
  }

  stop(): void {
    const run = this[RUN]();
    endRun(kernelOf(run), run);
  }

  finish(): void {
    const run = this[RUN]();
    finish(kernelOf(run), run);
  }

  seek(timeOrLabel: number | string): void {
    const run = this[RUN]();
    const isLabel = typeof timeOrLabel === 'string';
    if (!isLabel && timeOrLabel !== run.duration) checkNumber('seek', 'time', timeOrLabel);
    if (run.outcome) return;
    const time = isLabel ? run.channels.findLabel?.(timeOrLabel) : timeOrLabel;
    if (time === undefined || time === Infinity)
      refuse('seek', 'timeOrLabel', 'a time or the name of a label() in the action', timeOrLabel);
    seek(kernelOf(run), run, time);
  }
}

/** A run has one playback, however often it is asked for. */
export function playbackOf(run: Run): Playback {
  return (run.playback ??= new PlaybackHandle(run)) as Playback;
}
