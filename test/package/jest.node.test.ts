import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, inject, test } from 'vitest';
import { root } from '../../scripts/entries.mjs';
import { readmeExample } from './support/example.js';
import { run, writeFiles } from './support/install.js';

const { app } = inject('packed');
const ENTRIES = ['tickwright', 'tickwright/testing', 'tickwright/worker'];
// Vitest would take the comment for its own if it stood here in one piece.
const IN_JSDOM = ['/** @jest', 'environment jsdom */'].join('-');

const EXAMPLE_TEST = `test("the README's example", async () => {
  const card = document.body.appendChild(document.createElement('div'));
  ${readmeExample().replace(/import [^;]*;/, '')}
  expect([runtime.transport, card.style.opacity]).toEqual(['shared', '0']);
});`;

/** This test ends before the engine has started. */
const HASTY_TEST = `test('a run that is not awaited', () => {
  const late = sequence(moveBy(0.05, { x: 1 }), callFunc(() => console.log('called back')));
  expect(createRuntime().run({ x: 0 }, late).state).toBe('running');
});`;

/** The test files of a project that writes `import`, or with `cjs`, `require`. */
function testFiles(format: 'cjs' | 'esm') {
  const imports = `${/import [^;]*;/.exec(readmeExample())![0]} import { callFunc } from 'tickwright';`;
  const withImports = (body: string) =>
    `${IN_JSDOM}\n${transformSync(imports + body, { format }).code}`;
  const cases = (before = '') =>
    format === 'cjs'
      ? `${before}
         const entries = ${JSON.stringify(ENTRIES)}.map((name) => require(name));
         jest.resetModules();
         require('./cases.cjs')({ expect, jest, test }, ...entries);`
      : `import { jest } from '@jest/globals';
         import addCases from './cases.cjs';
         ${before}
         const entries = [];
         for (const name of ${JSON.stringify(ENTRIES)}) entries.push(await import(name));
         addCases({ expect, jest, test }, ...entries);`;
  return {
    'package.json': format === 'cjs' ? '{}' : '{ "type": "module" }',
    'cases.cjs': readFileSync(join(root, 'test/package/jest/cases.cjs'), 'utf8'),
    'example.test.js': withImports(EXAMPLE_TEST),
    'hasty.test.js': withImports(HASTY_TEST),
    'jsdom.test.js': `${IN_JSDOM}\n${cases('jest.useFakeTimers();')}`,
    'node.test.js': cases(),
  };
}

/** Rejects unless every test passes and Jest exits by itself. In one process, nothing ends what a test leaves behind. */
async function runJest(name: string, files: Record<string, string>, nodeFlags: string[] = []) {
  const folder = join(app, name);
  writeFiles(folder, files);
  const jest = [join(root, 'node_modules/jest/bin/jest.js'), '--runInBand', '--no-cache'];
  const { stdout, stderr } = await run(folder, process.execPath, [...nodeFlags, ...jest], 90_000);
  return stdout + stderr;
}

test.each([
  ['cjs', []],
  ['esm', ['--experimental-vm-modules']],
] as const)(
  'Jest with no configuration passes, logs nothing and exits (%s)',
  async (format, flags) => {
    const printed = await runJest(`jest-${format}`, testFiles(format), [...flags]);
    expect(printed).toMatch(/Tests: +15 passed, 15 total/);
    expect(printed).not.toMatch(/console\.|Cannot log|did not exit|torn down/);
  },
);

test('a start that fails leaves no worker behind', async () => {
  writeFiles(app, {
    'failed-start.js': `import { createRuntime } from 'tickwright';
      globalThis.MessageChannel = class { constructor() { throw new Error('no channels'); } };
      process.on('worker', (worker) => worker.on('exit', () => console.log('ended')));
      await createRuntime({ transport: 'shared', onError: (error) => console.log(error.message) }).ready.catch(() => {});
      console.warn = () => {};
      const fallenBack = createRuntime();
      await fallenBack.ready;
      console.log(fallenBack.transport);`,
  });
  const { stdout } = await run(app, process.execPath, ['failed-start.js'], 30_000);
  expect(stdout.trim().split('\n').sort()).toEqual(['ended', 'ended', 'inline', 'no channels']);
});

test("Node's own require gives the modules that import gives", async () => {
  writeFiles(app, {
    'both.cjs': `import('tickwright').then((imported) => console.log(imported.moveBy === require('tickwright').moveBy));`,
  });
  expect((await run(app, process.execPath, ['both.cjs'])).stdout).toBe('true\n');
});
