import { createRuntime, type Runtime } from 'tickwright';
import { afterAll, describe, expect, test } from 'vitest';
import { transports, type Transport } from '../support/runtimes.js';
import corrected from './corrected.json?raw';
import recorded from './recorded.json?raw';
import { play, startValues, type Scenario, type Trace } from './scenario.js';

const scenarios = [recorded, corrected].flatMap((text) => JSON.parse(text) as Scenario[]);
const byteTolerance: Record<string, number> = { opacity: 1.01 / 255, r: 1.01, g: 1.01, b: 1.01 };

// Starting a worker costs more than a scenario, so they take turns on one runtime a transport.
const runtimes = new Map<Transport, Runtime>();
const errors: Error[] = [];
afterAll(() => runtimes.forEach((runtime) => runtime.dispose()));

async function traceOn(transport: Transport, scenario: Scenario): Promise<Trace> {
  const runtime =
    runtimes.get(transport) ??
    createRuntime({ transport, clock: 'manual', tickRate: 64, onError: (e) => errors.push(e) });
  // A runtime goes back only after a clean scenario, so that one fault fails one test.
  runtimes.delete(transport);
  try {
    const trace = await play(runtime, scenario);
    expect(errors.splice(0)).toEqual([]);
    expect(runtime.transport).toBe(transport);
    runtimes.set(transport, runtime);
    return trace;
  } catch (error) {
    runtime.dispose();
    throw error;
  }
}

/** The first wrong tick of each channel. */
function wrongValues(scenario: Scenario, trace: Trace): string[] {
  const wrong: string[] = [];
  for (const [node, channels] of Object.entries(trace.expect)) {
    const start = startValues(scenario, node);
    for (const channel of Object.keys({ ...channels, ...scenario.expect[node] })) {
      const tolerance = scenario.tolerance?.[channel] ?? byteTolerance[channel] ?? 0.02;
      for (let i = 0; i < scenario.ticks; i++) {
        const actual = channels[channel]?.[i] ?? NaN;
        const wanted = scenario.expect[node]?.[channel]?.[i] ?? start[channel] ?? NaN;
        if (Math.abs(actual - wanted) <= tolerance) continue;
        wrong.push(`${node}.${channel} after tick ${i + 1} is ${actual}, not ${wanted}`);
        break;
      }
    }
  }
  return wrong;
}

test('every scenario is loaded, and ticks at 64 Hz', () => {
  expect(scenarios.map(({ dt }) => dt)).toEqual(Array(366 + 91).fill(1 / 64));
});

const inlineTraces = new Map<Scenario, Trace>();

describe.each(transports)('%s', (transport) => {
  for (const scenario of scenarios) {
    test(scenario.name, async () => {
      const trace = await traceOn(transport, scenario);
      if (transport === 'inline') inlineTraces.set(scenario, trace);
      expect(wrongValues(scenario, trace)).toEqual([]);
      expect(trace.calls).toEqual(scenario.calls);
      expect(trace.running).toMatchObject(scenario.running);
      if (transport === 'inline') return;
      expect(trace).toEqual(inlineTraces.get(scenario) ?? (await traceOn('inline', scenario)));
    });
  }
});
