import { assign, callFunc, delay, ease, fadeOut, moveBy, moveTo, perRow, repeat } from 'tickwright';
import {
  label,
  removeSelf,
  reverse,
  sequence,
  spawn,
  springTo,
  targeted,
  timeline,
} from 'tickwright';
import { chase, createPool, drift, emit, random } from 'tickwright/game';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { startFountain } from './recipes/fountain.js';
import { aliveRows, aliveValues, ascending, gapsOf } from './pool-support.js';

const rise = moveBy(2, { y: 200 });

describe.each(transports)('an emitter (%s)', (transport) => {
  test('dates its rows within the tick, so that a stream is even', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 2000, { x: 0, y: 0 });
    const nozzle = { x: 0, y: 0 };
    runtime.run(nozzle, spawn(emit(pool, { rate: 250 }, rise), moveBy(4, { x: 1000 })));
    await runtime.advance(1);
    expect(pool.size).toBe(250);
    for (const gap of gapsOf(aliveValues(pool, 'y'))) expect(gap).toBeCloseTo(0.4, 4);
    for (const gap of gapsOf(aliveValues(pool, 'x'))) expect(gap).toBeCloseTo(1, 3);
    await runtime.advance(2);
    expect(pool.size).toBe(500);
  });

  test('bursts in its turn, where its target is, and its rows outlive it', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 20, { x: 0, y: 0 });
    const rocket = { x: 1, y: 2 };
    const burst = emit(pool, { burst: 5 }, rise);
    const playback = runtime.run(rocket, sequence(moveBy(0.5, { x: 9 }), burst));
    await runtime.advance(0.25);
    expect(pool.size).toBe(0);
    await runtime.advance(1.25);
    expect(await playback.finished).toBe('finished');
    expect([aliveValues(pool, 'x'), aliveValues(pool, 'y')]).toEqual([
      Array(5).fill(10),
      Array(5).fill(102),
    ]);
    await runtime.advance(1);
    expect([pool.size, runtime.stats().nodes]).toEqual([0, 20]);
    runtime.run(rocket, burst);
    await runtime.step();
    expect(pool.size).toBe(5);
  });

  test('follows a target that the user moves, and ends after its duration', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 99, { x: 0, y: 0 });
    const nozzle = { x: 1, y: 0 };
    const playback = runtime.run(nozzle, emit(pool, { rate: 4, duration: 1 }, delay(9)));
    await runtime.advance(0.5);
    nozzle.x = 2;
    await runtime.advance(2);
    expect([aliveValues(pool, 'x'), playback.state]).toEqual([[1, 1, 2, 2], 'finished']);
  });

  test('spreads its rows along the way of a target that the user moves in each tick', async () => {
    const runtime = manualRuntime(transport, { tickRate: 8 });
    const pool = createPool(runtime, 99, { x: 0, y: 0 });
    const ship = { x: 0, y: 0 };
    runtime.run(ship, emit(pool, { rate: 32 }, delay(9)));
    for (; ship.x <= 80; ship.x += 40) await runtime.advance(1 / 8);
    expect(aliveValues(pool, 'x')).toEqual([0, 0, 0, 0, 10, 20, 30, 40, 50, 60, 70, 80]);
  });

  test('is paused, slowed and sought as any action, and a seek starts no rows', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 999, { x: 0, y: 0 });
    const playback = runtime.play(emit(pool, { rate: 16 }, delay(99)));
    const sizes = [];
    for (const control of [
      () => {},
      () => playback.pause(),
      () => playback.resume(),
      () => (playback.speed = 0.5),
      () => playback.seek(50),
      () => playback.stop(),
    ]) {
      control();
      await runtime.advance(1);
      sizes.push(pool.size);
    }
    expect(sizes).toEqual([16, 16, 32, 40, 48, 48]);
  });

  test('leaves out the rows that find the pool full, and goes on when there is room', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 10, { x: 0, y: 0 });
    runtime.run({ x: 0, y: 0 }, emit(pool, { rate: 1e9 }, rise));
    await runtime.advance(1);
    expect([pool.size, pool.emit(1, {}, rise)]).toEqual([10, 0]);
    expect(Math.min(...aliveValues(pool, 'y'))).toBeGreaterThan(99);
    await runtime.advance(1.5);
    expect(pool.size).toBe(10);
    expect(Math.max(...aliveValues(pool, 'y'))).toBeCloseTo(50);
  });

  test('goes on when the pool is stopped, and stops when it is disposed', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 99, { x: 0, y: 0 });
    const action = emit(pool, { rate: 8 }, delay(99));
    const playback = runtime.run({ x: 0, y: 0 }, action);
    await runtime.advance(1);
    runtime.stop(pool);
    expect(pool.size).toBe(0);
    await runtime.advance(0.5);
    expect(pool.size).toBe(4);
    pool.dispose();
    expect(playback.state).toBe('stopped');
    await runtime.step();
    expect(() => runtime.run({}, action)).toThrow(/a pool of this runtime/);
  });

  test('runs on each of a list, in a timeline, and hands a perRow out in turn', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 99, { x: 0, y: 0 });
    const guns = [
      { x: 100, y: 0 },
      { x: 200, y: 0 },
    ];
    const fan = emit(pool, { burst: 4 }, sequence(moveBy(0, { x: perRow([1, 2, 3]) }), delay(9)));
    runtime.run(guns, fan);
    runtime.play(timeline([[targeted({ x: 300, y: 0 }, fan), 0.25]]));
    await runtime.advance(1);
    expect(ascending(aliveValues(pool, 'x'))).toEqual(
      [100, 200, 300].flatMap((x) => [1, 1, 2, 3].map((dx) => x + dx)),
    );
  });

  test('leaves its rows their z unless its target has one', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 2, { x: 0, y: 0, z: 5 });
    runtime.run(
      [
        { x: 0, y: 0 },
        { x: 0, y: 0, z: 9 },
      ],
      emit(pool, { burst: 1 }, delay(9)),
    );
    await runtime.step();
    expect(aliveValues(pool, 'z')).toEqual([5, 9]);
  });

  test('leaves an even trail behind a row from that row’s first moment', async () => {
    const runtime = manualRuntime(transport, { tickRate: 8 });
    const [comets, dust] = [1, 99].map((rows) => createPool(runtime, rows, { x: 0, y: 0 }));
    const comet = spawn(moveBy(1, { x: 64 }), emit(dust, { rate: 64 }, delay(9)));
    runtime.play(sequence(delay(1 / 16), emit(comets, { burst: 1 }, comet)));
    await runtime.advance(0.25);
    expect(aliveValues(dust, 'x')).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  });

  test('may be in the action of a row, as in a firework', async () => {
    const runtime = manualRuntime(transport);
    const rockets = createPool(runtime, 4, { x: 0, y: 0 });
    const sparks = createPool(runtime, 99, { x: 0, y: 0 });
    const popped = vi.fn();
    const spark = sequence(delay(1), callFunc(popped));
    rockets.emit(
      2,
      { x: [5, 6] },
      sequence(moveBy(0.5, { y: 50 }), emit(sparks, { burst: 3 }, spark)),
    );
    await runtime.advance(1);
    expect([rockets.size, aliveValues(sparks, 'x'), aliveValues(sparks, 'y')]).toEqual([
      0,
      [5, 5, 5, 6, 6, 6],
      Array(6).fill(50),
    ]);
    await runtime.advance(1);
    expect([sparks.size, popped.mock.calls.length]).toEqual([0, 6]);
  });
});

