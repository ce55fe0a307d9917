import { afterAll, beforeAll, expect, vi } from 'vitest';
import { describeLargeBatches } from './large-batch.js';

// As under a Content-Security-Policy without 'wasm-unsafe-eval'.
const Module = vi.fn(function (_bytes: Uint8Array) {
  throw new Error('Refused to compile.');
});
beforeAll(() => void vi.stubGlobal('WebAssembly', { Module, Memory: WebAssembly.Memory }));
afterAll(() => {
  vi.unstubAllGlobals();
  // Each refusal is reported on the console, so no module may be tried twice.
  const tried = Module.mock.calls.map(([bytes]) => bytes.join());
  expect(tried).not.toHaveLength(0);
  expect(tried).toEqual([...new Set(tried)]);
});

describeLargeBatches();
