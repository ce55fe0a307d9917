import { follow, lookAt, moveBy, orbitCamera, orientTo, transformTo } from 'tickwright';
import { describe, expect } from 'vitest';
import { manualSuite, near } from '../support/suite.js';

const manual = manualSuite();
const radians = Math.PI / 180;

type Vector = [number, number, number];

// prettier-ignore
const body = (values = {}) => ({
  x: 0, y: 0, z: 0, rotationX: 0, rotationY: 0, rotation: 0, scaleX: 1, scaleY: 1, scaleZ: 1,
  ...values,
});

/** Rodrigues' formula: shares no arithmetic with the engine's quaternions. */
function about([a, b, c]: Vector, degrees: number, [x, y, z]: Vector): Vector {
  const [cos, sin] = [Math.cos(degrees * radians), Math.sin(degrees * radians)];
  const along = (a * x + b * y + c * z) * (1 - cos);
  return [
    x * cos + (b * z - c * y) * sin + a * along,
    y * cos + (c * x - a * z) * sin + b * along,
    z * cos + (a * y - b * x) * sin + c * along,
  ];
}

const axes: [Vector, Vector, Vector] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Where a node's XYZ Euler angles send a vector. */
function turned(node: ReturnType<typeof body>, vector: Vector): Vector {
  const [x, y, z] = axes;
  return about(x, node.rotationX, about(y, node.rotationY, about(z, node.rotation, vector)));
}

function quaternion([x, y, z]: Vector, degrees: number) {
  const sin = Math.sin((degrees * radians) / 2);
  return { x: x * sin, y: y * sin, z: z * sin, w: Math.cos((degrees * radians) / 2) };
}

const close = (vector: number[]) => vector.map((value) => expect.closeTo(value, 4));

function expectTurn(node: ReturnType<typeof body>, axis: Vector, degrees: number) {
  expect(axes.map((v) => turned(node, v))).toEqual(axes.map((v) => close(about(axis, degrees, v))));
}

const slanted: Vector = [2 / 7, 3 / 7, 6 / 7];

describe('orientTo', () => {
  const cases: [string, Vector, goal: number, arc: number][] = [
    ['turns evenly about one axis', slanted, 120, 120],
    ['takes the short arc when the dot product is negative', slanted, 280, -80],
    ['passes through gimbal lock', axes[1], 120, 120],
    ['stays put when already there', slanted, 360, 0],
  ];
  for (const [name, axis, goal, arc] of cases) {
    manual(name, async (runtime) => {
      const node = body();
      runtime.run(node, orientTo(1, quaternion(axis, goal)));
      for (const t of [0.25, 0.5, 0.75, 1]) {
        await runtime.advance(0.25);
        expectTurn(node, axis, arc * t);
      }
    });
  }

  manual('starts from the present angles', async (runtime) => {
    const node = body({ rotationX: 40 });
    runtime.run(node, orientTo(1, quaternion(axes[0], 100)));
    await runtime.advance(0.5);
    expectTurn(node, axes[0], 70);
  });
});

describe('transformTo', () => {
  const matrix = (scales: Vector) => [
    ...axes.flatMap((v, i) => [...about(slanted, 100, v).map((n) => n * scales[i]!), 0]),
    ...[10, 20, 30, 1],
  ];

  manual('moves, scales and turns each on its own', async (runtime) => {
    const node = body();
    runtime.run(node, transformTo(1, matrix([2, 3, 5])));
    await runtime.advance(0.5);
    expect(node).toMatchObject(near({ x: 5, y: 10, z: 15, scaleX: 1.5, scaleY: 2, scaleZ: 3 }));
    expectTurn(node, slanted, 50);
  });

  manual('ends on a mirrored matrix', async (runtime) => {
    const node = body();
    const goal = matrix([2, -3, 5]);
    runtime.run(node, transformTo(0.25, goal));
    await runtime.advance(0.25);
    const scales = [node.scaleX, node.scaleY, node.scaleZ];
    const columns = axes.flatMap((v, i) => [...turned(node, v).map((n) => n * scales[i]!), 0]);
    expect([...columns, node.x, node.y, node.z, 1]).toEqual(close(goal));
  });
});

describe('lookAt', () => {
  manual('points -z at a point, with +y up, without end', async (runtime) => {
    const node = body({ x: 1, y: 1, z: 1 });
    const playback = runtime.run(node, lookAt({ x: 3, y: 4, z: 7 }));
    await runtime.advance(0.25);
    expect(turned(node, [0, 0, -1])).toEqual(close(slanted));
    expect(turned(node, [1, 0, 0])[1]).toBeCloseTo(0, 6);
    expect(turned(node, [0, 1, 0])[1]).toBeGreaterThan(0);
    expect([playback.state, playback.duration]).toEqual(['running', Infinity]);
  });

  manual('in two dimensions turns +x to a target that an action moves', async (runtime) => {
    const [node, target] = [
      { x: 0, y: 0, rotation: 0 },
      { x: 10, y: 0 },
    ];
    runtime.run(target, moveBy(0.25, { y: 10 }));
    runtime.run(node, lookAt(target));
    await runtime.advance(0.5);
    expect(node).toEqual(near({ x: 0, y: 0, rotation: 45 }));
  });

  for (const y of [0, 5]) {
    manual(`stays finite with the target ${y} straight above`, async (runtime) => {
      const node = body();
      runtime.run(node, lookAt({ x: 0, y, z: 0 }));
      await runtime.step(2);
      expect(Object.values(node).every(Number.isFinite)).toBe(true);
      if (y > 0) expect(turned(node, [0, 0, -1])[1]).toBeCloseTo(1, 4);
    });
  }
});

manual('follow reads a target that user code moves, and never writes it', async (runtime) => {
  const [camera, hero] = [
    { x: 0, y: 0 },
    { x: 10, y: 10 },
  ];
  runtime.run(
    camera,
    follow(hero, { viewport: { width: 200, height: 100 }, offset: { x: 1, y: 2 } }),
  );
  await runtime.step();
  expect(camera).toEqual({ x: 91, y: 42 });
  hero.x = 50;
  await runtime.step();
  expect([camera, hero]).toEqual([
    { x: 51, y: 42 },
    { x: 50, y: 10 },
  ]);
});

manual('orbitCamera moves on a sphere, facing its centre', async (runtime) => {
  const node = body();
  const center = { x: 1, y: 2, z: 3 };
  const angles = { angleZ: 30, deltaAngleZ: 80, angleX: 10, deltaAngleX: 200 };
  runtime.run(node, orbitCamera(1, { center, radius: 10, deltaRadius: 4, ...angles }));
  for (const t of [0.25, 0.5, 0.75, 1]) {
    await runtime.advance(0.25);
    const out = about(axes[2], 10 + 200 * t, about(axes[1], 30 + 80 * t, axes[2]));
    expect([node.x - 1, node.y - 2, node.z - 3]).toEqual(close(out.map((n) => n * (10 + 4 * t))));
    expect(turned(node, axes[2])).toEqual(close(out));
  }
});
