import { moveTo } from 'tickwright';
import { expect, test } from 'vitest';
import { testRuntime, transports, until } from '../support/runtimes.js';

test.each(transports)(
  'a target moves though it is stopped and run anew faster than frames show (%s)',
  async (transport) => {
    const runtime = testRuntime({ transport, compositor: false });
    await runtime.ready;
    const node = { x: 0 };
    const seen: number[] = [];
    await until(() => {
      runtime.stop(node);
      runtime.run(node, moveTo(0.2, { x: 100 }));
      return seen.push(node.x) > 0 && node.x > 50;
    });
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(await runtime.playbacks(node)[0].finished).toBe('finished');
    expect(node.x).toBe(100);
  },
);
