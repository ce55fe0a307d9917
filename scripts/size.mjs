// Prints what a small app ships. With --modules, also what the page's part is made of.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENTRY_EXPORTS, PEER_APPS, SMALL_APP, appWith, gzipped, weighApp } from './app-size.mjs';
import { manifest, root } from './entries.mjs';

/** @type {(bytes: number, what: string) => void} */
const print = (bytes, what) => console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${what}`);

const app = await weighApp(SMALL_APP, root);

console.log('A small app (runtime, a few actions, an element), built by Vite and gzipped:');
print(app.upFrontBytes, 'up front');
print(app.lateBytes, 'page code fetched beside the worker');
print(app.workerBytes, 'the worker');
print(app.allBytes, 'in all');
print(app.fallbackBytes, 'inline engine, loaded only if no worker starts');
print(app.simdBytes, 'WebAssembly, loaded only for a large batch');
print(gzipped([readFileSync(join(root, manifest.unpkg))]), 'the file for a script tag');
for (const [peer, source] of Object.entries(PEER_APPS))
  print((await weighApp(source, root)).allBytes, `the same app with ${peer}`);

console.log('What more imports add:');
for (const [entry, all] of Object.entries(ENTRY_EXPORTS)) {
  for (const names of new Set([all, ...all.split(', ')])) {
    const { allBytes } = await weighApp(appWith(entry, names), root);
    print(allBytes - app.allBytes, `${entry}: ${names}`);
  }
}

if (process.argv.includes('--modules')) {
  console.log('\nModules on the page, in characters before minifying:');
  for (const { path, length, upFront } of app.pageModules.sort((a, b) => b.length - a.length)) {
    console.log(`${String(length).padStart(10)}  ${path}${upFront ? '' : ' (late)'}`);
  }
}
