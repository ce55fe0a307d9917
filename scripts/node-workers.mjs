// Node 20 cannot run TypeScript, so a worker that a test starts from source is bundled first.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root, sourceEntries } from './entries.mjs';

const CACHE = join(root, '.cache/workers');
const RELATIVE_URL =
  /new URL\((?:\s|\/\*.*?\*\/)*'(\.[^']+?(?:\.js|worker\.ts))',\s*import\.meta\.url,?\s*\)/g;

/**
 * Points each `new URL('./name.js', import.meta.url)` whose file is really TypeScript at a bundle.
 * @param {string} code
 * @param {string} file
 * @param {string[]} outer The entries being bundled, so that one which names itself ends.
 */
async function rewriteWorkerUrls(code, file, outer) {
  for (const [expression, relative] of code.matchAll(RELATIVE_URL)) {
    const entry = resolve(dirname(file), relative.replace(/\.js$/, '.ts'));
    if (!existsSync(entry) || outer.includes(entry)) continue;
    const { href } = await bundle(entry, outer);
    const sameLines = '\n'.repeat(expression.split('\n').length - 1);
    code = code.replace(expression, () => `new URL(${JSON.stringify(href)}${sameLines})`);
  }
  return code;
}

/**
 * @param {string} entry
 * @param {string[]} outer
 * @returns {Promise<URL>}
 */
async function bundle(entry, outer) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node20',
    alias: sourceEntries,
    logLevel: 'silent',
    plugins: [
      {
        name: 'nested-workers',
        setup(plugin) {
          plugin.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
            contents: await rewriteWorkerUrls(await readFile(path, 'utf8'), path, [
              ...outer,
              entry,
            ]),
            loader: 'ts',
          }));
        },
      },
    ],
  });
  const { text } = outputFiles[0];
  // Named by content and renamed into place, so processes that run at once never see half a file.
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 16);
  const output = join(CACHE, `${basename(entry, '.ts')}-${hash}.mjs`);
  if (!existsSync(output)) {
    const draft = join(CACHE, randomUUID());
    await mkdir(CACHE, { recursive: true });
    await writeFile(draft, text);
    await rename(draft, output);
  }
  return pathToFileURL(output);
}

/**
 * Bundles a TypeScript entry into one file that Node can run, as a worker or as a process.
 * @param {URL | string} entry A file URL, or a path from the project's root.
 * @returns {Promise<URL>}
 */
export async function bundleForNode(entry) {
  const path = typeof entry === 'string' ? resolve(root, entry) : fileURLToPath(entry.href);
  return path.startsWith(CACHE) ? pathToFileURL(path) : bundle(path, []);
}

/**
 * Does the same for every worker URL in the modules that a Node test imports.
 * @returns {import('vite').Plugin}
 */
export function nodeWorkers() {
  return {
    name: 'tickwright:node-workers',
    enforce: 'pre',
    async transform(code, id) {
      if (id.includes('node_modules') || !code.includes('import.meta.url')) return null;
      return { code: await rewriteWorkerUrls(code, id, []), map: null };
    },
  };
}
