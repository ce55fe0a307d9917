import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumArgs, findChromium } from '../../scripts/browser.mjs';
import { root } from '../../scripts/entries.mjs';
import { run } from '../package/support/install.js';
import { eventually } from './demo-site.js';

test('the built demo works in a folder of a host that sends no special headers', async () => {
  const host = mkdtempSync(join(tmpdir(), 'tickwright-site-'));
  onTestFinished(() => rmSync(host, { recursive: true }));
  await run(root, 'npm', ['run', 'build:demo', '--', '--outDir', join(host, 'some/folder')]);
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    build: { outDir: host },
    preview: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  const browser = await chromium.launch({ executablePath: findChromium(), args: chromiumArgs });
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  const complaints: string[] = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) complaints.push(message.text());
  });
  await page.goto(`${server.resolvedUrls!.local[0]}some/folder/`);
  await eventually(() => page.locator('#transport').textContent()).toBe('message');

  const links = page.locator('.site-nav a');
  const [first, ...others] = await links.allTextContents();
  expect(others).not.toEqual([]);
  for (const title of [...others, first]) {
    await links.getByText(title, { exact: true }).click();
    await eventually(() => page.locator('.site-nav [aria-current]').textContent()).toBe(title);
    await eventually(() => page.workers().length).toBeGreaterThan(0);
    if (title === 'Story') await page.getByText('The main thread is free.').waitFor();
    else {
      const before = await page.screenshot();
      await eventually(async () => before.equals(await page.screenshot())).toBe(false);
    }
    expect(complaints, title).toEqual([]);
  }
});
