// scripts/install.mjs, in a bare copy of the checkout, with stand-ins for the programs it calls.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  symlinkSync,
} from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { root } from '../../scripts/entries.mjs';
import { writeFiles } from './support/install.js';

/** `programs` are shell scripts by name, and are all that PATH holds. */
function firstRun(programs: Record<string, string>, { installed = true, env = {} } = {}) {
  const clone = mkdtempSync(join(inject('packed').folder, 'clone-'));
  for (const name of ['scripts', 'package.json', 'package-lock.json']) {
    cpSync(join(root, name), join(clone, name), { recursive: true });
  }
  if (installed) symlinkSync(join(root, 'node_modules'), join(clone, 'node_modules'));
  const bin = join(clone, 'bin');
  mkdirSync(bin);
  for (const [name, body] of Object.entries(programs)) {
    writeFiles(bin, { [name]: `#!/bin/sh\necho "${name} $1" >> calls\n${body}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  const { status, stderr } = spawnSync(process.execPath, ['scripts/install.mjs', '--browser'], {
    cwd: clone,
    encoding: 'utf8',
    env: { PATH: bin, PLAYWRIGHT_BROWSERS_PATH: join(clone, 'browsers'), ...env },
  });
  const log = join(clone, 'calls');
  const calls = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
  return { status, stderr, calls: calls.filter((call) => !call.startsWith('sudo')) };
}

// Elsewhere, a browser may be found in its usual place whatever PATH holds.
describe.runIf(process.platform === 'linux')('the first run', () => {
  test('installs nothing when nothing is missing', () => {
    expect(firstRun({ npm: '', npx: '', chromium: '' })).toMatchObject({ status: 0, calls: [] });
  });

  test('installs missing dependencies, and stops if it cannot', () => {
    expect(firstRun({ npm: '', chromium: '' }, { installed: false })).toMatchObject({
      status: 0,
      calls: ['npm ci'],
    });
    expect(firstRun({ npm: 'exit 1', chromium: '' }, { installed: false }).status).toBe(1);
  });

  test("takes Debian's Chromium when Playwright's download fails", () => {
    const aptGet = 'if [ "$1" = install ]; then /bin/cp bin/npx bin/chromium; fi';
    const sudo = 'shift; exec "$@"';
    expect(firstRun({ npx: 'exit 1', 'apt-get': aptGet, sudo })).toMatchObject({
      status: 0,
      calls: ['npx playwright', 'apt-get update', 'apt-get install'],
    });
  });

  test('says what to install when it can install no browser', () => {
    const { status, stderr } = firstRun({ npx: 'exit 1' });
    expect(status).toBe(1);
    expect(stderr).toMatch(/apt-get install chromium[^]*CHROME_PATH/);
  });

  test('takes CHROME_PATH, and refuses one that is not a program', () => {
    expect(firstRun({ npx: '' }, { env: { CHROME_PATH: '/bin/sh' } })).toMatchObject({
      status: 0,
      calls: [],
    });
    const { status, stderr } = firstRun({}, { env: { CHROME_PATH: '/no/such/chrome' } });
    expect(status).toBe(1);
    expect(stderr).toContain('/no/such/chrome');
  });
});
