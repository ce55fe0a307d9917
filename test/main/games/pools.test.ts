import fc from 'fast-check';
import { assign, attachBatch, blink, callFunc, delay, ease, fadeOut, from, hide } from 'tickwright';
import { keyframes, moveBy, moveTo, perRow, removeSelf, repeat, repeatForever } from 'tickwright';
import { rotateBy, scaleTo, sequence, spawn, springTo, targeted, to, yoyo } from 'tickwright';
import { glide, speed } from 'tickwright';
import { createPool, drift, random, shake } from 'tickwright/game';
import { describe, expect, test, vi } from 'vitest';
import { build } from '../../conformance/scenario.js';
import { manualRuntime, transports, until } from '../../support/runtimes.js';
import { richTrees, treeNode } from '../../support/trees.js';
import { aliveRows, aliveValues } from './pool-support.js';

describe.each(transports)('a pool (%s)', (transport) => {
  test('shows a row at once, moves it, and frees it on its end values', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 4, { x: 0, y: 7, opacity: 1 });
    expect([pool.count, pool.size, ...pool.values.visible]).toEqual([4, 0, 0, 0, 0, 0]);
    expect(pool.emit(2, { x: [10, 20] }, moveBy(perRow([1, 2]), { x: 100 }))).toBe(2);
    expect([pool.size, aliveValues(pool, 'x'), aliveValues(pool, 'y')]).toEqual([
      2,
      [10, 20],
      [7, 7],
    ]);
    await runtime.advance(0.5);
    expect(aliveValues(pool, 'x')).toEqual([60, 45]);
    await runtime.advance(0.5);
    expect([pool.size, aliveRows(pool), pool.values.x[0]]).toEqual([1, [1], 110]);
    await runtime.advance(1);
    expect([pool.size, runtime.stats().playbacks]).toEqual([0, 0]);
  });

  test('starts a later row with the next tick, as it does a run', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 4, { x: 0 });
    const control = { x: 0 };
    pool.emit(1, {}, delay(9));
    await runtime.step(5);
    pool.emit(1, {}, moveBy(1, { x: 64 }));
    runtime.run(control, moveBy(1, { x: 64 }));
    await runtime.step(3);
    expect([pool.values.x[1], control.x]).toEqual([2, 2]);
  });

  test('says when it is full, and loses nothing that is alive', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 5, { x: 0 });
    expect(pool.emit(3, { x: 1 }, delay(1))).toBe(3);
    expect(pool.emit(4, { x: [2, 3, 4, 5] }, delay(2))).toBe(2);
    expect(pool.emit(1, { x: 9 }, delay(1))).toBe(0);
    await runtime.advance(0.5);
    expect(aliveValues(pool, 'x')).toEqual([1, 1, 1, 2, 3]);
    await runtime.advance(0.5);
    expect(pool.emit(9, { x: 6 }, delay(1))).toBe(3);
    await runtime.step();
    expect(aliveValues(pool, 'x')).toEqual([6, 6, 6, 2, 3]);
  });

  test('gives a used row the initial values again', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 1, { x: 5, opacity: 1, scaleX: 1, scaleY: 1 });
    pool.emit(1, { scale: 3 }, spawn(fadeOut(0.25), moveBy(0.25, { x: 9 })));
    expect(pool.values.scaleY[0]).toBe(3);
    await runtime.advance(0.25);
    pool.emit(1, {}, delay(1));
    await runtime.step(2);
    const { x, opacity, scaleX } = pool.values;
    expect([x[0], opacity[0], scaleX[0]]).toEqual([5, 1, 1]);
  });

  test('kills at once, and can use the row again in the same task', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 3, { x: 0 });
    const ended = vi.fn();
    pool.emit(3, {}, sequence(moveBy(1, { x: 64 }), callFunc(ended)));
    await runtime.advance(0.5);
    pool.kill([0, 2, 2]);
    expect([pool.size, aliveRows(pool)]).toEqual([1, [1]]);
    expect(pool.emit(1, { x: -5 }, delay(2))).toBe(1);
    pool.kill(new Set([2]));
    await runtime.advance(1);
    expect(aliveValues(pool, 'x')).toEqual([-5]);
    expect(ended.mock.calls).toEqual([[{ pool, index: 1 }]]);
    pool.kill(0);
    await runtime.step();
    expect(pool.size).toBe(0);
  });

  test('calls back for each row in order, with its values there to read', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 8, { x: 0 });
    const log = [];
    const note = (name) => callFunc(({ index }) => log.push([name, index, pool.values.x[index]]));
    const steps = sequence(note('born'), repeat(sequence(moveBy(0.25, { x: 8 }), note('lap')), 2));
    pool.emit(1, { x: 100 }, steps);
    // A glide has no formula, so this row is played by its steps.
    pool.emit(1, { x: 200 }, spawn(steps, glide({ x: 0 }, { duration: 0.125 })));
    await runtime.advance(1);
    expect(log.toSorted((a, b) => a[1] - b[1])).toEqual([
      ['born', 0, 100],
      ['lap', 0, 108],
      ['lap', 0, 116],
      ['born', 1, 200],
      ['lap', 1, 208],
      ['lap', 1, 216],
    ]);
  });

  test('keeps a row that has ended until its last callback has read it', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 4, { x: 0 });
    const seen = [];
    const split = callFunc(({ index }) =>
      seen.push([pool.values.x[index], pool.emit(2, { x: -1 }, delay(9))]),
    );
    pool.emit(3, { x: [10, 20, 30] }, sequence(delay(0.25), split));
    await runtime.advance(0.5);
    expect(seen).toEqual([
      [10, 2],
      [20, 1],
      [30, 1],
    ]);
  });

  test('leaves a reader no rows when it is disposed', async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const pool = createPool(level, 4, { x: 0 });
    const view = attachBatch(pool.share());
    const seen = () => (view.update(), aliveRows(view).length);
    pool.emit(3, {}, delay(9));
    await runtime.step();
    await until(() => seen() === 3);
    level.dispose();
    await runtime.step();
    await until(() => seen() === 0);
    view.dispose();
  });

  test('frees a row at removeSelf, and keeps one that is only hidden', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 3, { x: 0, rotation: 0 });
    const spin = repeatForever(rotateBy(1, 360));
    pool.emit(1, {}, spawn(spin, sequence(delay(0.5), removeSelf())));
    pool.emit(1, {}, sequence(hide(), delay(1)));
    pool.emit(1, {}, blink(1, 2));
    await runtime.advance(0.125);
    expect([pool.size, aliveRows(pool), pool.emit(1, {}, spin)]).toEqual([3, [0], 0]);
    await runtime.advance(0.25);
    expect(aliveRows(pool)).toEqual([0, 2]);
    await runtime.advance(0.125);
    expect([pool.size, pool.values.visible[0]]).toEqual([2, 0]);
  });

  test('does not flash the start values of a row whose action begins elsewhere', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 3, { opacity: 1 });
    pool.emit(1, {}, from(1, { opacity: 0 }));
    pool.emit(1, {}, keyframes(1, { opacity: [0.5, 1] }));
    pool.emit(1, {}, sequence(assign({ opacity: 0.25 }), delay(1)));
    expect([pool.size, aliveRows(pool)]).toEqual([3, []]);
    await runtime.step();
    expect(aliveValues(pool, 'opacity')).toEqual([0, 0.5, 0.25]);
  });

  test('is paused, slowed, stopped and disposed with its scope', async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const pool = createPool(level, 4, { x: 0 });
    const move = moveBy(4, { x: 256 });
    pool.emit(1, {}, move);
    await runtime.advance(0.5);
    level.pause();
    pool.emit(1, { x: 500 }, move);
    await runtime.advance(1);
    expect(aliveValues(pool, 'x')).toEqual([32, 500]);
    level.resume();
    level.timeScale = 0.5;
    await runtime.advance(1);
    expect(aliveValues(pool, 'x')).toEqual([64, 532]);
    runtime.pause(pool);
    await runtime.advance(1);
    expect(aliveValues(pool, 'x')).toEqual([64, 532]);
    runtime.resume(pool);
    level.stop();
    expect(pool.size).toBe(0);
    pool.emit(1, { x: 1 }, move);
    await runtime.advance(1);
    expect(aliveValues(pool, 'x')).toEqual([33]);
    level.dispose();
    expect([pool.size, pool.emit(1, {}, move), runtime.stats().nodes]).toEqual([0, 0, 0]);
  });

  test('gives a reader the same rows and values', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 9000, { x: 0, size: 1 });
    pool.emit(10, { size: 5 }, delay(9));
    const view = attachBatch(pool.share());
    pool.emit(8500, { size: random(2, 3) }, moveBy(random(0.5, 2), { x: random(0, 100) }));
    for (const seconds of [0.25, 0.75, 3]) {
      await runtime.advance(seconds);
      pool.kill(3);
      await runtime.step(0);
      await runtime.step();
      await until(
        () => (view.update(), String(view.values.visible) === String(pool.values.visible)),
      );
      await until(() => (view.update(), String(view.values.x) === String(pool.values.x)));
      expect(view.values).toEqual(pool.values);
    }
    expect(pool.size).toBe(9);
    view.dispose();
  });

  test('plays rows that came one at a time, each with an action of its own', async () => {
    const runtime = manualRuntime(transport);
    const pool = createPool(runtime, 400, { x: 0, id: 0 });
    for (let id = 0; id < 400; id++) {
      pool.emit(1, { id }, moveBy(1 + (id % 7), { x: id }));
      if (id % 2) await runtime.advance(1 / 64);
    }
    const ids = aliveValues(pool, 'id');
    const ageOf = (id) => (200 - (id >> 1)) / 64;
    const living = [...Array(400).keys()].filter((id) => ageOf(id) < 1 + (id % 7));
    expect(ids.toSorted((a, b) => a - b)).toEqual(living);
    aliveValues(pool, 'x').forEach((x, at) =>
      expect(x).toBeCloseTo((ids[at] * ageOf(ids[at])) / (1 + (ids[at] % 7)), 4),
    );
  });
});

