// Each test file loads the package afresh. As some 250 modules, that costs more than most files' tests, and Vitest's
// module runner makes every call between them slower. So in CI, where no file changes, the tests get a bundle.
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { manifest, root, sourceEntries } from './entries.mjs';
import { bundleOptions } from './test-workers.mjs';

const CACHE = join(root, '.cache/library');
const ENTRIES = Object.values(sourceEntries);

/** Matches the files of a bundle, which Node can load by itself. */
export const BUNDLED_FILES = /[\\/]\.cache[\\/]library[\\/]/;

/**
 * Bundles all entries together, so that they share their state. What is loaded late stays in files of its own.
 * @param {import('./test-workers.mjs').Platform} platform
 * @returns {Promise<string>} The bundle's folder.
 */
async function bundleLibrary(platform) {
  await mkdir(CACHE, { recursive: true });
  const outdir = await mkdtemp(join(CACHE, `${platform}-`));
  await build({
    ...bundleOptions(platform, []),
    entryPoints: ENTRIES.map((file, index) => ({ in: file, out: `entry-${index}` })),
    external: ['node:*', ...Object.keys(manifest.peerDependencies)],
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
  });
  return outdir;
}

/**
 * In CI, gives tests a bundle in place of the package's entries.
 * @param {import('./test-workers.mjs').Platform} platform
 * @returns {import('vite').Plugin}
 */
export function testLibrary(platform) {
  /** @type {Promise<string> | undefined} */
  let folder;
  return {
    name: 'tickwright:test-library',
    enforce: 'pre',
    async resolveId(id) {
      if (!process.env.CI || !ENTRIES.includes(id)) return null;
      folder ??= bundleLibrary(platform);
      return join(await folder, `entry-${ENTRIES.indexOf(id)}.mjs`);
    },
  };
}
