import { timeOf, type Kernel, type Run } from '../../kernel/seams.js';
import { perKernel } from '../common/inside.js';

/** An interrupted move goes on from the time of the last frame, unless that is further back than this. */
const MOST_LEAD_MS = 100;

const followersOf = /* @__PURE__ */ perKernel((kernel) => {
  const followers = new Set<() => void>();
  kernel.observe({ changesDone: () => followers.forEach((align) => align()) });
  return followers;
});

/**
 * Keeps some animations at a run's time, through its pauses, seeks and changes of speed, until it ends. They
 * begin at the timeline's present, so that nothing seems to move before the next frame.
 */
export function followRun(
  kernel: Kernel,
  run: Run,
  animations: Set<Animation>,
  isInterruption: boolean,
): void {
  const { clock, connection } = kernel;
  const present = Number(document.timeline.currentTime);
  let lead: number | undefined;
  let aligned = [NaN, NaN];

  function align(): void {
    const rate = kernel.manual || !run.activity ? 0 : run.rate * clock.line.scale;
    const now = clock.now();
    const time = timeOf(kernel, run, now) * 1000;
    let start = clock.line.timeOf(now) - time / rate;
    lead ??= rate ? Math.min(start - present, isInterruption ? MOST_LEAD_MS : 0) * rate : 0;
    start -= lead / rate;
    const anchor = rate ? start : time + lead;
    if (rate === aligned[0] && Math.abs(anchor - aligned[1]) < 0.5) return;
    aligned = [rate, anchor];
    for (const animation of animations) {
      animation.playbackRate = rate;
      animation[rate ? 'startTime' : 'currentTime'] = anchor;
    }
  }

  // The clock has waited for something to show it.
  if (!connection.link && !kernel.manual) clock.setPace(false);
  connection.commands.keepClock();
  align();
  followersOf(kernel).add(align);
  kernel.runs.whenEnded(run, () => followersOf(kernel).delete(align));
}
