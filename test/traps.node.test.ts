import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { bundleForNode } from './support/bundle.js';
import { transports } from './support/runtimes.js';

const launchers = {
  Node: [],
  Deno: [
    createRequire(import.meta.url).resolve('deno/bin.cjs'),
    'run',
    '--allow-read',
    '--no-config',
  ],
};

describe.each(Object.entries(launchers))('%s', (_, launcher) => {
  test.each(transports)('lives while a run does, then exits by itself (%s)', async (transport) => {
    const script = fileURLToPath(await bundleForNode('test/main/exit.fixture.ts'));
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [...launcher, script, transport],
      {
        timeout: 25_000,
        env: { ...process.env, DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' },
      },
    );
    expect(stdout).toBe(`${transport} 14\n`);
  });
});
