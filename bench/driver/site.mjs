import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';
import { sourceEntries } from '../../scripts/entries.mjs';

/** Every page is cross-origin isolated, unless its address ends in `?not-isolated`. */
const isolation = {
  name: 'isolation',
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (!request.url.endsWith('?not-isolated')) {
        response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
        response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
      }
      next();
    });
  },
};

/** Builds the page for production, and serves it on loopback. */
export async function serveSite() {
  const outDir = await mkdtemp(join(tmpdir(), 'tickwright-bench-'));
  const remove = () => rm(outDir, { recursive: true, force: true });
  const config = {
    configFile: false,
    root: fileURLToPath(new URL('../page', import.meta.url)),
    logLevel: 'error',
    resolve: {
      alias: Object.entries(sourceEntries).map(([name, file]) => ({
        find: new RegExp(`^${name}$`),
        replacement: file,
      })),
    },
    worker: { format: 'es' },
    build: { outDir, emptyOutDir: true, target: 'es2022', reportCompressedSize: false },
    preview: { host: '127.0.0.1', port: 0 },
    plugins: [isolation],
  };
  try {
    await build(config);
    const server = await preview(config);
    return { url: server.resolvedUrls.local[0], close: () => server.close().then(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}
