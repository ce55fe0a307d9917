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

/** A thread that is kept waiting for this long has dates that the runtime may give up. */
const STALL_MS = 45;
const MOST_TRIES = 8;

/**
 * Plays a scene whose result holds only on a page that does not stall. If it fails and the machine has
 * stalled the page meanwhile, it is played again. A failure on a smooth page stands.
 */
export async function onSmoothPage(scene: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    let last = performance.now();
    let hasStalled = false;
    const watch = () => {
      hasStalled ||= performance.now() - last > STALL_MS;
      last = performance.now();
      frame = requestAnimationFrame(watch);
    };
    let frame = requestAnimationFrame(watch);
    try {
      return await scene();
    } catch (error) {
      hasStalled ||= performance.now() - last > STALL_MS;
      if (!hasStalled || attempt === MOST_TRIES) throw error;
    } finally {
      cancelAnimationFrame(frame);
    }
  }
}
