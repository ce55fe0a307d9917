import fc from 'fast-check';
import { followPath, reverse } from 'tickwright';
import { record } from 'tickwright/testing';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/limits.js';

type Path = Parameters<typeof followPath>[1];
type Pose = Record<'x' | 'y' | 'z' | 'rotation' | 'rotationX' | 'rotationY', number>;

const start = { x: -7, y: -7, z: -7, rotation: 7, rotationX: 7, rotationY: 7 };
const toDegrees = 180 / Math.PI;

/** The values at `ticks + 1` even times, from the start of the path to its end. */
function walk(path: Path, ticks = 100, orient = true) {
  const trace = record(followPath(1, path, { orient }), start, { tickRate: ticks });
  return Array.from({ length: ticks + 1 }, (_, tick) => trace.at(tick / ticks) as Pose);
}

function near(values: Partial<Pose>) {
  return Object.fromEntries(
    Object.entries(values).map(([channel, value]) => [channel, expect.closeTo(value, 6)]),
  );
}

describe('points', () => {
  const corner = [
    { x: 10, y: 0 },
    { x: 40, y: 0 },
    { x: 40, y: 70 },
  ];

  test('are absolute, and are passed at constant speed', () => {
    const poses = walk(corner);
    expect(poses[0]).toMatchObject({ x: 10, y: 0 });
    expect(poses[20]).toMatchObject(near({ x: 30, y: 0 }));
    expect(poses[50]).toMatchObject(near({ x: 40, y: 20 }));
    expect(poses[100]).toMatchObject({ x: 40, y: 70 });
  });

  test('turn at a corner and not before', () => {
    const poses = walk(corner);
    expect(poses[29].rotation).toBe(0);
    expect(poses[31].rotation).toBe(90);
  });

  test('leave alone the channels that the path does not name', () => {
    expect(walk(corner, 4, false)[4]).toEqual({ ...start, x: 40, y: 70 });
    expect(walk(corner, 4)[4]).toEqual({ ...start, x: 40, y: 70, rotation: 90 });
  });

  test('may repeat', () => {
    expect(walk(corner.flatMap((point) => [point, point]))).toEqual(walk(corner));
  });

  test('that go nowhere hold the target there, facing as it did', () => {
    expect(walk([{ x: 3, y: 4 }], 2)[1]).toEqual({ ...start, x: 3, y: 4 });
    expect(walk('M3 4z', 2)[1]).toEqual({ ...start, x: 3, y: 4 });
  });

  test('are retraced by reverse', () => {
    const trace = record(reverse(followPath(1, corner)), start, { tickRate: 10 });
    expect(trace.at(0.5)).toMatchObject(near({ x: 40, y: 20 }));
    expect(trace.at(1)).toMatchObject({ x: 10, y: 0 });
  });

  test('in 3D turn +x along the path, with +y up', () => {
    const coordinate = fc.integer({ min: -3, max: 3 });
    const direction = fc.tuple(coordinate, coordinate, coordinate).filter((d) => d.some(Boolean));
    fc.assert(
      fc.property(direction, ([x, y, z]) => {
        const end = { x: 1 + x, y: 1 + y, z: 1 + z };
        const pose = walk([{ x: 0, y: 1, z: 0 }, { x: 1, y: 1, z: 1 }, end], 2)[2];
        expect(pose).toMatchObject({ ...end, rotationX: 0 });
        const [aboutY, aboutZ] = [pose.rotationY / toDegrees, pose.rotation / toDegrees];
        const length = Math.hypot(x, y, z);
        expect(Math.cos(aboutZ) * Math.cos(aboutY)).toBeCloseTo(x / length, 9);
        expect(Math.sin(aboutZ)).toBeCloseTo(y / length, 9);
        expect(-Math.cos(aboutZ) * Math.sin(aboutY)).toBeCloseTo(z / length, 9);
        expect(Math.abs(pose.rotation)).toBeLessThanOrEqual(90);
      }),
      { seed: 1 },
    );
  });

  test.each([
    [[], /"path" must be SVG path data or .*got an array of 0/],
    [42, /"path" must be .*got 42/],
    [[{ x: 0, y: 0 }, { x: 1 }], /"path\[1\].y".*got undefined/],
    [[{ x: NaN, y: 0 }], /"path\[0\].x".*got NaN/],
    [[null], /"path\[0\]/],
    [[{ x: 0, y: 0, z: 0 }, corner[0]], /"path\[1\].z"/],
    [[corner[0], { x: 0, y: 0, z: 0 }], /"path\[1\].z".*every point or for none/],
  ])('refuses %j', (path, message) => {
    expect(() => followPath(1, path as never)).toThrow(message);
  });
});

describe('path data', () => {
  test.each([
    ['m10 10 20 0 0 20', 'M10 10 L30 10 L30 30'],
    ['M1 2H9V7h-3v-1z', 'M1 2 L9 2 L9 7 L6 7 L6 6 L1 2'],
    ['M.5.25-1-2.5.5+3', 'M0.5 0.25 L-1 -2.5 L0.5 3'],
    ['\n M 1e1,2E+1\tL 50e-1 , 4.\r\n', 'M10 20 L5 4'],
    ['M5 5h10v10zl-5 0', 'M5 5 L15 5 L15 15 L5 5 L0 5'],
    ['M9 9c0 9 9 9 9 0s9-9 9 0', 'M9 9 C9 18 18 18 18 9 C18 0 27 0 27 9'],
    ['M0 0q9 9 18 0t18 0 18 0', 'M0 0 Q9 9 18 0 Q27 -9 36 0 Q45 9 54 0'],
    ['M0 0Q9 9 18 0S27 9 36 0', 'M0 0 Q9 9 18 0 C18 0 27 9 36 0'],
    ['M0 0C0 9 9 9 9 0T36 0', 'M0 0 C0 9 9 9 9 0 Q9 0 36 0'],
    ['M5 5a20 20 0 0110 10', 'M5 5 A20 20 0 0 1 15 15'],
    ['M0 0A-20-20 0 1,0 10,10', 'M0 0 A20 20 0 1 0 10 10'],
    ['M0 0A0 20 0 0 1 10 10', 'M0 0 L10 10'],
    ['M0 0A5 5 0 1 1 0 0L10 10', 'M0 0 L10 10'],
    ['M9 9M0 0L10 10M50 50', 'M0 0 L10 10'],
  ])('reads %j as %j', (short, long) => {
    expect(walk(short, 20)).toEqual(walk(long, 20));
  });

  test('jumps between subpaths in no time', () => {
    const poses = walk('M0 0h50 m0 100h50');
    expect(poses[49]).toMatchObject(near({ x: 49, y: 0 }));
    expect(poses[51]).toMatchObject(near({ x: 51, y: 100 }));
  });

  test.each([0.01, 20, 5000])('goes twice round a circle of radius %s, turning evenly', (r) => {
    const lap = `A${r} ${r} 0 0 1 ${-r} 0 A${r} ${r} 0 0 1 ${r} 0`;
    const poses = walk(`M${r} 0 ${lap} ${lap}`, 997);
    poses.forEach(({ x, y, rotation }, tick) => {
      const angle = (4 * Math.PI * tick) / 997;
      expect(Math.hypot(x - r * Math.cos(angle), y - r * Math.sin(angle))).toBeLessThan(0.05);
      expect(rotation).toBeCloseTo(90 + angle * toDegrees, 3);
    });
    expect(poses[997]).toMatchObject({ x: r, y: 0 });
  });

  test('stays within 0.05 of a parabola, at constant speed, facing along it', () => {
    // This quadratic curve is y = x² / 100.
    const lengthTo = (x: number) => 25 * ((x / 50) * Math.hypot(1, x / 50) + Math.asinh(x / 50));
    walk('M-300 900 Q0 -900 300 900', 1000).forEach(({ x, y, rotation }, tick) => {
      const slope = x / 50;
      expect(Math.abs(y - (x * x) / 100) / Math.hypot(1, slope)).toBeLessThan(0.05);
      expect(Math.abs(lengthTo(x) - lengthTo(300) * (tick / 500 - 1))).toBeLessThan(0.25);
      expect(Math.abs(rotation - Math.atan(slope) * toDegrees)).toBeLessThan(0.1);
    });
  });

  test('follows a curve that doubles back along a line', () => {
    const farthest = Math.max(...walk('M0 0 Q200 0 0 0').map((pose) => pose.x));
    expect(farthest).toBeCloseTo(100, 2);
  });

  test('draws an arc of enormous radius as the line that it nearly is', () => {
    expect(walk('M0 0A1e18 1e18 0 0 1 100 0')[30]).toMatchObject(near({ x: 30, y: 0 }));
  });

  test.each([
    ['', '"M" or "m" to start the path at position 0, got the end of the text'],
    [' L1 1', '"M" or "m" to start the path at position 1, got "L1 1"'],
    ['M0 0 L5', 'a number at position 7, got the end of the text'],
    ['M0 0 L,5 5', 'a number at position 6, got ",5 5"'],
    ['M0,,0', 'a number at position 3'],
    ['M0 0 X1', 'a command (one of M L H V C S Q T A Z) at position 5, got "X1"'],
    ['M0 0h1z 5', 'a command (one of M L H V C S Q T A Z) at position 8'],
    ['M0 0A1 1 0 2 0 1 1', 'an arc flag (0 or 1) at position 11'],
    ['M0 1e999', 'a number within ±1e+30 at position 3'],
  ])('refuses %j, and says where', (path, message) => {
    expect(() => followPath(1, path)).toThrow(`followPath: "path" needs ${message}`);
  });

  test('refuses a bad duration and bad options', () => {
    expect(() => followPath(-1, 'M0 0h1')).toThrow(/followPath.*-1/);
    expect(() => followPath(1, 'M0 0h1', { orient: 'yes' as never })).toThrow(/"orient"/);
  });

  test('takes a long path, and names the limit past it', () => {
    const zigzag = (length: number) => Array.from({ length }, (_, x) => ({ x, y: x % 2 }));
    const limit = `limit "pathPoints" of ${LIMITS.pathPoints}`;
    expect(walk(zigzag(100_001), 2)[1].x).toBeCloseTo(50_000, 3);
    expect(() => followPath(1, zigzag(LIMITS.pathPoints + 1))).toThrow(limit);
    expect(() => followPath(1, `M0 0${'h1'.repeat(LIMITS.pathPoints)}`)).toThrow(limit);
    expect(() => followPath(1, 'M0 0A1e-320 1 0 0 1 9 9')).toThrow(limit);
    expect(() => followPath(1, 'M0 0C1e20 0 0 1e20 1 1')).toThrow(limit);
  });

  test('any text is refused by name, or gives finite values', () => {
    const number = fc.constantFrom('0', '1', '-1', '.5', '37', '-80.25', '1e2', '1e-320', '2e-1');
    const counts = { M: 2, L: 2, H: 1, V: 1, C: 6, S: 4, Q: 4, T: 2, A: 7, Z: 0 };
    const command = fc
      .tuple(
        fc.constantFrom(...Object.entries(counts)),
        fc.boolean(),
        fc.array(number, { minLength: 7, maxLength: 7 }),
      )
      .map(([[letter, count], relative, numbers]) => {
        const flagged = numbers.map((n, i) =>
          count === 7 && (i === 3 || i === 4) ? n.length % 2 : n,
        );
        return (relative ? letter.toLowerCase() : letter) + flagged.slice(0, count).join(' ');
      });
    const damage = fc.constantFrom('', '', '', ',', '-', '.', 'e', 'z', '1e999', 'NaN', '\0', '😀');
    const outcomes = { played: 0, refused: 0 };
    fc.assert(
      fc.property(fc.array(command, { maxLength: 5 }), damage, fc.nat(), (commands, junk, at) => {
        const whole = `M0 0${commands.join('')}`;
        const path = whole.slice(0, at % whole.length) + junk + whole.slice(at % whole.length);
        try {
          followPath(1, path);
        } catch (error) {
          expect((error as Error).message).toMatch(/^followPath: ("path" |past the limit)/);
          // Only a radius that is next to nothing can make well-formed data too large to follow.
          if (path === whole) expect(path).toMatch(/a.*1e-320/i);
          outcomes.refused++;
          return;
        }
        expect(walk(path, 8).flatMap(Object.values).every(Number.isFinite)).toBe(true);
        outcomes.played++;
      }),
      { seed: 2, numRuns: 400 },
    );
    expect(outcomes.played).toBeGreaterThan(100);
    expect(outcomes.refused).toBeGreaterThan(100);
  });
});
