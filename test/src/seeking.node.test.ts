import fc from 'fast-check';
import * as tw from 'tickwright';
import { moveBy, moveTo, repeat, scaleBy, scaleTo, sequence, spawn, yoyo } from 'tickwright';
import { expect } from 'vitest';
import { build, type Spec } from '../conformance/scenario.js';
import { manualSuite, near, suite } from '../support/suite.js';
import { crowdedTrees, richTrees, treeNode } from '../support/trees.js';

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

const forests = { 'of every kind of step': richTrees, 'that crowd two channels': crowdedTrees };

for (const [name, forest] of Object.entries(forests)) {
  manual(`seeking gives what playing gives, in trees ${name}`, async (runtime) => {
    const parts = fc.array(fc.nat(100), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(forest, parts, (tree, percents) =>
      expectSeeksAsPlayed(runtime, ofTree(tree), [1, ...percents.map((each) => each / 100), 0]),
    );
    await fc.assert(property, { seed: Number(process.env.TEST_SEED ?? 7), numRuns: 500 });
  });
}

const there = moveTo(0.125, { x: 40 });
const spring = tw.springTo({ x: 0 }, { duration: 0.2, bounce: 0.3 });
const grown = tw.by(0.5, { scaleX: 1 });
const manyLaps = (lap: tw.Action) => repeat(tw.speed(lap, 16), 65);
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
  'an entrance after a step on its channel': sequence(there, tw.enter(0.25, { x: 12 })),
  'an entrance after laps': sequence(repeat(there, 2), tw.enter(0.25, { x: 12 })),
  'a To step after a wait of no length': sequence(
    there,
    spawn(sequence(tw.delay(0), moveTo(0.25, { x: -1 })), moveTo(0.25, { x: 5 })),
  ),
  'an easing that dips below 0 over an instant': tw.ease(
    spawn(moveBy(0.25, { x: 32 }), tw.place({ x: 20 })),
    'backIn',
  ),
  'an easing that passes the end of a yoyo and comes back': tw.ease(
    spawn(yoyo(there), moveTo(0.125, { x: 20 })),
    'elasticInOut',
  ),
  'many eased laps beside more than are written out': spawn(
    repeat(tw.speed(moveBy(0.004, { x: 1 }), 16), 2500),
    tw.ease(manyLaps(repeat(there, 2)), 'quadIn'),
  ),
  'many laps of a spring in a yoyo': manyLaps(yoyo(spring)),
  'many laps of a spring played backwards, in a yoyo': yoyo(manyLaps(tw.reverseTime(spring))),
  'many laps played backwards twice': tw.reverseTime(
    sequence(moveBy(0.25, { x: -1 }), tw.reverseTime(manyLaps(spawn(there, tw.delay(0.25))))),
  ),
  'a factor and a sum on one channel': spawn(scaleBy(0.5, 1.5), grown),
  'many scales of 0': sequence(tw.flipX(false), scaleTo(0.25, 3), manyLaps(scaleBy(0.25, 0))),
  'a scale of 0 over a To step to 0': yoyo(spawn(scaleBy(0.25, 0), scaleTo(0.13, 0))),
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
  'laps in laps and a By step': [repeat(repeat(there, 3), 4), moveBy(2, { x: 200 })],
  'a yoyo of laps and a By step': [yoyo(repeat(there, 4)), moveBy(2, { x: 200 })],
  'a yoyo of a jump and a By step': [
    yoyo(sequence(tw.place({ x: 9 }), tw.delay(0.5))),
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

manual(
  'laps go back to what they found, though the run that moved them has ended',
  async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, repeat(moveTo(0.25, { x: 40 }), 4), { keep: true });
    runtime.run(node, moveBy(0.125, { x: 16 }));
    await runtime.advance(0.375);
    expect(node.x).toBe(48);
    await runtime.advance(1);
    playback.pause();
    playback.seek(0.375);
    await runtime.step(0);
    expect(node.x).toBe(48);
  },
);

const mixed = spawn(scaleBy(1, 3), tw.by(1, { scaleX: 1 }), moveBy(1, { x: 64 }));

manual('a seek with a stagger, and a finish, give what playing gives', async (runtime) => {
  const [played, sought] = [0, 1].map(() => [{ ...treeNode }, { ...treeNode }]);
  const playback = runtime.run(sought, mixed, { stagger: 0.1, paused: true });
  runtime.run(played, mixed, { stagger: 0.1 });
  playback.seek(0.5);
  await runtime.advance(0.5);
  expect(sought).toEqual(played.map((node) => near(node)));
  playback.finish();
  await runtime.advance(1);
  expect(sought).toEqual(played.map((node) => near(node)));
});

