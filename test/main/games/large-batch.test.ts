import { moveBy } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, transports, until } from '../../support/runtimes.js';
import { watchWasmInstances } from '../../support/wasm.js';
import { describeLargeBatches } from './large-batch.js';

const memoryOf = ({ exports }: WebAssembly.Instance) =>
  (exports.memory as WebAssembly.Memory).buffer;

// It comes first, since a thread makes its module once.
test('only a large batch is moved and read with WebAssembly', async () => {
  const made = watchWasmInstances();
  const runtime = manualRuntime('inline');
  runtime.run(runtime.batch(2000, { x: 0 }), moveBy(1, { x: 64 }));
  await runtime.step(4);
  expect(made).toHaveLength(0);
  const large = runtime.batch(50_000, { x: 0 });
  await until(() => made.length > 0);
  runtime.run(large, moveBy(1, { x: 1234 }));
  await runtime.advance(0.5);
  expect(made).toHaveLength(2);
  // The engine works in float64, and the reader in float32.
  expect(new Float64Array(memoryOf(made[0]))).toContain(617);
  expect(new Float32Array(memoryOf(made[1]))).toContain(617);
});

test.runIf(transports.includes('shared'))(
  'a large batch in shared memory is read in place',
  async () => {
    const made = watchWasmInstances();
    const runtime = manualRuntime('shared');
    const batch = runtime.batch(70_000, { x: 0 });
    runtime.run(batch, moveBy(1000, { x: 64_000 }));
    for (let ticks = 0; !made.length && ticks < 1000; ticks++) await runtime.step();
    expect(memoryOf(made[0])).toBeInstanceOf(SharedArrayBuffer);
    await runtime.step(3);
    // The page's results are at the very end of the ring's memory.
    expect(new Float32Array(memoryOf(made[0])).at(-1)).toBe(batch.values.x[0]);
  },
);

describeLargeBatches();
