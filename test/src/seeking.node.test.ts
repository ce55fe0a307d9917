import fc from 'fast-check';
import * as tw from 'tickwright';
import { moveBy, moveTo, repeat, scaleBy, scaleTo, sequence, spawn, yoyo } from 'tickwright';
import { expect } from 'vitest';
import { build, type Spec } from '../conformance/scenario.js';
import { manualSuite, near } from '../support/suite.js';
import { richTrees, treeNode } from '../support/trees.js';

// Seeking is the engine's own arithmetic, which is the same on every transport and in every browser.
const manual = manualSuite({}, ['inline']);
const freshNodes = () => ({ own: { ...treeNode }, other: { ...treeNode } });
type Nodes = ReturnType<typeof freshNodes>;

/** Plays an action, and then seeks a second run of it to those parts of its length, where both must agree. */
async function expectSeeksAsPlayed(
  runtime: tw.Runtime,
  actionOf: (nodes: Nodes) => tw.Action,
  parts: number[],
) {
  const [played, sought] = [freshNodes(), freshNodes()];
  const { duration } = runtime.run(played.own, actionOf(played));
  const ticks = parts.map((part) => Math.round(part * Math.ceil(duration * 64)));
  const shown = new Map<number, Nodes>();
  let now = 0;
  for (const tick of ticks.toSorted((a, b) => a - b)) {
    await runtime.advance((tick - now) / 64);
    shown.set((now = tick), structuredClone(played));
  }
  const playback = runtime.run(sought.own, actionOf(sought), { paused: true, keep: true });
  try {
    for (const tick of ticks) {
      playback.seek(Math.min(tick / 64, duration));
      await runtime.step(0);
      const { own, other } = shown.get(tick)!;
      expect(sought, `at tick ${tick}`).toEqual({ own: near(own, 3), other: near(other, 3) });
    }
  } finally {
    runtime.stop();
  }
}

const ofTree = (tree: Spec) => (nodes: Nodes) => build(tree, nodes, () => {});

manual('seeking gives what playing gives, in trees of every kind of step', async (runtime) => {
  const parts = fc.array(fc.nat(100), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(richTrees, parts, (tree, percents) =>
    expectSeeksAsPlayed(runtime, ofTree(tree), [1, ...percents.map((each) => each / 100), 0]),
  );
  await fc.assert(property, { seed: Number(process.env.TEST_SEED ?? 7), numRuns: 500 });
});

const there = moveTo(0.125, { x: 40 });
const actions = {
  'a hundred laps that each start further on': repeat(
    sequence(moveBy(0.125, { x: 1 }), yoyo(there)),
    100,
  ),
  'a yoyo of a To step under another': spawn(
    yoyo(sequence(there, moveTo(0.25, { x: -9 }))),
    sequence(tw.delay(0.3), moveTo(0.3, { x: 7 })),
    moveBy(1, { x: 30 }),
  ),
  'more shared laps than are written out': spawn(
    repeat(sequence(moveTo(0.002, { x: 40 }), moveTo(0.003, { x: 0 })), 3000),
    moveBy(15, { x: 15_000 }),
  ),
  'a yoyo that gives a channel back inside another': yoyo(
    spawn(moveTo(0.13, { x: 9 }), yoyo(moveTo(0.01, { x: 40 }))),
  ),
  'a sequence that is played backwards after a To step': sequence(
    there,
    tw.reverseTime(sequence(tw.rotateTo(0.25, 0), moveTo(0.125, { x: 9 }))),
  ),
  'To steps that take a channel at one moment': sequence(
    there,
    spawn(sequence(moveTo(0, { x: 5 }), moveTo(0.25, { x: 9 })), tw.assign({ x: 1 })),
  ),
  'a scale of 0 over a To step': spawn(scaleTo(1, 3), scaleBy(0.5, 0)),
};

for (const [name, action] of Object.entries(actions)) {
  manual(`seeking back is exact in ${name}`, (runtime) =>
    expectSeeksAsPlayed(runtime, () => action, [1, 0.93, 0.71, 0.4, 0.8, 0.13, 0]),
  );
}

const pairs: Record<string, [tw.Action, tw.Action]> = {
  'repeated To steps and a By step': [
    repeat(sequence(there, moveTo(0.125, { x: 0 })), 8),
    moveBy(2, { x: 200 }),
  ],
  'a To step and a scale of 0': [scaleTo(2, 3), scaleBy(1, 0)],
};

for (const [name, pair] of Object.entries(pairs)) {
  manual(`two runs go back together: ${name}`, async (runtime) => {
    const node = { ...treeNode };
    const playbacks = pair.map((action) => runtime.run(node, action, { keep: true }));
    await runtime.advance(0.3125);
    const earlier = { ...node };
    await runtime.advance(1.5);
    for (const playback of playbacks.toReversed()) {
      playback.pause();
      playback.seek(0.3125);
    }
    await runtime.step(0);
    expect(node).toEqual(near(earlier));
  });
}
