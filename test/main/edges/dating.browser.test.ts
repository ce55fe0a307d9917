import { delay, moveBy, moveTo, type Runtime } from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { nextFrame, nextPaint, onSmoothPage } from '../../support/frames.js';
import { stall, testRuntime, transports, until } from '../../support/runtimes.js';
import { microtasks, pass, suite } from '../../support/suite.js';
import { box } from '../compositor/stage.js';

const live = suite({});

const kinds: Record<string, () => object> = { object: () => ({ x: 0 }), element: box };

/** A run whose time tells what time the screen shows for targets of a kind. */
async function startRuler(runtime: Runtime, target: object) {
  const ruler = runtime.run(target, moveBy(600, { x: 600 }));
  await ruler.ready;
  await until(() => ruler.time > 0);
  return ruler;
}

describe.each(Object.keys(kinds))('on an %s', (kind) => {
  const make = kinds[kind]!;
  const streaming = (runtime: Runtime) => (kind === 'object' ? runtime : undefined);

  live('awaited links lose no time', (runtime) =>
    onSmoothPage(async () => {
      const ruler = await startRuler(runtime, make());
      const target = make();
      const began = ruler.time;
      for (let link = 0; link < 8; link++)
        await runtime.run(target, moveBy(0.11, { x: 11 })).finished;
      // A last link that is never awaited is where one unbroken run would be.
      const last = runtime.run(target, moveBy(10, { x: 1000 }));
      await last.ready;
      await until(() => last.time > 0.05);
      expect(runtime.get(target, 'x')).toBeCloseTo((ruler.time - began) * 100, 0);
    }, streaming(runtime)),
  );

  live('a move that is started anew on each frame goes as it would on one thread', (runtime) =>
    onSmoothPage(async () => {
      const ruler = await startRuler(runtime, make());
      const target = make();
      await nextPaint();
      let [expected, time] = [0, ruler.time];
      for (let frame = 0; frame < 30; frame++) {
        runtime.run(target, moveTo(0.5, { x: 100 }), { tag: 'move', replace: true });
        await nextPaint();
        expected += ((100 - expected) * (ruler.time - time)) / 0.5;
        time = ruler.time;
      }
      expect(expected).toBeGreaterThan(40);
      expect(runtime.get(target, 'x')).toBeCloseTo(expected, 0);
    }, streaming(runtime)),
  );

  live('a By step with a set on each frame loses and gains no distance', async (runtime) => {
    const target = make();
    const playback = runtime.run(target, moveBy(0.5, { x: 60 }));
    let takenAway = 0;
    for (await nextPaint(); playback.state === 'running'; await nextPaint()) {
      takenAway += runtime.get(target, 'x');
      runtime.set(target, { x: 0 });
    }
    expect(Math.abs(takenAway + runtime.get(target, 'x') - 60)).toBeLessThan(1);
  });

  live('runs that a timer starts are evenly spaced', (runtime) =>
    onSmoothPage(async () => {
      const targets: object[] = [];
      const start = () => {
        targets.push(make());
        runtime.run(targets.at(-1)!, moveBy(10, { x: 6000 }));
      };
      runtime.schedule(start, { interval: 0.047, times: 6 });
      await until(() => targets.length === 6 && runtime.get(targets[5]!, 'x') > 60);
      const places = targets.map((target) => runtime.get(target, 'x'));
      for (let index = 1; index < places.length; index++)
        expect(places[index - 1]! - places[index]!).toBeCloseTo(28.2, 0);
    }, streaming(runtime)),
  );

  live('a run that follows a stall starts from its beginning', async (runtime) => {
    const target = make();
    const { finished } = runtime.run(target, moveBy(0.05, { y: 1 }));
    await nextFrame();
    stall(400);
    await finished;
    const began = performance.now();
    const next = runtime.run(target, moveBy(10, { x: 10_000 }));
    await until(() => next.time > 0);
    expect(next.time * 1000).toBeLessThan(performance.now() - began + 150);
  });

  live(
    'a pause after many long tasks holds what is shown, and resumes from it',
    async (runtime) => {
      const target = make();
      const playback = runtime.run(target, moveBy(100, { x: 20_000 }));
      await playback.ready;
      for (let task = 0; task < 5; task++) {
        await new Promise((resolve) => setTimeout(resolve));
        stall(200);
      }
      await until(() => runtime.get(target, 'x') > 190);
      await runtime.play(delay(0.05)).finished;
      const shown = runtime.get(target, 'x');
      playback.pause();
      await runtime.play(delay(0.05)).finished;
      expect(runtime.get(target, 'x')).toBeCloseTo(shown, 0);
      expect(playback.time * 200).toBeCloseTo(shown, 0);
      playback.resume();
      await until(() => Math.abs(runtime.get(target, 'x') - shown) > 1);
      expect(runtime.get(target, 'x')).toBeGreaterThan(shown);
    },
  );

  live('a finish stands when the time scale then falls', async (runtime) => {
    const target = make();
    runtime.timeScale = 40;
    const playback = runtime.run(target, moveBy(6000, { x: 100 }));
    await until(() => playback.time > 1);
    playback.finish();
    runtime.timeScale = 0.5;
    expect(await playback.finished).toBe('finished');
    expect(runtime.get(target, 'x')).toBeCloseTo(100, 3);
  });

  live('a finish shows its end values while time stands still', async (runtime) => {
    const target = make();
    const playback = runtime.run(target, moveBy(5, { x: 100 }));
    await nextPaint();
    runtime.timeScale = 0;
    await nextPaint();
    playback.finish();
    await playback.finished;
    expect(runtime.get(target, 'x')).toBeCloseTo(100, 3);
  });

  live('runs play on when the wall clock has moved by an hour', async (runtime) => {
    const ruler = await startRuler(runtime, make());
    const { now } = Date;
    const { timeOrigin } = performance;
    onTestFinished(() => void vi.restoreAllMocks());
    for (const shift of [3_600_000, -3_600_000]) {
      vi.spyOn(Date, 'now').mockImplementation(() => now() + shift);
      vi.spyOn(performance, 'timeOrigin', 'get').mockReturnValue(timeOrigin + shift);
      const target = make();
      const playback = runtime.run(target, moveBy(600, { x: 60_000 }));
      await until(() => runtime.get(target, 'x') > 10);
      expect([playback.time < 30, ruler.time < 30]).toEqual([true, true]);
    }
  });
});

