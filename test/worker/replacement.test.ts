import {
  attachBatch,
  callFunc,
  createRuntime,
  delay,
  moveBy,
  moveTo,
  repeat,
  sequence,
} from 'tickwright';
import type { RuntimeOptions } from 'tickwright';
import { chase, createPool, emit } from 'tickwright/game';
import { describe, expect, onTestFinished, test } from 'vitest';
import { seeded } from '../main/games/frames.js';
import { inBrowser, testRuntime, until, workerTransports } from '../support/runtimes.js';
import { command } from './fixtures/actions.js';
import { gameWorker } from './fixtures/start.js';
import { glide } from './moving.js';

/** A runtime whose workers the test can end. */
function mortal(options: RuntimeOptions, make = gameWorker) {
  const workers: ReturnType<typeof gameWorker>[] = [];
  const errors: string[] = [];
  const runtime = testRuntime({
    worker: () => workers[workers.push(make()) - 1],
    onError: ({ message }) => errors.push(message),
    ...options,
  });
  return { runtime, workers, errors, kill: () => void workers.at(-1)!.terminate() };
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

describe.each(workerTransports)('%s', (transport) => {
  test('a pool loses its rows and its emitters, and it and its reader go on', async () => {
    const { runtime, errors, kill } = mortal({ transport });
    const pool = createPool(runtime, 500, { x: 0, y: 0 });
    const view = attachBatch(pool.share());
    const seen = () => (view.update(), view.values.visible.reduce((sum, each) => sum + each));
    const hunt = chase({ x: 1e6, y: 0 }, { speed: 100 });
    const stream = emit(pool, { rate: 100 }, hunt);
    const playback = runtime.play(stream);
    pool.emit(2, {}, hunt);
    await until(() => seen() > 5);
    kill();
    expect([await playback.finished, pool.size, errors.length]).toEqual(['stopped', 0, 1]);
    expect(pool.emit(1, { y: 7 }, hunt)).toBe(1);
    await until(() => seen() === 1 && view.values.x[view.values.visible.indexOf(1)] > 1);
    runtime.play(stream);
    await until(() => seen() > 5 && pool.size > 5);
    view.dispose();
  });

  test.each(['realtime', 'manual'] as const)(
    'a worker killed at seeded moments (%s): all promises settle, no callback fires twice, and the next run plays',
    async (clock) => {
      const { runtime, errors, kill } = mortal({ transport, clock });
      const random = seeded(clock.length + transport.length);
      const play = (seconds: number) => (clock === 'manual' ? runtime.advance(seconds) : undefined);
      const rounds = inBrowser ? 5 : 10;
      await runtime.ready;
      for (let round = 0; round < rounds; round++) {
        const node = { x: 0 };
        const calls: number[] = [];
        const laps = Array.from({ length: 12 }, (_, lap) =>
          sequence(
            moveBy(0.01, { x: 1 }),
            callFunc(() => calls.push(lap)),
          ),
        );
        const playbacks = [
          runtime.run(node, sequence(...laps, delay(1000))),
          runtime.run({ x: 0 }, glide, { paused: true }),
          runtime.run({ x: 0 }, glide, { keep: true }),
        ];
        playbacks[2].seek(5);
        const promises = playbacks.flatMap(({ ready, finished }) => [ready, finished]);
        promises.push(play(0.2)!);
        const way = Math.floor(random() * 4);
        if (way === 0) runtime.run({ x: 0 }, sequence(delay(random() * 0.1), callFunc(kill)));
        else if (way === 1)
          runtime.run({ x: 0 }, sequence(delay(random() * 0.1), command(0, 'exit')));
        else if (way === 2) await sleep(random() * 100).then(kill);
        else kill();
        await Promise.all(promises);
        const [shown, called] = [node.x, [...calls]];
        expect(playbacks.map(({ state }) => state)).toEqual(['stopped', 'stopped', 'stopped']);

        const other = { x: 5 };
        const next = runtime.run(other, moveBy(0.05, { x: 1 }));
        await play(0.1);
        expect([await next.finished, other.x]).toEqual(['finished', 6]);
        expect([node.x, calls]).toEqual([shown, [...called.keys()]]);
        expect(errors).toHaveLength(round + 1);
      }
      expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
    },
  );

  test('a batch keeps its values and its readers, and the runtime its time scale', async () => {
    const { runtime, kill, errors } = mortal({ transport, clock: 'manual', tickRate: 64 });
    const batch = runtime.batch(3, { x: [0, 10, 20], y: 7 });
    const reader = attachBatch(batch.share());
    onTestFinished(() => reader.dispose());
    runtime.timeScale = 2;
    runtime.pause(batch.at(2));
    for (const start of [0, 32]) {
      runtime.run(batch, moveBy(2, { x: 64 }));
      await runtime.advance(0.5);
      kill();
      expect([...batch.values.x]).toEqual([start + 32, start + 42, 20]);
    }
    runtime.run(batch.at(0), moveTo(1, { y: 9 }));
    runtime.run(batch, repeat(moveBy(0.5, { x: 1 }), 2));
    await runtime.advance(0.5);
    expect([...batch.values.x, ...batch.values.y]).toEqual([66, 76, 20, 9, 7, 7]);
    await until(() => (reader.update(), reader.values.x[0] === 66));
    expect([reader.values, errors.length]).toEqual([batch.values, 2]);
  });

  test('a worker that keeps dying is given up after five more', async () => {
    const { runtime, workers, errors } = mortal({ transport });
    const endings: string[] = [];
    while (endings.length < 8)
      endings.push(await runtime.run({ x: 0 }, command(1000, 'exit')).finished);
    expect([new Set(endings), workers.length, errors.length]).toEqual([new Set(['stopped']), 6, 6]);
    expect(errors.at(-1)).toMatch(/make a new runtime/);
  });

  test('a runtime whose new workers cannot be made is given up, with one more error', async () => {
    let made = 0;
    const { runtime, errors, kill } = mortal({ transport }, () => {
      if (made++) throw new Error('no more workers');
      return gameWorker();
    });
    await runtime.ready;
    kill();
    expect(await runtime.run({ x: 0 }, glide).finished).toBe('stopped');
    expect(errors).toEqual([expect.stringMatching(/ended/), expect.stringMatching(/no more/)]);
  });
});

const collect = (globalThis as { gc?: () => void }).gc;

test.runIf(collect)(
  'a runtime that is dropped lets its worker go, once its runs have ended',
  async () => {
    let ended = 0;
    function worker() {
      const made = gameWorker();
      const terminate = made.terminate.bind(made);
      made.terminate = () => (ended++, terminate()) as never;
      return made;
    }
    const node = { x: 0 };
    const dropWhileRunning = () =>
      createRuntime({ worker, whenHidden: 'pause' }).run(node, moveBy(0.3, { x: 1 })).finished;
    const kept = testRuntime({ worker });
    let outcome;
    void dropWhileRunning().then((result) => (outcome = result));
    await until(() => (collect!(), ended > 0));
    expect([outcome, node.x, ended]).toEqual(['finished', 1, 1]);
    expect(await kept.run(node, moveBy(0.01, { x: 1 })).finished).toBe('finished');
  },
);
