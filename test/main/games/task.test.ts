import { callFunc, delay, moveBy, sequence, targeted, type Scope } from 'tickwright';
import { task } from 'tickwright/game';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../../support/runtimes.js';
import { startLevel } from './recipes/restart-level.js';

const slide = moveBy(1, { x: 64 });

function deferred() {
  let resolve!: (value: unknown) => void;
  let reject!: (error: unknown) => void;
  const promise = new Promise((...settlers) => ([resolve, reject] = settlers));
  return { promise, resolve, reject };
}

/** A task that waits for one thing, and logs what becomes of it. */
function waiter(scope: Scope, wait: unknown) {
  const log: unknown[] = [];
  const started = task(scope, function* () {
    try {
      log.push(yield wait as number);
    } finally {
      log.push('finally');
    }
  });
  return { log, ...started };
}

describe.each(transports)('on the %s transport', (transport) => {
  test('a task starts at once, and is resumed with the result of each kind of yield', async () => {
    const runtime = manualRuntime(transport);
    const node = { x: 0 };
    const log: unknown[] = [];
    const { finished } = task(runtime, function* () {
      log.push('started');
      log.push(yield runtime.run(node, slide), yield Promise.resolve(7), yield 0.5);
      log.push(yield targeted(node, slide), yield waiter(runtime, 0.25));
      log.push(yield [0.25, Promise.resolve('a'), [runtime.run(node, slide)]], yield []);
    });
    expect(log).toEqual(['started']);
    await runtime.advance(5);
    const done = 'finished';
    expect(log).toEqual(['started', done, 7, done, done, done, [done, 'a', [done]], []]);
    expect([await finished, node.x]).toEqual([done, 192]);
  });

  test.each([false, true])(
    'it keeps step with a chain of awaits (gapless: %s)',
    async (gapless) => {
      const runtime = manualRuntime(transport, { gapless });
      const [yielded, awaited] = [{ x: 0 }, { x: 0 }];
      const hop = moveBy(0.1, { x: 10 });
      task(runtime, function* () {
        for (let lap = 0; lap < 4; lap++) yield runtime.run(yielded, hop);
      });
      void (async () => {
        for (let lap = 0; lap < 4; lap++) await runtime.run(awaited, hop).finished;
      })();
      for (let tick = 0; tick < 40; tick++) {
        await runtime.step();
        expect(yielded.x).toBe(awaited.x);
      }
      expect(yielded.x).toBeCloseTo(40);
    },
  );

  test('on the real clock a chain of yields loses no time', async () => {
    const runtime = testRuntime({ transport });
    await runtime.ready;
    const [chained, whole] = [{ x: 0 }, { x: 0 }];
    const hop = moveBy(0.025, { x: 25 });
    // A stall past the bound on a date's age rightly loses time, so one clean round in several is the proof.
    let gap = Infinity;
    for (let round = 0; round < 8 && gap > 0.01; round++) {
      runtime.stop();
      runtime.set([chained, whole], { x: 0 });
      const steady = runtime.run(whole, moveBy(100, { x: 100_000 }));
      await task(runtime, function* () {
        for (let lap = 0; lap < 3; lap++) {
          yield runtime.run(chained, hop);
          yield [runtime.run(chained, hop), 0.01];
          yield 0.025;
        }
        runtime.run(chained, moveBy(100, { x: 100_000 }));
        yield 0.1;
      }).finished;
      expect(steady.state).toBe('running');
      gap = Math.abs(whole.x - chained.x - 75);
    }
    expect(gap).toBeLessThanOrEqual(0.01);
  });

  test("seconds obey the scope's time scale and pause, and are not among its playbacks", async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    level.timeScale = 0.5;
    const { log } = waiter(level, 0.5);
    expect(level.playbacks()).toEqual([]);
    await runtime.advance(0.75);
    level.pause();
    await runtime.advance(2);
    level.resume();
    await runtime.step(15);
    expect(log).toEqual([]);
    await runtime.step();
    expect(log).toEqual(['finished', 'finally']);
  });

  test("a promise's value waits while the scope is paused", async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    const { log } = waiter(level.scope(), Promise.resolve(7));
    level.pause();
    await runtime.advance(1);
    expect(log).toEqual([]);
    level.resume();
    await runtime.step();
    expect(log).toEqual([7, 'finally']);
  });

  describe.each(['stop', 'revert', 'dispose', 'runtime.stop', 'runtime.dispose'])('%s', (how) => {
    function scene() {
      const runtime = manualRuntime(transport);
      const level = runtime.scope();
      const end = () => (how.includes('.') ? runtime : level)[how.replace('runtime.', '')]();
      return { runtime, scope: level.scope(), end };
    }

    test('ends a task whatever it waits for, and runs its finally at once', async () => {
      const { runtime, scope, end } = scene();
      const [kept, broken] = [deferred(), deferred()];
      const waits = [
        scope.run({ x: 0 }, slide),
        1,
        kept.promise,
        broken.promise,
        deferred().promise,
      ];
      const tasks = waits.map((wait) => waiter(scope, wait));
      await runtime.advance(0.5);
      kept.resolve(1);
      end();
      const logs = tasks.map(({ log }) => log);
      expect(logs).toEqual(Array(5).fill(['finally']));
      broken.reject(new Error('late'));
      await runtime.advance(1);
      expect(logs).toEqual(Array(5).fill(['finally']));
      for (const { finished } of tasks) expect(await finished).toBe('stopped');
    });

    test('wins over a playback that finished in the same tick', async () => {
      const { runtime, scope, end } = scene();
      const playback = scope.run({ x: 0 }, slide);
      void playback.finished.then(end);
      const { log } = waiter(scope, playback);
      await runtime.advance(2);
      expect([playback.state, log]).toEqual(['finished', ['finally']]);
    });

    test('may be called by the task itself', async () => {
      const { runtime, scope, end } = scene();
      const log: string[] = [];
      const { finished } = task(scope, function* () {
        try {
          yield 0.25;
          end();
          log.push('went on to the yield');
          yield Promise.reject(new Error('unheard'));
          log.push('resumed');
        } finally {
          log.push('finally');
        }
      });
      await runtime.advance(1);
      expect([await finished, log]).toEqual(['stopped', ['went on to the yield', 'finally']]);
    });

    test('is not escaped by what a finally block starts or yields', async () => {
      const { runtime, scope, end } = scene();
      const [escaped, outer] = [vi.fn(), vi.fn()];
      function* cleanUp() {
        scope.play(sequence(delay(0.1), callFunc(escaped)));
        task(scope, function* () {
          yield Promise.resolve();
          escaped();
        });
        yield 0.1;
        escaped();
      }
      task(scope, function* () {
        try {
          try {
            yield 1;
          } finally {
            yield* cleanUp();
          }
        } finally {
          outer();
        }
      });
      end();
      await runtime.advance(1);
      expect([escaped.mock.calls.length, outer.mock.calls.length]).toEqual([0, 1]);
    });
  });

  test("a playback that is stopped singly resumes its task with 'stopped'", async () => {
    const runtime = manualRuntime(transport);
    const [level, node] = [runtime.scope(), { x: 0 }];
    const inner = level.scope();
    const playbacks = [
      level.run({ x: 0 }, slide),
      level.run(node, slide),
      level.run({ x: 0 }, slide, { tag: 'tagged' }),
      inner.run({ x: 0 }, slide),
    ];
    const tasks = playbacks.map((playback) => waiter(level, playback));
    playbacks[0].stop();
    level.stop(node);
    level.stop(undefined, 'tagged');
    inner.dispose();
    for (const { finished, log } of tasks)
      expect([await finished, log]).toEqual(['finished', ['stopped', 'finally']]);
  });

  test('a task can start after stop, and not after dispose', async () => {
    const runtime = manualRuntime(transport);
    const level = runtime.scope();
    waiter(level, 1);
    level.stop();
    const afterStop = waiter(level, 0.5);
    await runtime.advance(1);
    level.dispose();
    const afterDispose = waiter(level, 0.5);
    expect([await afterStop.finished, await afterDispose.finished]).toEqual([
      'finished',
      'stopped',
    ]);
    expect(afterDispose.log).toEqual([]);
  });

  test("a task's own stop ends what it played, and leaves a yielded playback", async () => {
    const runtime = manualRuntime(transport);
    const [played, given] = [{ x: 0 }, { x: 0 }];
    const script = waiter(runtime, [targeted(played, slide), runtime.run(given, slide)]);
    await runtime.advance(0.5);
    script.stop();
    script.stop();
    await runtime.advance(0.5);
    expect([await script.finished, script.log]).toEqual(['stopped', ['finally']]);
    expect([played.x, given.x]).toEqual([32, 64]);
  });

  test('errors are thrown into the task, and those that leave it go to onError', async () => {
    const errors: string[] = [];
    const runtime = manualRuntime(transport, { onError: ({ message }) => errors.push(message) });
    const fail = (message: string) => {
      throw new Error(message);
    };
    const node = { x: 0 };
    let caught: unknown;
    const tasks = [
      task(runtime, function* () {
        yield fail('at the start');
      }),
      task(runtime, function* () {
        try {
          yield [targeted(node, slide), Promise.reject('rejected')];
        } catch (error) {
          caught = error;
        }
        yield 0.25;
        fail('later');
      }),
      task(runtime, function* () {
        try {
          yield 9;
        } finally {
          fail('in finally');
        }
      }),
    ];
    await runtime.advance(1);
    runtime.stop();
    expect([caught, node.x]).toEqual(['rejected', 0]);
    expect(errors).toEqual(['at the start', 'later', 'in finally']);
    for (const { finished } of tasks) expect(await finished).toBe('stopped');
  });

  test('a loop of playbacks that have ended does not freeze the thread', async () => {
    const runtime = manualRuntime(transport);
    let laps = 0;
    task(runtime, function* () {
      for (; laps < 100_000; laps++) yield runtime.run([], slide);
    });
    await runtime.advance(2 / 64);
    expect(laps).toBeGreaterThanOrEqual(1000);
    expect(laps).toBeLessThan(5000);
  });

  test('the recipe restarts a level, and nothing of the old one goes on', async () => {
    const runtime = manualRuntime(transport);
    const enemies: { x: number; destroyedAt: number[] }[] = [];
    function makeEnemy() {
      const destroyedAt: number[] = [];
      const enemy = { x: 0, destroyedAt, destroy: () => void destroyedAt.push(enemy.x) };
      enemies.push(enemy);
      return enemy;
    }
    const onWon = vi.fn();
    const restart = startLevel(runtime, makeEnemy, onWon);
    await runtime.advance(0.75);
    restart();
    const old = enemies.slice(0, 2).map(({ x }) => x);
    expect(old[0]).toBe(75);
    await runtime.advance(2.75);
    expect(onWon).not.toHaveBeenCalled();
    await runtime.advance(1);
    expect(onWon).toHaveBeenCalledOnce();
    expect(enemies.map(({ x }) => x)).toEqual([...old, 200, 200, 200]);
    expect(enemies.map(({ destroyedAt }) => destroyedAt)).toEqual(enemies.map(({ x }) => [x]));
  });
});

