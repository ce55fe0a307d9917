import { hash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { exampleForPage, runExampleInNode, START } from './support/example.js';
import { installApp, run, writeFiles } from './support/install.js';
import { importMap, ISOLATION, page, serveFolder, useBrowser } from './support/site.js';

const packed = inject('packed');
const visit = useBrowser();
const OWN_WORKER = `{ worker: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }) }`;

async function installFromGit() {
  const repository = join(packed.folder, 'repository');
  cpSync(packed.source, repository, {
    recursive: true,
    filter: (path) => !path.endsWith('node_modules'),
  });
  const git = (...args: string[]) => run(repository, 'git', args);
  await git('init');
  await git('add', '.');
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await git(...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Import');
  const app = join(packed.folder, 'git-app');
  await installApp(app, ['--prefer-offline', `git+${pathToFileURL(repository).href}`]);
  return app;
}

/** A hash of each file of an app's copy of the package, but for source maps, which say where comlink was found. */
function installedFiles(app: string) {
  const folder = join(app, 'node_modules/tickwright');
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && !file.name.endsWith('.map'))
    .map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(
    files.map((path) => [relative(folder, path), hash('sha1', readFileSync(path))]),
  );
}

test('a git URL installs the very files of the tarball, and they run', async () => {
  const app = await installFromGit();
  expect(installedFiles(app)).toEqual(installedFiles(packed.app));
  expect(await runExampleInNode(app)).toMatchObject({ transport: 'shared', stderr: '' });
}, 240_000);

describe("the README's example, installed from the tarball,", () => {
  const { app } = packed;
  let inNode;
  beforeAll(async () => {
    inNode = await runExampleInNode(app);
  });

  /** Every page must end where Node did, on the given transport, and say nothing. */
  const ranOn = (transport: string) => ({ transport, end: inNode.end, warnings: [], uncaught: [] });

  function writeApp(files: Record<string, string> = {}) {
    rmSync(join(app, 'out'), { recursive: true, force: true });
    writeFiles(app, { 'index.html': page('./main.js'), 'main.js': exampleForPage(), ...files });
  }

  async function buildWithVite() {
    await vite.build({ root: app, configFile: false, logLevel: 'error', build: { outDir: 'out' } });
    return join(app, 'out');
  }

  async function buildWithWebpack() {
    const out = join(app, 'out');
    const stats = await promisify<webpack.Configuration, webpack.Stats | undefined>(webpack)({
      context: app,
      mode: 'production',
      entry: './main.js',
      output: { path: out },
      optimization: { minimize: false },
      performance: false,
    });
    expect(stats!.toJson({ all: false, errors: true, warnings: true })).toEqual({
      errors: [],
      warnings: [],
    });
    writeFiles(out, { 'index.html': page('./main.js').replace('type="module"', 'defer') });
    return out;
  }

  async function buildWithEsbuild(entryPoints: Record<string, string>) {
    await esbuild.build({
      absWorkingDir: app,
      entryPoints,
      bundle: true,
      format: 'esm',
      splitting: true,
      outdir: 'out',
    });
    writeFiles(app, { 'out/index.html': page('./main.js') });
    return join(app, 'out');
  }

  test('runs in Node, on a worker thread, and lets the process exit', () => {
    expect(inNode).toMatchObject({ transport: 'shared', stderr: '' });
    expect(inNode.end).not.toEqual(START);
  });

  test("runs under Vite's dev server with no configuration", async () => {
    writeApp();
    const server = await vite.createServer({
      root: app,
      configFile: false,
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0 },
    });
    onTestFinished(() => server.close());
    await server.listen();
    expect(await visit(server.resolvedUrls!.local[0])).toEqual(ranOn('message'));
  });

  test("runs from Vite's build: isolated, plain, and under worker-src 'self'", async () => {
    writeApp();
    const out = await buildWithVite();
    expect(await visit(await serveFolder(out, ISOLATION))).toEqual(ranOn('shared'));
    expect(await visit(await serveFolder(out))).toEqual(ranOn('message'));
    const policy = { 'Content-Security-Policy': "script-src 'self'; worker-src 'self'" };
    expect(await visit(await serveFolder(out, policy))).toEqual(ranOn('message'));
  });

  test("runs from webpack's build", async () => {
    writeApp();
    expect(await visit(await serveFolder(await buildWithWebpack(), ISOLATION))).toEqual(
      ranOn('shared'),
    );
  });

  test("runs from esbuild's build, with the worker as a second entry", async () => {
    writeApp({ 'main.js': exampleForPage(OWN_WORKER) });
    const out = await buildWithEsbuild({ main: 'main.js', worker: 'tickwright/worker-entry.js' });
    expect(await visit(await serveFolder(out, ISOLATION))).toEqual(ranOn('shared'));
  });

  test('runs inline, with a warning, when esbuild leaves the worker behind', async () => {
    writeApp();
    const out = await buildWithEsbuild({ main: 'main.js' });
    expect(await visit(await serveFolder(out))).toEqual({
      ...ranOn('inline'),
      warnings: [expect.stringMatching(/worker/i)],
    });
  });

  test('runs through an import map', async () => {
    writeApp({ 'index.html': page('./main.js', importMap()) });
    expect(await visit(await serveFolder(app, ISOLATION))).toEqual(ranOn('shared'));
  });

  test('runs from another origin: inline with a warning, or with a copy of the worker', async () => {
    const cdn = await serveFolder(app, { 'Access-Control-Allow-Origin': '*' });
    const site = await serveFolder(app);
    writeApp({ 'index.html': page('./main.js', importMap(cdn)) });
    expect(await visit(site)).toEqual({
      ...ranOn('inline'),
      warnings: [expect.stringMatching(/worker/i)],
    });

    cpSync(join(app, 'node_modules/tickwright/dist/worker/entry.js'), join(app, 'worker.js'));
    writeFiles(app, { 'main.js': exampleForPage(OWN_WORKER) });
    expect(await visit(site)).toEqual(ranOn('message'));
  });

  test.each([
    ['Vite', buildWithVite],
    ['webpack', buildWithWebpack],
  ])("runs from %s's build with the app's own worker entry", async (_, build) => {
    writeApp({
      'main.js': exampleForPage(OWN_WORKER),
      'worker.js': `import { serve } from 'tickwright/worker';\nserve();`,
    });
    expect(await visit(await serveFolder(await build(), ISOLATION))).toEqual(ranOn('shared'));
  });
});
