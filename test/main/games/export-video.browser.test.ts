import { moveBy } from 'tickwright';
import { expect, test } from 'vitest';
import { stall, transports } from '../../support/runtimes.js';
import { exportVideo } from './recipes/export-video.js';

const [WIDTH, HEIGHT, FRAMES] = [96, 16, 20];
// WebKitGTK's page can crash in a VP8 round trip, even with no runtime, which ends the whole run.
const canEncode = /Chrome|Firefox/.test(navigator.userAgent);

/** A bar grows by 4 pixels a frame, in a chain of runs that end between frames. */
async function film(fps, transport, width = WIDTH) {
  const canvas = new OffscreenCanvas(width, HEIGHT);
  const context = canvas.getContext('2d');
  const [drawn, chunks] = [[], []];
  function start(runtime) {
    const bar = { x: 0 };
    void (async () => {
      while ((await runtime.run(bar, moveBy(2.5 / fps, { x: 10 })).finished) === 'finished');
    })();
    return () => {
      if (drawn.push(bar.x) === 5) stall(60);
      context.fillStyle = '#000';
      context.fillRect(0, 0, WIDTH, HEIGHT);
      context.fillStyle = '#fff';
      context.fillRect(0, 0, bar.x, HEIGHT);
    };
  }
  const output = (chunk) => chunks.push(chunk);
  await exportVideo({ canvas, fps, frameCount: FRAMES, start, output }, { transport });
  return { drawn, chunks };
}

/** The time of each frame of the video, and the length of its bar. */
async function decode(chunks) {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { willReadFrequently: true });
  const frames = [];
  const decoder = new VideoDecoder({
    error: reportError,
    output(frame) {
      context.drawImage(frame, 0, 0);
      const { data } = context.getImageData(0, HEIGHT / 2, WIDTH, 1);
      frames.push([frame.timestamp, data.filter((red, at) => at % 4 === 0 && red > 127).length]);
      frame.close();
    },
  });
  decoder.configure({ codec: 'vp8' });
  for (const chunk of chunks) decoder.decode(chunk);
  await decoder.flush();
  decoder.close();
  return frames;
}

test.runIf(canEncode).each([30, 24_000 / 1001])(
  'at %f frames a second, each frame shows its own time, on every run and transport',
  async (fps) => {
    const exact = Array.from({ length: FRAMES }, (_, n) => [Math.round((n * 1e6) / fps), 4 * n]);
    const { drawn } = await film(fps, 'inline');
    expect(drawn).toEqual(exact.map(([, x]) => expect.closeTo(x, 6)));
    for (const transport of transports) {
      const again = await film(fps, transport);
      expect(again.drawn).toEqual(drawn);
      expect(await decode(again.chunks)).toEqual(exact);
    }
  },
);

test.runIf(canEncode)('a size that cannot be encoded rejects', async () => {
  await expect(film(30, 'inline', 0)).rejects.toThrow();
});
