// A worker that a test starts from source is bundled first. Node 20 cannot run TypeScript, and a
// browser would fetch each of the engine's modules again for every worker.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root, sourceEntries } from './entries.mjs';

/** @typedef {'node' | 'browser'} Platform */

const CACHE = join(root, '.cache/workers');
const ROUTE = '/@workers/';
const RELATIVE_URL =
  /new URL\((?:\s|\/\*.*?\*\/)*['"](\.[^'"]+?(?:\.js|worker\.ts))['"],\s*import\.meta\.url,?\s*\)/g;

/**
 * Points each `new URL('./name.js', import.meta.url)` in our own modules at a bundle.
 * @param {string} code
 * @param {string} file
 * @param {Platform} platform
 * @param {string[]} outer The entries being bundled, so that one which names itself ends.
 */
async function rewriteWorkerUrls(code, file, platform, outer) {
  for (const [expression, relative] of code.matchAll(RELATIVE_URL)) {
    const entry = resolve(
      dirname(file),
      file.endsWith('.js') ? relative : relative.replace(/\.js$/, '.ts'),
    );
    if (!existsSync(entry) || outer.includes(entry)) continue;
    const output = await bundle(entry, platform, outer);
    const address =
      platform === 'node'
        ? JSON.stringify(pathToFileURL(output).href)
        : `${JSON.stringify(ROUTE + basename(output))}, location.href`;
    const sameLines = '\n'.repeat(expression.split('\n').length - 1);
    code = code.replace(expression, () => `new URL(${address}${sameLines})`);
  }
  return code;
}

/**
 * How esbuild bundles our code for a test, with the workers that it names.
 * @param {Platform} platform
 * @param {string[]} outer The entries being bundled.
 * @returns {import('esbuild').BuildOptions}
 */
export function bundleOptions(platform, outer) {
  return {
    bundle: true,
    format: 'esm',
    platform,
    mainFields: ['module', 'main'],
    target: 'es2022',
    external: ['node:*'],
    alias: sourceEntries,
    logLevel: 'silent',
    plugins: [
      {
        name: 'nested-workers',
        setup(plugin) {
          plugin.onLoad({ filter: /\.ts$|dist.main.+\.js$/ }, async ({ path }) => {
            const code = await readFile(path, 'utf8');
            const contents = await rewriteWorkerUrls(code, path, platform, outer);
            return { contents, loader: 'ts' };
          });
        },
      },
    ],
  };
}

/**
 * @param {string} entry
 * @param {Platform} platform
 * @param {string[]} outer
 * @returns {Promise<string>} The bundle's path.
 */
async function bundle(entry, platform, outer) {
  const options = bundleOptions(platform, [...outer, entry]);
  const { outputFiles } = await build({ ...options, entryPoints: [entry], write: false });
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
  return output;
}

/**
 * Bundles a TypeScript entry into one file that Node can run, as a worker or as a process.
 * @param {URL | string} entry A file URL, or a path from the project's root.
 * @returns {Promise<URL>}
 */
export async function bundleForNode(entry) {
  const path = typeof entry === 'string' ? resolve(root, entry) : fileURLToPath(entry.href);
  return pathToFileURL(path.startsWith(CACHE) ? path : await bundle(path, 'node', []));
}

/**
 * Bundles every worker that is named in the modules which a test imports.
 * @param {Platform} platform
 * @returns {import('vite').Plugin}
 */
export function testWorkers(platform) {
  return {
    name: 'tickwright:test-workers',
    enforce: 'pre',
    async transform(code, id) {
      if (id.includes('node_modules') || !code.includes('import.meta.url')) return null;
      return { code: await rewriteWorkerUrls(code, id, platform, []), map: null };
    },
    configureServer({ middlewares, config }) {
      middlewares.use(ROUTE, ({ url = '' }, response, next) => {
        const headers = { ...config.server.headers, 'Content-Type': 'text/javascript' };
        readFile(join(CACHE, basename(url.split('?')[0]))).then(
          (code) => response.writeHead(200, headers).end(code),
          next,
        );
      });
    },
  };
}
