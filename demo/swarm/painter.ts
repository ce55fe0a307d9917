export interface Dot {
  x: number;
  y: number;
}

/** Opaque pixels from amber through pink to blue, as a little-endian image buffer holds them. */
const PALETTE = Uint32Array.from({ length: 256 }, (_, index) => {
  const share = index / 255;
  const red = 255 - 170 * share ** 2;
  const green = 115 + 300 * (share - 0.5) ** 2;
  const blue = 60 + 195 * Math.min(1, 1.5 * share);
  return (255 << 24) | (blue << 16) | (green << 8) | red;
});

/** Returns what draws dots. It writes pixels, as a canvas call for each would swamp the frame. */
export function createPainter(canvas: HTMLCanvasElement): (dots: readonly Dot[]) => void {
  const { width, height } = canvas;
  const context = canvas.getContext('2d')!;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);

  return (dots) => {
    const size = dots.length > 30_000 ? 1 : dots.length > 3000 ? 2 : 4;
    pixels.fill(0);
    for (let index = 0; index < dots.length; index++) {
      const { x, y } = dots[index];
      if (x < 0 || y < 0 || x >= width - size || y >= height - size) continue;
      const colour = PALETTE[Math.floor((index * PALETTE.length) / dots.length)];
      const corner = Math.floor(y) * width + Math.floor(x);
      for (let row = 0; row < size; row++) {
        for (let column = 0; column < size; column++)
          pixels[corner + row * width + column] = colour;
      }
    }
    context.putImageData(image, 0, 0);
  };
}
