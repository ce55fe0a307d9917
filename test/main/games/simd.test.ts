import fc from 'fast-check';
import { expect, test } from 'vitest';
import { manualRuntime, until } from '../../support/runtimes.js';
import { watchWasmInstances } from '../../support/wasm.js';
import { actions, type Spec } from './varied-actions.js';
import { MANY, Scene } from './varied-scene.js';

async function trace(action: Spec) {
  const scene = new Scene('list', MANY, false);
  const seen: unknown[] = [];
  await scene.give(['run', action, { stagger: 0.1 }]);
  for (const ticks of [2, 5, 9, 21]) {
    await scene.give(['step', ticks]);
    seen.push(scene.look());
  }
  scene.runtime.dispose();
  return seen;
}

// An inline engine uses the module from the moment that any batch on its thread has brought it. Objects are
// compared, since their float64 values show every bit.
test('WebAssembly gives the same bits as JavaScript', { timeout: 120_000 }, async () => {
  const made = watchWasmInstances();
  const samples = fc.sample(actions, { seed: 12, numRuns: 50 });
  const plain: unknown[] = [];
  for (const action of samples) plain.push(await trace(action));
  expect(made).toHaveLength(0);

  const runtime = manualRuntime('inline');
  runtime.batch(50_000, { x: 0 });
  await runtime.ready;
  await until(() => made.length > 0);
  const words = new Float64Array((made[0].exports.memory as WebAssembly.Memory).buffer);
  const before = words.filter(Boolean).length;
  for (const [index, action] of samples.entries())
    expect(await trace(action), JSON.stringify(action)).toEqual(plain[index]);
  expect(words.filter(Boolean).length).toBeGreaterThan(before + 10 * MANY);
});
