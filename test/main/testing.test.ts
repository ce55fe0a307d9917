import { callFunc, createRuntime, delay, ease, hide, moveBy, moveTo } from 'tickwright';
import { repeatForever, sequence, to } from 'tickwright';
import { installTestClock, record } from 'tickwright/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../support/runtimes.js';

const slide = moveBy(1, { x: 100 });

describe('record', () => {
  test('gives a frame for each tick, and leaves the start values alone', () => {
    const start = { x: 10, y: 3 };
    const trace = record(slide, start, { tickRate: 2 });
    expect(trace.frames).toEqual([
      { time: 0, values: { x: 10, y: 3 } },
      { time: 0.5, values: { x: 60, y: 3 } },
      { time: 1, values: { x: 110, y: 3 } },
    ]);
    expect([trace.at(0.5).x, trace.at(9).x, start.x]).toEqual([60, 110, 10]);
  });

  test('calls the callbacks, and lists when', () => {
    const callback = vi.fn();
    const action = sequence(callFunc(callback), delay(0.5), hide(), callFunc(callback));
    const trace = record(action, { visible: true });
    expect(trace.calls).toEqual([0, expect.closeTo(0.5, 9)]);
    expect(callback).toHaveBeenCalledTimes(2);
    expect([trace.at(0).visible, trace.at(0.5).visible]).toEqual([true, false]);
  });

  test('needs seconds for an endless action', () => {
    expect(() => record(repeatForever(slide), { x: 0 })).toThrow(/^record: .*seconds/);
    const { frames } = record(repeatForever(slide), { x: 0 }, { seconds: 2.5, tickRate: 64 });
    expect(frames.at(-1)).toEqual({ time: 2.5, values: { x: 250 } });
  });

  test('throws what a run would refuse or report', () => {
    const fail = callFunc(() => {
      throw new Error('from a callback');
    });
    expect(() => record(to(1, { hp: 0 }), { x: 0 } as never)).toThrow(/hp/);
    expect(() => record(fail, {})).toThrow('from a callback');
    expect(() => record(slide, {}, { tickRate: 0 })).toThrow(/tickRate/);
  });

  test.each(transports)('equals a run on the %s transport, bit for bit', async (transport) => {
    const runtime = manualRuntime(transport);
    const action = ease(sequence(moveBy(0.1, { x: 7 }), moveTo(0.1, { x: 1 })), 'elasticOut');
    const node = { x: 0 };
    runtime.run(node, action);
    for (const { values } of record(action, { x: 0 }, { tickRate: 64 }).frames) {
      await runtime.step();
      expect(node).toEqual(values);
    }
  });
});

function testClock() {
  const clock = installTestClock();
  onTestFinished(() => clock.restore());
  return clock;
}

describe.each(['real', 'fake'])('installTestClock with %s timers', (timers) => {
  test.each(['auto', ...transports] as const)(
    'drives every later runtime (%s)',
    async (transport) => {
      if (timers === 'fake') vi.useFakeTimers();
      onTestFinished(() => void vi.useRealTimers());
      const clock = testClock();
      const [a, b] = [{ x: 0 }, { x: 0 }];
      const [first, second] = [
        testRuntime({ transport }),
        testRuntime({ transport, tickRate: 10 }),
      ];
      // Each awaits the other runtime, as the code of an app might.
      const chain = (async () => {
        await first.run(a, slide).finished;
        await second.run(b, slide).finished;
        await first.run(a, slide).finished;
      })();
      await clock.advance(0.5);
      expect([a.x, b.x]).toEqual([expect.closeTo(50, 9), 0]);
      await clock.settle();
      await chain;
      expect([a.x, b.x]).toEqual([200, 100]);
      if (transport !== 'auto') expect(first.transport).toBe(transport);
    },
  );
});

describe('installTestClock', () => {
  test('settle passes over runs that cannot end, and gives up after an hour', async () => {
    const clock = testClock();
    const runtime = testRuntime({ tickRate: 1 });
    runtime.run({ x: 0 }, slide, { paused: true });
    runtime.run({ x: 0 }, repeatForever(slide));
    await clock.settle();
    expect(runtime.playbacks()).toHaveLength(2);
    runtime.play(delay(4000));
    await expect(clock.settle()).rejects.toThrow(/^settle: /);
  });

  test('passes over a disposed runtime', async () => {
    const clock = testClock();
    createRuntime().dispose();
    const playback = testRuntime().play(delay(0.2));
    await clock.advance(0.2);
    expect(playback.state).toBe('finished');
  });

  test('restore gives later runtimes the real clock', async () => {
    installTestClock().restore();
    expect(await testRuntime().play(delay(0.02)).finished).toBe('finished');
  });
});

describe.each(transports)('manual time on the %s transport', (transport) => {
  function testClock() {
    const clock = installTestClock();
    onTestFinished(() => clock.restore());
    return clock;
  }

  test.each([[[32]], [Array<number>(32).fill(1)]])(
    'what waits for ready goes before the next tick',
    async (steps) => {
      const runtime = manualRuntime(transport);
      const target = { x: 0, y: 0 };
      void runtime.run(target, slide).ready.then(() => runtime.run(target, moveBy(1, { y: 64 })));
      for (const ticks of steps) await runtime.step(ticks);
      expect(target.y).toBe(31);
    },
  );

  test.each(['advance', 'settle'] as const)(
    '%s lets async code start its runs first',
    async (method) => {
      const clock = testClock();
      const target = { x: 0 };
      void (async () => {
        for (let hop = 0; hop < 20; hop++) await Promise.resolve();
        testRuntime({ transport }).run(target, slide);
      })();
      await clock[method](1);
      expect(target.x).toBe(100);
    },
  );

  test.each(['before', 'after', 'meanwhile'])(
    'a runtime made %s keeps the same time as the one that sets it off',
    async (when) => {
      const clock = testClock();
      const make = () => testRuntime({ transport, tickRate: 64 });
      let other = when === 'before' ? make() : undefined;
      const first = make();
      if (when === 'after') other = make();
      const target = { x: 0 };
      void first
        .run({}, delay(0.5))
        .finished.then(() => (other ?? make()).run(target, moveBy(1, { x: 64 })));
      await clock.advance(1);
      // A run's first tick takes no time, and it may fall either side of the other runtime's.
      expect([31, 32]).toContain(target.x);
    },
  );
});
