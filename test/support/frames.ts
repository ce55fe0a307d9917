import type { Runtime } from 'tickwright';

export const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** Resolves with the next frame's timestamp, after all its animation callbacks and before its paint. */
export async function nextPaint(): Promise<number> {
  const timestamp = await nextFrame();
  // That is when a resize observer is told.
  await new Promise<void>((resolve) => {
    const observer = new ResizeObserver(() => resolve(observer.disconnect()));
    observer.observe(document.documentElement);
  });
  return timestamp;
}

/** A thread that is kept waiting for this long has missed a frame, and the next may come before the engine's values. */
const STALL_MS = 30;
const MOST_TRIES = 8;

/**
 * Plays a scene whose result holds only on a page that does not stall. If it fails and the machine has stalled
 * the page meanwhile, or the engine of a `streaming` runtime, it is played again. A failure on a smooth page stands.
 * A scene that measures a shorter lag than STALL_MS gives that as `stallMs`.
 */
export async function onSmoothPage(
  scene: () => Promise<void>,
  streaming?: Runtime,
  stallMs = STALL_MS,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    let ticks = streaming?.stats().ticks;
    let [lastFrame, lastTick] = [performance.now(), performance.now()];
    let hasStalled = false;
    const look = () => {
      const now = performance.now();
      hasStalled ||= now - Math.min(lastFrame, lastTick) > stallMs;
      lastFrame = now;
      if (!streaming || ticks !== streaming.stats().ticks) lastTick = now;
      ticks = streaming?.stats().ticks;
    };
    let frame = requestAnimationFrame(function watch() {
      look();
      frame = requestAnimationFrame(watch);
    });
    try {
      return await scene();
    } catch (error) {
      look();
      if (!hasStalled || attempt === MOST_TRIES) throw error;
      streaming?.stop();
    } finally {
      cancelAnimationFrame(frame);
    }
  }
}
