import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publint } from 'publint';
import { expect, inject, test } from 'vitest';
import { manifest, root } from '../../scripts/entries.mjs';
import { VERSION } from '../../src/version.js';
import { run } from './support/install.js';

const { app, installed, tarball } = inject('packed');

test("the version that page and worker compare begins with package.json's", () => {
  expect(VERSION).toBe(manifest.version);
});

test('the tarball holds the build, the README and the licence, and nothing else', () => {
  expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
  const built = readdirSync(join(installed, 'dist'), { recursive: true, withFileTypes: true });
  expect(
    built.filter((file) => file.isFile() && !/\.(c?js|c?js\.map|d\.c?ts)$/.test(file.name)),
  ).toEqual([]);
});

test('installing it brings only comlink', () => {
  const packages = readdirSync(join(app, 'node_modules')).filter((name) => !name.startsWith('.'));
  expect(packages.sort()).toEqual(['comlink', 'tickwright']);
});

test('the lock file names no registry', () => {
  expect(readFileSync(join(root, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

test('publint has nothing to say', async () => {
  const { messages } = await publint({ pkgDir: installed, pack: false, strict: true });
  expect(messages).toEqual([]);
});

test('attw finds the types of every entry', async () => {
  const attw = join(root, 'node_modules/@arethetypeswrong/cli/dist/index.js');
  const { stdout } = await run(app, process.execPath, [
    attw,
    tarball,
    '--profile',
    'esm-only',
    '--no-definitely-typed',
  ]);
  expect(stdout).toContain('tickwright/worker');
});
