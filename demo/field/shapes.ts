/** A place in space, and a place from 0 to 1 on the colour ramp, for a cell `u`, `v` of the grid. */
type Shape = (u: number, v: number) => [x: number, y: number, z: number, shade: number];

const { sin, cos, hypot, PI } = Math;
const TURN = 2 * PI;

export const SHAPES = {
  Dunes(u, v) {
    const height = sin(u * 9) * cos(v * 7) * 0.7 + sin((u + v) * 5) * 0.5;
    return [(u - 0.5) * 17, height - 0.5, (v - 0.5) * 17, 0.5 + height / 2.4];
  },
  Globe(u, v) {
    const y = 1 - 2 * v;
    const ring = Math.sqrt(1 - y * y) * 5;
    return [cos(u * TURN) * ring, y * 5, sin(u * TURN) * ring, 1 - v];
  },
  Galaxy(u, v) {
    const arm = Math.floor(u * 3);
    const across = u * 3 - arm - 0.5;
    const angle = (arm * TURN) / 3 + v * 4.6 + across * (1.3 - v);
    const radius = 0.4 + v * 9.5;
    const y = sin(u * 913 + v * 377) * 0.9 * (1 - v) ** 2;
    return [cos(angle) * radius, y, sin(angle) * radius, 1 - v];
  },
  Knot(u, v) {
    const turn = v * TURN;
    const radius = 5.2 + 2.2 * cos(3 * turn) + 0.9 * cos(u * TURN);
    const y = 2.2 * sin(3 * turn) + 0.9 * sin(u * TURN);
    return [cos(2 * turn) * radius, y, sin(2 * turn) * radius, 0.5 + sin(3 * turn) / 2];
  },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;

const RAMP = [
  [46, 84, 235],
  [150, 108, 255],
  [255, 110, 140],
  [255, 205, 110],
] as const;

function shadeOf(shade: number, component: 0 | 1 | 2): number {
  const position = Math.min(Math.max(shade, 0), 0.999) * (RAMP.length - 1);
  const low = RAMP[Math.floor(position)][component];
  const high = RAMP[Math.floor(position) + 1][component];
  return low + (high - low) * (position % 1);
}

export type Layout = Record<'x' | 'y' | 'z' | 'r' | 'g' | 'b', Float32Array>;

/** Every row's place and colour in a shape, for a grid of `side` by `side` rows. */
export function layOut(name: ShapeName, side: number): Layout {
  const column = (): Float32Array => new Float32Array(side * side);
  const layout = { x: column(), y: column(), z: column(), r: column(), g: column(), b: column() };
  for (let row = 0; row < side * side; row++) {
    const [x, y, z, shade] = SHAPES[name](
      (row % side) / side,
      (Math.floor(row / side) + 0.5) / side,
    );
    layout.x[row] = x;
    layout.y[row] = y;
    layout.z[row] = z;
    layout.r[row] = shadeOf(shade, 0);
    layout.g[row] = shadeOf(shade, 1);
    layout.b[row] = shadeOf(shade, 2);
  }
  return layout;
}

/** A stagger that spreads from the middle of the grid to its corners in `seconds`. */
export function outwards(side: number, seconds: number): (row: number) => number {
  return (row) =>
    hypot((row % side) / side - 0.5, Math.floor(row / side) / side - 0.5) * Math.SQRT2 * seconds;
}
