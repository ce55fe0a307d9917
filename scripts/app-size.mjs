// Builds an app against the built package, as Vite would for production, and weighs its parts.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { manifest } from './entries.mjs';

export const SMALL_APP = `
import { createRuntime, ease, fadeOut, moveBy, sequence } from 'tickwright';
const leave = sequence(ease(moveBy(0.4, { x: 120 }), 'backOut'), fadeOut(0.2));
createRuntime().run(document.querySelector('.card'), leave);`;

/**
 * The small app with more imports.
 * @param {string} entry
 * @param {string} names
 */
export const appWith = (entry, names) =>
  `${SMALL_APP} import { ${names} } from '${entry}'; globalThis.kept = [${names}];`;

/** The functions of each entry that is weighed by itself. */
export const ENTRY_EXPORTS = {
  'tickwright/scroll': 'scroll, inView, pin',
  'tickwright/layout': 'captureLayout, animateLayout',
  'tickwright/gestures': 'drag, hover, press',
  'tickwright/text': 'splitText',
  'tickwright/svg': 'drawTo, morphTo, followPath',
  'tickwright/game': 'createPool, emit, random, chase, drift, shake, punch, task',
};

export const PEER_APPS = {
  GSAP: `import { gsap } from 'gsap'; gsap.to('.card', { x: 120 });`,
  Motion: `import { animate } from 'motion'; animate('.card', { x: 120 });`,
  'anime.js': `import { animate } from 'animejs'; animate('.card', { x: 120 });`,
};

/** @param {(string | Uint8Array)[]} files */
export const gzipped = (files) =>
  files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);

/**
 * @param {string} source The app's only module.
 * @param {string} packageFolder Holds the package's dist/.
 */
export async function weighApp(source, packageFolder) {
  const entry = join(packageFolder, 'app.js');
  const built = await build({
    root: packageFolder,
    configFile: false,
    logLevel: 'error',
    plugins: [
      {
        name: 'app',
        enforce: 'pre',
        resolveId(id) {
          if (id === entry) return id;
          if (!id.startsWith(manifest.name)) return null;
          return this.resolve(
            join(packageFolder, manifest.exports[id.replace(manifest.name, '.')].default),
          );
        },
        load: (id) => (id === entry ? source : null),
      },
    ],
    build: { write: false, rolldownOptions: { input: entry } },
  });
  const { output } = /** @type {import('vite').Rolldown.RolldownOutput} */ (built);
  const chunks = output.filter((file) => file.type === 'chunk');
  const [inlineEngine, simd] = ['worker/inline.js', 'simd/binary.js'].map((path) =>
    chunks.find(({ facadeModuleId }) => facadeModuleId?.endsWith(path)),
  );

  /**
   * The chunks, with all that they import. If `lazily`, that includes what they load later, but for the inline engine
   * and the WebAssembly module.
   * @param {Iterable<(typeof chunks)[number]>} first
   * @param {boolean} lazily
   */
  function withImports(first, lazily) {
    const found = new Set(first);
    for (const { imports, dynamicImports } of found) {
      for (const chunk of chunks) {
        const isOptional = chunk === inlineEngine || chunk === simd;
        const isLazy = lazily && dynamicImports.includes(chunk.fileName) && !isOptional;
        if (isLazy || imports.includes(chunk.fileName)) found.add(chunk);
      }
    }
    return [...found];
  }
  const upFront = withImports(
    chunks.filter((chunk) => chunk.isEntry),
    false,
  );
  const page = withImports(upFront, true);

  // Vite also copies the file that Node would start, which no browser asks for.
  const pageCode = page.map(({ code }) => code).join('\n');
  const started = /new Worker\(new URL\(([^)]*)\)/.exec(pageCode)?.[1] ?? '';
  const workers = output
    .filter((file) => file.type === 'asset')
    .filter(({ fileName }) => started.includes(fileName));

  /** @param {typeof chunks} some */
  const bytesOf = (some) => gzipped(some.map(({ code }) => code));
  const workerBytes = gzipped(workers.map((file) => file.source));
  return {
    upFrontBytes: bytesOf(upFront),
    lateBytes: bytesOf(page) - bytesOf(upFront),
    workerBytes,
    allBytes: bytesOf(page) + workerBytes,
    fallbackBytes: bytesOf(chunks.filter((chunk) => !page.includes(chunk) && chunk !== simd)),
    simdBytes: bytesOf(simd ? [simd] : []),
    /** Each module on the page, with its length before minifying. */
    pageModules: page
      .flatMap((chunk) =>
        Object.entries(chunk.modules).map(([id, { renderedLength }]) => ({
          path: id.replace(/.*\/dist\//, ''),
          length: renderedLength,
          upFront: upFront.includes(chunk),
        })),
      )
      .filter(({ length }) => length > 0),
  };
}