test('rows that are killed one at a time cost no more than their number', async () => {
  const runtime = manualRuntime('inline');
  const pool = createPool(runtime, 200_000, { x: 0 });
  pool.emit(200_000, {}, delay(9));
  await runtime.step();
  // At the square of their number, this would outlast the test's timeout.
  for (let row = 1; row < 200_000; row++) pool.kill(row);
  await runtime.step();
  expect(aliveRows(pool)).toEqual([0]);
});

describe('a row moves as an object does', () => {
  async function compare(action, seconds = 4) {
    const runtime = manualRuntime('inline', { tickRate: 8 });
    const node = { ...treeNode };
    const pool = createPool(runtime, 2, { ...node, visible: 1 });
    const playback = runtime.run(node, action);
    pool.emit(1, {}, action);
    await runtime.advance(0);
    for (let tick = 0; tick < 8 * seconds && playback.state === 'running'; tick++) {
      await runtime.step();
      expect(pool.size).toBe(+(playback.state === 'running'));
      for (const [key, value] of Object.entries(node)) {
        const gap = Math.abs(pool.values[key][0] - (value as number));
        expect(gap, `${key} at tick ${tick}`).toBeLessThan(1e-4 * (1 + Math.abs(value as number)));
      }
    }
    runtime.dispose();
  }

  test.each([
    ['a spring after a move', sequence(moveBy(0.5, { x: 50 }), springTo({ x: 0 }))],
    ['a drift with drag', drift(2, { speed: 90, angle: 30, gravity: 50, drag: 1.5 })],
    ['an eased drift', ease(drift(2, { velocity: { x: 9 }, gravity: { x: -4, y: 3 } }), 'backOut')],
    ['a shake over a move', spawn(moveTo(2, { x: 80 }), shake(1.5, { x: 5, y: 5 }))],
    ['laps', speed(repeatForever(yoyo(scaleTo(0.3, 2))), 0.7)],
  ])('%s', (_name, action) => compare(action));

  test('any action', async () => {
    const isOwn = (tree) => !JSON.stringify(tree).includes('targeted');
    // On an object, the page itself sets the first values of a keyed step at the head, before other branches read theirs.
    const offHead = (tree) =>
      /fromTo|keyframes/.test(JSON.stringify(tree)) ? ['sequence', ['delay', 0.125], tree] : tree;
    await fc.assert(
      fc.asyncProperty(richTrees.filter(isOwn).map(offHead), (tree) =>
        compare(
          build(tree, {}, () => {}),
          3,
        ),
      ),
      { seed: 16, numRuns: 200 },
    );
  });
});