test('bad input throws at the call, and an async function is not run', () => {
  const runtime = manualRuntime('inline');
  const ran = vi.fn();
  function* script() {
    yield 1;
  }
  async function* asyncScript() {
    yield ran();
  }
  expect(() => task({} as never, script)).toThrow(/task: "scope" must be a runtime or a scope/);
  const bad = [undefined, script(), () => 1, async () => ran(), asyncScript, () => asyncScript()];
  for (const given of bad)
    expect(() => task(runtime, given as never)).toThrow(/task: "script" must be a generator f/);
  expect(ran).not.toHaveBeenCalled();
});

test.each([
  [undefined, /task: "yield" must be a playback/],
  ['1', /task: "yield" must be a playback/],
  [[1, {}], /task: "yield" must be a playback/],
  [-1, /task: "yield" must be a finite number/],
  [NaN, /task: "yield" must be a finite number/],
  [slide, /targeted\(\), or use run\(\)/],
])('a yield of %j is refused', async (wait, message) => {
  const onError = vi.fn();
  const runtime = manualRuntime('inline', { onError });
  expect(await waiter(runtime, wait).finished).toBe('stopped');
  expect(onError.mock.calls).toEqual([
    [expect.objectContaining({ message: expect.stringMatching(message) })],
  ]);
  expect(runtime.stats().nodes).toBe(0);
});
