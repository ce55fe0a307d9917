// Makes dist/. The modules are not bundled: a bundler would rewrite the line that starts the worker,
// and apps' bundlers find the worker by that line.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { bundleCommonJs, bundleEngine, bundleScript } from './bundles.mjs';
import { binaryPath, compileSimd } from './compile-simd.mjs';
import { root } from './entries.mjs';
import { deriveShortNames } from './short-names.mjs';
import { sourceFiles } from './sources.mjs';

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

function emitDeclarations() {
  // The projects are checked against each other's whole declarations; users get them without @internal.
  tsc('-b');
  const flags = '--noCheck --stripInternal --declaration --emitDeclarationOnly --composite false';
  for (const project of ['src', 'worker', 'main'])
    tsc('-p', project, '--outDir', dist, ...flags.split(' '));
}

/** Any change to the sources gives another id, and the same sources give the same on every machine. */
function buildId() {
  const hash = createHash('sha256');
  for (const path of sourceFiles)
    hash.update(`${path}\n${readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n')}`);
  return hash.digest('hex').slice(0, 10);
}

async function emitModules() {
  const shortNames = deriveShortNames(root);
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: sourceFiles,
    outbase: root,
    outdir: dist,
    target: 'es2022',
    tsconfig: 'tsconfig.base.json',
    format: 'esm',
    sourcemap: true,
    mangleProps: new RegExp(`^(${Object.keys(shortNames).join('|')})$`),
    mangleCache: shortNames,
    plugins: [
      {
        name: 'build-id',
        setup(plugin) {
          plugin.onLoad({ filter: /src.version\.ts$/ }, ({ path }) => ({
            contents: readFileSync(path, 'utf8').replace(/(VERSION = '[^']+)/, `$1+${buildId()}`),
            loader: 'ts',
          }));
        },
      },
    ],
  });
}

writeFileSync(binaryPath, await compileSimd());
rmSync(dist, { recursive: true, force: true });
emitDeclarations();
await emitModules();
await bundleCommonJs();
await bundleScript();
// These replace the modules of the same names, which the bundles above are made from.
for (const name of ['entry', 'inline']) await bundleEngine(name);
