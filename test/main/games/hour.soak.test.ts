import fc from 'fast-check';
import { attachBatch, moveBy, repeatForever } from 'tickwright';
import { expect, test } from 'vitest';
import { build } from '../../conformance/scenario.js';
import { manualRuntime, workerTransports } from '../../support/runtimes.js';
import { richTrees, treeNode } from '../../support/trees.js';
import { heldBytes } from './held-bytes.js';
import { measuredEngine } from './measured-engine.js';
import { startThread } from './threads.js';

// One reader's values are 16 kB, and 1,200 come and go.
const ALLOWED_GROWTH = 600_000;
const TICK_RATE = 4;

test.each(workerTransports)(
  'an hour of varied actions, speeds and readers leaves memory flat on every thread (%s)',
  { timeout: 300_000 },
  async (transport) => {
    const { worker, engineBytes } = measuredEngine();
    const runtime = manualRuntime(transport, { tickRate: TICK_RATE, worker });
    const renderer = await startThread(new URL('./measured-reader.worker.js', import.meta.url));
    const drift = repeatForever(moveBy(1, { x: 1, y: 1 }));
    const batch = runtime.batch(2000, { x: 0, y: 0 });
    const scope = runtime.scope();
    const steady = scope.run({ x: 0, y: 0 }, drift);
    runtime.run(batch, drift);
    let frame = 0;

    /** Each round is six seconds. Of its two readers, one is disposed, and one is dropped unread. */
    async function play(rounds: number, seed: number) {
      for (let round = 0; round < rounds; round++) {
        const level = scope.scope();
        for (const tree of fc.sample(richTrees, { seed: seed + round, numRuns: 4 })) {
          const nodes = { own: { ...treeNode }, other: { ...treeNode } };
          level.run(
            nodes.own,
            build(tree, nodes, () => {}),
          );
        }
        const shared = batch.share();
        await renderer.ask({ type: 'replace', shared }, shared.transfer);
        const unread = attachBatch(batch.share());
        for (let tick = 0; tick < 6 * TICK_RATE; tick++) {
          scope.timeScale = 1 + Math.sin(frame++) / 2;
          steady.speed = 1 + Math.cos(frame) / 2;
          await runtime.step();
        }
        // A port that is dropped stays open in Node, where a browser collects it.
        if (transport === 'message') unread.dispose();
        level.revert();
      }
    }

    async function measure() {
      await runtime.step();
      const page = await heldBytes();
      const engine = await engineBytes();
      const reader = await renderer.ask({ type: 'measure' });
      return { page, engine, reader, arrays: runtime.stats().bytes };
    }

    // Tables and caches reach their full size in the first hour.
    await play(600, 0);
    const before = await measure();
    await play(600, 1000);
    const after = await measure();
    expect(await renderer.ask({ type: 'read' })).toBeGreaterThan(4400);
    for (const part of Object.keys(after))
      expect.soft(after[part] - before[part], part).toBeLessThan(ALLOWED_GROWTH);
  },
);
