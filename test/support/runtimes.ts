import { createRuntime, type Runtime, type RuntimeOptions } from 'tickwright';
import { expect, onTestFinished } from 'vitest';

export type Transport = 'inline' | 'message' | 'shared';

export const inBrowser = typeof Worker !== 'undefined';

const canShare = typeof SharedArrayBuffer !== 'undefined' && (!inBrowser || crossOriginIsolated);

/** The transports that use a real worker and work in this environment. */
export const workerTransports: Transport[] = canShare ? ['message', 'shared'] : ['message'];

/** Every transport that works in this environment. */
export const transports: Transport[] = ['inline', ...workerTransports];

/**
 * A runtime that is disposed when the current test ends. Unless the test gives its own `onError`,
 * any reported error fails the test.
 */
export function testRuntime(options: RuntimeOptions = {}): Runtime {
  const errors: Error[] = [];
  const runtime = createRuntime({ onError: (error) => errors.push(error), ...options });
  onTestFinished(() => {
    runtime.dispose();
    expect(errors).toEqual([]);
  });
  return runtime;
}

/** A {@link testRuntime} on the manual clock. At 64 ticks a second, tick times are exact. */
export function manualRuntime(transport: Transport, options: RuntimeOptions = {}): Runtime {
  return testRuntime({ transport, clock: 'manual', tickRate: 64, ...options });
}

/** Resolves once `condition` holds. The test's own timeout bounds the wait. */
export async function until(condition: () => boolean): Promise<void> {
  const deadline = performance.now() + 60_000;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`Never held: ${condition.toString()}`);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}

/** Blocks this thread, as a long task on a busy page does. */
export function stall(milliseconds: number): void {
  const end = performance.now() + milliseconds;
  while (performance.now() < end);
}
