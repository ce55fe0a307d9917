import { callFunc, ease, fadeOut, moveBy, repeatForever, rotateBy, sequence } from 'tickwright';
import { spawn, springTo, targeted, to, type Runtime } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, transports } from '../support/runtimes.js';
import { heldBytes } from './games/held-bytes.js';

/** Ten seconds of an app's life. Every action, scope and target is new. */
async function live(runtime: Runtime, hero: { x: number; y: number }, round: number) {
  const scope = runtime.scope();
  const nodes = Array.from({ length: 20 }, () => ({
    x: 0,
    opacity: 1,
    hp: 9,
    ballast: Array(200).fill(0),
  }));
  const leave = (i: number) =>
    sequence(
      ease(moveBy(1, { x: i }), 'backOut'),
      spawn(fadeOut(1), to(1, { hp: 0 })),
      callFunc(() => nodes),
    );
  scope.run(nodes, leave, { tag: `wave ${round}` });
  scope.play(targeted(nodes[0], repeatForever(rotateBy(1, round))));
  scope.schedule(() => runtime.run(hero, springTo({ x: round % 7 })), { interval: 4 });
  const batch = runtime.batch(50, { x: round });
  const scrubbed = scope.run(batch, moveBy(8, { x: 1 }), { keep: true, stagger: 0.01 });
  await runtime.advance(5);
  scrubbed.seek(1);
  runtime.pause(nodes[1]);
  runtime.set(hero, { y: 0 });
  await runtime.advance(5);
  scope.revert();
  batch.dispose();
}

// Inline, the engine's heap is this one. Of a worker's, only the typed arrays are counted.
test.each(transports)(
  'an hour of mixed use leaves memory flat (%s)',
  async (transport) => {
    const runtime = manualRuntime(transport, { tickRate: 5 });
    const hero = { x: 0, y: 0 };
    let laps = 0;
    runtime.run(
      hero,
      repeatForever(
        sequence(
          moveBy(5, { y: 1 }),
          callFunc(() => laps++),
        ),
      ),
    );
    async function after(rounds: number) {
      for (let round = 0; round < rounds; round++) await live(runtime, hero, round);
      await runtime.step(0);
      // The process's own count of array buffers would include what the worker has yet to collect.
      return { ...runtime.stats(), heap: await heldBytes() };
    }
    const warm = await after(120);
    const later = await after(360);
    expect(laps).toBe(960);
    expect([later.nodes, later.playbacks]).toEqual([1, warm.playbacks]);
    expect(later.bytes).toBeLessThanOrEqual(warm.bytes);
    // 7,200 targets (11 MB) and over 36,000 actions have come and gone.
    expect(later.heap - warm.heap).toBeLessThan(600_000);
  },
  120_000,
);
