import { checkNumber, refuse } from '../../src/check.js';
import { changeSettings } from '../kernel/runs/controls.js';
import { finish, seek } from '../kernel/runs/jumps.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { endRun } from '../kernel/runs/release.js';
import { timeOf, whenReady } from '../kernel/runs/run-time.js';
import type { Outcome, Run } from '../kernel/runs/run.js';
import { Handle, unwrap } from '../kernel/targets/handle.js';
import type { Playback } from './types.js';

/** What users have of a run. Any member may be called on a Proxy of it, so each begins by unwrapping. */
class PlaybackHandle extends Handle implements Playback {
  readonly #kernel: Kernel;
  readonly #run: Run;
  /** The promises are made when first asked for, since most runs are never awaited. */
  #promises: { ready?: Promise<void>; finished?: Promise<Outcome> } | undefined;

  constructor(kernel: Kernel, run: Run) {
    super();
    this.#kernel = kernel;
    this.#run = run;
  }

  static #unwrap(playback: PlaybackHandle): PlaybackHandle {
    return #run in playback ? playback : unwrap(playback);
  }

  get ready(): Promise<void> {
    const self = PlaybackHandle.#unwrap(this);
    return ((self.#promises ??= {}).ready ??= new Promise((resolve) =>
      whenReady(self.#kernel, self.#run, resolve),
    ));
  }

  get finished(): Promise<Outcome> {
    const self = PlaybackHandle.#unwrap(this);
    return ((self.#promises ??= {}).finished ??= new Promise((resolve) =>
      self.#kernel.runs.whenEnded(self.#run, resolve),
    ));
  }

  get state(): Playback['state'] {
    const { outcome, paused, controls } = PlaybackHandle.#unwrap(this).#run;
    return outcome ?? (paused && !controls.isFinishing ? 'paused' : 'running');
  }

  get route(): Playback['route'] {
    return PlaybackHandle.#unwrap(this).#run.route.name;
  }

  get routeReason(): string | undefined {
    return PlaybackHandle.#unwrap(this).#run.route.reason;
  }

  get duration(): number {
    return PlaybackHandle.#unwrap(this).#run.duration;
  }

  get time(): number {
    const self = PlaybackHandle.#unwrap(this);
    return Math.min(timeOf(self.#kernel, self.#run), self.#run.duration);
  }

  get speed(): number {
    return PlaybackHandle.#unwrap(this).#run.settings.speed;
  }

  set speed(speed: number) {
    const self = PlaybackHandle.#unwrap(this);
    changeSettings(self.#kernel, self.#run, { speed: checkNumber('playback', 'speed', speed) });
  }

  pause(): void {
    const self = PlaybackHandle.#unwrap(this);
    changeSettings(self.#kernel, self.#run, { paused: true });
  }

  resume(): void {
    const self = PlaybackHandle.#unwrap(this);
    changeSettings(self.#kernel, self.#run, { paused: false });
  }

  stop(): void {
    const self = PlaybackHandle.#unwrap(this);
    endRun(self.#kernel, self.#run);
  }

  finish(): void {
    const self = PlaybackHandle.#unwrap(this);
    finish(self.#kernel, self.#run);
  }

  seek(timeOrLabel: number | string): void {
    const self = PlaybackHandle.#unwrap(this);
    const run = self.#run;
    const isLabel = typeof timeOrLabel === 'string';
    if (!isLabel && timeOrLabel !== run.duration) checkNumber('seek', 'time', timeOrLabel);
    if (run.outcome) return;
    const time = isLabel ? run.channels.findLabel?.(timeOrLabel) : timeOrLabel;
    if (time === undefined || time === Infinity)
      refuse('seek', 'timeOrLabel', 'a time or the name of a label() in the action', timeOrLabel);
    seek(self.#kernel, run, time);
  }
}

/** A run has one playback, however often it is asked for. */
export function playbackOf(kernel: Kernel, run: Run): Playback {
  return (run.playback ??= new PlaybackHandle(kernel, run)) as Playback;
}
