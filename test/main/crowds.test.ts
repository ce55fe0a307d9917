// Calls that take other ways once there are many of something. Each must give what the way for a few gives.

import * as tw from 'tickwright';
import { callFunc, delay, moveBy, moveTo, sequence, spawn, targeted, timeline } from 'tickwright';
import { expect } from 'vitest';
import { until } from '../support/runtimes.js';
import { manualSuite, near, suite } from '../support/suite.js';
import { seeded } from './games/frames.js';

const manual = manualSuite();
const real = suite({});
const listOf = <T>(length: number, at: (index: number) => T) =>
  Array.from({ length }, (_, i) => at(i));

manual('a long timeline plays and seeks as its entries do in short ones', async (runtime) => {
  const random = seeded(3);
  const entries = listOf(60, (index) => ({
    node: index % 12,
    start: Math.floor(random() * 100) / 50,
    action: (random() < 0.5 ? moveTo : moveBy)(0.1 + random(), { x: random() * 100 }),
  }));
  const [whole, apart] = [0, 1].map(() => listOf(12, () => ({ x: 0 })));
  const timelineOf = (nodes, own) =>
    timeline(own.map(({ node, start, action }) => [targeted(nodes[node], action), start]));
  const keep = { keep: true };
  const playbacks = [
    runtime.play(timelineOf(whole, entries), keep),
    ...apart.map((_, at) =>
      runtime.play(
        timelineOf(
          apart,
          entries.filter(({ node }) => node === at),
        ),
        keep,
      ),
    ),
  ];
  for (const seconds of [0.3, 1, 2]) {
    await runtime.advance(seconds);
    expect(whole).toEqual(apart.map((node) => near(node, 6)));
  }
  for (const time of [1.7, 0.2, 2.5, 0]) {
    for (const playback of playbacks) playback.seek(time);
    await runtime.step(0);
    expect(whole).toEqual(apart.map((node) => near(node, 6)));
  }
  expect(whole).toEqual(listOf(12, () => near({ x: 0 })));
});

manual("a long timeline shares a channel with its run's own target", async (runtime) => {
  const [wide, narrow] = [{ x: 0 }, { x: 0 }];
  const parts = (node) => [
    moveBy(1, { x: 64 }),
    sequence(delay(0.3), targeted(node, moveTo(0.2, { x: 0 }))),
  ];
  runtime.run(
    wide,
    spawn(
      ...parts(wide),
      targeted(
        listOf(20, () => ({ x: 0 })),
        delay(1),
      ),
      ...listOf(20, () => delay(1)),
    ),
  );
  runtime.run(narrow, spawn(...parts(narrow)));
  await runtime.advance(1);
  expect(wide).toEqual(near(narrow, 6));
});

manual("a long timeline's callbacks come in the order of their times", async (runtime) => {
  const calls: number[] = [];
  const entries = listOf(30, (index) => {
    const call = callFunc(() => calls.push(index));
    return [targeted({ x: 0 }, sequence(moveTo(60 - 2 * index, { x: 1 }), call)), index] as const;
  });
  runtime.play(timeline(entries)).finish();
  await runtime.step(0);
  expect(calls).toEqual(listOf(30, (index) => 29 - index));
});

manual('hundreds of runs on one target are paused, set and stopped one by one', async (runtime) => {
  const node = { x: 0, heat: 0 };
  const playbacks = listOf(200, (index) =>
    runtime.run(node, tw.by(4, index % 2 ? { x: 4 } : { heat: 4 })),
  );
  await runtime.advance(1);
  for (const playback of playbacks.slice(0, 100)) playback.pause();
  runtime.set(node, { x: 0 });
  await runtime.advance(1);
  expect(node).toEqual(near({ x: 50, heat: 150 }));
  for (const playback of playbacks.slice(100)) playback.stop();
  await runtime.advance(1);
  node.x = -1;
  await runtime.step();
  expect(node).toEqual(near({ x: -1, heat: 150 }));
  for (const playback of playbacks.slice(0, 100)) playback.resume();
  await runtime.advance(3);
  expect(node).toEqual(near({ x: 200, heat: 300 }));
  expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
});

real('runs on a crowded target lose nothing to those that stop', async (runtime) => {
  const node = { x: 0 };
  const kept = listOf(40, () => runtime.run(node, moveBy(0.3, { x: 1 })));
  const stopped = listOf(40, () => runtime.run(node, moveBy(1000, { x: 1000 })));
  await until(() => node.x > 0);
  for (const playback of stopped) playback.stop();
  await Promise.all(kept.map(({ finished }) => finished));
  expect(node.x).toBeCloseTo(40 + stopped.reduce((sum, { time }) => sum + time, 0), 3);
});

manual('actions of ever new sizes use the memory that earlier ones have left', async (runtime) => {
  const nodes = listOf(100, () => ({ x: 0 }));
  runtime.run({ x: 0 }, tw.repeatForever(moveBy(1, { x: 1 })));
  await runtime.step();
  const { bytes } = runtime.stats();
  for (let length = 1; length <= 60; length++) {
    runtime.run(nodes, sequence(...listOf(length, (x) => moveTo(0.0001, { x }))));
    await runtime.step(2);
    expect(nodes[99].x).toBe(length - 1);
  }
  // The last run's tracks take 200 kB, and all of them together 6 MB.
  expect(runtime.stats().bytes - bytes).toBeLessThan(700_000);
});

manual('a hundred runs past the limit of laps fail by themselves', async (runtime, errors) => {
  const node = { x: 0 };
  runtime.run(node, moveBy(1, { x: 64 }));
  const wild = listOf(100, () => runtime.run({ x: 0 }, tw.repeatForever(moveBy(1e-9, { x: 1 }))));
  await runtime.advance(1);
  expect([node.x, new Set(wild.map(({ state }) => state))]).toEqual([64, new Set(['stopped'])]);
  expect(errors.splice(0).filter(({ message }) => /lapsPerTick/.test(message))).toHaveLength(100);
});
