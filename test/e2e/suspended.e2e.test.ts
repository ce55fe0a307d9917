import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Browser, type CDPSession } from 'playwright';
import { build, preview, type InlineConfig, type PreviewServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { chromiumArgs, findChromium } from '../../scripts/browser.mjs';
import { root, sourceEntries } from '../../scripts/entries.mjs';
import { eventually } from './demo-site.js';

/** Longer than the engine would make up. */
const ASLEEP_MS = 2500;

let server: PreviewServer;
let browser: Browser;
beforeAll(async () => {
  // The page is built, since the dev server's socket would keep it out of the cache.
  const folder = join(root, 'test/e2e/suspended-page');
  const config: InlineConfig = {
    configFile: false,
    root: folder,
    logLevel: 'error',
    resolve: { alias: { tickwright: sourceEntries.tickwright } },
    worker: { format: 'es' },
    build: {
      outDir: join(root, '.cache/suspended-page'),
      emptyOutDir: true,
      rolldownOptions: { input: ['index.html', 'away.html'].map((file) => join(folder, file)) },
    },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);
  server = await preview(config);
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: chromiumArgs,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
});
afterAll(async () => {
  await browser?.close();
  await server?.close();
});

// Playwright's own `evaluate` loses a page that comes back from the cache.
const evaluate = async (cdp: CDPSession, expression: string) =>
  (await cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;

// The cache freezes a page and its workers. Chromium does not freeze one in place while Playwright drives it.
test('after the back/forward cache, motion goes on evenly from where it was', async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(server.resolvedUrls!.local[0]);
  const cdp = await page.context().newCDPSession(page);
  const framesIn = (stretch: number) =>
    eventually(() => evaluate(cdp, `globalThis.stretches?.[${stretch}]?.length ?? 0`));
  await framesIn(0).toBeGreaterThan(10);
  await evaluate(cdp, `location.href = 'away.html'`);
  await eventually(() => evaluate(cdp, 'document.title')).toBe('Another page');
  await sleep(ASLEEP_MS);
  await evaluate(cdp, 'history.back()');
  await framesIn(1).toBeGreaterThan(40);
  const [before, after] = await evaluate(cdp, 'stretches');
  for (const target of ['object', 'element']) {
    const places = [before.at(-1), ...after].map((frame) => frame[target]);
    expect(places, target).toEqual(places.toSorted((a, b) => a - b));
    expect(places[1] - places[0], target).toBeLessThan(ASLEEP_MS / 4);
    const [early, late] = [after[5], after.at(-1)];
    expect((late[target] - early[target]) / (late.time - early.time), target).toBeCloseTo(1, 1);
  }
});
