import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { ENTRY_EXPORTS, SMALL_APP, appWith, weighApp } from '../../scripts/app-size.mjs';

const { installed } = inject('packed');
let small: Awaited<ReturnType<typeof weighApp>>;
beforeAll(async () => {
  small = await weighApp(SMALL_APP, installed);
});

// The ceilings are just above the present sizes, so that growth is a decision.
const UP_FRONT_CEILING = 50_600;
const TOTAL_CEILING = 146_400;

test('a small app stays under its ceiling up front', () => {
  expect(small.upFrontBytes).toBeLessThanOrEqual(UP_FRONT_CEILING);
});

test('a small app stays under its ceiling in all', () => {
  expect(Math.min(small.lateBytes, small.workerBytes)).toBeGreaterThan(0);
  expect(small.allBytes).toBeLessThanOrEqual(TOTAL_CEILING);
});

test.each([
  ['tickwright/scroll', 7_900],
  ['tickwright/layout', 7_200],
  ['tickwright/gestures', 5_800],
  ['tickwright/text', 5_400],
  ['tickwright/svg', 6_900],
  ['tickwright/game', 8_200],
] as const)('all of %s adds at most %i bytes', async (entry, ceiling) => {
  const app = await weighApp(appWith(entry, ENTRY_EXPORTS[entry]), installed);
  expect(app.allBytes - small.allBytes).toBeLessThanOrEqual(ceiling);
});

test('the screen and comlink are not loaded up front', () => {
  const late = small.pageModules.filter(({ path }) => /^main\/screen\/|comlink/.test(path));
  expect(late).not.toEqual([]);
  expect(late.filter(({ upFront }) => upFront)).toEqual([]);
});

test('the engine reaches the page only through the lazy import of the inline transport', () => {
  expect(small.fallbackBytes).toBeGreaterThan(0);
  expect(small.pageModules.filter(({ path }) => /^(worker|src\/engine)\//.test(path))).toEqual([]);
});

test('the WebAssembly module is a file of its own, which only a batch asks for', () => {
  expect(small.simdBytes).toBeGreaterThan(0);
  expect(small.pageModules.filter(({ path }) => path.includes('simd/binary'))).toEqual([]);
});

test.each([
  ['timeline', 'tickwright', /timeline/],
  ['from', 'tickwright', /entrances|from/],
  ['springTo', 'tickwright', /spring/],
  ['label', 'tickwright', /labels/],
  ['followPath', 'tickwright', /actions\/path/],
  ['glide', 'tickwright', /glide/],
  ['pin', 'tickwright/scroll', /features\/scroll/],
  ['splitText', 'tickwright/text', /features\/text/],
  ['morphTo', 'tickwright/svg', /features\/svg/],
  ['createPool', 'tickwright/game', /features\/game|protocol\/pool/],
  ['random', 'tickwright/game', /random/],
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

test.each([
  ['pixiAdapter', 'bindParticles', 'tickwright/pixi'],
  ['threeAdapter', 'bindInstances', 'tickwright/three'],
])('%s does not ship the code of %s', async (adapter, helper, entry) => {
  const drawsRows =
    /row-source|pixi-(row|particles)|three-(columns|instances|materials|override|shader)/;
  const shipped = async (name: string) => {
    const code = `import { ${name} } from '${entry}'; globalThis.kept = ${name};`;
    const { pageModules } = await weighApp(code, installed);
    return pageModules.filter(({ path }) => drawsRows.test(path));
  };
  expect(await shipped(helper)).not.toEqual([]);
  expect(await shipped(adapter)).toEqual([]);
});

test('an import that is not used ships nothing', async () => {
  const app = await weighApp(
    `import { createRuntime } from 'tickwright'; console.log(1);`,
    installed,
  );
  expect(app.pageModules.map(({ path }) => path)).toEqual([join(installed, 'app.js')]);
});
