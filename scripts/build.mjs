// Makes dist/. The modules are tsc's own output: a bundler would rewrite the line that starts the
// worker, and apps' bundlers find the worker by that line.
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './entries.mjs';

const compiled = join(root, '.cache/tsc');
const dist = join(root, 'dist');

// tsc never deletes the output of a file that is gone.
for (const folder of [compiled, dist]) rmSync(folder, { recursive: true, force: true });

const tsc = join(root, 'node_modules/typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [tsc, '-b'], { cwd: root, stdio: 'inherit' });
if (status !== 0) process.exit(1);
cpSync(compiled, dist, { recursive: true, filter: (path) => !path.endsWith('.tsbuildinfo') });

// One file with comlink inside: import maps do not reach workers, and some sites must copy it.
await build({
  absWorkingDir: root,
  entryPoints: ['worker/entry.ts'],
  outfile: join(dist, 'worker/entry.js'),
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
});
