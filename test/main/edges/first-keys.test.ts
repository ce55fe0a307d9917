import { delay, keyframes, moveBy, reverse, sequence, spawn, targeted } from 'tickwright';
import { expect } from 'vitest';
import { manualSuite } from '../../support/suite.js';

const manual = manualSuite();
const rise = keyframes(1, { x: [10, 20, 40] });

manual('the first values show before run returns, on targets that wait too', async (runtime) => {
  const nodes = [{ x: 0 }, { x: 0 }];
  runtime.run(nodes, rise, { stagger: 1 });
  expect(nodes).toEqual([{ x: 10 }, { x: 10 }]);
  await runtime.advance(0.5);
  expect(nodes).toEqual([{ x: 20 }, { x: 10 }]);
  await runtime.advance(1.5);
  expect(nodes).toEqual([{ x: 40 }, { x: 40 }]);
});

manual('they show from within a spawn, and on a named target', (runtime) => {
  const [node, other] = [{ x: 0, y: 0 }, { x: 0 }];
  runtime.run(node, spawn(moveBy(1, { y: 5 }), rise, targeted(other, rise)));
  expect([node, other]).toEqual([{ x: 10, y: 0 }, { x: 10 }]);
});

manual('keyframes later in a sequence wait for their turn', async (runtime) => {
  const node = { x: 0 };
  runtime.run(node, sequence(delay(1), rise));
  await runtime.advance(0.5);
  expect(node.x).toBe(0);
});

manual('reversed keyframes do not show their last values first', async (runtime) => {
  const node = { x: 0 };
  runtime.run(node, reverse(rise));
  expect(node.x).toBe(40);
  await runtime.advance(1);
  expect(node.x).toBe(10);
});

manual('every row of a batch shows them', async (runtime) => {
  const batch = runtime.batch(3, { x: 0 });
  runtime.run(batch, rise, { stagger: 1 });
  expect([...batch.values.x!]).toEqual([10, 10, 10]);
  await runtime.advance(0.5);
  expect([...batch.values.x!]).toEqual([20, 10, 10]);
  batch.dispose();
});

manual('revert brings back the value from before them', async (runtime) => {
  const scope = runtime.scope();
  const node = { x: 3 };
  scope.run(node, rise);
  await runtime.advance(0.5);
  scope.revert();
  expect(node.x).toBe(3);
});
