import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { deriveShortNames } from '../../scripts/short-names.mjs';
import { run, writeFiles } from './support/install.js';

const { app, folder, installed, source } = inject('packed');
const dist = join(installed, 'dist');

async function printedBy(name: string, program: string) {
  writeFiles(app, { [name]: program });
  const { stdout } = await run(app, process.execPath, ['--enable-source-maps', name]);
  return stdout;
}

test("internal names are shortened, and the platform's, the API's and those that cross threads are not", () => {
  const shortNames = deriveShortNames(installed);
  expect(shortNames).toHaveProperty('streamingCount');
  expect(readFileSync(join(dist, 'main/kernel/runs/registry.js'), 'utf8')).not.toContain(
    'streamingCount',
  );
  const kept = {
    platform: ['getAnimations', 'Worker', 'parentPort', 'unref', 'addAnimation', 'removeAnimation'],
    api: ['tickRate', 'routeReason', 'others', 'destroyed'],
    threads: ['seq', 'chunks', 'startFirst', 'patches', 'plans', 'stepped', 'ack', 'ring', 'seat'],
    lookedUpByText: ['nesting', 'turn', 'rem'],
  };
  expect(
    Object.values(kept)
      .flat()
      .filter((name) => name in shortNames),
  ).toEqual([]);
  expect(new Set(Object.values(shortNames)).size).toBe(Object.keys(shortNames).length);
});

test('a stack trace leads to the sources, which the maps contain', async () => {
  const stack = await printedBy(
    'stack.js',
    `import { createRuntime } from 'tickwright';
     try { createRuntime({ tickRate: 0 }); } catch (error) { console.log(error.stack); }`,
  );
  const [, line] = /main\/api\/options\.ts:(\d+)/.exec(stack)!;
  const mapOf = (file: string) => JSON.parse(readFileSync(join(dist, `${file}.map`), 'utf8'));
  const [options] = mapOf('main/api/options.js').sourcesContent;
  expect(options.split('\n')[+line - 1]).toContain('from 1 to 1000');
  for (const bundle of ['worker/entry.js', 'worker/inline.js'])
    expect(mapOf(bundle).sources).toContainEqual(expect.stringMatching(/src\/engine\/engine\.ts$/));
});

test('a worker file is accepted from another build of the same sources, and refused from any other', async () => {
  const copy = join(folder, 'other-commit');
  cpSync(source, copy, { recursive: true });
  async function startOnNewBuild() {
    await run(copy, process.execPath, ['scripts/build.mjs']);
    return printedBy(
      'other-worker.js',
      `import { Worker } from 'node:worker_threads';
       import { createRuntime } from 'tickwright';
       const worker = () => new Worker(${JSON.stringify(join(copy, 'dist/worker/entry.js'))});
       console.log(await createRuntime({ worker, onError() {} }).ready.then(() => 'started', String));`,
    );
  }
  expect(await startOnNewBuild()).toBe('started\n');
  appendFileSync(join(copy, 'src/limits.ts'), 'export const ADDED_LATER = 1;\n');
  expect(await startOnNewBuild()).toMatch(/worker is version 0\S+\+\w+, but the page is version/);
});
