// A render worker: it keeps its canvas, and draws whichever batch it was given last.
import { attachBatch } from 'tickwright';

let context: OffscreenCanvasRenderingContext2D;
let reader: ReturnType<typeof attachBatch> | undefined;

addEventListener('message', ({ data }) => {
  if (data.canvas) context = data.canvas.getContext('2d');
  if (data.shared) {
    reader?.dispose();
    reader = attachBatch(data.shared);
  }
  if (data.draw) {
    const { width } = context.canvas;
    reader!.update();
    context.clearRect(0, 0, width, 1);
    for (const x of reader!.values.x) context.fillRect(Math.round(x), 0, 1, 1);
    const pixels = context.getImageData(0, 0, width, 1).data;
    postMessage(Array.from({ length: width }, (_, x) => x).filter((x) => pixels[4 * x + 3]));
  }
});
