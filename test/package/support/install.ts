// The package project's global setup: packs the checkout and installs it outside it, as a user would.
import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { manifest, root } from '../../../scripts/entries.mjs';

declare module 'vitest' {
  interface ProvidedContext {
    /** A temporary folder, a copy of the checkout, its tarball, and an app that installed that. */
    packed: { folder: string; source: string; tarball: string; app: string; installed: string };
  }
}

const NOT_SOURCE = ['.cache', '.git', 'dist', 'node_modules', 'site'];
const LENT_TO_APPS = [
  '@types',
  'jest-environment-jsdom',
  'next',
  'phaser',
  'pixi.js',
  'react',
  'react-dom',
  'svelte',
  'three',
  'vite',
  'vitest',
  'vue',
];

/** Runs a program to its end and gives what it printed. Rejects, with all its output, if it fails. */
export function run(cwd: string, program: string, args: string[], timeout = 220_000) {
  // npm gives its scripts settings that would point a nested npm back at this checkout.
  const { npm_config_local_prefix: _, NODE_ENV: __, ...env } = process.env;
  return new Promise<{ stdout: string; stderr: string }>((resolve, reject) => {
    execFile(program, args, { cwd, env, timeout }, (error, stdout, stderr) => {
      if (!error) return resolve({ stdout, stderr });
      const ending = error.killed ? 'did not exit by itself' : 'failed';
      reject(new Error(`${program} ${args.join(' ')} ${ending}:\n${stdout}${stderr}`));
    });
  });
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export async function installApp(app: string, args: string[]) {
  writeFiles(app, { 'package.json': '{ "private": true, "type": "module" }' });
  await run(app, 'npm', ['install', '--no-audit', '--no-fund', ...args]);
}

async function pack(folder: string) {
  // A copy with no dist/, so that only `prepare` can put one in the tarball.
  const source = join(folder, 'source');
  for (const name of readdirSync(root).filter((entry) => !NOT_SOURCE.includes(entry))) {
    cpSync(join(root, name), join(source, name), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'), 'junction');
  await run(source, 'npm', ['pack', '--pack-destination', folder]);
  const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);

  // With comlink packed from the checkout, the install needs no registry.
  const comlink = await run(folder, 'npm', [
    'pack',
    '--ignore-scripts',
    join(root, 'node_modules/comlink'),
  ]);
  const app = join(folder, 'app');
  await installApp(app, ['--offline', tarball, join(folder, comlink.stdout.trim())]);

  mkdirSync(join(folder, 'node_modules'));
  for (const name of LENT_TO_APPS) {
    symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  return { folder, source, tarball, app, installed: join(app, 'node_modules', manifest.name) };
}

export default async function setup(project: TestProject) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tickwright-package-')));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    project.provide('packed', await pack(folder));
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
