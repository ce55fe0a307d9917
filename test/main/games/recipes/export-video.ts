import { createRuntime, type Runtime, type RuntimeOptions } from 'tickwright';

interface Film {
  canvas: HTMLCanvasElement | OffscreenCanvas;
  fps: number;
  frameCount: number;
  /** Starts the runs, and returns what draws one frame. */
  start(runtime: Runtime): () => void;
  /** Takes each encoded frame, for a muxer. */
  output: EncodedVideoChunkOutputCallback;
}

export async function exportVideo(film: Film, options?: RuntimeOptions): Promise<void> {
  const { canvas, fps, frameCount, output } = film;
  const runtime = createRuntime({ ...options, clock: 'manual', gapless: true, tickRate: fps });
  let failure: DOMException | undefined;
  const encoder = new VideoEncoder({ output, error: (error) => (failure = error) });
  const microseconds = (index: number) => Math.round((index * 1e6) / fps);
  try {
    encoder.configure({ codec: 'vp8', width: canvas.width, height: canvas.height, framerate: fps });
    const draw = film.start(runtime);
    for (let index = 0; index < frameCount; index++) {
      await runtime.advance(index === 0 ? 0 : 1 / fps);
      // Nothing is awaited between drawing and capture, or a WebGL canvas may be blank.
      draw();
      const timestamp = microseconds(index);
      const duration = microseconds(index + 1) - timestamp;
      const frame = new VideoFrame(canvas, { timestamp, duration });
      try {
        encoder.encode(frame, { keyFrame: index % 120 === 0 });
      } finally {
        frame.close();
      }
      // Frames that wait for the encoder hold their pixels.
      while (encoder.encodeQueueSize > 4) await new Promise((resolve) => setTimeout(resolve));
    }
    await encoder.flush();
  } catch (error) {
    throw failure ?? error;
  } finally {
    if (encoder.state !== 'closed') encoder.close();
    runtime.dispose();
  }
}
