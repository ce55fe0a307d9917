import { callFunc, catmullRomTo, delay, keyframes, moveBy, repeat } from 'tickwright';
import { repeatForever, sequence, spawn, to, type Action, type Scope } from 'tickwright';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/limits.js';
import { transports } from '../support/runtimes.js';
import { manualSuite } from '../support/suite.js';

const manual = manualSuite();
const shared = manualSuite(
  {},
  transports.filter((name) => name === 'shared'),
);
const slide = moveBy(1, { x: 100 });

manual('actions nest up to the limit, and no further', async (runtime) => {
  let action: Action = slide;
  for (let depth = 1; depth < LIMITS.nesting; depth++) {
    action = [sequence(action, delay(0)), spawn(action, delay(1)), repeat(action, 1)][depth % 3];
  }
  expect(() => repeat(action, 1)).toThrow(/^repeat: .*"nesting"/);
  const node = { x: 0 };
  runtime.run<object, string>(node, action);
  await runtime.advance(1);
  expect(node.x).toBe(100);
});

manual('scopes nest up to the limit', (runtime) => {
  let scope: Scope = runtime;
  let depth = 0;
  expect(() => {
    for (; depth <= LIMITS.nesting; depth++) scope = scope.scope();
  }).toThrow(/^scope: .*"nesting"/);
  expect(depth).toBeGreaterThanOrEqual(LIMITS.nesting - 1);
});

test('an action that doubles itself is refused before it is walked', () => {
  let action: Action = slide;
  expect(() => {
    for (let i = 0; i < 64; i++) action = sequence(action, action);
  }).toThrow(/^sequence: .*"actionParts"/);
});

test('too many points or keyframes are refused', () => {
  const many = Array(LIMITS.pathPoints + 1);
  expect(() => catmullRomTo(1, many.fill({ x: 0 }))).toThrow(/"pathPoints"/);
  expect(() => keyframes(1, { x: many.fill(0) })).toThrow(/"pathPoints"/);
});

manual('too many rows or targets are refused', (runtime) => {
  expect(() => runtime.batch(LIMITS.batchRows + 1, { x: 0 })).toThrow(/"batchRows"/);
  expect(() => runtime.run(Array(LIMITS.nodes + 1).fill({ x: 0 }), slide)).toThrow(/"nodes"/);
});

shared('too many readers of shared memory are refused', (runtime) => {
  const batch = runtime.batch(1, { x: 0 });
  expect(() => {
    for (let i = 0; i <= LIMITS.batchReaders; i++) batch.share();
  }).toThrow(/"batchReaders"/);
  batch.dispose();
});

test('too many laps of no length are refused', () => {
  expect(() => repeat(delay(0), LIMITS.lapsPerTick + 1)).toThrow(/"lapsPerTick"/);
});

const call = callFunc(() => {});
const floods: [string, limit: string, Action<never>, targets: number][] = [
  ['tiny laps', 'lapsPerTick', repeatForever(moveBy(1e-12, { x: 1 })), 1],
  ['nested laps of no length', 'lapsPerTick', repeat(repeat(moveBy(0, { x: 1 }), 1e6), 1e6), 1],
  ['callbacks', 'callbacksPerTick', repeat(call, LIMITS.callbacksPerTick / 4), 5],
];
for (const [name, limit, action, count] of floods) {
  manual(`a flood of ${name} ends its run with one report`, async (runtime, errors) => {
    const node = { x: 0 };
    runtime.run(node, slide);
    const flood = runtime.run(
      Array.from({ length: count }, () => ({ x: 0 })),
      action,
    );
    await runtime.advance(0.25);
    expect([flood.state, node.x]).toEqual(['stopped', 25]);
    expect(errors.splice(0).map(String)).toEqual([expect.stringContaining(limit)]);
  });
}

manual('a timer with a tiny interval ends with one report', async (runtime, errors) => {
  runtime.schedule(() => {}, { interval: 1e-12 });
  await runtime.advance(0.25);
  expect(errors.splice(0).map(String)).toEqual([expect.stringContaining('lapsPerTick')]);
});

// Last, because the names stay taken for the rest of this file.
test('too many property names are refused', () => {
  expect(() => {
    for (let i = 0; i <= LIMITS.channelNames; i++) to(1, { [`name${i}`]: 0 });
  }).toThrow(/^to: .*"channelNames"/);
});
