/** A place for each node. */
export interface Shape {
  x: Float32Array;
  y: Float32Array;
}

export const WIDTH = 1152;
export const HEIGHT = 400;

/** `place` takes a node's share of the count, 0..1, and returns its offset from the centre. */
function shapeOf(count: number, place: (share: number) => [number, number]): Shape {
  const shape = { x: new Float32Array(count), y: new Float32Array(count) };
  for (let index = 0; index < count; index++) {
    const [x, y] = place(index / count);
    shape.x[index] = WIDTH / 2 + x;
    shape.y[index] = HEIGHT / 2 + y;
  }
  return shape;
}

function scatter(reach: number): number {
  return (Math.random() + Math.random() - 1) * reach;
}

export function word(count: number, text: string): Shape {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d')!;
  context.font = '800 190px Helvetica, Arial, sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillText(text, WIDTH / 2, HEIGHT / 2);
  const { data } = context.getImageData(0, 0, WIDTH, HEIGHT);
  const inked: [number, number][] = [];
  for (let x = 0; x < WIDTH; x++) {
    for (let y = 0; y < HEIGHT; y++) {
      if (data[(y * WIDTH + x) * 4 + 3] > 127) inked.push([x - WIDTH / 2, y - HEIGHT / 2]);
    }
  }
  return shapeOf(
    count,
    (share) => inked[Math.floor((share + Math.random() / count) * inked.length)] ?? [0, 0],
  );
}

export function galaxy(count: number): Shape {
  return shapeOf(count, (share) => {
    const arm = Math.floor(Math.random() * 3) / 3;
    const angle = 2 * Math.PI * (arm + 1.1 * share) + scatter(0.35);
    const radius = 0.03 + 0.95 * share + scatter(0.05);
    return [530 * radius * Math.cos(angle), 180 * radius * Math.sin(angle)];
  });
}

export function knot(count: number): Shape {
  return shapeOf(count, (share) => {
    const angle = 2 * Math.PI * share;
    return [490 * Math.cos(3 * angle) + scatter(12), 155 * Math.sin(4 * angle) + scatter(12)];
  });
}
