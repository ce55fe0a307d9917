import { moveBy } from 'tickwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { describeLargeBatches } from './large-batch.js';

// It comes first, since a thread makes its module once.
test('only a large batch is read with WebAssembly', async () => {
  const made: WebAssembly.Instance[] = [];
  class Instance extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module) {
      super(module);
      made.push(this);
    }
  }
  vi.stubGlobal('WebAssembly', { Module: WebAssembly.Module, Instance });
  onTestFinished(() => void vi.unstubAllGlobals());
  const runtime = manualRuntime('inline');
  for (const count of [2000, 50_000]) {
    expect(made).toHaveLength(0);
    runtime.run(runtime.batch(count, { x: 0 }), moveBy(1, { x: 64 }));
    await runtime.step(4);
  }
  expect(made).toHaveLength(1);
  expect(new Float32Array((made[0].exports.memory as WebAssembly.Memory).buffer)).toContain(3);
});

describeLargeBatches();
