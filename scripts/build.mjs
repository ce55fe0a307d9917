// Makes dist/. The modules are not bundled: a bundler would rewrite the line that starts the worker,
// and apps' bundlers find the worker by that line.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from './entries.mjs';
import { shortenNames } from './short-names.mjs';

const dist = join(root, 'dist');

/** @param {...string} args */
function tsc(...args) {
  const program = join(root, 'node_modules/typescript/bin/tsc');
  const { status } = spawnSync(process.execPath, [program, ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
}

rmSync(dist, { recursive: true, force: true });
// The projects are checked against each other's whole declarations; users get them without @internal.
tsc('-b');
for (const project of ['src', 'worker', 'main']) {
  tsc(
    '-p',
    project,
    '--outDir',
    dist,
    '--noCheck',
    '--stripInternal',
    '--declaration',
    '--composite',
    'false',
  );
}

shortenNames(dist);

// Each becomes one file. Import maps do not reach workers, and some sites must copy the worker. An
// inline engine that shared modules with the page would have apps' bundlers put its parts there.
for (const name of ['entry', 'inline']) {
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    build: {
      outDir: join(dist, 'worker'),
      emptyOutDir: false,
      modulePreload: false,
      target: 'es2022',
      rolldownOptions: {
        input: join(dist, `worker/${name}.js`),
        preserveEntrySignatures: 'strict',
        optimization: { inlineConst: true },
        output: { entryFileNames: `${name}.js`, comments: { legal: true } },
      },
    },
  });
}
