import fc from 'fast-check';
import { reverse, sequence } from 'tickwright';
import { record } from 'tickwright/testing';
import { describe, expect, test } from 'vitest';
import { build, type Spec } from '../conformance/scenario.js';
import { manualSuite, near } from '../support/suite.js';
import { anyTrees, orderlyTrees, relativeTrees, treeNode } from '../support/trees.js';

const manual = manualSuite();
const actionOf = (tree: Spec) => build(tree, {}, () => {});
const families = Object.entries({
  relative: relativeTrees,
  orderly: orderlyTrees,
  overlapping: anyTrees,
});

describe.each(families)('%s trees', (_, trees) => {
  test('end values and callback counts do not depend on the tick rate', () => {
    const property = fc.property(trees, (tree) => {
      const [first, ...others] = [1, 7, 60, 250].map((tickRate) => {
        const counts: Record<string, number> = {};
        const action = build(tree, {}, (label) => (counts[label] = (counts[label] ?? 0) + 1));
        return { counts, end: record(action, treeNode, { tickRate }).frames.at(-1)!.values };
      });
      for (const other of others) expect(other).toEqual({ ...first, end: near(first!.end) });
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  manual(
    'seeking gives what playing gives, and seeking to 0 the first values',
    async (runtime, _, transport) => {
      const shares = fc.array(fc.nat(100), { minLength: 1, maxLength: 4 });
      const property = fc.asyncProperty(trees, shares, async (tree, percents) => {
        const action = actionOf(tree);
        const { frames } = record(action, treeNode, { tickRate: 64 });
        const node = { ...treeNode };
        const playback = runtime.run(node, action, { paused: true, keep: true });
        try {
          for (const percent of [...percents, 0]) {
            const { time, values } = frames[Math.round((percent / 100) * (frames.length - 1))]!;
            playback.seek(Math.min(time, playback.duration));
            await runtime.advance(0);
            expect(node, `at ${time} s`).toEqual(near(values));
          }
        } finally {
          playback.stop();
        }
      });
      await fc.assert(property, { seed: 4, numRuns: transport === 'inline' ? 200 : 40 });
    },
  );
});

test('an action followed by its reverse comes back to the start', () => {
  const property = fc.property(relativeTrees, (tree) => {
    const action = actionOf(tree);
    const { frames } = record(sequence(action, reverse(action)), treeNode);
    expect(frames.at(-1)!.values).toEqual(near(treeNode));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('no value is ever NaN or infinite, even from a scale of 0', () => {
  const property = fc.property(anyTrees, fc.constantFrom(0, 2), (tree, scaleX) => {
    const { frames } = record(actionOf(tree), { ...treeNode, scaleX });
    expect(frames.filter(({ values }) => !Object.values(values).every(Number.isFinite))).toEqual(
      [],
    );
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});
