import { expect, inject, test } from 'vitest';
import { exportsOf, mentionedBy } from '../../scripts/declarations.mjs';
import { sourceEntries } from '../../scripts/entries.mjs';

const { installed } = inject('packed');
const entries = Object.keys(sourceEntries).map((entry) => ({
  entry,
  exports: exportsOf(installed, entry),
}));
const declarations = entries.flatMap(({ exports }) =>
  exports.map(({ declaration }) => declaration),
);

test('the public API is as recorded; after a deliberate change, run npm run api:update', async () => {
  const sections = entries.flatMap(({ entry, exports }) => [
    `// ${entry}`,
    ...exports.map(
      ({ name, declaration }) =>
        (name === declaration.name ? '' : `// as ${name}\n`) + declaration.text,
    ),
  ]);
  sections.push(
    '// Not exported, but part of the signatures above',
    ...mentionedBy(declarations).map(({ text }) => text),
  );
  await expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot('api.snapshot.txt');
});

test('every export is documented with an example', () => {
  expect(
    declarations.filter(({ doc }) => !doc.includes('@example')).map(({ name }) => name),
  ).toEqual([]);
});