test('the recipe for an emitter keeps its sparks going, until its scope ends', async () => {
  const runtime = manualRuntime('inline');
  const level = runtime.scope();
  const sparks = startFountain(level, { x: 400, y: 500 });
  await runtime.advance(3);
  expect(Math.abs(sparks.size - 3000)).toBeLessThan(100);
  expect(Math.min(...aliveValues(sparks, 'y'))).toSatisfy((y) => y > 339 && y < 360);
  const [sizes, opacities] = [aliveValues(sparks, 'size'), aliveValues(sparks, 'opacity')];
  // A spark shrinks as it fades, since both take its one life.
  sizes.forEach((size, at) =>
    expect(size / opacities[at]).toSatisfy((full) => full > 1.99 && full < 6.01),
  );
  expect(new Set(aliveValues(sparks, 'g')).size).toBeGreaterThan(2500);
  level.dispose();
  expect([sparks.size, runtime.stats().nodes]).toEqual([0, 0]);
});

describe('random', () => {
  test('is spread evenly, differs between uses, and is one number where it is used twice', async () => {
    const runtime = manualRuntime('inline');
    const pool = createPool(runtime, 10_000, { a: 0, b: 0, c: 0, d: 0 });
    const both = random(0, 1);
    const action = sequence(assign({ a: both, b: both, c: random(0, 1) }), delay(1));
    pool.emit(10_000, { d: both }, action);
    await runtime.step();
    const { a, b, c, d } = pool.values;
    expect([b, d]).toEqual([a, a]);
    // Each sixteenth of the square of (a, c) has its share, to within five standard deviations.
    const cells = Array(16).fill(0);
    a.forEach(
      (value, row) => cells[4 * Math.floor(3.9999 * value) + Math.floor(3.9999 * c[row])]++,
    );
    for (const count of cells) expect(Math.abs(count - 625)).toBeLessThan(125);
    expect(new Set(a).size).toBeGreaterThan(9900);
  });

  test('gives lives, counts and springs of their own', async () => {
    const runtime = manualRuntime('inline', { tickRate: 8 });
    const pool = createPool(runtime, 3000, { x: 0, y: 0, opacity: 1 });
    const life = random(1, 2);
    runtime.play(
      emit(
        pool,
        { burst: 1000 },
        sequence(spawn(fadeOut(life), moveBy(life, { x: 8 })), delay(random(0, 1))),
      ),
    );
    await runtime.advance(2);
    expect(Math.abs(pool.size - 500)).toBeLessThan(80);
    expect(new Set(aliveValues(pool, 'x'))).toEqual(new Set([8]));
    runtime.stop();
    pool.emit(900, {}, sequence(repeat(moveBy(0.125, { y: 1 }), random(1, 3)), delay(9)));
    await runtime.advance(1);
    for (const laps of [1, 2, 3])
      expect(Math.abs(aliveValues(pool, 'y').filter((y) => y === laps).length - 300)).toBeLessThan(
        80,
      );
    runtime.stop();
    pool.emit(100, {}, springTo({ x: 9 }, { stiffness: random(50, 200), damping: random(5, 20) }));
    await runtime.advance(0.125);
    expect(new Set(aliveValues(pool, 'x')).size).toBeGreaterThan(90);
    await runtime.advance(20);
    expect([pool.size, pool.values.x[0]]).toEqual([0, 9]);
  });

  test('goes wherever perRow does', async () => {
    const runtime = manualRuntime('inline');
    const isSpread = (values, min, max) =>
      new Set(values).size > 45 && Math.min(...values) >= min && Math.max(...values) <= max;
    const batch = runtime.batch(50, { x: random(1, 2), y: 0, z: 0 });
    batch.set({ z: random(5, 6) });
    const nodes = Array.from({ length: 50 }, () => ({ x: 0, y: 0, size: '0px', z: 0, hp: 0 }));
    runtime.set(nodes, { y: random(7, 8) });
    runtime.run(batch, ease(moveTo(random(0.5, 1), { y: random(3, 4) }), 'quadIn'));
    runtime.run(nodes, () => moveBy(0.5, { z: random(1, 2) }));
    runtime.run(nodes, assign({ hp: random(1, 2) }));
    runtime.run(nodes, moveBy(4, { x: 4 }), { stagger: random(0, 1) });
    await runtime.advance(1);
    const of = (key) => nodes.map((node) => node[key]);
    const { x, y, z } = batch.values;
    expect([isSpread(x, 1, 2), isSpread(y, 3, 4), isSpread(z, 5, 6)]).toEqual([true, true, true]);
    expect([
      isSpread(of('y'), 7, 8),
      isSpread(of('z'), 1, 2),
      isSpread(of('hp'), 1, 2),
      isSpread(of('x'), 0, 1),
    ]).toEqual([true, true, true, true]);
  });

  test('differs between pools, and is one number also where a builder works on it', async () => {
    const runtime = manualRuntime('inline');
    const pools = [0, 1].map(() => createPool(runtime, 3, { x: 0 }));
    const way = random(1, 100);
    for (const pool of pools) pool.emit(3, { x: way }, reverse(moveBy(1, { x: way })));
    expect(pools[0].values.x).not.toEqual(pools[1].values.x);
    await runtime.advance(1);
    for (const x of pools[0].values.x) expect(x).toBeCloseTo(0, 4);
  });

  test('counts as its longest in a timeline, for labels too', async () => {
    const runtime = manualRuntime('inline');
    const node = { x: 0, y: 0 };
    runtime.run(
      node,
      timeline([
        sequence(moveBy(random(1, 2), { x: 1 }), label('there')),
        [assign({ y: 1 }), 'there'],
      ]),
    );
    await runtime.advance(1.9);
    expect(node.y).toBe(0);
  });

  test('is checked by its bounds', () => {
    expect(() => random(2, 1)).toThrow(/"max" must be at least "min"/);
    expect(() => random(0, NaN)).toThrow(/"max" must be a finite number/);
    expect(() => delay(random(-1, 1))).toThrow(/"duration" must be a finite number \(from 0/);
  });

  test('follows an emitter’s seed, and differs between starts that have none', async () => {
    async function burst(seeds) {
      const runtime = manualRuntime('inline');
      const pool = createPool(runtime, 9, { x: 0 });
      for (const seed of seeds)
        runtime.play(
          emit(pool, { burst: 3, seed }, sequence(assign({ x: random(0, 1) }), delay(1))),
        );
      await runtime.step();
      return seeds.map((_, at) => String(pool.values.x.subarray(3 * at, 3 * at + 3)));
    }
    const [one, again, two] = await burst([1, 1, 2]);
    expect([one === again, one === two]).toEqual([true, false]);
    const unseeded = await burst([undefined, undefined]);
    expect(unseeded[0]).not.toBe(unseeded[1]);
    expect(await burst([undefined, undefined])).toEqual(unseeded);
  });
});

test('a seeded game replays to one hash on every transport', async () => {
  async function play(transport, seed) {
    const runtime = manualRuntime(transport, { tickRate: 60 });
    const shots = createPool(runtime, 6000, { x: 0, y: 0, rotation: 0 });
    const sparks = createPool(runtime, 500, { x: 0, y: 0, opacity: 1 });
    const player = { x: 0, y: 300 };
    const fly = drift(random(1, 3), { speed: random(80, 200), angle: random(0, 180), drag: 0.2 });
    const homing = spawn(
      chase(player, { speed: 150, turnRate: 90 }),
      sequence(delay(2), removeSelf()),
    );
    const spark = spawn(drift(0.5, { speed: 60, angle: random(0, 360) }), fadeOut(0.5));
    runtime.run(
      { x: 0, y: 0 },
      spawn(emit(shots, { rate: 3000, seed }, fly), emit(shots, { rate: 20 }, homing)),
    );
    runtime.run(player, repeat(sequence(moveBy(0.4, { x: 90 }), moveBy(0.4, { x: -90 })), 9));
    let hash = 0;
    let hits = 0;
    for (let frame = 0; frame < 60; frame++) {
      await runtime.step(3);
      const { x, y } = shots.values;
      const near = aliveRows(shots).filter(
        (row) => Math.hypot(x[row] - player.x, y[row] - player.y) < 40,
      );
      for (const row of near) sparks.emit(4, { x: x[row], y: y[row] }, spark);
      shots.kill(near);
      shots.emit(5, { x: player.x, y: -100 }, fly);
      hits += near.length;
      for (const column of [...Object.values(shots.values), ...Object.values(sparks.values)])
        for (const bits of new Int32Array(column.buffer)) hash = (Math.imul(hash, 31) + bits) | 0;
    }
    expect(hits).toBeGreaterThan(20);
    return hash;
  }
  const hashes = [];
  for (const transport of transports) hashes.push(await play(transport, 7));
  expect(new Set(hashes).size).toBe(1);
  expect(await play('inline', 8)).not.toBe(hashes[0]);
});
