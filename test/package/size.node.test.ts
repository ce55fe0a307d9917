import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { SMALL_APP, weighApp } from '../../scripts/app-size.mjs';

const installed = join(inject('packed').app, 'node_modules/tickwright');
let small: Awaited<ReturnType<typeof weighApp>>;
beforeAll(async () => {
  small = await weighApp(SMALL_APP, installed);
});

// The goal is 14 kB on the page and 28 kB with the worker, and it is not met. These are ceilings
// just above the present size, which only keep it from growing unnoticed.
const PAGE_CEILING = 33_000;
const TOTAL_CEILING = 60_000;

test("a small app's gzipped size on the page stays under its ceiling", () => {
  expect(small.pageBytes).toBeLessThanOrEqual(PAGE_CEILING);
});

test("a small app's gzipped size with its worker stays under its ceiling", () => {
  expect(small.workerBytes).toBeGreaterThan(0);
  expect(small.pageBytes + small.workerBytes).toBeLessThanOrEqual(TOTAL_CEILING);
});

test('the engine reaches the page only through the lazy import of the inline transport', () => {
  expect(small.fallbackBytes).toBeGreaterThan(0);
  expect(small.pageModules.filter(({ path }) => /^(worker|src\/engine)\//.test(path))).toEqual([]);
});

test.each([
  ['timeline', 'tickwright', /timeline/],
  ['from', 'tickwright', /entrances|from/],
  ['springTo', 'tickwright', /spring/],
  ['followPath', 'tickwright', /path/],
  ['useScope', 'tickwright/react', /react/],
])('an app ships the code of %s only if it imports it', async (name, entry, modules) => {
  const using = await weighApp(
    `${SMALL_APP} import { ${name} } from '${entry}'; globalThis.kept = ${name};`,
    installed,
  );
  const shipped = (app: typeof small) => app.pageModules.filter(({ path }) => modules.test(path));
  expect(shipped(using)).not.toEqual([]);
  expect(shipped(small)).toEqual([]);
});

test('an import that is not used ships nothing', async () => {
  const app = await weighApp(
    `import { createRuntime } from 'tickwright'; console.log(1);`,
    installed,
  );
  expect(app.pageModules.map(({ path }) => path)).toEqual([join(installed, 'app.js')]);
});
