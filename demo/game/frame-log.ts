/** A span of time, in milliseconds since the epoch: the threads' `performance.now()` differ. */
export interface Span {
  from: number;
  to: number;
}

export type FrameReport = { fps: number } | { framesInSpan: number };

const KEPT_FRAMES = 2048;

export function sharedNow(): number {
  return performance.timeOrigin + performance.now();
}

/** The render worker's side of the frame meter. Call the result for each new picture. */
export function logFrames(port: MessagePort): () => void {
  const times = new Float64Array(KEPT_FRAMES);
  let drawn = 0;
  const count = ({ from, to }: Span): number =>
    times.reduce((sum, time) => (time >= from && time < to ? sum + 1 : sum), 0);
  const report = (message: FrameReport): void => port.postMessage(message);

  port.onmessage = ({ data }: MessageEvent<Span>) => report({ framesInSpan: count(data) });
  setInterval(() => report({ fps: count({ from: sharedNow() - 1000, to: sharedNow() }) }), 500);
  return () => {
    times[drawn++ % KEPT_FRAMES] = sharedNow();
  };
}
