import { render } from 'svelte/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createSSRApp } from 'vue';
import { renderToString } from 'vue/server-renderer';
import Served from './Served.svelte';
import { SVELTE_MARKUP, VUE_MARKUP, VuePage, reveal } from './served.js';

test.each([
  ['Vue', () => renderToString(createSSRApp(VuePage)), VUE_MARKUP],
  ['Svelte', async () => render(Served, { props: { reveal } }).body, SVELTE_MARKUP],
])('%s renders on a server with no warning and no worker', async (_, renderPage, markup) => {
  const warnings = vi.spyOn(console, 'warn');
  const started = vi.fn();
  process.on('worker', started);
  onTestFinished(() => {
    warnings.mockRestore();
    process.off('worker', started);
  });
  expect(await renderPage()).toBe(markup);
  // Node tells of a worker in the tick after its start.
  await new Promise(setImmediate);
  expect([started.mock.calls, warnings.mock.calls]).toEqual([[], []]);
});
