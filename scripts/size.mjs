// Prints what a small app ships. With --modules, also what the page's part is made of.
import { ENTRY_EXPORTS, GSAP_APP, SMALL_APP, appWith, weighApp } from './app-size.mjs';
import { root } from './entries.mjs';

const app = await weighApp(SMALL_APP, root);
const gsap = await weighApp(GSAP_APP, root);

console.log('A small app (runtime, a few actions, an element), built by Vite and gzipped:');
for (const [part, bytes] of Object.entries({
  'up front': app.upFrontBytes,
  'page code fetched beside the worker': app.lateBytes,
  'the worker': app.workerBytes,
  'in all': app.allBytes,
  'inline engine, loaded only if no worker starts': app.fallbackBytes,
  'WebAssembly, loaded only for a large batch': app.simdBytes,
  'the same app with GSAP': gsap.allBytes,
})) {
  console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${part}`);
}

console.log('What more imports add:');
for (const [entry, all] of Object.entries(ENTRY_EXPORTS)) {
  for (const names of [all, ...all.split(', ')]) {
    const added = (await weighApp(appWith(entry, names), root)).allBytes - app.allBytes;
    console.log(`${(added / 1000).toFixed(1).padStart(7)} kB  ${entry}: ${names}`);
  }
}

if (process.argv.includes('--modules')) {
  console.log('\nModules on the page, in characters before minifying:');
  for (const { path, length, upFront } of app.pageModules.sort((a, b) => b.length - a.length)) {
    console.log(`${String(length).padStart(10)}  ${path}${upFront ? '' : ' (late)'}`);
  }
}
