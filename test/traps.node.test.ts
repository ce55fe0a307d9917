import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bundleForNode } from './support/bundle.js';
import { transports } from './support/runtimes.js';

test.each(transports)(
  'Node lives while a run does, then exits by itself (%s)',
  async (transport) => {
    const script = fileURLToPath(await bundleForNode('test/main/exit.fixture.ts'));
    const { stdout } = await promisify(execFile)(process.execPath, [script, transport], {
      timeout: 25_000,
    });
    expect(stdout).toBe(`${transport} 14\n`);
  },
);
