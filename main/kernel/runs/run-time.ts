import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { clockOfValues } from './holds.js';
import type { Kernel } from './kernel.js';
import type { Run } from './run.js';

/** The engine's clock as the screen shows it for a run. While frames flow, a run that needs none keeps in step with them. */
export function clockOf({ clock }: Kernel, run: Run): number {
  return (
    run.route.timeSource?.() ?? (run.needsFrames || clock.framesFlow ? clock.shown : clock.now())
  );
}

/** As `clockOf`, but it stays with the values of a streamed run's target where those are behind or ahead. */
export function clockOfTarget(kernel: Kernel, run: Run, ref = ALL_TARGETS): number {
  const isStreamed = !kernel.manual && run.route.name === 'stream' && run.moves;
  return isStreamed ? clockOfValues(kernel, run, ref) : clockOf(kernel, run);
}

/** The run's time. It is past `duration` while a target that was paused on its own makes up its time. */
export function timeOf(kernel: Kernel, run: Run, clock = clockOfTarget(kernel, run)): number {
  return run.clock.read(clock, run.lastTime);
}

/** Call it before a run is stopped or taken back to the time shown, so that what follows is dated from that time. */
export function dateFromScreen(kernel: Kernel, run: Run): void {
  if (run.activity && run.moves)
    kernel.clock.dateNoEarlierThan(Math.max(clockOf(kernel, run), clockOfTarget(kernel, run)));
}

/** The time that a run's target shows. It is `timeOf`, but for a seek or finish whose values have not come. */
export function timeOnScreen(kernel: Kernel, run: Run, ref = ALL_TARGETS): number {
  const { awaitsValues, timeOnScreen: before } = run.controls;
  return awaitsValues ? before : timeOf(kernel, run, clockOfTarget(kernel, run, ref));
}

/** Whether the screen has shown the run's first tick, which takes no time. */
export function hasBegun(kernel: Kernel, run: Run): boolean {
  return run.paused ? run.clock.begun : run.clock.hasBegunAt(clockOf(kernel, run));
}

/** Has the page's clock for a run go on from `time`, once the message being collected takes effect. */
export function setClock({ runs, tickRate }: Kernel, run: Run, time: number, begun: boolean): void {
  run.clock = runs.clockFrom(time, run.paused ? 0 : run.rate / tickRate, begun);
}

function isReady({ screen }: Kernel, run: Run): boolean {
  return !run.route.loading && !!screen?.hasShown(run.firstSeq);
}

/** Calls `resolve` once a run is on screen, or has ended. */
export function whenReady(kernel: Kernel, run: Run, resolve: () => void): void {
  if (run.outcome || isReady(kernel, run)) resolve();
  else kernel.runs.awaitingReady.set(run, resolve);
}

/** Call it when more may be on screen than was. */
export function resolveReady(kernel: Kernel): void {
  const { awaitingReady } = kernel.runs;
  for (const [run, resolve] of awaitingReady)
    if (isReady(kernel, run) && awaitingReady.delete(run)) resolve();
}
