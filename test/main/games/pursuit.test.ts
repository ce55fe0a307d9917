import { delay, follow, moveBy, moveTo, perRow, removeSelf, sequence } from 'tickwright';
import { chase, createPool, drift, emit } from 'tickwright/game';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { aliveValues } from './pool-support.js';

const near = (value) => expect.closeTo(value, 4);

describe.each(transports)('%s', (transport) => {
  describe('chase', () => {
    test('goes straight at its speed, stops on the target, and sets off again', async () => {
      const runtime = manualRuntime(transport);
      const [dog, cat] = [
        { x: 0, y: 0 },
        { x: 30, y: 40 },
      ];
      runtime.run(dog, chase(cat, { speed: 25 }));
      await runtime.advance(1);
      expect(dog).toEqual({ x: near(15), y: near(20) });
      await runtime.advance(1.5);
      expect(dog).toEqual(cat);
      runtime.set(cat, { x: 130 });
      await runtime.advance(1);
      expect(dog).toEqual({ x: near(55), y: 40 });
    });

    test('moves after its target in each tick, whichever started first, along a whole snake', async () => {
      const runtime = manualRuntime(transport);
      const snake = Array.from({ length: 20 }, () => ({ x: 0, y: 0, z: 0 }));
      for (let at = 19; at; at--) runtime.run(snake[at], chase(snake[at - 1], { speed: 1e6 }));
      runtime.run(snake[0], moveBy(1, { x: 64, z: -64 }));
      await runtime.advance(0.25);
      expect(snake[19]).toEqual({ x: 16, y: 0, z: -16 });
    });

    test('turns no faster than its rate, from where it points, and gets there', async () => {
      const runtime = manualRuntime(transport);
      const missile = { x: 0, y: 0, rotation: 180 };
      const bare = { x: 0, y: 0 };
      const target = { x: 400, y: 30 };
      runtime.run([missile, bare], chase(target, { speed: 128, turnRate: 128 }));
      await runtime.step();
      let nearest = Infinity;
      for (let tick = 0; tick < 400; tick++) {
        const before = { ...missile };
        await runtime.step();
        expect(Math.abs(missile.rotation - before.rotation)).toBeLessThanOrEqual(2 + 1e-9);
        expect(Math.hypot(missile.x - before.x, missile.y - before.y)).toBeCloseTo(2, 9);
        if (!tick) expect(missile.x).toBeLessThan(0);
        nearest = Math.min(nearest, Math.hypot(missile.x - 400, missile.y - 30));
      }
      expect(nearest).toBeLessThan(2);
      expect(Object.keys(bare)).toEqual(['x', 'y']);
    });

    test('has a duration if asked, adds to By steps, and yields to a later chase', async () => {
      const runtime = manualRuntime(transport);
      const dog = { x: 0, y: 0 };
      runtime.run(dog, chase({ x: -999, y: 0 }, { speed: 50 }));
      const later = runtime.run(dog, chase({ x: 999, y: 0 }, { speed: 10, duration: 1 }));
      runtime.run(dog, moveBy(1, { x: 5 }));
      await runtime.advance(1);
      expect([dog.x, later.state]).toEqual([near(15), 'finished']);
    });

    test('takes a whole pool, later rows too, on top of their own actions', async () => {
      const runtime = manualRuntime(transport);
      const pool = createPool(runtime, 9, { x: 0, y: 0 });
      const player = { x: 1000, y: 0 };
      const playback = runtime.run(pool, chase(player, { speed: 64 }));
      pool.emit(1, {}, delay(9));
      pool.emit(1, { x: 2000 }, moveBy(4, { x: 40 }));
      await runtime.advance(1);
      pool.emit(1, { x: 990 }, delay(9));
      await runtime.advance(1);
      expect(aliveValues(pool, 'x')).toEqual([128, 1892, 1000]);
      playback.stop();
      await runtime.advance(1);
      expect(aliveValues(pool, 'x')).toEqual([128, 1902, 1000]);
    });

    test('is the same on an object, a batch, a row and a whole pool', async () => {
      const runtime = manualRuntime(transport);
      const player = { x: -100, y: 50 };
      const start = { x: 5, y: 0, rotation: 30 };
      const homing = chase(player, { speed: 90, turnRate: 200 });
      const [object, batch] = [{ ...start }, runtime.batch(1, start)];
      const [byRow, whole] = [createPool(runtime, 1, start), createPool(runtime, 1, start)];
      runtime.run(object, homing);
      runtime.run(batch, homing);
      byRow.emit(1, {}, homing);
      whole.emit(1, {}, delay(9));
      runtime.run(whole, chase(player, { speed: perRow([90]), turnRate: 200 }));
      runtime.run(player, moveBy(2, { y: -300 }));
      await runtime.advance(1.5);
      for (const { values } of [batch, byRow, whole])
        expect(object).toEqual({
          x: near(values.x[0]),
          y: near(values.y[0]),
          rotation: near(values.rotation[0]),
        });
    });

    test('ends when its target is removed, and so do the rows and emitters that have it', async () => {
      const runtime = manualRuntime(transport);
      const pool = createPool(runtime, 99, { x: 0, y: 0 });
      const prey = { x: 500, y: 0 };
      const hunt = chase(prey, { speed: 1 });
      const playbacks = [
        runtime.run({ x: 0, y: 0 }, hunt),
        runtime.play(emit(pool, { rate: 8 }, hunt)),
      ];
      pool.emit(3, {}, hunt);
      pool.emit(1, { x: 7 }, delay(2));
      runtime.run(prey, sequence(delay(1), removeSelf()));
      await runtime.advance(1.5);
      expect([playbacks.map(({ state }) => state), aliveValues(pool, 'x')]).toEqual([
        ['stopped', 'stopped'],
        [7],
      ]);
      await runtime.advance(1);
      expect(runtime.stats().nodes).toBe(99);
    });
  });

  test('a row ends before the next tick when its target is destroyed, and no more are started', async () => {
    const adapter = {
      matches: (target) => 'isGone' in target,
      read: (target, channel) => target[channel],
      write() {},
      destroyed: (target) => target.isGone,
    };
    const runtime = manualRuntime(transport, { adapters: [adapter] });
    const pool = createPool(runtime, 2, { x: 0, y: 0 });
    const prey = { x: 99, y: 0, isGone: false };
    const hunt = chase(prey, { speed: 10 });
    pool.emit(1, {}, hunt);
    await runtime.advance(0.5);
    prey.isGone = true;
    await runtime.advance(0.5);
    expect([pool.size, pool.values.x[0], pool.emit(1, {}, hunt)]).toEqual([0, 5, 0]);
  });

  describe('follow', () => {
    test('with a lag of 0 is not a tick behind a target that started later', async () => {
      const runtime = manualRuntime(transport);
      const [plain, tight, hero] = [0, 0, 0].map(() => ({ x: 0, y: 0 }));
      runtime.run(plain, follow(hero));
      runtime.run(tight, follow(hero, { lag: 0 }));
      runtime.run(hero, moveBy(1, { x: 64 }));
      await runtime.advance(0.5);
      expect([plain.x, tight.x]).toEqual([-31, -32]);
    });

    test.each([16, 64])('closes the gap by its lag, at %i ticks a second', async (tickRate) => {
      const runtime = manualRuntime(transport, { tickRate });
      const world = { x: 0, y: 0 };
      runtime.run(world, follow({ x: 100, y: 0 }, { lag: 0.5 }));
      await runtime.advance(1);
      expect(world.x).toBeCloseTo(-100 * (1 - Math.exp(-2)), 9);
    });

    test('stands while the target is in its dead zone, and keeps to its bounds', async () => {
      const runtime = manualRuntime(transport);
      const [world, hero] = [
        { x: 0, y: 0 },
        { x: 50, y: 50 },
      ];
      const viewport = { width: 100, height: 100 };
      const bounds = { width: 300, height: 300 };
      runtime.run(world, follow(hero, { viewport, bounds, deadZone: { width: 40, height: 10 } }));
      const seen = [];
      for (const x of [70, 90, 60, 999]) {
        runtime.run(hero, moveTo(0.25, { x }));
        await runtime.advance(0.25);
        seen.push(world.x + 0);
      }
      expect(seen).toEqual([0, -20, -20, -200]);
    });
  });

  describe('drift', () => {
    test('throws under gravity, adds up, and can be sought', async () => {
      const runtime = manualRuntime(transport);
      const coin = { x: 1, y: 0, rotation: 0 };
      const action = drift(2, { velocity: { x: 10, y: -100, rotation: 90 }, gravity: 100 });
      const playback = runtime.run(coin, action, { keep: true });
      runtime.run(coin, moveBy(1, { x: 5 }));
      await runtime.advance(2);
      expect(coin).toEqual({ x: near(26), y: near(0), rotation: near(180) });
      playback.pause();
      playback.seek(1);
      await runtime.step();
      expect(coin).toEqual({ x: near(16), y: near(-50), rotation: near(90) });
    });

    test('slows by its drag towards the speed of its fall, on objects and batches', async () => {
      const runtime = manualRuntime(transport);
      const leaf = { x: 0, y: 0 };
      const batch = runtime.batch(2, leaf);
      const options = { speed: 100, angle: 180, gravity: 60 };
      runtime.run(leaf, drift(9, { ...options, drag: 2 }));
      runtime.run(batch, drift(9, { ...options, drag: perRow([2, 0]) }));
      await runtime.advance(1);
      const carried = (1 - Math.exp(-2)) / 2;
      expect(leaf).toEqual({ x: near(-100 * carried), y: near(30 * (1 - carried)) });
      expect([...batch.values.x, ...batch.values.y]).toEqual([leaf.x, -100, leaf.y, 30].map(near));
    });
  });
});

test('bad options are refused', () => {
  expect(() => chase({}, {} as never)).toThrow(/"speed" must be a finite number/);
  expect(() => chase({}, { speed: 1, turnRate: -1 })).toThrow(/"turnRate"/);
  expect(() => drift(1, {})).toThrow(/a velocity, a speed or a gravity/);
  expect(() => drift(1, { velocity: 5 as never })).toThrow(/"velocity" must be an object/);
  expect(() => drift(1, { gravity: 1, drag: -1 })).toThrow(/"drag"/);
  expect(() => follow({}, { lag: -1 })).toThrow(/"lag"/);
  expect(() => follow({}, { deadZone: -1 })).toThrow(/"deadZone.width"/);
  expect(() => emit({} as never, { rate: 1 }, delay(1))).toThrow(/what createPool\(\) returned/);
});
