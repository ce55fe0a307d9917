import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { sourceEntries } from '../../scripts/entries.mjs';
import { run, writeFiles } from './support/install.js';

const { app } = inject('packed');

/** Rejects unless the process ends by itself, with status 0. */
async function printedBy(program: string) {
  writeFiles(app, { 'server.js': program });
  const { stdout, stderr } = await run(app, process.execPath, [join(app, 'server.js')], 30_000);
  expect(stderr).toBe('');
  return stdout.trim();
}

test('importing every entry starts nothing and adds no global', async () => {
  const printed = await printedBy(`
    import 'react';
    import 'vue';
    const started = [];
    process.on('worker', () => started.push('worker'));
    for (const name of ['setTimeout', 'setInterval', 'setImmediate']) globalThis[name] = () => started.push(name);
    const before = new Set(Reflect.ownKeys(globalThis));
    for (const entry of ${JSON.stringify(Object.keys(sourceEntries))}) await import(entry);
    const added = Reflect.ownKeys(globalThis).filter((key) => !before.has(key)).map(String);
    process.on('exit', () => console.log(JSON.stringify({ started, added })));`);
  expect(JSON.parse(printed)).toEqual({ started: [], added: [] });
});

test('a component that uses useScope renders on a server, and starts no worker', async () => {
  const printed = await printedBy(`
    import { createElement } from 'react';
    import { renderToString } from 'react-dom/server';
    import { useScope } from 'tickwright/react';
    process.on('worker', () => console.log('worker'));
    function Card() {
      return createElement('p', null, typeof useScope().run);
    }
    console.log(renderToString(createElement(Card)));`);
  expect(printed).toBe('<p>function</p>');
});

test('a runtime that is never used lets Node exit', async () => {
  expect(await printedBy(`import { createRuntime } from 'tickwright'; createRuntime();`)).toBe('');
});

test.each(['shared', 'message', 'inline'])(
  'on the %s transport, Node lives while something runs and exits when idle',
  async (transport) => {
    const printed = await printedBy(`
      import { callFunc, createRuntime, moveBy, repeatForever, sequence } from 'tickwright';
      const runtime = createRuntime({ transport: '${transport}' });
      await runtime.ready;
      const target = { x: 0 };
      await runtime.run(target, moveBy(0.1, { x: 5 })).finished;
      const endless = runtime.run({ x: 0 }, repeatForever(moveBy(1, { x: 1 })));
      runtime.schedule(() => endless.stop(), { interval: 0.05, times: 1 });
      runtime.run(target, sequence(moveBy(0.2, { x: 5 }), callFunc(() => console.log(target.x))));`);
    expect(printed).toBe('10');
  },
);

test('a manual clock lets Node exit with a run still unfinished', async () => {
  const printed = await printedBy(`
    import { createRuntime, moveBy } from 'tickwright';
    const runtime = createRuntime({ clock: 'manual' });
    const target = { x: 0 };
    runtime.run(target, moveBy(1, { x: 100 }));
    await runtime.advance(0.5);
    console.log(Math.round(target.x));`);
  expect(printed).toBe('50');
});
