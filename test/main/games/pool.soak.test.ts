import {
  attachBatch,
  callFunc,
  delay,
  fadeOut,
  moveBy,
  removeSelf,
  sequence,
  spawn,
} from 'tickwright';
import { chase, createPool, drift, emit, random, shake } from 'tickwright/game';
import { expect, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { heldBytes } from './held-bytes.js';
import { measuredEngine } from './measured-engine.js';

// Over 600,000 rows, and 10,000 actions, come and go between the two measurements.
const ALLOWED_GROWTH = 600_000;

test.each(transports)('ten minutes of emitting leave memory flat (%s)', async (transport) => {
  const { worker, engineBytes } = measuredEngine();
  const threaded = transport !== 'inline';
  const runtime = manualRuntime(transport, { tickRate: 10, ...(threaded && { worker }) });
  const pool = createPool(runtime, 4000, { x: 0, y: 0, opacity: 1 });
  const view = attachBatch(pool.share());
  const life = random(1, 3);
  const spark = spawn(drift(life, { speed: random(9, 99), angle: random(0, 360) }), fadeOut(life));
  runtime.run({ x: 0, y: 0 }, emit(pool, { rate: 1000 }, spark));
  let landed = 0;

  /** Each round is half a second, and all its actions, callbacks, targets and emitters are new. */
  async function play(seconds) {
    for (let round = 0; round < 2 * seconds; round++) {
      const prey = { x: round, y: 0 };
      const land = () => landed++;
      for (let shot = 0; shot < 5; shot++)
        pool.emit(1, { y: shot }, moveBy(1 + shot, { x: round }));
      pool.emit(2, { y: -1e6 }, sequence(delay(0.2), callFunc(land)));
      pool.emit(2, {}, spawn(chase(prey, { speed: 9 }), sequence(delay(1), removeSelf())));
      runtime.run(
        prey,
        spawn(shake(0.4, { x: 1 }), emit(pool, { rate: 50, duration: 0.3 }, spark)),
      );
      await runtime.step(5);
      pool.kill(Array.from({ length: 20 }, (_, at) => 200 * at + (round % 200)));
      view.update();
    }
  }

  async function measure() {
    await runtime.step();
    const page = await heldBytes();
    return { page, engine: threaded ? await engineBytes() : page, arrays: runtime.stats().bytes };
  }

  await play(120);
  const before = await measure();
  await play(600);
  const after = await measure();
  view.dispose();
  expect([landed, pool.size > 1500]).toEqual([2 * 2 * 720, true]);
  for (const part of Object.keys(after))
    expect.soft(after[part] - before[part], part).toBeLessThan(ALLOWED_GROWTH);
});
