import {
  blink,
  callFunc,
  delay,
  ease,
  keyframes,
  moveBy,
  moveTo,
  orientTo,
  perRow,
  place,
  repeatForever,
  rotateBy,
  sequence,
  to,
  tween,
  type Row,
} from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';

const THREE_DAYS = 3 * 24 * 3600;
const numbered = (count: number, numberOf: (row: number) => number) =>
  Float32Array.from({ length: count }, (_, row) => numberOf(row));

describe.each(transports)('on the %s transport', (transport) => {
  test('perRow goes in keyframes, stagger and set, for a batch and for a list', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0, y: 0 });
    const list = [0, 1, 2].map(() => ({ x: 0, y: 0 }));
    const look = (name: 'x' | 'y') => [[...batch.values[name]], list.map((node) => node[name])];
    const keys = keyframes(1, { x: [perRow([1, 2, 3]), perRow([9, 18, 27]), 0] });
    for (const targets of [batch, list]) {
      runtime.set(targets, { y: perRow([4, 5, 6]) });
      runtime.run(targets, keys, { stagger: perRow([0, 0.25, 1]) });
    }
    expect(look('y')).toEqual([
      [4, 5, 6],
      [4, 5, 6],
    ]);
    await runtime.advance(0.5);
    expect(look('x')).toEqual([
      [9, 10, 3],
      [9, 10, 3],
    ]);
  });

  test('perRow takes any numeric array, and may be empty', async () => {
    const runtime = manualRuntime(transport);
    const kinds = [Array, Int8Array, Uint8ClampedArray, Uint32Array, Float64Array];
    const batches = kinds.map((kind) => {
      const batch = runtime.batch(2, { x: kind.of(1, 2) });
      runtime.run(batch, moveBy(perRow(kind.of(1, 2)), { x: perRow(kind.of(10, 40)) }));
      return batch;
    });
    await runtime.advance(0.5);
    for (const { values } of batches) expect([...values.x]).toEqual([6, 12]);
    const none = runtime.run([], moveTo(perRow([]), { x: perRow([]) }), { stagger: perRow([]) });
    expect(await none.finished).toBe('finished');
  });

  test('rows turn evenly after three days', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2000, { rotation: 0, rotationX: 0, rotationY: 0 });
    const seconds = perRow(numbered(batch.count, (row) => 2 + row / 1000));
    const playbacks = [
      runtime.run(batch, repeatForever(tween(seconds, 'rotation', 0, 360))),
      runtime.run(batch, repeatForever(rotateBy(seconds, { x: 360 }))),
      runtime.run(batch.at(777), repeatForever(rotateBy(2, { y: -360 }))),
    ];
    for (const playback of playbacks) playback.seek(THREE_DAYS);
    for (let tick = 1; tick <= 8; tick++) {
      await runtime.step();
      for (const row of [0, 777, 1999]) {
        const angle = (360 * (THREE_DAYS + tick / 64)) / Math.fround(2 + row / 1000);
        expect(batch.values.rotation[row]).toBeCloseTo(angle % 360, 4);
        expect(batch.values.rotationX[row] % 360).toBeCloseTo(angle % 360, 3);
      }
      expect(batch.values.rotationY[777] % 360).toBeCloseTo((-180 * tick) / 64, 3);
    }
  });

  test('a long turn is shown the short way between ticks, where its whole turns are dropped', async () => {
    const runtime = testRuntime({ transport, tickRate: 10, autoApply: false });
    const batch = runtime.batch(9000, { rotation: 0 });
    const offsets = numbered(batch.count, (row) => row / 2);
    batch.set({ rotation: offsets });
    runtime.run(batch, repeatForever(rotateBy(1, 360))).seek(THREE_DAYS);
    const seen = new Set<number>();
    const { rotation } = batch.values;
    // All rows turn alike, so each stays its own offset from the first, but for whole turns.
    const isOff = (angle: number, row: number) =>
      Math.abs(Math.sin(((angle - rotation[0] - offsets[row]) * Math.PI) / 360)) > 1e-4;
    await until(() => {
      runtime.apply();
      expect(rotation.findIndex(isOff)).toBe(-1);
      return seen.add(rotation[0]).size > 20 && runtime.stats().ticks > 4;
    });
  });

  test('callbacks and blinks on a whole batch give its rows no state of their own', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(20_000, { x: 0, visible: numbered(20_000, (row) => row % 2) });
    const called: number[] = [];
    const note = callFunc<Row>(({ index }) => called.push(index));
    const stagger = perRow(numbered(batch.count, (row) => (row < 3 ? row / 8 : 5)));
    await runtime.step();
    const { bytes } = runtime.stats();
    runtime.run(batch, sequence(moveBy(0.25, { x: 1 }), note), { stagger });
    const blinking = runtime.run(batch, repeatForever(blink(1, 1)));
    await runtime.advance(0.4);
    expect(called).toEqual([0, 1]);
    expect(batch.values.visible.every((visible) => !visible)).toBe(true);
    // Posted frames take up to 60 of these bytes. Two tracks would take over 200.
    expect((runtime.stats().bytes - bytes) / batch.count).toBeLessThan(100);
    blinking.stop();
    for (const seconds of [0, 0.25]) {
      if (seconds) await runtime.advance(seconds);
      expect(batch.values.visible.every((visible, row) => visible === row % 2)).toBe(true);
    }
    expect(called).toEqual([0, 1, 2]);
  });

  test('angles that wrap are not interpolated, in a batch or in a crowd of objects', async () => {
    const runtime = testRuntime({ transport, tickRate: 10, autoApply: false });
    const start = { rotation: 160, rotationX: 0, rotationY: 0 };
    const batch = runtime.batch(300, start);
    const nodes = Array.from({ length: 300 }, () => ({ ...start, z: 0 }));
    const facing = (degrees: number) =>
      orientTo(0.45, [
        0,
        0,
        Math.sin((degrees * Math.PI) / 360),
        Math.cos((degrees * Math.PI) / 360),
      ]);
    for (const targets of [batch, nodes])
      runtime.run(targets, repeatForever(sequence(facing(-160), facing(160))), { stagger: 0.001 });
    const seen = new Set<number>();
    await until(() => {
      runtime.apply();
      const angles = [...batch.values.rotation, ...nodes.map(({ rotation }) => rotation)];
      expect(angles.find((angle) => Math.abs(angle) < 159)).toBeUndefined();
      return seen.add(angles[0]).size > 30 && runtime.stats().ticks > 12;
    });
  });

  test('actions of one shape keep their own numbers, on objects and on a batch', async () => {
    const runtime = manualRuntime(transport);
    const move = (wait: number, x: number) =>
      sequence(delay(wait), ease(moveBy(1, { x }), 'quadIn'));
    const nodes = [0, 1, 2].map(() => ({ x: 0 }));
    const first = runtime.run(nodes[0], move(0.25, 16));
    runtime.run(nodes[1], move(0.5, 160));
    runtime.run(nodes[1], move(0, 1600));
    const batch = runtime.batch(2, { x: 0 });
    runtime.run(batch, move(0.25, -32));
    await runtime.advance(0.5);
    first.stop();
    runtime.run(nodes[2], move(0.25, 64));
    await runtime.advance(0.5);
    expect(nodes.map(({ x }) => x)).toEqual([1, 1640, 4]);
    expect([...batch.values.x]).toEqual([-18, -18]);
  });

  test('a setter that stops a target is heeded in a large, steady frame', async () => {
    const runtime = manualRuntime(transport);
    const nodes = Array.from({ length: 3000 }, () => ({ x: 0, y: 0 }));
    let stopsAt = Infinity;
    Object.defineProperty(nodes[10], 'x', {
      get: () => 0,
      set(x) {
        if (x >= stopsAt) runtime.stop([nodes[10], nodes[2000]]);
      },
    });
    runtime.run(nodes, moveBy(1, { x: 64, y: 64 }));
    for (let tick = 0; tick <= 20; tick++) await runtime.step();
    stopsAt = 21;
    await runtime.step();
    expect([10, 11, 2000].map((index) => nodes[index].y)).toEqual([20, 21, 20]);
  });

  test('a large list keeps its values when a scattered stagger is over', async () => {
    const runtime = manualRuntime(transport);
    const nodes = Array.from({ length: 10_000 }, () => ({ x: 0 }));
    const delays = numbered(nodes.length, (row) => ((row * 7) % 16) / 64);
    const x = perRow(numbered(nodes.length, (row) => row));
    const playback = runtime.run(nodes, moveTo(1, { x }), { stagger: perRow(delays) });
    await runtime.advance(0.5);
    runtime.stop(nodes[5]);
    await runtime.advance(0.25);
    const expected = nodes.map((_, row) => row * ((row === 5 ? 0.5 : 0.75) - delays[row]));
    expect(nodes.findIndex((node, row) => Math.abs(node.x - expected[row]) > 1e-9)).toBe(-1);
    await runtime.advance(0.5);
    expect(playback.state).toBe('finished');
  });

  test('a jump is not interpolated on the real clock, in a batch or in a crowd of objects', async () => {
    const runtime = testRuntime({ transport, tickRate: 10, autoApply: false });
    const batch = runtime.batch(9000, { x: 0 });
    const nodes = Array.from({ length: 300 }, () => ({ x: 0 }));
    const hop = (x: number) => sequence(place({ x }), moveBy(0.13, { x: 10 }));
    for (const targets of [batch, nodes])
      runtime.run(targets, repeatForever(sequence(hop(0), hop(1000))), {
        stagger: (row) => (row % 7) / 50,
      });
    const seen = new Set<number>();
    const isBetween = (x: number) => x > 11 && x < 999;
    await until(() => {
      runtime.apply();
      expect(batch.values.x.find(isBetween)).toBeUndefined();
      expect(nodes.find(({ x }) => isBetween(x))).toBeUndefined();
      return seen.add(batch.values.x[0]).size > 30 && runtime.stats().ticks > 8;
    });
  });

  test.each([true, false])(
    'a staggered morph that is interrupted ends on its new goals (replace: %s)',
    async (replace) => {
      const runtime = testRuntime({ transport });
      const batch = runtime.batch(20_000, { x: 0, y: 0 });
      const stagger = perRow(numbered(batch.count, (row) => ((row * 7) % 16) / 100));
      const shape = (scale: number) => numbered(batch.count, (row) => scale * (row + 1));
      const morph = (seconds: number, scale: number) =>
        runtime.run(batch, to(seconds, { x: perRow(shape(scale)), y: scale }), {
          stagger,
          tag: 'morph',
          replace,
        });
      morph(100, 50);
      await until(() => batch.values.x[0] > 0);
      expect(await morph(0.1, -2).finished).toBe('finished');
      expect(batch.values.x).toEqual(shape(-2));
      expect(batch.values.y.every((y) => y === -2)).toBe(true);
    },
  );
});
