import { delay, frames, moveBy, place, repeatForever, rotateTo, sequence } from 'tickwright';
import { spawn, tween, type Runtime } from 'tickwright';
import { describe, expect } from 'vitest';
import { until } from '../support/runtimes.js';
import { suite } from '../support/suite.js';

/** Draws frames with the timestamps of a screen, for as long as `more` says. */
async function draw(runtime: Runtime, hertz: number, more: () => boolean): Promise<void> {
  const deadline = performance.now() + 25_000;
  let stamp = performance.now();
  do {
    stamp += 1000 / hertz;
    await until(() => performance.now() >= stamp);
    runtime.apply(stamp);
  } while (more() && stamp < deadline);
}

const at30 = suite({ tickRate: 30, autoApply: false });
const at60 = suite({ tickRate: 60, autoApply: false });

describe('every frame covers the same distance', () => {
  const cases = [
    [at30, 30, 60],
    [at60, 60, 144],
    [at60, 60, 50],
  ] as const;
  for (const [live, tickRate, hertz] of cases) {
    live(`${tickRate} ticks a second shown at ${hertz} Hz`, async (runtime) => {
      const node = { x: 0 };
      runtime.run(node, moveBy(1000, { x: 1000 * hertz }));
      // A loaded machine can starve the worker, so this waits for an unbroken stretch. Without
      // interpolation, no frame at all would cover the right distance.
      let [even, last] = [0, 0];
      await draw(runtime, hertz, () => {
        even = Math.abs(node.x - last - 1) < 0.02 ? even + 1 : 0;
        last = node.x;
        return even < 20;
      });
      expect(even).toBe(20);
    });
  }
});

at30('jumps are not interpolated', async (runtime) => {
  const node = { x: 0, y: 0, rotation: 710, frame: 0 };
  const hop = sequence(place({ x: 0 }), delay(0.07), place({ x: 100 }), delay(0.07));
  const turn = sequence(delay(0.1), rotateTo(0.1, 10));
  const loops = [hop, tween(0.2, 'y', 0, 100), frames(0.2, 4)].map((lap) => repeatForever(lap));
  const playback = runtime.run(node, spawn(turn, ...loops));
  const seen: (typeof node)[] = [];
  await draw(runtime, 144, () => seen.push({ ...node }) < 60 || playback.time < 0.5);
  expect(new Set(seen.map(({ x }) => x))).toEqual(new Set([0, 100]));
  expect(seen.filter(({ frame }) => !Number.isInteger(frame))).toEqual([]);
  expect(seen.filter(({ rotation }) => rotation > 370 && rotation < 710)).toEqual([]);
  const falls = seen.map(({ y }, i) => y < (seen[i - 1]?.y ?? 0));
  expect(falls.some((fell, i) => fell && falls[i - 1] && falls[i - 2])).toBe(false);
});

at60('apply says whether anything changed', async (runtime) => {
  const node = { x: 0 };
  const playback = runtime.run(node, moveBy(1000, { x: 1000 }));
  await until(() => runtime.apply() && node.x > 0);
  playback.stop();
  expect(runtime.apply()).toBe(false);
});
