import { page } from '../pages/page.js';

export type Point = readonly [x: number, y: number];

/** Puts an SVG of 200 by 200 on the page for one test, and returns its element with the id `it`. */
export const inSvg = (markup: string, attributes = '') =>
  page(`<svg width="200" height="200" ${attributes}>${markup}</svg>`) as unknown as SVGPathElement;

export const pathOf = (data: string, attributes = '') =>
  inSvg(`<path id="it" d="${data}" ${attributes}/>`);

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function pointAlong(shape: SVGGeometryElement, part: number): Point {
  const { x, y } = shape.getPointAtLength(part * shape.getTotalLength());
  return [x, y];
}

/** How far the outline of one shape strays from that of another, by the browser's own geometry. */
export function strayOf(shape: SVGGeometryElement, other: SVGGeometryElement): number {
  const line = Array.from({ length: 301 }, (_, index) => pointAlong(other, index / 300));
  const awayOf = (point: Point) =>
    Math.min(
      ...line.slice(1).map(([x, y], index) => {
        const [dx, dy] = [line[index][0] - x, line[index][1] - y];
        const part = ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy) || 0;
        const within = Math.min(Math.max(part, 0), 1);
        return distance(point, [x + dx * within, y + dy * within]);
      }),
    );
  return Math.max(...Array.from({ length: 37 }, (_, at) => awayOf(pointAlong(shape, at / 36.5))));
}

/** The pixels that the browser paints for a shape's SVG, as a test of whether a point has ink. */
export async function inkOf(shape: SVGElement): Promise<(point: Point) => boolean> {
  const image = new Image();
  const markup = new XMLSerializer().serializeToString(shape.ownerSVGElement!);
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), { width: 200, height: 200 });
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, 200, 200);
  return ([x, y]) => data[4 * (200 * Math.floor(y) + Math.floor(x)) + 3] > 127;
}
