import { afterAll, beforeAll, expect, vi } from 'vitest';
import { describeLargeBatches } from './large-batch.js';

// As under a Content-Security-Policy without 'wasm-unsafe-eval'.
const Module = vi.fn(function () {
  throw new Error('Refused to compile.');
});
beforeAll(() => void vi.stubGlobal('WebAssembly', { Module }));
afterAll(() => {
  vi.unstubAllGlobals();
  // In the built package the inline engine is a bundle of its own, and asks once as the reader does.
  expect(Module.mock.calls.length).toBeOneOf([1, 2]);
});

describeLargeBatches();
