// Gives the internal members in short-names.txt short names in the published modules, which apps'
// minifiers cannot do. A name is replaced wherever it is a property, so the list must hold none that
// belongs to the platform, the public API or a library, or that is ever spelled as a string.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';

const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
/** These use only the public API, and other libraries' objects. */
const LEFT_ALONE = /^main.(pixi|three|react|adapters)\b/;

/** The most used come first, and get the shortest names. */
export const internalNames = readFileSync(new URL('short-names.txt', import.meta.url), 'utf8')
  .trim()
  .split(/\s+/);

/** @param {string} dist */
export function shortenNames(dist) {
  const mangleProps = new RegExp(`^(${internalNames.join('|')})$`);
  const mangleCache = Object.fromEntries(
    internalNames.map((name, index) => [
      name,
      CAPITALS[index % 26] + (CAPITALS[Math.floor(index / 26) - 1]?.toLowerCase() ?? ''),
    ]),
  );
  for (const file of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.js') || LEFT_ALONE.test(file)) continue;
    const path = join(dist, file);
    writeFileSync(
      path,
      transformSync(readFileSync(path, 'utf8'), { mangleProps, mangleCache }).code,
    );
  }
}
