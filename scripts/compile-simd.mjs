// Compiles the WebAssembly modules, and writes them as `src/simd/binary.ts`. That file is committed, so
// that the demo and the tests run from source. A test checks that it is up to date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { root } from './entries.mjs';

export const binaryPath = join(root, 'src/simd/binary.ts');

/** The size of the loops' memory in pages of 64 KiB, which is MEMORY_WORDS of `src/simd/layout.ts`. */
const PAGES = 168;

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

/** @param {number} pages */
const ownMemory = (pages) => `--initialMemory ${pages} --maximumMemory ${pages}`;

/** By its name in `src/simd/binary.ts`, each module's source, and the flags that say what its memory is. */
const MODULES = {
  LOOPS: `src/simd/loops.ts ${ownMemory(PAGES)}`,
  BLEND: `assembly/blend.ts ${ownMemory(1)}`,
  BLEND_IN_PLACE:
    'assembly/blend.ts --enable threads --importMemory --sharedMemory --maximumMemory 65536',
};

/** @param {string} args */
async function compile(args) {
  let base64 = '';
  const common = '--outFile simd.wasm -O3 --enable simd --runtime stub --noAssert';
  const { error } = await asc.main(`${args} ${common}`.split(' '), {
    stderr: process.stderr,
    readFile: readSource,
    writeFile: (_name, contents) => void (base64 = Buffer.from(contents).toString('base64')),
  });
  if (error) throw error;
  return base64;
}

/** Returns the text of `src/simd/binary.ts`. */
export async function compileSimd() {
  let text = '// Made by scripts/compile-simd.mjs from assembly/ and loops.ts. Do not edit.\n';
  for (const [name, args] of Object.entries(MODULES))
    text += `export const ${name}: string =\n  '${await compile(args)}';\n`;
  return text;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(binaryPath, await compileSimd());
