// The package's entries, read from its exports map so that there is one list.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** With TEST_BUILT set, tests import the published modules, whose internal names are shortened. */
const built = !!process.env.TEST_BUILT;

/**
 * The source file of each entry, by the name an app imports.
 * @type {Record<string, string>}
 */
export const sourceEntries = Object.fromEntries(
  Object.entries(manifest.exports)
    .filter(([, target]) => target.types)
    .map(([subpath, target]) => [
      manifest.name + subpath.slice(1),
      join(
        root,
        built ? target.default : target.default.replace('./dist/', '').replace(/\.js$/, '.ts'),
      ),
    ]),
);
