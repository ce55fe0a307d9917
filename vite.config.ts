import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { playwright } from '@vitest/browser-playwright';
import type { Plugin } from 'vite';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { chromiumArgs, findChromium } from './scripts/browser.mjs';
import { root, sourceEntries } from './scripts/entries.mjs';
import { BUNDLED_FILES, testLibrary } from './scripts/test-library.mjs';
import { testWorkers } from './scripts/test-workers.mjs';
import { openOnly } from './scripts/other-browsers.mjs';

const host = '127.0.0.1';
const isolation = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const shared = {
  resolve: {
    alias: Object.entries(sourceEntries).map(([name, file]) => ({
      find: new RegExp(`^${name}$`),
      replacement: file,
    })),
  },
  oxc: { jsx: { runtime: 'automatic' as const } },
  worker: { format: 'es' as const },
  // A dependency that Vite discovers late reloads the page in the middle of a test.
  optimizeDeps: {
    noDiscovery: true,
    include: [
      '@tweenjs/tween.js',
      'animejs',
      'comlink',
      'fast-check',
      'gsap',
      'motion',
      'phaser',
      'pixi.js',
      'pixijs-actions',
      'react',
      'react/jsx-dev-runtime',
      'react/jsx-runtime',
      'react-dom',
      'react-dom/client',
      'react-dom/server',
      'svelte',
      'svelte/internal/client',
      'svelte/internal/init-operations',
      'three',
      'vue',
      'vue/dist/vue.esm-bundler.js',
    ],
  },
};

/** Compiles the tests' components. Svelte's own plugin would change how every project resolves its imports. */
const svelteComponents: Plugin = {
  name: 'tickwright:svelte-components',
  async transform(source, filename, options) {
    if (!filename.endsWith('.svelte')) return null;
    const { compile } = await import('svelte/compiler');
    const generate = options?.ssr ? 'server' : 'client';
    return compile(source, { filename, generate, discloseVersion: false }).js;
  },
};

const soakTests = 'test/**/*.soak.test.ts';
/** These keep both cores busy. `npm test` runs them in Chromium, and Node runs them with the soak tests. */
const stressTests = [
  'test/main/{limits,random-commands}.test.ts',
  'test/main/games/{share,large-batch,large-batch-no-wasm}.test.ts',
];
/** These spend seconds on arithmetic that no browser API touches, so Firefox and WebKit do not repeat them. */
const arithmeticTests = [
  'test/main/{limits,random-commands,crowds}.test.ts',
  'test/main/games/{columns,large-batch-no-wasm,pools,pursuit,shake}.test.ts',
  'test/src/properties.test.ts',
];
/** These have projects of their own, which `npm run test:slow` runs. */
const slowTests = [soakTests, 'test/e2e/**', 'test/package/**'];

// Projects with one groupOrder run side by side, each a file at a time: most tests wait on the real clock.
function nodeProject(
  name: string,
  groupOrder: number,
  test: TestProjectInlineConfiguration['test'],
): TestProjectInlineConfiguration {
  return {
    ...shared,
    root,
    plugins: [testWorkers('node'), testLibrary('node'), svelteComponents],
    test: {
      name,
      sequence: { groupOrder },
      execArgv: ['--expose-gc'],
      server: { deps: { external: [BUNDLED_FILES] } },
      ...test,
    },
  };
}

/** These run only on the simulated machine. */
const starvedTests = 'test/**/*.starved.test.ts';

function starvedProject(name: string, hasFrames: boolean): TestProjectInlineConfiguration {
  return nodeProject(name, 0, {
    include: [starvedTests, 'test/main/{thread-boundary,replacing}.test.ts'],
    setupFiles: ['test/support/starved-machine.ts'],
    provide: { hasFrames, repeats: Number(process.env.TEST_REPEATS ?? 8) },
  });
}

const browser = (process.env.TEST_BROWSER ?? 'chromium') as 'chromium' | 'firefox' | 'webkit';

