// The package's own source files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './entries.mjs';

/**
 * The files below a folder whose paths match, from the project's root, with forward slashes and in order.
 * @param {string} folder
 * @param {RegExp} pattern
 */
export function filesIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((file) => `${folder}/${file.replaceAll('\\', '/')}`)
    .filter((path) => pattern.test(path))
    .sort();
}

export const sourceFiles = ['src', 'worker', 'main'].flatMap((folder) => filesIn(folder, /\.ts$/));