manual('a negative speed passes through the values that playing gave', async (runtime) => {
  const node = { ...treeNode };
  const playback = runtime.run(node, repeat(mixed, 3), { keep: true });
  const played = new Map<number, typeof node>();
  for (let tick = 0; tick < 180; tick++) {
    await runtime.step(1);
    played.set(playback.time, { ...node });
  }
  playback.speed = -1;
  for (let tick = 0; tick < 170; tick++) {
    await runtime.step(1);
    expect(node).toEqual(near(played.get(playback.time)!));
  }
});

manual(
  'a seek back leaves what a set and another run did to a replayed action',
  async (runtime) => {
    const [set, moved] = [{ ...treeNode }, { ...treeNode }];
    const playback = runtime.run([set, moved], mixed, { keep: true });
    await runtime.advance(0.5);
    runtime.set(set, { x: 100 });
    runtime.run(moved, moveBy(0.125, { x: 1000 }));
    await runtime.advance(1);
    playback.pause();
    playback.seek(0.25);
    await runtime.step(0);
    expect([set.x, moved.x]).toEqual([100 - 16, treeNode.x + 1000 + 16]);
  },
);

manual(
  'a flip and a toggle stay as they are while a replay takes the rest back',
  async (runtime) => {
    const node = { x: 3, scaleX: 2, visible: true };
    const tangled = spawn(yoyo(sequence(there, moveTo(0.25, { x: -9 }))), moveTo(0.3, { x: 7 }));
    const action = sequence(tangled, tw.flipX(true), tw.toggleVisibility(), tw.delay(0.25));
    const playback = runtime.run(node, action, { keep: true });
    await runtime.advance(0.1875);
    const { x } = node;
    await runtime.advance(1);
    playback.pause();
    for (const time of [0.1875, 0.9, 0.1875]) {
      playback.seek(time);
      await runtime.step(0);
      expect(node).toMatchObject({ scaleX: -2, visible: false });
    }
    expect(node.x).toBeCloseTo(x, 9);
  },
);

manual('a scale of 0 goes back exactly where only some rows or runs have one', async (runtime) => {
  // The product of so many would be too small to take back.
  const actionOf = (factor: number | tw.PerRow) =>
    sequence(...Array.from({ length: 12 }, () => scaleBy(0.25, factor)));
  const nodes = [0, 1, 2, 3].map(() => ({ scaleX: 2 }));
  const held = { paused: true, keep: true };
  const playbacks = [
    runtime.run(nodes.slice(0, 2), actionOf(tw.perRow([2, 0])), held),
    runtime.run(nodes[2], actionOf(2), held),
    runtime.run(nodes[3], actionOf(0), held),
  ];
  for (const time of [3, 0.125]) {
    for (const playback of playbacks) playback.seek(time);
    await runtime.step(0);
  }
  expect(nodes).toMatchObject([3, 1, 3, 1].map((scaleX) => near({ scaleX })));
});

manual('a timeline of many targets goes back exactly', async (runtime) => {
  const [played, sought] = [0, 1].map(() => Array.from({ length: 200 }, () => ({ ...treeNode })));
  const actionOf = (nodes: object[]) => tw.targeted(nodes, mixed, { stagger: 1 / 128 });
  const playback = runtime.run({}, actionOf(sought), { paused: true, keep: true });
  runtime.run({}, actionOf(played));
  for (const time of [2.5, 0.25, 2, 1.25]) playback.seek(time);
  await runtime.advance(1.25);
  expect(sought).toEqual(played.map((node) => near(node)));
});

manual('a child that is played backwards twice wakes its target at its end', async (runtime) => {
  const node = { x: 3 };
  const inner = tw.reverseTime(spawn(tw.delay(0.25), moveBy(0.25, { x: 10 })));
  const playback = runtime.run(node, tw.reverseTime(sequence(tw.delay(0.25), inner)));
  await runtime.advance(0.5);
  expect([node.x, playback.state]).toEqual([3, 'finished']);
});

suite({}, ['shared'])('after real ticks, a seek back leads to the start', async (runtime) => {
  const node = { ...treeNode };
  const playback = runtime.run(node, mixed, { keep: true });
  playback.speed = 7;
  await expect.poll(() => node.x, { timeout: 20_000 }).toBe(treeNode.x + 64);
  playback.pause();
  playback.seek(0);
  await expect.poll(() => node, { timeout: 5000 }).toEqual(near(treeNode, 6));
});
