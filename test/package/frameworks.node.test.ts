import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import * as vite from 'vite';
import { expect, inject, test } from 'vitest';
import { exampleForPage, START } from './support/example.js';
import { writeFiles } from './support/install.js';
import { ISOLATION, page, serveFolder, useBrowser } from './support/site.js';

const packed = inject('packed');
const visit = useBrowser();

/** The README's example as a function, with a component's scope in place of its runtime. */
function exampleModule(): string {
  const example = exampleForPage();
  const [imports] = /^import [^;]*;/m.exec(example)!;
  const body = example.replace(imports, '').replace('createRuntime()', 'scope');
  return `${imports}\nexport async function example(scope) {\n${body}\n}`;
}

/** Vue's plugin for Vite would define these. */
const VUE_FLAGS = {
  __VUE_OPTIONS_API__: false,
  __VUE_PROD_DEVTOOLS__: false,
  __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false,
};

const APPS: Record<string, Record<string, string>> = {
  react: {
    'main.js': `import { createElement, useEffect } from 'react';
      import { createRoot } from 'react-dom/client';
      import { useScope } from 'tickwright/react';
      import { example } from './example.js';
      function Card() {
        const scope = useScope();
        useEffect(() => void example(scope), [scope]);
        return createElement('p', { id: 'card' }, 'Card');
      }
      createRoot(document.querySelector('#app')).render(createElement(Card));`,
  },
  vue: {
    'main.js': `import { createApp, h, onMounted } from 'vue';
      import { useScope } from 'tickwright/vue';
      import { example } from './example.js';
      function setup() {
        const scope = useScope();
        onMounted(() => example(scope));
        return () => h('p', { id: 'card' }, 'Card');
      }
      createApp({ setup }).mount('#app');`,
  },
  svelte: {
    'main.js': `import { mount } from 'svelte';
      import Card from './Card.svelte';
      mount(Card, { target: document.querySelector('#app') });`,
    'Card.svelte': `<script>
        import { onMount } from 'svelte';
        import { useScope } from 'tickwright/svelte';
        import { example } from './example.js';
        const scope = useScope();
        onMount(() => void example(scope));
      </script>
      <p id="card">Card</p>`,
  },
};

test.each(Object.keys(APPS))(
  "a %s app runs the README's example in a component, and imports no other framework",
  async (framework) => {
    const root = join(packed.app, `${framework}-app`);
    writeFiles(root, {
      ...APPS[framework],
      'example.js': exampleModule(),
      'index.html': page('./main.js').replace('id="card"', 'id="app"'),
    });
    const complaints: string[] = [];
    const loaded = new Set<string>();
    const watch: vite.Plugin = {
      name: 'watch',
      moduleParsed({ id }) {
        const name = /node_modules\/@?(react|vue|svelte)\b/.exec(id)?.[1];
        if (name) loaded.add(name);
      },
    };
    await vite.build({
      root,
      configFile: false,
      logLevel: 'warn',
      define: VUE_FLAGS,
      customLogger: { ...vite.createLogger('silent'), warn: (text) => void complaints.push(text) },
      plugins: [watch, framework === 'svelte' && svelte({ configFile: false })],
      build: { outDir: 'out', minify: false, chunkSizeWarningLimit: Infinity },
    });
    // Vite says of any module with 'use client' that a bundle has no use for it.
    const others = complaints.filter((text) => !/MODULE_LEVEL_DIRECTIVE.*use client/.test(text));
    expect([[...loaded], others]).toEqual([[framework], []]);

    const { end, warnings, uncaught } = await visit(
      await serveFolder(join(root, 'out'), ISOLATION),
    );
    expect({ end, warnings, uncaught }).toEqual({
      end: { ...START, x: 120, opacity: 0 },
      warnings: [],
      uncaught: [],
    });
  },
);

test("React's entry is marked as a client module", () => {
  const entry = readFileSync(join(packed.installed, 'dist/main/react.js'), 'utf8');
  expect(entry).toMatch(/^["']use client["'];/);
});
