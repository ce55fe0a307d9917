import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { arch, cpus, platform, totalmem, availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';

export const RESULTS_FILE = fileURLToPath(new URL('../results.json', import.meta.url));

const LIBRARIES = [
  'gsap',
  'animejs',
  'motion',
  '@tweenjs/tween.js',
  'pixi.js',
  'pixijs-actions',
  'three',
];

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const versionIn = (folder) =>
  readJson(new URL(`../../${folder}/package.json`, import.meta.url)).version;

export function describeMachine(browser) {
  return {
    hardware: {
      cpu: cpus()[0]?.model,
      cores: availableParallelism(),
      memoryGiB: Math.round(totalmem() / 2 ** 30),
      system: `${platform()} ${arch()}`,
    },
    versions: {
      chromium: browser.version(),
      node: process.versions.node,
      tickwright: versionIn('.'),
      ...Object.fromEntries(LIBRARIES.map((name) => [name, versionIn(`node_modules/${name}`)])),
    },
  };
}

export function readResults(file) {
  return existsSync(file) ? readJson(file) : {};
}

/** Replaces one suite whole, so that the figures which it compares always come from one run. */
export function saveSuite(file, name, result) {
  const tidy = (_, value) => {
    if (typeof value !== 'number' || Number.isInteger(value)) return value;
    return Number.isNaN(value) ? undefined : Number(value.toPrecision(4));
  };
  writeFileSync(file, `${JSON.stringify({ ...readResults(file), [name]: result }, tidy, 2)}\n`);
}
