import {
  delay,
  ease,
  moveBy,
  moveTo,
  repeat,
  scaleBy,
  sequence,
  spawn,
  targeted,
} from 'tickwright';
import { punch, random, shake } from 'tickwright/game';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';

const rattle = shake(1, { x: 10, y: 10 });

describe.each(transports)('%s', (transport) => {
  async function trace(action, ticks = 64) {
    const runtime = manualRuntime(transport);
    const node = { x: 0.1, y: 0, scaleX: 1, scaleY: 1 };
    runtime.run(node, action);
    await runtime.step();
    const frames = [];
    for (; ticks--; frames.push({ ...node })) await runtime.step();
    return frames;
  }

  test('a shake keeps within its amounts, dies away, follows its seed and ends exactly', async () => {
    const frames = await trace(rattle);
    const sizes = frames.map(({ y }) => Math.abs(y));
    expect(Math.max(...sizes)).toBeLessThanOrEqual(10);
    expect(Math.max(...sizes.slice(0, 16))).toBeGreaterThan(Math.max(4, ...sizes.slice(48)));
    expect(frames.at(-1)).toMatchObject({ x: 0.1, y: 0 });
    expect(frames.map(({ x }) => x - 0.1)).not.toEqual(frames.map(({ y }) => expect.closeTo(y)));
    expect(await trace(rattle)).toEqual(frames);
    expect(await trace(shake(1, { x: 10, y: 10 }, { seed: 1 }))).not.toEqual(frames);
  });

  test('a punch goes out by its amount first, and keeps a scale uniform', async () => {
    const frames = await trace(punch(1, { scale: 0.5 }, { frequency: 4 }));
    expect([frames[7].scaleX, frames[15].scaleX < 1, frames[63].scaleX]).toEqual([1.5, true, 1]);
    expect(frames.every(({ scaleX, scaleY }) => scaleX === scaleY)).toBe(true);
  });

  test.each([
    ['its playback is stopped', (_runtime, playback) => playback.stop()],
    ['its target is stopped', (runtime, _playback, node) => runtime.stop(node)],
    ['everything is stopped', (runtime) => runtime.stop()],
    ['it is paused and then stopped', (runtime) => (runtime.pause(), runtime.stop())],
    ['the runtime is disposed', (runtime) => runtime.dispose()],
  ])('the offset is withdrawn at once when %s', async (_name, end) => {
    const runtime = manualRuntime(transport);
    const [node, other] = [0, 1].map(() => ({ x: 0.1, y: 0.2 }));
    const playback = runtime.run([node, other], repeat(ease(rattle, 'quadIn'), 2));
    await runtime.advance(0.3);
    expect(node.x).not.toBe(0.1);
    end(runtime, playback, node);
    expect(node).toEqual({ x: 0.1, y: 0.2 });
  });

  test.each([true, false])(
    'one that is triggered again and again leaves nothing (replace: %s)',
    async (replace) => {
      const runtime = manualRuntime(transport);
      const node = { x: 0.1, y: 0.2 };
      for (let hit = 0; hit < 20; hit++) {
        runtime.run(node, shake(1, { x: 10, y: 10 }, { seed: random(0, 9) }), {
          tag: 'hit',
          replace,
        });
        await runtime.step(5);
      }
      await runtime.advance(1);
      expect(node).toEqual({ x: 0.1, y: 0.2 });
    },
  );

  test('one that has replaced another is withdrawn to where the first began', async () => {
    const runtime = manualRuntime(transport);
    const node = { x: 10, y: 0 };
    for (let hit = 0; hit < 2; hit++) {
      runtime.run(node, rattle, { tag: 'hit', replace: true });
      await runtime.step(3);
    }
    runtime.stop(node);
    expect(node).toEqual({ x: 10, y: 0 });
  });

  test('a target that is set in each frame goes on shaking', async () => {
    const runtime = manualRuntime(transport);
    const [ship, twin] = [0, 1].map(() => ({ x: 0, y: 0 }));
    runtime.run([ship, twin], rattle);
    for (let x = 1; x < 9; x++) {
      await runtime.step(2);
      runtime.set(ship, { x });
      expect(ship.x).toBeCloseTo(x + twin.x, 9);
    }
    expect(twin.x).not.toBe(0);
    runtime.stop();
    expect(ship.x).toBe(8);
  });

  test('steps and sets that come in the middle go by the value under the offset', async () => {
    const runtime = manualRuntime(transport);
    const tile = { x: 0, y: 0, scaleX: 1, scaleY: 1 };
    runtime.run(tile, spawn(rattle, punch(1, { scale: 0.5 })));
    await runtime.advance(0.125);
    runtime.run(tile, spawn(moveTo(0.25, { x: 64 }), scaleBy(0.25, 2)));
    runtime.set(tile, { y: 5 });
    await runtime.advance(0.5);
    expect(tile.y).not.toBe(5);
    runtime.stop(tile);
    await runtime.step();
    expect(tile).toEqual({ x: 64, y: 5, scaleX: 2, scaleY: 2 });
    await runtime.step();
    expect(runtime.stats().nodes).toBe(0);
  });

  test('a move that it is stopped with, or without, loses nothing', async () => {
    const runtime = manualRuntime(transport);
    const [together, apart, named, held] = [0, 1, 2, 3].map(() => ({ x: 0, y: 0 }));
    const batch = runtime.batch(2, { x: 3, y: 0 });
    const move = moveBy(1, { x: 64 });
    runtime.run(apart, move);
    const pausing = runtime.run(held, move);
    const playbacks = [
      runtime.run(together, spawn(move, rattle)),
      runtime.run([apart, held], rattle),
      runtime.play(targeted(named, sequence(delay(0.1), rattle))),
      runtime.run(batch, rattle),
    ];
    await runtime.advance(0.25);
    pausing.pause();
    await runtime.step();
    for (const playback of playbacks) playback.stop();
    await runtime.advance(1);
    expect([together.x, apart.x, named.x, held.x, ...batch.values.x]).toEqual([
      17, 64, 0, 16, 3, 3,
    ]);
  });

  test('on the real clock, nothing is left however it is cut off', async () => {
    const runtime = testRuntime({ transport });
    const [still, moving] = [0, 1].map(() => ({ x: 0.1, y: 0.2 }));
    const move = runtime.run(moving, moveTo(0.4, { x: 100 }));
    for (let hit = 0; hit < 8; hit++) {
      const playback = runtime.run([still, moving], rattle, { tag: 'hit', replace: true });
      await until(() => playback.time > 0.04 && still.x !== 0.1);
    }
    await move.finished;
    runtime.stop();
    expect(still).toEqual({ x: 0.1, y: 0.2 });
    await until(() => !runtime.stats().nodes);
    expect(moving).toEqual({ x: 100, y: 0.2 });
  });
});
