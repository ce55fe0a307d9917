// The pictures of the pools' rows. Each colour is a frame of its own, because Pixi's canvas renderer,
// which draws where there is no GPU, is slow to tint particles.

import { CanvasSource, Color, Rectangle, Texture } from 'pixi.js';
import { COLORS, type Hue } from './art.js';

type Paint = (context: OffscreenCanvasRenderingContext2D, color: string) => void;

const HUES = Object.keys(COLORS) as Hue[];

/** The `frame` that shows a row in this colour, on any of the sheets. */
export const frameOf = (hue: Hue): number => HUES.indexOf(hue);

function sheet(width: number, height: number, paint: Paint): Texture[] {
  const resolution = 2;
  const canvas = new OffscreenCanvas(width * HUES.length * resolution, height * resolution);
  const context = canvas.getContext('2d')!;
  const source = new CanvasSource({ resource: canvas, resolution });
  return HUES.map((hue, index) => {
    context.setTransform(resolution, 0, 0, resolution, 0, 0);
    context.translate((index + 0.5) * width, height / 2);
    paint(context, new Color(COLORS[hue]).toHex());
    return new Texture({ source, frame: new Rectangle(index * width, 0, width, height) });
  });
}

/** A white core in a coloured glow, which stands out from the sparks. */
function cored(outline: string): Paint {
  return (context, color) => {
    const path = new Path2D(outline);
    context.strokeStyle = context.shadowColor = color;
    context.shadowBlur = 7;
    context.lineWidth = 5;
    context.lineJoin = 'round';
    context.stroke(path);
    context.fillStyle = 'white';
    context.fill(path);
  };
}

export const SHEETS = {
  spark: sheet(6, 6, (context, color) => {
    const glow = context.createRadialGradient(0, 0, 0.8, 0, 0, 2.6);
    glow.addColorStop(0, color);
    glow.addColorStop(1, `${color}00`);
    context.fillStyle = glow;
    context.fillRect(-3, -3, 6, 6);
  }),
  orb: sheet(20, 20, cored('M3 0A3 3 0 1 0 -3 0A3 3 0 1 0 3 0Z')),
  bolt: sheet(28, 14, cored('M7 0L-7 0.6L-7 -0.6Z')),
  missile: sheet(28, 22, cored('M7 0L-6 4L-3 0L-6 -4Z')),
};
