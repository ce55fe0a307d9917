// Installs what a fresh clone lacks: the dependencies, and with --browser a Chromium too.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium, findOnPath } from './browser.mjs';
import { manifest, root } from './entries.mjs';

const DOWNLOAD_LIMIT_MS = 5 * 60_000;

/**
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
function succeeds([program, ...args], options) {
  console.log(`$ ${program} ${args.join(' ')}`);
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', shell, ...options }).status === 0;
}

/** @param {string} path */
function readJson(path) {
  const file = join(root, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

function installDependencies() {
  const locked = readJson('package-lock.json').packages;
  const upToDate = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })
    .map((name) => `node_modules/${name}`)
    .every(
      (path) => locked[path] && readJson(`${path}/package.json`)?.version === locked[path].version,
    );
  // No dependency needs an install script, and the demo and tests run from source with no build.
  if (upToDate || succeeds(['npm', 'ci', '--include=dev', '--ignore-scripts'])) return;
  throw new Error('The dependencies could not be installed. See what npm printed above.');
}

function installFromApt() {
  if (!findOnPath('apt-get')) return;
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', ...(process.stdin.isTTY ? [] : ['-n'])];
  succeeds([...asRoot, 'apt-get', 'update']);
  succeeds([...asRoot, 'apt-get', 'install', '-y', '--no-install-recommends', 'chromium']);
}

function installBrowser() {
  if (findChromium()) return;
  console.log('No Chrome or Chromium was found: installing one.');
  succeeds(['npx', 'playwright', 'install', '--no-shell', 'chromium'], {
    timeout: DOWNLOAD_LIMIT_MS,
  });
  if (!findChromium()) installFromApt();
  if (findChromium()) return;
  throw new Error(
    [
      'No Chrome or Chromium was found, and none could be installed. Do one of these, then try again:',
      '  Debian:         sudo apt-get install chromium',
      '  Fedora:         sudo dnf install chromium',
      '  macOS:          brew install --cask google-chrome',
      '  anywhere:       npx playwright install chromium',
      '  if you have it: set CHROME_PATH to the full path of the program',
    ].join('\n'),
  );
}

try {
  installDependencies();
  if (process.argv.includes('--browser')) installBrowser();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
