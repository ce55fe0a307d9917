import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { root } from '../../scripts/entries.mjs';
import { readmeExample } from './support/example.js';
import { run, writeFiles } from './support/install.js';
import { serveFolder, useBrowser } from './support/site.js';

const { app } = inject('packed');
const visit = useBrowser();

test("Next.js builds the README's example, with React's entry in a server component", async () => {
  const [imports] = /import [^;]*;/.exec(readmeExample())!;
  const folder = join(app, 'next');
  writeFiles(folder, {
    // The packages are lent by links, and Turbopack follows none out of its root.
    'next.config.mjs': `export default { output: 'export', turbopack: { root: '/' } };`,
    'app/layout.js': `export default ({ children }) => <html><head><link rel="icon" href="data:," /></head><body>{children}</body></html>;`,
    'app/page.js': `import { Presence } from 'tickwright/react';
      import { Card } from './card.js';
      export default () => <Presence><Card key="card" /></Presence>;`,
    'app/card.js': `'use client';
      import { useEffect } from 'react';
      ${imports}
      async function play(card) {
        ${readmeExample().replace(imports, '')}
        globalThis.outcome = { transport: runtime.transport, opacity: getComputedStyle(card).opacity };
      }
      export function Card() {
        useEffect(() => void play(document.querySelector('#card')), []);
        return <div id="card">Card</div>;
      }`,
  });
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  await run(folder, process.execPath, [join(root, 'node_modules/next/dist/bin/next'), 'build']);
  expect(await visit(await serveFolder(join(folder, 'out')))).toEqual({
    transport: 'message',
    opacity: '0',
    warnings: [],
    uncaught: [],
  });
});