describe('bad input', () => {
  test('is refused at the call, and changes nothing', async () => {
    const runtime = manualRuntime('inline');
    const pool = createPool(runtime, 4, { x: 0, y: 0 });
    const wait = delay(1);
    const calls = [
      [() => createPool({} as never, 4, { x: 0 }), /"scope" must be a runtime or a scope/],
      [() => createPool(runtime, 0, { x: 0 }), /"capacity" must be a whole number >= 1/],
      [() => createPool(runtime, 9e6, { x: 0 }), /batchRows/],
      [() => pool.emit(1.5, {}, wait), /"count" must be a whole number/],
      [() => pool.emit(1, undefined, wait), /"start" must be an object/],
      [() => pool.emit(1, wait as never, undefined), /"start".*Give \{\} for none/],
      [() => pool.emit(1, { x: NaN }, wait), /"x" must be a finite number/],
      [() => pool.emit(2, { x: [1] }, wait), /"x" must be/],
      [() => pool.emit(1, { hp: 1 }, wait), /"hp" must be a channel of the pool.*Name it/],
      [() => pool.emit(1, {}, fadeOut(1)), /"opacity" must be a channel of the pool/],
      [() => pool.emit(1, {}, (() => wait) as never), /"action" must be an action/],
      [() => pool.emit(3, {}, delay(perRow([1, 2]))), /"perRow" must be 3 numbers long/],
      [() => pool.emit(1, {}, targeted({ x: 0 }, moveBy(1, { x: 1 }))), /only its own row/],
      [() => pool.kill([0, 4]), /whole numbers from 0 to 3, got 4/],
      [() => pool.kill('0' as never), /"indices"/],
      [() => runtime.run(pool, to(1, { x: 1 }) as never), /a chase\(\), on a whole pool/],
      [() => runtime.set(pool, { x: 1 } as never), /a pool or its row.*emit\(\)/],
      [() => runtime.get(pool, 'x'), /pool/],
    ] as const;
    pool.emit(1, { x: 3 }, wait);
    for (const [call, message] of calls) expect(call).toThrow(message);
    await runtime.step(2);
    expect(aliveValues(pool, 'x')).toEqual([3]);
    let row;
    pool.emit(
      1,
      {},
      callFunc((given) => (row = given)),
    );
    await runtime.step();
    expect(() => runtime.run(row, wait)).toThrow(/a pool or its row/);
    expect(() => runtime.set(row, { x: 1 })).toThrow(/a pool or its row/);
    pool.dispose();
    expect(() => pool.emit(1, {}, wait)).toThrow(/a pool of this runtime that is not disposed/);
  });

  test('an action that throws loses its own rows, and is reported once', async () => {
    const onError = vi.fn();
    const runtime = manualRuntime('inline', { onError });
    const pool = createPool(runtime, 9, { x: 0 });
    pool.emit(2, {}, delay(9));
    pool.emit(
      5,
      {},
      repeatForever(spawn(moveBy(1e-9, { x: 1 }), glide({ x: 1 }, { duration: 1e-9 }))),
    );
    await runtime.step(4);
    expect([pool.size, onError.mock.calls.length]).toEqual([2, 1]);
  });
});
