import { moveBy, type RuntimeOptions } from 'tickwright';
import { expect } from 'vitest';
import { testRuntime, until } from '../support/runtimes.js';
import { watched } from '../support/suite.js';
import { command } from './fixtures/actions.js';
import { gameWorker } from './fixtures/start.js';

/** `x` is the time in milliseconds. */
export const glide = moveBy(10_000, { x: 1e7 });

/** A runtime on the test's own worker, once a node is moving. `tell` has that worker do something. */
export async function moving(options: RuntimeOptions) {
  const errors: string[] = [];
  const runtime = testRuntime({
    worker: gameWorker,
    onError: (e) => errors.push(e.message),
    ...options,
  });
  const node = watched();
  const start = performance.now();
  const playback = runtime.run(node, glide);
  await runtime.ready;
  await until(() => node.x > 0 || errors.length > 0);
  expect(errors).toEqual([]);
  const tell = (name: string) => runtime.run({ x: 0 }, command(0, name));
  return { runtime, node, playback, errors, tell, elapsed: () => performance.now() - start };
}
