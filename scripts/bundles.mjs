// The parts of dist/ that are bundled from its modules, for those who cannot load the modules themselves.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import * as vite from 'vite';
import { manifest, root } from './entries.mjs';

const dist = join(root, 'dist');

/** @param {string} path */
const inDist = (path) => vite.normalizePath(join(dist, path));

/** @type {import('vite').Plugin} */
const withSourceMaps = {
  name: 'with-source-maps',
  load: (id) =>
    id.startsWith(inDist('.'))
      ? { code: readFileSync(id, 'utf8'), map: readFileSync(`${id}.map`, 'utf8') }
      : null,
};

/**
 * @param {import('vite').BuildEnvironmentOptions} build
 * @param {import('vite').Plugin[]} [plugins]
 */
async function bundle(build, plugins = []) {
  const built = await vite.build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [withSourceMaps, ...plugins],
    build: {
      emptyOutDir: false,
      modulePreload: false,
      target: 'es2022',
      sourcemap: true,
      ...build,
    },
  });
  return /** @type {import('vite').Rolldown.RolldownOutput} */ ([built].flat()[0]).output;
}

/**
 * Makes one file of a worker module. Import maps do not reach workers, and some sites must copy the
 * worker. An inline engine that shared modules with the page would have apps' bundlers put its parts there.
 * @param {string} name
 */
export async function bundleEngine(name) {
  await bundle({
    outDir: inDist('worker'),
    rolldownOptions: {
      input: inDist(`worker/${name}.js`),
      preserveEntrySignatures: 'strict',
      optimization: { inlineConst: true },
      output: { entryFileNames: `${name}.js`, comments: { legal: true } },
    },
  });
}

/**
 * Has all code load with its entry. What was required later, after `jest.resetModules()`, would be joined to a
 * second copy of the modules that it shares with the entry.
 * @type {import('vite').Plugin}
 */
const withNoLateImports = {
  name: 'with-no-late-imports',
  transform(code) {
    /** @type {string[]} */
    const imports = [];
    const changed = code.replace(/\bimport\(("\.[^"]+")\)/g, (_, path) => {
      const name = `late${imports.length}`;
      imports.push(`import * as ${name} from ${path};`);
      return `Promise.resolve(${name})`;
    });
    // No line moves, so the source map holds.
    return imports.length ? { code: changed + imports.join('\n'), map: null } : null;
  },
};

/**
 * Has `import.meta.url` name the ES module that the code came from, so that both builds start one worker file.
 * @type {import('vite').Plugin}
 */
const withModuleUrls = {
  name: 'with-module-urls',
  enforce: 'pre',
  transform(code, id) {
    const path = JSON.stringify(`/${vite.normalizePath(relative(inDist('commonjs'), id))}`);
    const url = `require('node:url').pathToFileURL(__dirname + ${path}).href`;
    return { code: code.replaceAll('import.meta.url', url), map: null };
  },
};

/** Makes the entries for a `require` that cannot load ES modules, as Jest's cannot. Node's and bundlers' get the modules. */
export async function bundleCommonJs() {
  const entries = Object.values(manifest.exports).filter((target) => target.require);
  await bundle(
    {
      ssr: true,
      outDir: inDist('commonjs'),
      rolldownOptions: {
        input: Object.fromEntries(
          entries.map((target) => [
            basename(target.require.default, '.cjs'),
            join(root, target.default),
          ]),
        ),
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'shared-[hash].cjs',
        },
      },
    },
    [withModuleUrls, withNoLateImports],
  );
  // One set of declarations serves both builds, so that an action has one type.
  for (const target of entries) {
    const module = target.default.replace('./dist/', '../');
    writeFileSync(join(root, target.require.types), `export * from '${module}';\n`);
  }
}

/** @type {import('vite').Plugin} */
const withEmbeddedEngine = {
  name: 'with-embedded-engine',
  enforce: 'pre',
  resolveId: (id) =>
    id.endsWith('/own-engine.js') ? inDist('main/script-tag/own-engine.js') : null,
};

/** Makes the one file for a script tag. Its engine is a function that uses nothing outside itself, so that its text can be a worker. */
export async function bundleScript() {
  const [engine] = await bundle({
    write: false,
    lib: { entry: inDist('worker/embedded.js'), formats: ['iife'], name: 'engine' },
    rolldownOptions: { optimization: { inlineConst: true }, output: { charset: 'ascii' } },
  });
  await bundle(
    {
      outDir: dist,
      lib: {
        entry: inDist('main/script-tag/index.js'),
        formats: ['iife'],
        name: 'Tickwright',
        fileName: () => basename(manifest.unpkg),
      },
      rolldownOptions: {
        output: {
          comments: { legal: true },
          // A script that is no module is decoded as its page is, and that need not be as UTF-8.
          charset: 'ascii',
          postBanner: 'globalThis.Tickwright=(function(){',
          postFooter: `function embeddedEngine(){${engine.code.replace(/\/\/# sourceMappingURL.*/, '')}\nreturn engine}return Tickwright})();`,
        },
      },
    },
    [withEmbeddedEngine, withNoLateImports],
  );
}
