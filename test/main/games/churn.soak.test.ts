import { callFunc, fadeOut, moveBy, repeatForever, rotateBy, sequence, spawn } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { heldBytes } from './held-bytes.js';
import { measuredEngine } from './measured-engine.js';

// 480,000 nodes come and go between the two measurements, so this is just over a byte for each.
const ALLOWED_GROWTH = 600_000;

test.each(transports)(
  '1,000 short-lived nodes a second for ten minutes leave memory flat (%s)',
  { timeout: 300_000 },
  async (transport) => {
    const { worker, engineBytes } = measuredEngine();
    const threaded = transport !== 'inline';
    const runtime = manualRuntime(transport, { tickRate: 20, ...(threaded && { worker }) });
    const spin = repeatForever(rotateBy(1, 360));
    const puff = spawn(fadeOut(0.2), moveBy(0.2, { y: -5 }));
    const node = () => ({ x: 0, y: 0, rotation: 0, opacity: 1 });
    let landed = 0;

    // Each quarter of a second, 250 nodes: some finish, some are stopped, some have a new action.
    async function play(seconds) {
      for (let quarter = 0; quarter < seconds * 4; quarter++) {
        const scope = runtime.scope();
        for (let i = 0; i < 50; i++) {
          runtime.run(
            node(),
            sequence(
              moveBy(0.15, { x: quarter + i }),
              callFunc(() => landed++),
            ),
          );
          runtime.run(node(), puff, { tag: `puff ${quarter}` });
          scope.run(node(), spin);
        }
        runtime.run(Array.from({ length: 100 }, node), puff, { stagger: 0.001 });
        await runtime.step(5);
        scope.stop();
      }
    }

    async function measure() {
      await runtime.advance(1);
      expect(runtime.stats()).toMatchObject({ nodes: 0, playbacks: 0 });
      // Collecting here releases actions, which the engine hears of with the next step.
      await heldBytes();
      await runtime.step();
      const page = await heldBytes();
      const engine = threaded ? await engineBytes() : page;
      return { page, engine, arrays: runtime.stats().bytes };
    }

    await play(120);
    const before = await measure();
    await play(480);
    const after = await measure();
    expect(landed).toBe(600 * 4 * 50);
    for (const part of ['page', 'engine', 'arrays']) {
      expect.soft(after[part] - before[part], part).toBeLessThan(ALLOWED_GROWTH);
    }
  },
);
