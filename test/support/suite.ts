import { createRuntime, delay, type Action, type Runtime, type RuntimeOptions } from 'tickwright';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { transports, type Transport } from './runtimes.js';

/** `errors` holds what the runtime reported. Any that the body leaves there fail the test. */
type Body = (runtime: Runtime, errors: Error[], transport: Transport) => unknown;

/**
 * Makes a `test` that runs on each transport. Starting a worker costs more than most tests, so
 * they take turns on one runtime, which is thrown away after a failure. Call it at a file's top level.
 */
export function suite(options: RuntimeOptions, on: Transport[] = transports) {
  const idle = new Map<Transport, { runtime: Runtime; errors: Error[] }>();
  afterAll(() => idle.forEach(({ runtime }) => runtime.dispose()));

  function start(transport: Transport) {
    const errors: Error[] = [];
    const onError = (error: Error) => void errors.push(error);
    return { runtime: createRuntime({ ...options, transport, onError }), errors };
  }

  // On a simulated machine, each repeat of a test on the real clock meets other stalls.
  const repeats = options.clock ? 0 : (inject('repeats') ?? 0);

  return (name: string, body: Body, timeout = 30_000): void => {
    for (const transport of on) {
      test(`${name} (${transport})`, { timeout, repeats }, async () => {
        const { runtime, errors } = idle.get(transport) ?? start(transport);
        idle.delete(transport);
        onTestFinished(() => {
          if (!idle.has(transport)) runtime.dispose();
        });
        await runtime.ready;
        await body(runtime, errors, transport);
        runtime.stop();
        runtime.resume();
        runtime.timeScale = 1;
        expect(errors).toEqual([]);
        idle.set(transport, { runtime, errors });
      });
    }
  };
}

/** A {@link suite} on the manual clock. At 64 ticks a second, tick times are exact. */
export function manualSuite(options: RuntimeOptions = {}, on?: Transport[]) {
  return suite({ clock: 'manual', tickRate: 64, ...options }, on);
}

export type Numbers = Record<string, number | boolean>;

/** An action, its target's start values, and the values expected at some times. */
export type Motion = [name: string, action: () => Action, start: Numbers, at: [number, Numbers][]];

/** Tests a table of motions. */
export function testMotions(manual: ReturnType<typeof suite>, motions: Motion[]): void {
  for (const [name, action, start, at] of motions) {
    manual(name, async (runtime) => {
      const target = { ...start };
      runtime.run(target, action());
      let now = 0;
      for (const [time, values] of at) {
        await runtime.advance(time - now);
        now = time;
        expect(target, `at ${time} s`).toMatchObject(near(values));
      }
    });
  }
}

/** Matches these values to so many decimal places. */
export function near(values: Numbers, digits = 4): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      typeof value === 'number' ? expect.closeTo(value, digits) : value,
    ]),
  );
}

/** On the real clock: waits until the engine has ticked on, and all it did before has arrived. */
export async function pass(runtime: Runtime, seconds = 0.06): Promise<void> {
  await runtime.play(delay(seconds)).finished;
}

/** Lets promise chains run, and so commands leave, without letting any message or frame in. */
export async function microtasks(): Promise<void> {
  for (let i = 0; i < 20; i++) await Promise.resolve();
}

/** An object that keeps every value written to its `x`. */
export function watched(x = 0) {
  const writes: number[] = [];
  return {
    writes,
    get x() {
      return x;
    },
    set x(value: number) {
      writes.push((x = value));
    },
  };
}
