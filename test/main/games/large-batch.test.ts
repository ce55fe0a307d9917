import { moveBy } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, until } from '../../support/runtimes.js';
import { watchWasmInstances } from '../../support/wasm.js';
import { describeLargeBatches } from './large-batch.js';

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
  // In the built package the inline engine is a bundle of its own, and has an instance apart from the reader's.
  expect(made.length).toBeOneOf([1, 2]);
  const memories = made.map(({ exports }) => (exports.memory as WebAssembly.Memory).buffer);
  // The engine works in float64, and the reader in float32 from the memory's first bytes.
  expect(memories.some((memory) => new Float64Array(memory).includes(617))).toBe(true);
  expect(memories.some((memory) => new Float32Array(memory, 0, 1024).includes(617))).toBe(true);
});

describeLargeBatches();
