import * as tw from 'tickwright';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, stall, testRuntime, transports, until } from '../support/runtimes.js';

describe.each(transports)('on the %s transport', (transport) => {
  test("a run that follows a finish and a stop in one task gets none of the other's events", async () => {
    const runtime = manualRuntime(transport);
    const [older, newer] = [vi.fn(), vi.fn()];
    const first = runtime.run({ x: 0 }, tw.sequence(tw.to(1, { x: 100 }), tw.callFunc(older)));
    await runtime.advance(0.25);
    first.finish();
    first.stop();
    const target = { x: 0 };
    const second = runtime.run(target, tw.sequence(tw.to(1, { x: 500 }), tw.callFunc(newer)));
    await runtime.advance(0.5);
    expect([target.x, second.state, runtime.stats().playbacks]).toEqual([250, 'running', 1]);
    expect(newer).not.toHaveBeenCalled();
    await runtime.advance(0.5);
    expect(newer).toHaveBeenCalledOnce();
    expect(older).not.toHaveBeenCalled();
  });

  test('replace lets a run that was told to finish do so', async () => {
    const runtime = manualRuntime(transport);
    const target = { opacity: 0 };
    const called = vi.fn();
    const options = { tag: 'in', replace: true };
    const first = runtime.run(target, tw.sequence(tw.fadeIn(1), tw.callFunc(called)), options);
    await runtime.advance(0.25);
    first.finish();
    runtime.run(target, tw.from(1, { opacity: 0 }), options);
    await runtime.advance(0.5);
    expect([target.opacity, first.state]).toEqual([0.5, 'finished']);
    expect(called).toHaveBeenCalledOnce();
  });

  test('play with replace stops the runs with its tag on the targets it names', async () => {
    const runtime = manualRuntime(transport);
    const [near, far] = [{ x: 0 }, { x: 0 }];
    const options = { tag: 'slide', replace: true };
    const slide = (target: object) =>
      runtime.play(tw.targeted(target, tw.moveBy(1, { x: 100 })), options);
    const plain = runtime.run(near, tw.moveBy(1, { x: 1000 }), options);
    const earlier = [plain, slide(near), slide(far)];
    await runtime.advance(0.25);
    slide(near);
    expect(earlier.map(({ state }) => state)).toEqual(['stopped', 'stopped', 'running']);
    await runtime.advance(1);
    expect([near.x, far.x]).toEqual([125, 100]);
  });

  test('a seek in the same task takes back a finish, and its callbacks', async () => {
    const runtime = manualRuntime(transport);
    const target = { x: 0 };
    const called = vi.fn();
    const playback = runtime.run(target, tw.sequence(tw.to(1, { x: 64 }), tw.callFunc(called)));
    await runtime.advance(0.25);
    playback.finish();
    playback.seek(0.5);
    await runtime.advance(0.25);
    expect([target.x, playback.state, called.mock.calls.length]).toEqual([48, 'running', 0]);
    playback.finish();
    playback.seek(0);
    playback.finish();
    await runtime.advance(0);
    expect([target.x, playback.state, called.mock.calls.length]).toEqual([64, 'finished', 1]);
  });

  test.each(['seek', 'finish'])(
    'a stop just after a %s keeps the value and the time shown',
    async (control) => {
      const runtime = manualRuntime(transport);
      const shared = { x: 0 };
      const batch = runtime.batch(1, { x: 0 });
      const playback = runtime.run([shared, batch.at(0)], tw.moveBy(1, { x: 100 }));
      runtime.run(shared, tw.moveBy(9, { x: 0 }));
      await runtime.advance(0.25);
      playback[control](0.75);
      playback.stop();
      runtime.run([shared, batch.at(0)], tw.moveBy(0.25, { x: 10 }));
      await runtime.advance(0.25);
      expect([shared.x, batch.values.x[0], playback.time]).toEqual([35, 35, 0.25]);
    },
  );

  test.each<[string, (runtime: tw.Runtime, target: object, goal: number) => unknown]>([
    ['targeted', (runtime, target, x) => runtime.play(tw.targeted(target, tw.springTo({ x })))],
    [
      'spawned',
      (runtime, target, x) =>
        runtime.run(target, tw.spawn(tw.springTo({ x }), tw.springTo({ y: x }))),
    ],
    [
      'first in a stagger',
      (runtime, target, x) => runtime.run([target], tw.springTo({ x }), { stagger: 0.05 }),
    ],
  ])('a spring that is %s follows a goal as a plain one does', async (_, aim) => {
    const runtime = manualRuntime(transport);
    const [plain, target] = [0, 1].map(() => ({ x: 0, y: 0 }));
    for (let tick = 1; tick <= 40; tick++) {
      runtime.run(plain, tw.springTo({ x: 10 * tick }));
      aim(runtime, target, 10 * tick);
      await runtime.step();
      expect(target.x).toBeCloseTo(plain.x, 6);
    }
    expect(plain.x).toBeGreaterThan(250);
    expect(runtime.playbacks()).toHaveLength(2);
  });

  test('play with replace also goes by a target that it both moves and reads', () => {
    const runtime = manualRuntime(transport);
    const aim = tw.targeted({ x: 0, y: 0 }, tw.lookAt({ x: 5, y: 5 }));
    const playbacks = [0, 1].map(() => runtime.play(aim, { tag: 'aim', replace: true }));
    expect(playbacks.map(({ state }) => state)).toEqual(['stopped', 'running']);
  });

  test('a row whose from takes no time keeps its own value', async () => {
    const runtime = manualRuntime(transport);
    const targets = [{ x: 1 }, { x: 1 }];
    runtime.run(targets, tw.from(tw.perRow(Float32Array.of(0, 0.5)), { x: 5 }));
    await runtime.advance(1);
    expect(targets).toEqual([{ x: 1 }, { x: 1 }]);
  });

  test('a callback that was on its way at a finish sees the values of its tick', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const target = { x: 0 };
    const seen: number[] = [];
    const look = tw.callFunc(() => void seen.push(target.x));
    const playback = runtime.run(target, tw.sequence(tw.to(0.2, { x: 100 }), look, tw.delay(9)));
    await until(() => runtime.apply() && target.x > 0);
    stall(300);
    playback.finish();
    await playback.finished;
    expect(seen).toEqual([100]);
  });

  test('on the real clock, finish fires the callbacks of a run that moves nothing', async () => {
    const runtime = testRuntime({ transport });
    const called = vi.fn();
    const playback = runtime.play(tw.sequence(tw.delay(60), tw.callFunc(called)));
    await playback.ready;
    playback.finish();
    await playback.finished;
    expect(called).toHaveBeenCalledOnce();
  });

  test('a run that moves nothing can be sought and finished', async () => {
    const runtime = manualRuntime(transport);
    const called = vi.fn();
    const waits = [0, 1].map(() => runtime.play(tw.sequence(tw.delay(1), tw.callFunc(called))));
    waits[0].seek(0.5);
    waits[1].finish();
    await runtime.advance(0.25);
    waits[0].stop();
    expect([waits[0].time, waits[1].state, called.mock.calls.length]).toEqual([
      0.75,
      'finished',
      1,
    ]);
  });

  describe('a from that is started again', () => {
    const enter = tw.from(1, { opacity: 0, y: 40 });

    test.each([
      ['at once', 0, {}],
      ['on the way', 0.25, {}],
      ['with replace', 0.25, { tag: 'in', replace: true }],
      ['during its stagger', 0.25, { stagger: 0.5 }],
    ])('%s still ends where the first was going', async (_, seconds, options) => {
      const runtime = manualRuntime(transport);
      const targets = [0, 1].map(() => ({ opacity: 0.75, y: 8 }));
      runtime.run(targets, enter, options);
      if (seconds) await runtime.advance(seconds);
      runtime.run(targets, enter, options);
      expect(targets[1]).toEqual({ opacity: 0, y: 40 });
      await runtime.advance(2);
      expect(targets).toEqual([0, 1].map(() => ({ opacity: 0.75, y: 8 })));
    });

    test.each([
      ['delayed', tw.sequence(tw.delay(0.125), enter), 0.5],
      ['slowed', tw.speed(enter, 0.25), 1.5],
      ['repeated', tw.repeat(enter, 3), 1.5],
    ])('ends there too when it is %s', async (_, action, seconds) => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 0.75, y: 8 };
      for (const time of [seconds, 5]) {
        runtime.run(target, action, { tag: 'in', replace: true });
        await runtime.advance(time);
      }
      expect(target).toEqual({ opacity: 0.75, y: 8 });
    });

    test('goes to where an older run took the channel before its turn', async () => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 1, y: 0 };
      runtime.run(target, tw.to(0.5, { y: 7 }));
      for (const seconds of [0.75, 3]) {
        runtime.run(target, tw.sequence(tw.delay(1), enter), { tag: 'in', replace: true });
        await runtime.advance(seconds);
        expect(target.y).toBe(7);
      }
    });

    test('after a delay lets the first play on', async () => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 1, y: 0 };
      runtime.run(target, enter);
      await runtime.advance(0.25);
      runtime.run(target, tw.sequence(tw.delay(2), enter));
      await runtime.advance(0.25);
      expect(target).toEqual({ opacity: 0.5, y: 20 });
    });

    test('three times over keeps the first goal', async () => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 1, y: 0 };
      for (const seconds of [0.25, 0.25, 0.25, 1]) {
        runtime.run(target, enter);
        await runtime.advance(seconds);
      }
      expect(target).toEqual({ opacity: 1, y: 0 });
    });

    test('goes to where a run that has ended since left it', async () => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 1, y: 0 };
      runtime.run(target, tw.sequence(enter, tw.delay(60)));
      runtime.run(target, tw.to(1, { y: 7 }));
      await runtime.advance(2);
      runtime.run(target, enter);
      await runtime.advance(1);
      expect(target).toEqual({ opacity: 1, y: 7 });
    });

    test('after a stop ends there too, unless the value has been changed since', async () => {
      const runtime = manualRuntime(transport);
      const target = { opacity: 0.75, y: 8 };
      runtime.run(target, enter);
      await runtime.advance(0.25);
      runtime.stop(target);
      target.y = 3;
      runtime.run(target, enter);
      await runtime.advance(1);
      expect(target).toEqual({ opacity: 0.75, y: 3 });
    });

    test('goes to what a set, a later run or a later step has put there', async () => {
      const runtime = manualRuntime(transport);
      const [set, moved, passed] = [0, 1, 2].map(() => ({ opacity: 1, y: 0 }));
      runtime.run([set, moved], enter);
      runtime.run(passed, tw.sequence(tw.from(0.25, { y: 40 }), tw.to(0, { y: 7 }), tw.delay(9)));
      runtime.run(moved, tw.sequence(tw.to(0.25, { y: 7 }), tw.delay(9)));
      await runtime.advance(0.5);
      runtime.set(set, { y: 7 });
      runtime.run([set, moved, passed], enter);
      await runtime.advance(1);
      expect([set, moved, passed]).toEqual([0, 1, 2].map(() => ({ opacity: 1, y: 7 })));
    });
  });

  test('a from still leads after show, a label or a callback, but not after place', async () => {
    const runtime = manualRuntime(transport);
    const targets = [0, 1].map(() => ({ x: 8, visible: false }));
    const preamble = [tw.label('in'), tw.show(), tw.callFunc(() => {})];
    runtime.run(targets, tw.sequence(...preamble, tw.from(1, { x: 0 })), { stagger: 1 });
    const placed = { x: 8 };
    runtime.run(placed, tw.sequence(tw.place({ x: 4 }), tw.from(1, { x: 0 })));
    expect([targets[1].x, placed.x]).toEqual([0, 8]);
    await runtime.advance(0.5);
    expect(targets).toEqual([
      { x: 4, visible: true },
      { x: 0, visible: false },
    ]);
    await runtime.advance(1.5);
    expect([targets[1], placed]).toEqual([{ x: 8, visible: true }, { x: 4 }]);
  });
});
