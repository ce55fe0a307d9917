import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../scripts/entries.mjs';

/** A page's ts and tsx blocks, each with the number of the line that opens it. */
export function codeBlocks(page: string) {
  const text = readFileSync(join(root, page), 'utf8');
  return [...text.matchAll(/^ *```(tsx?|typescript)\n([^]*?)^ *```/gm)].map((match) => ({
    extension: match[1] === 'tsx' ? 'tsx' : 'ts',
    code: match[2],
    line: text.slice(0, match.index).split('\n').length,
  }));
}
