import {
  bezierBy,
  by,
  callFunc,
  delay,
  ease,
  fadeOut,
  fadeTo,
  from,
  jumpBy,
  moveBy,
  moveTo,
  perRow,
  place,
  repeat,
  repeatForever,
  reverse,
  rotateBy,
  scaleTo,
  sequence,
  skewBy,
  spawn,
  tintTo,
  to,
  tween,
} from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';

const floats = (...values) => Float32Array.from(values);
const rows = (...values) => perRow(floats(...values));
const column = (batch, channel) => [...batch.values[channel]];

describe.each(transports)('on the %s transport', (transport) => {
  test('starts with its initial values, copied', async () => {
    const runtime = manualRuntime(transport);
    const x = floats(1, 2, 3);
    const batch = runtime.batch(3, { x, heat: 7 });
    x.fill(0);
    expect(batch.count).toBe(3);
    expect(batch.values).toEqual({ x: floats(1, 2, 3), heat: floats(7, 7, 7) });
    runtime.run(batch, by(1, { x: 1, heat: -7 }));
    await runtime.advance(1);
    expect(batch.values).toEqual({ x: floats(2, 3, 4), heat: floats(0, 0, 0) });
  });

  test('keeps the same arrays while the runtime grows', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: 0 });
    const { x } = batch.values;
    runtime.run(batch, moveBy(1, { x: 64 }));
    await runtime.advance(0.25);
    runtime.run(runtime.batch(50_000, { x: 0 }), moveBy(1, { x: 1 }));
    await runtime.advance(0.25);
    expect(batch.values.x).toBe(x);
    expect([...x]).toEqual([32, 32]);
  });

  test('perRow gives each row its own value and duration', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0, y: 0 });
    const playback = runtime.run(batch, moveTo(rows(0, 1, 2), { x: rows(10, 20, 40), y: 8 }));
    expect(playback.duration).toBe(2);
    await runtime.advance(0.5);
    expect(batch.values).toEqual({ x: floats(10, 10, 10), y: floats(8, 4, 2) });
    await runtime.advance(1);
    expect(playback.state).toBe('running');
    await runtime.advance(0.5);
    expect(column(batch, 'x')).toEqual([10, 20, 40]);
    expect(playback.state).toBe('finished');
  });

  const builders = {
    jump: (d, v) => jumpBy(d, { x: v, y: v }, 30, 2),
    bezier: (d, v) =>
      bezierBy(d, [
        { x: v, y: 5 },
        { x: 9, y: v },
        { x: v, y: v },
      ]),
    transform: (d, v) => spawn(rotateBy(d, v), scaleTo(d, v), skewBy(d, { x: v })),
    look: (d, v) => spawn(fadeTo(d, v), tintTo(d, { r: v, g: 0, b: v })),
    named: (d, v) => sequence(to(d, { heat: v }), by(d, { heat: v }), tween(d, 'heat', v, 2)),
    from: (d, v) => from(d, { x: v }),
    place: (d, v) => sequence(moveBy(d, { x: 1 }), place({ x: v, y: v })),
    eased: (d, v) => ease(sequence(moveBy(d, { x: v }), moveBy(0.25, { y: v })), 'backOut'),
    repeated: (d, v) => repeat(sequence(moveBy(d, { x: v }), reverse(moveBy(0.125, { y: v }))), 3),
  };
  test.each(Object.keys(builders))('rows move as objects do: %s', async (name) => {
    const runtime = manualRuntime(transport);
    const start = {
      x: 3,
      y: 4,
      rotation: 0,
      scaleX: 1,
      scaleY: 1,
      skewX: 0,
      opacity: 1,
      r: 255,
      g: 255,
      b: 255,
      heat: 0,
    };
    const [durations, values] = [floats(0.25, 0.5, 0.375), floats(0.5, 0.125, 0.75)];
    const batch = runtime.batch(3, start);
    const objects = [{ ...start }, { ...start }, { ...start }];
    runtime.run(batch, builders[name](perRow(durations), perRow(values)), { stagger: 0.125 });
    runtime.run(objects, (i) => builders[name](durations[i], values[i]), { stagger: 0.125 });
    for (let i = 0; i < 24; i++) {
      await runtime.advance(3 / 32);
      for (const channel of Object.keys(start)) {
        const expected = objects.map((object) => expect.closeTo(object[channel], 4));
        expect(column(batch, channel), `${channel} at step ${i}`).toEqual(expected);
      }
    }
    expect(runtime.playbacks()).toEqual([]);
  });

  test('stagger takes seconds or a function of the row', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0, y: 0 });
    const even = runtime.run(batch, moveBy(1, { x: 100 }), { stagger: 0.25 });
    runtime.run(batch, moveBy(1, { y: 100 }), { stagger: (row) => [0.5, 0, 0.25][row] });
    expect(even.duration).toBe(1.5);
    await runtime.advance(0.5);
    expect(batch.values).toEqual({ x: floats(50, 25, 0), y: floats(0, 50, 25) });
  });

  test('set shows at once, ends To steps, and lets By steps carry on', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: 0, y: 0 });
    runtime.run(batch, spawn(moveTo(1, { x: 100 }), moveBy(1, { y: 100 })));
    await runtime.advance(0.5);
    batch.set({ x: floats(1, 2), y: 5 });
    expect(batch.values).toEqual({ x: floats(1, 2), y: floats(5, 5) });
    await runtime.advance(0.5);
    expect(batch.values).toEqual({ x: floats(1, 2), y: floats(55, 55) });
  });

  test('at gives one row as a target', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0, opacity: 1 });
    runtime.run(batch, moveBy(1, { x: 64 }));
    runtime.run(batch.at(1), fadeOut(1));
    await runtime.advance(0.5);
    expect(runtime.get(batch.at(1), 'opacity')).toBe(0.5);
    runtime.stop(batch.at(2));
    runtime.set(batch.at(0), { x: 100 });
    expect(column(batch, 'x')).toEqual([100, 32, 32]);
    await runtime.advance(0.5);
    expect(batch.values).toEqual({ x: floats(132, 64, 32), opacity: floats(1, 0, 1) });
  });

  test('a callback is given its row', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0 });
    const called = [];
    const note = callFunc((row) => called.push([row.batch === batch, row.index]));
    runtime.run(batch, sequence(moveBy(rows(0.75, 0.25, 0.5), { x: 1 }), note));
    await runtime.advance(1);
    expect(called).toEqual([
      [true, 1],
      [true, 2],
      [true, 0],
    ]);
  });

  test('pause, seek and stop act on every row', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: 0 });
    const playback = runtime.run(batch, moveBy(1, { x: rows(64, 128) }));
    await runtime.advance(0.5);
    runtime.pause(batch);
    await runtime.advance(1);
    expect(column(batch, 'x')).toEqual([32, 64]);
    playback.seek(0.25);
    await runtime.step();
    expect(column(batch, 'x')).toEqual([16, 32]);
    runtime.resume(batch);
    runtime.stop(batch);
    await runtime.advance(1);
    expect([playback.state, ...column(batch, 'x')]).toEqual(['stopped', 16, 32]);
  });

  test('stop and set hold on the real clock, with frames in flight', async () => {
    const runtime = testRuntime({ transport });
    const batch = runtime.batch(1000, { x: 0, y: 0, z: 0 });
    const sideways = runtime.run(batch, repeatForever(moveBy(1, { x: 100 })));
    runtime.run(batch, moveTo(600, { z: 6000 }));
    runtime.run(batch, repeatForever(moveBy(1, { y: 100 })));
    await until(() => batch.values.x[999] > 5);
    sideways.stop();
    batch.set({ z: -1 });
    const [x, y] = [column(batch, 'x'), batch.values.y[0]];
    await until(() => {
      expect(column(batch, 'x')).toEqual(x);
      expect(new Set(batch.values.z)).toEqual(new Set([-1]));
      return batch.values.y[0] > y + 20;
    });
  });

  test('half a million different motions start with one command', async () => {
    const runtime = manualRuntime(transport);
    const goals = Float32Array.from({ length: 500_000 }, (_, row) => row);
    const batch = runtime.batch(goals.length, { x: 0 });
    runtime.run(batch, moveTo(1 / 16, { x: perRow(goals) }));
    await runtime.advance(1 / 32);
    expect(batch.values.x.findIndex((x, row) => x !== row / 2)).toBe(-1);
    expect(runtime.stats()).toMatchObject({ nodes: 500_000, playbacks: 1 });
  });

  test('dispose ends its runs, frees its rows and leaves other batches alone', async () => {
    const runtime = manualRuntime(transport);
    const [doomed, kept] = [runtime.batch(100, { x: 0 }), runtime.batch(2, { x: 0 })];
    const ended = [runtime.run(doomed, moveBy(1, { x: 64 })), runtime.run(doomed.at(3), delay(9))];
    runtime.run(kept, moveBy(1, { x: 64 }));
    await runtime.advance(0.5);
    doomed.dispose();
    doomed.dispose();
    const next = runtime.batch(100, { x: 7 });
    await runtime.advance(0.5);
    expect(ended.map(({ state }) => state)).toEqual(['stopped', 'stopped']);
    expect(column(kept, 'x')).toEqual([64, 64]);
    expect(new Set(next.values.x)).toEqual(new Set([7]));
    expect(runtime.stats().nodes).toBe(102);
    expect(() => runtime.run(doomed, moveBy(1, { x: 1 }))).toThrow(/disposed/);
    expect(() => doomed.set({ x: 1 })).toThrow(/disposed/);
    expect(() => doomed.share()).toThrow(/disposed/);
  });

  test('bad input is refused by name and changes nothing', async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: 1, y: 2 });
    const refusals = [
      [() => runtime.batch(-1, { x: 0 }), /count/],
      [() => runtime.batch(1.5, { x: 0 }), /count/],
      [() => runtime.batch(2 ** 40, { x: 0 }), /limit/],
      [() => runtime.batch(2, { x: NaN }), /NaN/],
      [() => runtime.batch(2, { x: floats(1, 2, 3) }), /3/],
      [() => runtime.batch(2, { x: [1, '2'] }), /"x" must be a finite number/],
      [() => runtime.batch(2, JSON.parse('{"__proto__": 1}')), /__proto__/],
      [() => batch.at(2), /index/],
      [() => batch.at(0.5), /index/],
      [() => batch.set({ x: 9, y: floats(1, Infinity) }), /Infinity/],
      [() => batch.set({ x: 9, heat: 1 }), /heat/],
      [() => runtime.run(batch, fadeOut(1)), /opacity/],
      [() => runtime.run(batch, moveBy(1, { x: rows(1) })), /perRow/],
      [() => runtime.run(batch, moveBy(1, { x: rows(1, 2, 3) })), /perRow/],
      [() => runtime.run(batch, moveBy(rows(1, -1), { x: 1 })), /-1/],
      [() => runtime.run(batch, moveBy(1, { x: 1 }), { stagger: () => NaN }), /stagger/],
      [() => manualRuntime('inline').run(batch, moveBy(1, { x: 1 })), /runtime/],
      [() => rows(1, NaN), /NaN/],
      [() => perRow('12'), /typed array/],
    ];
    for (const [call, message] of refusals) expect.soft(call, String(call)).toThrow(message);
    await runtime.advance(1);
    expect(batch.values).toEqual({ x: floats(1, 1), y: floats(2, 2) });
    expect(runtime.stats()).toMatchObject({ nodes: 2, playbacks: 0 });
  });
});
