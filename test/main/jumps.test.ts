import { callFunc, moveBy, sequence } from 'tickwright';
import { describe, expect } from 'vitest';
import { manualSuite, microtasks, pass, suite } from '../support/suite.js';

const manual = manualSuite();
const realtime = suite({});

describe('a jump that is on its way when another run on the channel is controlled', () => {
  for (const control of ['stop', 'pause', 'finish'] as const) {
    for (const jump of ['finish', 'seek to the end', 'seek while paused']) {
      manual(`${jump}, then ${control}: the run has its whole distance`, async (runtime) => {
        const node = { x: 0 };
        const first = runtime.run(node, moveBy(1, { x: 100 }), {
          keep: jump === 'seek while paused',
        });
        const other = runtime.run(node, moveBy(1, { x: 8 }));
        await runtime.advance(0.25);
        if (jump === 'seek while paused') first.pause();
        if (jump === 'finish') first.finish();
        else first.seek(1);
        // Each jump's message leaves here, and with a worker its answer cannot have come yet.
        await Promise.resolve();
        other[control]();
        await microtasks();
        await runtime.step(0);
        expect(node.x).toBe(control === 'finish' ? 108 : 102);
        await runtime.step(2);
        expect([node.x, first.state]).toEqual([
          control === 'finish' ? 108 : 102,
          jump === 'seek while paused' ? 'paused' : 'finished',
        ]);
      });
    }
  }
});

realtime(
  "a finish, then another run's stop: the distance stays, and each callback fires once",
  async (runtime) => {
    const node = { x: 0 };
    let calls = 0;
    const first = runtime.run(
      node,
      sequence(
        moveBy(1000, { x: 1000 }),
        callFunc(() => calls++),
      ),
    );
    const other = runtime.run(node, moveBy(1000, { x: 1 }));
    await pass(runtime);
    first.finish();
    await Promise.resolve();
    other.stop();
    expect(await first.finished).toBe('finished');
    await pass(runtime);
    expect([node.x, calls]).toEqual([expect.closeTo(1000, 1), 1]);
  },
);
