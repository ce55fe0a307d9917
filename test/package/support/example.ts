// The README's first example, made into a program that reports what it did.
import { transformSync } from 'esbuild';
import { run, writeFiles } from './install.js';
import { codeBlocks } from './markdown.js';

export function readmeExample() {
  const block = codeBlocks('README.md').find(({ code }) => code.includes('createRuntime()'));
  if (!block) throw new Error('README.md has no ts block that calls createRuntime().');
  const { code } = transformSync(block.code, { loader: 'ts' });
  return code.replace(/document\.(querySelector|getElementById)\(.*?\)/, 'globalThis.subject');
}

const NAME_THE_SUBJECT = 'globalThis.card = globalThis.element = globalThis.subject';

/** `options` is source text, for the setups that must tell createRuntime where its worker is. */
export function exampleForPage(options = '') {
  return `${NAME_THE_SUBJECT} = document.querySelector('#card');
${readmeExample().replace('createRuntime()', `createRuntime(${options})`)}
const shown = getComputedStyle(subject);
const { e: x, f: y } = new DOMMatrix(shown.transform);
globalThis.outcome = { transport: runtime.transport, end: { x, y, opacity: Number(shown.opacity) } };`;
}

export const START = { x: 0, y: 0, opacity: 1 };

/** The example never disposes its runtime, so this also shows that Node exits when it is idle. */
export async function runExampleInNode(app: string) {
  writeFiles(app, {
    'node-example.js': `${NAME_THE_SUBJECT} = ${JSON.stringify(START)};
${readmeExample()}
const { x, y, opacity } = subject;
console.log(JSON.stringify({ transport: runtime.transport, end: { x, y, opacity } }));`,
  });
  const { stdout, stderr } = await run(app, process.execPath, ['node-example.js'], 30_000);
  return { ...JSON.parse(stdout.trim().split('\n').at(-1)!), stderr };
}
