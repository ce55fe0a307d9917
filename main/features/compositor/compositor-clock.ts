import type { Kernel, Screen } from '../../kernel/seams.js';

/** One task sees one time, so that what it reads is what it stops, unless the task is this long. */
const LONG_TASK_MS = 50;

/** The time that the compositor shows, which does not lag behind the engine's as frames do. */
export class CompositorClock {
  private taskTime = 0;

  constructor(private readonly kernel: Kernel) {}

  /** The screen is loaded together with this, and before anything asks for a time. */
  private get screen(): Screen {
    return this.kernel.screen as Screen;
  }

  /** The engine's time at which this thread's `performance.now()` was 0. */
  get origin(): number {
    return this.screen.engineTime(0);
  }

  /** The engine's time, in ms. */
  readonly now = (): number => {
    const now = performance.now();
    if (!this.taskTime || now - this.taskTime > LONG_TASK_MS) {
      this.taskTime = now;
      queueMicrotask(() => (this.taskTime = 0));
    }
    return Math.max(this.screen.engineTime(this.taskTime), this.screen.shownTime);
  };

  /** The engine's clock. This is the time source of the runs on the compositor. */
  readonly read = (): number => this.screen.clockAt(this.now());

  /**
   * The engine's time that computed styles have reached. They keep the time of the last frame, so a
   * callback waits for them, though not for long: there may be no more frames.
   */
  get styledTime(): number {
    if (document.hidden) return Infinity;
    const timeline = Number(document.timeline.currentTime);
    return this.screen.engineTime(Math.max(timeline, performance.now() - LONG_TASK_MS));
  }
}
