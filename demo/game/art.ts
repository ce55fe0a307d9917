import { CanvasSource, Container, Graphics, Sprite, Text, Texture } from 'pixi.js';
import type { Point } from './messages.js';

export const ARENA = { x: 0, y: 0, width: 2000, height: 1300 };

export const COLORS = {
  white: 0xffffff,
  muted: 0x97a3b9,
  amber: 0xffb347,
  blue: 0x6cb6ff,
  green: 0x5fd9a4,
  red: 0xff6478,
  violet: 0xb79cff,
  pink: 0xff5ad5,
};

export type Hue = keyof typeof COLORS;

/** A white, glowing outline that points along +x. Sprites tint it. */
function glowing(size: number, outline: string, fill = 0.22): Texture {
  const resolution = 2;
  const canvas = new OffscreenCanvas(size * resolution, size * resolution);
  const context = canvas.getContext('2d')!;
  const path = new Path2D(outline);
  context.setTransform(resolution, 0, 0, resolution, size, size);
  context.fillStyle = `rgb(255 255 255 / ${fill})`;
  context.fill(path);
  context.strokeStyle = context.shadowColor = 'white';
  context.lineWidth = 2.2;
  context.lineJoin = 'round';
  context.shadowBlur = 14;
  context.stroke(path);
  context.stroke(path);
  return new Texture({ source: new CanvasSource({ resource: canvas, resolution }) });
}

const circle = (r: number): string => `M${r} 0A${r} ${r} 0 1 0 ${-r} 0A${r} ${r} 0 1 0 ${r} 0Z`;

const TEXTURES = {
  ship: glowing(64, 'M21 0L-15 15L-8 0L-15 -15Z', 0.55),
  dart: glowing(56, 'M17 0L-3 12L-14 12L-6 0L-14 -12L-3 -12Z'),
  kite: glowing(60, 'M19 0L0 15L-15 0L0 -15ZM8 0L0 6L-6 0L0 -6Z'),
  gunship: glowing(84, `M28 0L14 24L-14 24L-28 0L-14 -24L14 -24Z${circle(9)}`),
  ring: glowing(112, circle(42), 0),
};

export type Shape = keyof typeof TEXTURES;

export function addSprite(parent: Container, shape: Shape, tint: number, at: Point): Sprite {
  const { x, y } = at;
  return parent.addChild(new Sprite({ texture: TEXTURES[shape], anchor: 0.5, tint, x, y }));
}

export function addText(parent: Container, text: string, size: number, at: Point): Text {
  const style = {
    fill: 'white',
    fontFamily: 'Inter, Helvetica, Arial, sans-serif',
    fontSize: size,
    fontWeight: '700',
    letterSpacing: size / 10,
  } as const;
  return parent.addChild(new Text({ text, style, anchor: 0.5, x: at.x, y: at.y }));
}

export function drawArena(): Graphics {
  const { width, height } = ARENA;
  const floor = new Graphics();
  for (let x = 100; x < width; x += 100) floor.rect(x, 0, 1, height);
  for (let y = 100; y < height; y += 100) floor.rect(0, y, width, 1);
  floor.fill(0x151c33);
  for (const color of [0x2c3960, 0x52659c, 0x9db1e6]) {
    for (let i = 0; i < 130; i++) floor.rect(Math.random() * width, Math.random() * height, 2, 2);
    floor.fill(color);
  }
  return floor.roundRect(8, 8, width - 16, height - 16, 18).stroke({ color: 0x3d56a8, width: 3 });
}