// An isolated page runs every test on all three transports, so a page without isolation repeats
// only the files that show the fallback at work, and a few more in Chromium.
const withoutIsolation = [
  'test/traps.test.ts',
  'test/main/{errors,testing}.test.ts',
  'test/main/dom/{actions,pages,refused-values}.browser.test.ts',
  'test/main/games/render-worker.browser.test.ts',
  ...(browser === 'chromium'
    ? ['test/main/{thread-boundary,even-motion}.test.ts', 'test/main/games/share.test.ts']
    : []),
];

function drivenChromium(): ReturnType<typeof playwright> {
  const args = [...chromiumArgs, '--js-flags=--expose-gc'];
  return playwright({ launchOptions: { executablePath: findChromium(), args } });
}

const compositorTests = [
  'test/main/compositor/*.test.ts',
  // Chromium's projects run side by side, and this one would be done long before `isolated` without more to do.
  ...(browser === 'chromium' ? ['test/main/{dom,layout,pages,scroll}/*.test.{ts,tsx}'] : []),
];

/** `place` counts the browser projects from 0. */
function browserProject(
  name: string,
  place: number,
  isolated: boolean,
  include: string[],
  exclude: string[] = [],
): TestProjectInlineConfiguration {
  return {
    ...shared,
    root,
    plugins: [testWorkers('browser'), testLibrary('browser'), svelteComponents],
    cacheDir: `node_modules/.vite/${browser}-${name}`,
    server: { headers: isolated ? isolation : {} },
    test: {
      name,
      // The other browsers need a screen each, and take turns.
      sequence: { groupOrder: browser === 'chromium' ? 0 : place },
      include,
      exclude: [
        ...exclude,
        '**/*.node.test.*',
        starvedTests,
        ...slowTests,
        ...(browser === 'chromium' ? [] : ['**/*.chromium.browser.test.*', ...arithmeticTests]),
      ],
      setupFiles: ['test/support/check-isolation.ts'],
      provide: { isolated },
      testTimeout: 30_000,
      hookTimeout: 30_000,
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        fileParallelism: false,
        // Several test runs may share a machine. A port that is taken gives way to the next.
        api: { host, port: 20_000 + ((process.pid * 4 + place) % 10_000), strictPort: false },
        provider: browser === 'chromium' ? drivenChromium() : openOnly(browser, isolated),
        instances: [{ browser }],
      },
    },
  };
}

const demo = join(root, 'demo');
const demoPages = readdirSync(demo, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.html'))
  .map((file) => join(demo, file));

const slow = { testTimeout: 120_000, hookTimeout: 240_000, fileParallelism: false };

export default defineConfig({
  ...shared,
  root: demo,
  // Relative addresses let the built demo be served from any folder.
  base: './',
  appType: 'mpa',
  server: { host, headers: isolation },
  preview: { host, headers: isolation },
  build: {
    outDir: join(root, 'site'),
    emptyOutDir: true,
    rolldownOptions: { input: demoPages },
  },
  test: {
    root,
    projects: [
      nodeProject('node', 0, {
        include: ['test/**/*.test.{ts,tsx}'],
        exclude: ['**/*.browser.test.*', starvedTests, ...slowTests, ...stressTests],
        testTimeout: 30_000,
        hookTimeout: 30_000,
      }),
      starvedProject('starved', true),
      starvedProject('starved-frameless', false),
      browserProject('isolated', 0, true, ['test/**/*.test.{ts,tsx}'], compositorTests),
      browserProject('compositor', 1, true, compositorTests),
      browserProject('plain', 2, false, withoutIsolation),
      nodeProject('soak', 3, { include: [soakTests, ...stressTests], ...slow }),
      nodeProject('e2e', 4, { include: ['test/e2e/**/*.e2e.test.ts'], ...slow }),
      nodeProject('package', 5, {
        include: ['test/package/*.node.test.ts'],
        globalSetup: 'test/package/support/install.ts',
        ...slow,
        fileParallelism: true,
      }),
    ],
  },
});
