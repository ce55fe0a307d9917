// The property names that the published build must leave as they are.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'vite';
import { root } from '../../../scripts/entries.mjs';

const read = (path: string) => readFileSync(join(root, path), 'utf8');
const filesIn = (folder: string, pattern: RegExp) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => join(folder, file));

/** Calls `visit` with each node of a file's syntax tree. */
function walk(path: string, visit: (node) => void) {
  const enter = (node) => {
    if (typeof node !== 'object' || node === null) return;
    visit(node);
    Object.values(node).forEach(enter);
  };
  enter(parseSync(path, read(path)).program);
}

/** Node's, and those by which two versions tell each other apart. */
const OTHERS =
  'Worker on ref unref parentPort execArgv getBuiltinModule process version start command';

export function reservedNames(): Set<string> {
  const names = new Set(OTHERS.split(' '));
  const addWords = (text: string) => text.match(/\w+/g)?.forEach((word) => names.add(word));
  addWords(read('test/package/api.snapshot.txt'));
  for (const path of [
    ...filesIn('node_modules/@typescript', /lib\.(dom|es)[\w.]*\.d\.ts$/),
    'node_modules/comlink/dist/esm/comlink.mjs',
  ])
    walk(path, ({ key, property }) => (key ?? property)?.name && names.add((key ?? property).name));
  for (const path of ['src', 'main', 'worker'].flatMap((folder) => filesIn(folder, /\.ts$/))) {
    walk(path, ({ type, value }) => {
      // A string with a space in it is prose, and is no key.
      if (type === 'Literal' && typeof value === 'string' && /^\w+$/.test(value)) names.add(value);
    });
  }
  return names;
}
