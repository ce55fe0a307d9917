// Pools on the real clock, where the engine is ahead of the screen and the page's calls cross it on their way.
import { attachBatch, callFunc, delay, moveBy, removeSelf, sequence, spawn } from 'tickwright';
import { chase, createPool, emit, random } from 'tickwright/game';
import { describe, expect, test } from 'vitest';
import {
  inBrowser,
  stall,
  testRuntime,
  transports,
  until,
  workerTransports,
} from '../../support/runtimes.js';
import { aliveRows, aliveValues, gapsOf } from './pool-support.js';

/** Calls `look` after each frame that has changed something, until it returns true. */
async function eachFrame(runtime, look) {
  await until(() => runtime.apply() && look());
}

// Node has every transport. A browser adds its own frames and timers, for which its usual transport will do.
describe.each(inBrowser ? transports.slice(-1) : transports)('%s', (transport) => {
  test('a stream is even in every frame, its newest row too, and size counts what is visible', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 500, { x: 0, y: 0 });
    runtime.run({ x: 0, y: 0 }, emit(pool, { rate: 300 }, moveBy(60, { x: 36_000 })));
    await eachFrame(runtime, () => {
      const places = aliveValues(pool, 'x');
      expect(places.length).toBe(pool.size);
      // A row is shown from its moment on, or at most a 252nd of a tick later.
      if (places.length) expect(Math.min(...places)).toSatisfy((x) => x > -0.001 && x < 2.1);
      for (const gap of gapsOf(places)) expect(gap).toBeCloseTo(2, 2);
      return pool.size > 150;
    });
  });

  test('a row that the page emits keeps step with an object that starts beside it', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 1000, { x: 0 });
    const move = moveBy(60, { x: 36_000 });
    const objects = [];
    await runtime.ready;
    // An engine that is late leaves the object, which the page can move by itself, ahead for a moment.
    for (let inStep = 0; inStep < 20;) {
      const playback = runtime.run(objects[objects.push({ x: 0 }) - 1], move);
      pool.emit(1, {}, move);
      let isAnswered = false;
      void playback.ready.then(() => (isAnswered = true));
      await until(() => (runtime.apply(), isAnswered && playback.time > 0.005));
      const gaps = objects.map(({ x }, row) => Math.abs(pool.values.x[row] - x));
      inStep = Math.max(...gaps) < 0.05 ? inStep + 1 : 0;
      expect(objects.length).toBeLessThan(pool.count);
    }
  });

  test('kill never hits a row’s next life, and the page’s rows are never lost to an emitter', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 40, { x: 0, y: 0, id: 0, age: 0 });
    const born = callFunc(() => {});
    runtime.run(
      { x: 0, y: 0 },
      emit(pool, { rate: 4000 }, sequence(born, moveBy(random(0.02, 0.06), { x: 1 }))),
    );
    let kept = 0;
    await eachFrame(runtime, () => {
      expect(aliveValues(pool, 'id').filter(Boolean).length).toBe(kept);
      expect(aliveRows(pool).length).toBe(pool.size);
      pool.kill(
        aliveRows(pool)
          .filter((row) => !pool.values.id[row])
          .slice(0, 3),
      );
      kept += pool.emit(1, { id: 1 }, delay(999));
      return kept === 30;
    });
  });

  test('a kill that comes after the row has been taken again leaves the new life alone', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 1, { x: 0, y: 0 });
    await runtime.ready;
    const first = emit(pool, { burst: 1 }, delay(0.3));
    const second = emit(pool, { burst: 1 }, delay(999));
    runtime.run({ x: 1, y: 0 }, first);
    runtime.run({ x: 2, y: 0 }, sequence(delay(0.4), second, delay(999)));
    await eachFrame(runtime, () => pool.size);
    stall(600);
    expect(aliveValues(pool, 'x')).toEqual([1]);
    pool.kill(0);
    await eachFrame(runtime, () => pool.size);
    expect(aliveValues(pool, 'x')).toEqual([2]);
  });

  test('a pause holds what is shown, and a stop shows no row afterwards', async () => {
    const runtime = testRuntime({ transport });
    const level = runtime.scope();
    const pool = createPool(level, 999, { x: 0, y: 0 });
    const player = { x: 1e6, y: 0 };
    const stream = emit(pool, { rate: 200 }, moveBy(60, { y: 6000 }));
    level.run({ x: 0, y: 0 }, spawn(stream, moveBy(60, { x: 1 })));
    level.run(pool, chase(player, { speed: 50 }));
    const pass = () => runtime.play(delay(0.1)).finished;
    await until(() => pool.size > 10);
    level.pause();
    const held = structuredClone(pool.values);
    await pass();
    expect(pool.values).toEqual(held);
    const { size } = pool;
    level.resume();
    await until(() => pool.size > size + 20);
    for (const gap of gapsOf(aliveValues(pool, 'y'))) expect(gap).toBeCloseTo(0.5, 2);
    level.stop();
    await pass();
    expect([pool.size, aliveRows(pool)]).toEqual([0, []]);
  });

  test('a row that starts the next as it ends leaves no frame empty', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 1, { y: 0 });
    const next = callFunc(() => pool.emit(1, { y: pool.values.y[0] }, hop));
    const hop = sequence(moveBy(0.04, { y: 1 }), next);
    pool.emit(1, {}, hop);
    // After a stall, a frame in shared memory may be read before the message that has its callbacks.
    let lastGap = 0;
    await eachFrame(runtime, () => {
      if (!aliveRows(pool).length) lastGap = pool.values.y[0];
      return pool.values.y[0] > lastGap + 8;
    });
    expect(lastGap).toBeLessThan(100);
  });

  test('a row that is over before the engine hears of it has ended by its callback', async () => {
    const runtime = testRuntime({ transport });
    const pool = createPool(runtime, 1, { y: 0 });
    const seen = [];
    const next = callFunc(() => {
      seen.push([pool.size, pool.values.y[0]]);
      if (seen.length < 10) pool.emit(1, { y: pool.values.y[0] }, hop);
    });
    const hop = sequence(moveBy(0.001, { y: 1 }), next);
    pool.emit(1, {}, hop);
    await until(() => seen.length === 10 || seen.at(-1)?.[0]);
    expect(seen).toEqual(Array.from({ length: 10 }, (_, index) => [0, index + 1]));
  });

  test('every callback comes once, with its own row’s values, through pauses and a crowded pool', async () => {
    const runtime = testRuntime({ transport });
    const level = runtime.scope();
    const pool = createPool(level, 100, { x: 0, y: 0, id: 0 });
    const called = [];
    for (let id = 1; id <= 100; id++) {
      const call = callFunc(({ index }) => called.push(pool.values.id[index] - id));
      pool.emit(1, { id }, sequence(delay(0.02 + id / 400), call));
    }
    // Ten rounds would do. The bound tells a callback that is lost from a promise that hangs.
    for (let round = 0; called.length < 100 && round < 200; round++) {
      level.pause();
      // An emitter that ends has the engine say again which actions have no rows.
      await runtime.play(emit(pool, { burst: 0 }, delay(0.01))).finished;
      level.resume();
      await level.play(delay(0.03)).finished;
      pool.emit(100, {}, delay(999));
      pool.kill(
        aliveRows(pool)
          .filter((row) => !pool.values.id[row])
          .slice(1),
      );
    }
    expect(called).toEqual(Array(100).fill(0));
  });

  test('a row that has ended in a stall is not used again before its callback', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const pool = createPool(runtime, 3, { x: 0, id: 0 });
    const called = [];
    const call = callFunc(({ index }) => called.push(pool.values.id[index]));
    await runtime.ready;
    pool.emit(1, { id: 1 }, moveBy(999, { x: 999 }));
    await eachFrame(runtime, () => pool.values.x[0] > 0);
    pool.emit(1, { id: 2 }, sequence(delay(0.2), call));
    await runtime.play(delay(0)).finished;
    // With shared memory, this finds the row's end while its callback is still in this thread's queue.
    for (let tries = 0; pool.size > 1 && tries < 10; tries++) {
      stall(50);
      runtime.apply();
    }
    expect(pool.emit(2, { id: 3 }, delay(999))).toBeGreaterThan(0);
    await eachFrame(runtime, () => called.length);
    expect(called).toEqual([2]);
    pool.emit(2, { id: 3 }, delay(999));
    expect(pool.size).toBe(3);
  });

  test('a chase does not make up the time for which its pool was empty', async () => {
    const runtime = testRuntime({ transport });
    const pool = createPool(runtime, 1, { x: 0, y: 0 });
    const hunt = runtime.run(pool, chase({ x: 1e6, y: 0 }, { speed: 100 }));
    await hunt.ready;
    stall(500);
    pool.emit(1, {}, moveBy(100, { y: 10_000 }));
    await until(() => pool.values.y[0] > 5);
    expect(pool.values.x[0]).toBeLessThanOrEqual(pool.values.y[0] + 2);
  });

  test('a removeSelf that crosses a kill does not free the row’s next life', async () => {
    const runtime = testRuntime({ transport, tickRate: 10 });
    const pool = createPool(runtime, 1, { x: 0 });
    await runtime.ready;
    pool.emit(1, {}, sequence(moveBy(0.001, { x: 1 }), removeSelf(), delay(1)));
    await until(() => pool.values.x[0] > 0);
    pool.kill(0);
    pool.emit(1, {}, delay(999));
    await runtime.play(delay(0.3)).finished;
    expect(pool.size).toBe(1);
  });

  test('an empty pool lets the engine rest', async () => {
    const runtime = testRuntime({ transport });
    const pool = createPool(runtime, 9, { x: 0 });
    pool.emit(3, {}, delay(0.05));
    await until(() => !pool.size);
    await runtime.play(delay(0.1)).finished;
    const { ticks } = runtime.stats();
    const waited = performance.now() + 300;
    await until(() => performance.now() > waited);
    expect(runtime.stats().ticks - ticks).toBeLessThan(4);
  });
});

test.each(workerTransports)(
  'a reader that has lapsed catches up with every row (%s)',
  async (transport) => {
    const runtime = testRuntime({ transport });
    const pool = createPool(runtime, 9000, { x: 0, y: 0 });
    const view = attachBatch(pool.share());
    pool.emit(8200, { x: random(0, 9) }, delay(999));
    pool.emit(1, {}, moveBy(999, { y: 999 }));
    await until(() => pool.values.y[8200] > 0.1);
    pool.kill(5);
    await until(() => pool.values.y[8200] > 1);
    await until(() => (view.update(), view.values.y[8200] > 1));
    expect([view.values.x, view.values.visible]).toEqual([pool.values.x, pool.values.visible]);
    view.dispose();
  },
);
