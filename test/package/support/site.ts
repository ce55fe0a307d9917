// Serves a folder on loopback, and opens it in Chromium.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { chromium, type Browser } from 'playwright';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { chromiumArgs, findChromium } from '../../../scripts/browser.mjs';

export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Serves until the test ends. `alter` may change a reply, or keep it waiting, before it is sent. */
export async function serveFolder(
  folder: string,
  headers: Record<string, string> = {},
  alter?: (path: string, reply: Reply) => unknown,
) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1');
    const path = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    const body = await readFile(join(folder, path), 'utf8').catch(() => undefined);
    const type = extname(path) === '.html' ? 'text/html' : 'text/javascript';
    const reply = {
      status: body === undefined ? 404 : 200,
      headers: { 'Content-Type': type, ...headers },
      body: body ?? '',
    };
    await alter?.(path, reply);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function page(script: string, head = '') {
  return `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${head}
<div id="card" class="card" style="width: 50px; height: 50px; background: teal"></div>
<script type="module" src="${script}"></script>`;
}

export function importMap(origin = '') {
  const imports = {
    tickwright: `${origin}/node_modules/tickwright/dist/main/index.js`,
    comlink: `${origin}/node_modules/comlink/dist/esm/comlink.mjs`,
  };
  return `<script type="importmap">${JSON.stringify({ imports })}</script>`;
}

/** Keeps one browser for a test file. `visit` waits until the page sets `globalThis.outcome`. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: chromiumArgs });
  });
  afterAll(() => browser?.close());

  return async function visit(url: string) {
    const tab = await browser.newPage();
    const warnings: string[] = [];
    const uncaught: string[] = [];
    // The browser's own lines about a failed request have no arguments.
    tab.on('console', (message) => {
      const fromScript = message.args().length > 0;
      if (fromScript && ['warning', 'error'].includes(message.type()))
        warnings.push(message.text());
    });
    tab.on('pageerror', (error) => uncaught.push(error.message));
    try {
      await tab.goto(url);
      const outcome = await tab.waitForFunction(() => Reflect.get(globalThis, 'outcome'));
      return { ...(await outcome.jsonValue()), warnings, uncaught };
    } catch (cause) {
      throw new Error(`The page gave no outcome. ${[...warnings, ...uncaught].join('\n')}`, {
        cause,
      });
    } finally {
      await tab.close();
    }
  };
}