// On a new runtime, and after a stall, time comes to a stand where the page has no frame.
describe.each(transports)('on the %s transport', (transport) => {
  test.each([0, 20, 150])(
    'a finish resolves when time was stopped %i ms into a run',
    async (ms) => {
      const runtime = testRuntime({ transport });
      await runtime.ready;
      const element = box();
      const playback = runtime.run(element, moveBy(5, { x: 100 }));
      await playback.ready;
      stall(ms);
      runtime.timeScale = 0;
      playback.finish();
      expect(await playback.finished).toBe('finished');
      expect(runtime.get(element, 'x')).toBeCloseTo(100, 3);
    },
  );
});

test.each([2, 20])(
  'frames that are all stamped before a run began each move it, %d ms apart',
  async (gap) => {
    const runtime = testRuntime({ transport: 'inline', autoApply: false, tickRate: 2 });
    await runtime.ready;
    const node = { x: 0 };
    const began = performance.now();
    runtime.run(node, moveBy(5, { x: 500 }));
    await microtasks();
    for (const timestamp of [began - 35, began - 18, began - 1]) {
      const { x } = node;
      stall(gap);
      runtime.apply(timestamp);
      expect(node.x).toBeGreaterThan(x);
    }
  },
);

test('a frame that comes before the timer of a stalled inline engine shows its own time', async () => {
  const runtime = testRuntime({ transport: 'inline', autoApply: false });
  await runtime.ready;
  const node = { x: 0 };
  runtime.run(node, moveBy(600, { x: 600_000 }));
  await until(() => (runtime.apply(performance.now()), node.x > 100));
  const { x } = node;
  stall(60);
  runtime.apply(performance.now());
  expect(node.x - x).toBeGreaterThan(58);
});

live('a run on an object that starts between two frames has moved in the next', (runtime) =>
  onSmoothPage(async () => {
    for (let attempt = 0; attempt < 10; attempt++) {
      await nextPaint();
      await new Promise((resolve) => setTimeout(resolve, attempt));
      const node = { x: 0 };
      const playback = runtime.run(node, moveBy(5, { x: 500 }));
      // A clock that counts whole milliseconds must have moved.
      stall(2);
      await nextPaint();
      expect(node.x).toBeGreaterThan(0);
      playback.stop();
    }
  }, runtime),
);

const afterAnEnd: Record<string, (runtime: Runtime, element: HTMLElement) => unknown> = {
  'a To step': (runtime, element) => runtime.run(element, moveTo(0.1, { x: 50 })).finished,
  'a set': (runtime, element) => runtime.set(element, { x: 50 }),
};

for (const [name, give] of Object.entries(afterAnEnd)) {
  live(`${name} is exact after a By step whose end a stall has passed`, async (runtime) => {
    const element = box();
    // The long run keeps the engine ticking, and the channel claimed.
    runtime.run(element, moveBy(600, { x: 0 }));
    const by = runtime.run(element, moveBy(0.3, { x: 300 }));
    await by.ready;
    stall(350);
    await give(runtime, element);
    await by.finished;
    await pass(runtime);
    expect(runtime.get(element, 'x')).toBeCloseTo(50, 1);
  });
}
