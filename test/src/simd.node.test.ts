import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { binaryPath, compileSimd } from '../../scripts/compile-simd.mjs';

test('the committed WebAssembly module is what its source compiles to', async () => {
  expect(readFileSync(binaryPath, 'utf8'), 'Run `npm run build:simd`.').toBe(await compileSimd());
});
