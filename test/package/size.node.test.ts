import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { SMALL_APP, weighApp } from '../../scripts/app-size.mjs';

const installed = join(inject('packed').app, 'node_modules/tickwright');
let small: Awaited<ReturnType<typeof weighApp>>;
beforeAll(async () => {
  small = await weighApp(SMALL_APP, installed);
});

test('a small app ships at most 14 kB gzipped on the page', () => {
  expect(small.pageBytes).toBeLessThanOrEqual(14_000);
});

test('a small app ships at most 28 kB gzipped with its worker', () => {
  expect(small.workerBytes).toBeGreaterThan(0);
  expect(small.pageBytes + small.workerBytes).toBeLessThanOrEqual(28_000);
});

test('the engine reaches the page only through the lazy import of the inline transport', () => {
  expect(small.fallbackBytes).toBeGreaterThan(0);
  expect(small.pageModules.filter(({ path }) => /^(worker|src\/engine)\//.test(path))).toEqual([]);
});

test.each([
  ['timeline', 'tickwright', /timeline/],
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
