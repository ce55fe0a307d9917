import { describe, expect, inject, test } from 'vitest';
import { manifest } from '../../scripts/entries.mjs';
import { writeFiles } from './support/install.js';
import { importMap, ISOLATION, page, serveFolder, useBrowser, type Reply } from './support/site.js';

const { app } = inject('packed');
const visit = useBrowser();
const WORKER = '/node_modules/tickwright/dist/worker/entry.js';
const LATE_CODE = '/node_modules/tickwright/dist/main/loaded-late.js';

/** A page that gives an outcome only if every promise settles, before and after the fault. */
async function visitWith(options: string, alter: (path: string, reply: Reply) => unknown) {
  writeFiles(app, {
    'faults/index.html': page('./main.js', importMap()),
    'faults/main.js': `import { createRuntime, moveBy } from 'tickwright';
const errors = [];
const runtime = createRuntime({ onError: (error) => errors.push(error.message), ${options} });
const target = { x: 0 };
const early = runtime.run(target, moveBy(0.05, { x: 10 }));
const ready = await runtime.ready.then(() => 'resolved', (error) => error.message);
await early.ready;
const endings = [await early.finished];
const late = runtime.run(target, moveBy(0.05, { x: 10 }));
await late.ready;
endings.push(await late.finished);
const { fallbackReason } = runtime.stats();
globalThis.outcome = { ready, endings, errors, x: target.x, transport: runtime.transport, fallbackReason };`,
  });
  return visit(`${await serveFolder(app, ISOLATION, alter)}/faults/`);
}

const inWorkerReply = (alter: (reply: Reply) => void) => (path: string, reply: Reply) => {
  if (path === WORKER) alter(reply);
};

function expectOneReport(outcome, cause: RegExp) {
  expect(outcome).toMatchObject({
    endings: ['stopped', 'stopped'],
    x: 0,
    warnings: [],
    uncaught: [],
  });
  expect(outcome.ready).toMatch(cause);
  expect(outcome.errors).toEqual([outcome.ready]);
}

test('with no fault, the same page runs on shared memory and says nothing', async () => {
  expect(await visitWith('', () => {})).toEqual({
    ready: 'resolved',
    endings: ['finished', 'finished'],
    x: 20,
    transport: 'shared',
    errors: [],
    warnings: [],
    uncaught: [],
  });
});

describe.each([
  ['is not found', /did not load.*address/, inWorkerReply((reply) => (reply.status = 404))],
  [
    'is forbidden by a CSP',
    /did not load.*worker-src/,
    (_: string, reply: Reply) => {
      reply.headers['Content-Security-Policy'] = "worker-src 'none'";
    },
  ],
  [
    'lacks its COEP header',
    /did not load.*Embedder-Policy/,
    inWorkerReply((reply) => delete reply.headers['Cross-Origin-Embedder-Policy']),
  ],
  [
    'throws as it loads',
    /broken build/,
    inWorkerReply((reply) => (reply.body = 'throw new Error("broken build")')),
  ],
])('when the worker script %s', (_, cause, alter) => {
  test("'auto' runs inline, with one warning that names the cause", async () => {
    expect(await visitWith('', alter)).toEqual({
      ready: 'resolved',
      endings: ['finished', 'finished'],
      x: 20,
      transport: 'inline',
      fallbackReason: expect.stringMatching(cause),
      warnings: [expect.stringMatching(cause)],
      errors: [],
      uncaught: [],
    });
  });

  test.each([
    ['a named transport', `transport: 'shared'`],
    ["the app's own worker", `worker: () => new Worker('${WORKER}', { type: 'module' })`],
  ])('%s gives one report, and its runs end stopped', async (_, options) => {
    expectOneReport(await visitWith(options, alter), cause);
  });
});

test('a copied worker from another version says so', async () => {
  const outcome = await visitWith(
    `worker: () => new Worker('${WORKER}', { type: 'module' })`,
    inWorkerReply((reply) => (reply.body = reply.body.replaceAll(manifest.version, '0.0.1'))),
  );
  expectOneReport(outcome, /0\.0\.1/);
  expect(outcome.ready).toContain(manifest.version);
});

test.each([
  ['shared', WORKER],
  ['inline', WORKER.replace('entry', 'inline')],
])('the %s engine and the late page code are asked for together', async (transport, engine) => {
  const waiting: (() => void)[] = [];
  const outcome = await visitWith(`transport: '${transport}'`, async (path) => {
    if (path !== engine && path !== LATE_CODE) return;
    await new Promise<void>((resolve) => {
      if (waiting.push(resolve) === 2) for (const answer of waiting) answer();
    });
  });
  expect(outcome).toMatchObject({ transport, x: 20, errors: [], warnings: [] });
});

test("a worker that fails before the late page code has come is noticed, and 'auto' runs inline", async () => {
  let answerLateCode!: () => void;
  const workerFailed = new Promise<void>((resolve) => (answerLateCode = resolve));
  const outcome = await visitWith('', async (path, reply) => {
    if (path === LATE_CODE) await workerFailed;
    // The worker reports to the server as it throws.
    if (path === WORKER) reply.body = `fetch('/failing'); throw new Error('broken build')`;
    if (path === '/failing') answerLateCode();
  });
  expect(outcome).toMatchObject({ transport: 'inline', x: 20, errors: [], uncaught: [] });
  expect(outcome.fallbackReason).toContain('broken build');
});

test('page code that does not load gives one report, and its runs end stopped', async () => {
  const outcome = await visitWith('', (path, reply) => path === LATE_CODE && (reply.status = 404));
  expectOneReport(outcome, /^Part of Tickwright did not load.*loaded-late/);
});
