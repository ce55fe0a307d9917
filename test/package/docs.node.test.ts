import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { exportsOf } from '../../scripts/declarations.mjs';
import { root, sourceEntries } from '../../scripts/entries.mjs';
import { run, writeFiles } from './support/install.js';
import { codeBlocks } from './support/markdown.js';

const { app, installed } = inject('packed');

const entryOf = new Map<string, string>();
for (const entry of Object.keys(sourceEntries)) {
  for (const { name } of exportsOf(installed, entry)) entryOf.set(name, entryOf.get(name) ?? entry);
}

/**
 * Lets an example leave out its imports from the package. They cannot be globals, because window
 * has a moveBy, a moveTo and frames of its own.
 */
function withImports(code: string) {
  const declares = (name: string) =>
    new RegExp(
      `^(import [^;]*\\b|(export )?(const|let|function|class|type|interface) )${name}\\b`,
      'm',
    ).test(code);
  const imports = [...entryOf]
    .filter(([name]) => !declares(name))
    .map(([name, entry]) => `import { ${name} } from '${entry}';`);
  return `${code}\n${imports.join('\n')}`;
}

/** The compiler's errors for a project of these files. */
function compile(name: string, files: Record<string, string>, options: object) {
  const folder = join(app, name);
  const compilerOptions = { strict: true, noEmit: true, module: 'preserve', ...options };
  writeFiles(folder, { ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  return run(folder, process.execPath, [tsc, '--pretty', 'false']).then(
    () => '',
    (error) => error.message,
  );
}

/** The compiler's errors for examples, with each block at the line it has in its page. */
function typeErrors(name: string, examples: Record<string, string>) {
  const files = {
    ...Object.fromEntries(
      Object.entries(examples).map(([file, code]) => [file, withImports(code)]),
    ),
    'prelude.d.ts': readFileSync(join(root, 'test/package/docs/prelude.d.ts'), 'utf8'),
  };
  return compile(name, files, {
    skipLibCheck: true,
    target: 'es2024',
    moduleDetection: 'force',
    lib: ['es2024', 'esnext.disposable', 'dom', 'dom.iterable'],
    types: ['node'],
    jsx: 'react-jsx',
  });
}

test('the examples in the README and the docs type-check against the installed package', async () => {
  const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  const files: Record<string, string> = {};
  for (const page of ['README.md', 'CONTRIBUTING.md', ...docs.map((name) => `docs/${name}`)]) {
    for (const { code, line, extension } of codeBlocks(page)) {
      files[`${page}.${line}.${extension}`] = '\n'.repeat(line) + code;
      // A block that starts with a file name, such as `// wobble.ts`, can be imported by the others.
      const name = /^\/\/ ([\w.-]+\.tsx?)\b/.exec(code)?.[1];
      if (name) files[join(page, '..', name)] = '\n'.repeat(line) + code;
    }
  }
  expect(Object.keys(files)).not.toEqual([]);
  expect(await typeErrors('docs-examples', files)).toBe('');
});

test('a wrong example would be caught', async () => {
  const errors = await typeErrors('wrong-examples', {
    'easing.ts': `ease(fadeIn(1), 'quadOutt');`,
    'method.ts': `runtime.start(card, fadeIn(1));`,
  });
  expect(errors).toMatch(/easing\.ts.*error/);
  expect(errors).toMatch(/method\.ts.*error/);
});

test('the recipes in the docs are the ones that the tests run', () => {
  const folder = join(root, 'test/main/pages/recipes');
  const tested = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(
    codeBlocks('docs/recipes.md')
      .map(({ code }) => code)
      .sort(),
  ).toEqual(tested.sort());
});

test('the recipes for games are the ones that the tests run', () => {
  const folder = join(root, 'test/main/games/recipes');
  const tested = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(tested).not.toEqual([]);
  expect(codeBlocks('docs/games.md').map(({ code }) => code)).toEqual(
    expect.arrayContaining(tested),
  );
});

test('the types need no lib beyond es2022 and dom, and agree with esnext.disposable', async () => {
  // The other entries' types bring their libraries' own.
  const entries = Object.keys(sourceEntries).filter(
    (entry) => !/pixi|three|react|vue|svelte/.test(entry),
  );
  const files = { 'app.ts': entries.map((entry) => `import '${entry}';`).join('\n') };
  const strictest = { skipLibCheck: false, target: 'es2022', types: [] };
  expect(await compile('least-lib', files, { ...strictest, lib: ['es2022', 'dom'] })).toBe('');
  const using = { 'app.ts': withImports('using runtime = createRuntime();') };
  expect(await compile('most-lib', using, { ...strictest, lib: ['esnext', 'dom'] })).toBe('');
});
