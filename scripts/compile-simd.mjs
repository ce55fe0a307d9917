// Compiles the loops to WebAssembly, and writes the module as `src/simd/binary.ts`. That file is committed, so
// that the demo and the tests run from source. A test checks that it is up to date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { root } from './entries.mjs';

export const binaryPath = join(root, 'src/simd/binary.ts');

/** The memory's size in pages of 64 KiB, which is MEMORY_WORDS of `src/simd/layout.ts`. */
const PAGES = 48;

/**
 * Gives the compiler a file, with its imports as AssemblyScript spells them.
 * @param {string} name
 */
function readSource(name) {
  const path = join(root, name);
  if (!existsSync(path)) return null;
  // Only the loops themselves are left as functions, since Node's engine would not inline the others.
  const helpers = name.endsWith('vector.ts') ? /^export function /gm : /^function /gm;
  return readFileSync(path, 'utf8')
    .replace(helpers, '@inline $&')
    .replaceAll('import type', 'import')
    .replaceAll('./vector.js', '../../assembly/vector')
    .replaceAll(".js';", "';");
}

/** Returns the text of `src/simd/binary.ts`. */
export async function compileSimd() {
  const flags = `-O3 --enable simd --runtime stub --noAssert --initialMemory ${PAGES} --maximumMemory ${PAGES}`;
  let base64 = '';
  const { error } = await asc.main(
    ['assembly/index.ts', '--outFile', 'simd.wasm', ...flags.split(' ')],
    {
      stderr: process.stderr,
      readFile: readSource,
      writeFile: (_name, contents) => void (base64 = Buffer.from(contents).toString('base64')),
    },
  );
  if (error) throw error;
  return `// Made by scripts/compile-simd.mjs from assembly/ and loops.ts. Do not edit.\nexport const BINARY: string =\n  '${base64}';\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(binaryPath, await compileSimd());
