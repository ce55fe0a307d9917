import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { exportsOf } from '../../scripts/declarations.mjs';
import { manifest, sourceEntries } from '../../scripts/entries.mjs';
import { exampleForPage } from './support/example.js';
import { writeFiles } from './support/install.js';
import { importMap, ISOLATION, page, serveFolder, useBrowser } from './support/site.js';

const { app, installed } = inject('packed');
const visit = useBrowser();
const SCRIPT = `/node_modules/tickwright/${manifest.unpkg.replace('./', '')}`;

const withGlobal = (code: string) =>
  code.replace(/import (\{[^}]*\}) from "tickwright";/, 'const $1 = Tickwright;');

/** Visits a page with one script tag, and gives the files that its origin was asked for too. */
async function visitPage({ cdn = false, headers = {}, code = exampleForPage(), head = '' }) {
  const fetched = new Set<string>();
  const note = (path: string) => path.startsWith('/node_modules') && fetched.add(path);
  const lenient = { 'Cross-Origin-Resource-Policy': 'cross-origin' };
  const origin = cdn ? await serveFolder(app, lenient, note) : '';
  writeFiles(app, {
    'script-tag/index.html': page(
      './main.js',
      head || `<script src="${origin}${SCRIPT}"></script>`,
    ),
    'script-tag/main.js': head ? code : withGlobal(code),
  });
  const outcome = await visit(`${await serveFolder(app, headers, note)}/script-tag/`);
  return { ...outcome, fetched: [...fetched] };
}

const policy = (text: string) => ({ 'Content-Security-Policy': text });
const ranOn = (transport: string) => ({
  transport,
  end: { x: 120, y: 0, opacity: 0 },
  fetched: [SCRIPT],
  warnings: transport === 'inline' ? [expect.stringMatching(/worker/)] : [],
  uncaught: [],
});

test('both CDNs are pointed at one file', () => {
  expect(manifest.jsdelivr).toBe(manifest.unpkg);
});

test('the file is ASCII, so that it reads the same on a page of any encoding', () => {
  expect(readFileSync(join(installed, manifest.unpkg)).filter((byte) => byte > 127)).toHaveLength(
    0,
  );
});

test.each([
  ['another origin', 'message', { cdn: true }],
  ['another origin, on an isolated page', 'shared', { cdn: true, headers: ISOLATION }],
  [
    'another origin, under worker-src blob:',
    'message',
    { cdn: true, headers: policy('worker-src blob:') },
  ],
  [
    "another origin, under worker-src 'self'",
    'inline',
    { cdn: true, headers: policy("worker-src 'self'") },
  ],
  [
    "the page's origin, under script-src 'self'",
    'message',
    { headers: policy("script-src 'self'") },
  ],
])("the README's example runs from one file of %s, on %s", async (_, transport, setup) => {
  expect(await visitPage(setup)).toEqual(ranOn(transport));
});

test('the global holds what each entry exports, but for the frameworks, testing and the worker', async () => {
  const expected = Object.keys(sourceEntries)
    .filter((entry) => !/react|vue|svelte|testing|worker/.test(entry))
    .flatMap((entry) => exportsOf(installed, entry))
    .filter(({ declaration }) => /^(function|const) /.test(declaration.text))
    .map(({ name }) => name);
  const { names } = await visitPage({
    code: 'globalThis.outcome = { names: Object.keys(Tickwright) };',
  });
  expect(names.sort()).toEqual([...new Set(expected)].sort());
});

test("the global's followPath takes path data, and a shape too", async () => {
  const code = `const { createRuntime, followPath } = Tickwright;
    document.body.insertAdjacentHTML('beforeend', '<svg><path d="M0 0H70" /></svg>');
    const runtime = createRuntime();
    const [byData, byShape] = [{ x: 0, y: 0 }, { x: 0, y: 0 }];
    await runtime.run(byData, followPath(0.01, 'M0 0H30')).finished;
    await runtime.run(byShape, followPath(0.02, document.querySelector('path'))).finished;
    globalThis.outcome = { ends: [byData.x, byShape.x] };`;
  expect((await visitPage({ code })).ends).toEqual([30, 70]);
});

test('under Trusted Types the engine runs inline, unless a policy makes the worker', async () => {
  const headers = policy("require-trusted-types-for 'script'");
  const worker = `{ worker: () => new Worker(trusted.createScriptURL('/node_modules/tickwright/dist/worker/entry.js'), { type: 'module' }) }`;
  const code = `const trusted = trustedTypes.createPolicy('tickwright', { createScriptURL: (url) => url });
${exampleForPage(worker)}`;
  const { fetched: _, ...inWorker } = ranOn('message');
  expect(await visitPage({ headers })).toEqual(ranOn('inline'));
  expect(await visitPage({ headers, code })).toMatchObject(inWorker);
  expect(await visitPage({ headers, code, head: importMap() })).toMatchObject(inWorker);
});
