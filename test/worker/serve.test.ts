import { delay, ease, moveBy, moveTo, repeat, sequence, spawn, yoyo } from 'tickwright';
import { record } from 'tickwright/testing';
import { describe, expect, test } from 'vitest';
import { manualRuntime, workerTransports } from '../support/runtimes.js';
import { manualSuite, testMotions } from '../support/suite.js';
import { command, drift, faulty, inspect, square, unserved } from './fixtures/actions.js';
import { gameWorker } from './fixtures/start.js';

const manual = manualSuite({ worker: gameWorker }, workerTransports);

describe('a custom action', () => {
  // prettier-ignore
  testMotions(manual, [
    ['starts when its turn comes', () => sequence(moveBy(1, { x: 20 }), square(1, 100)), { x: 0 }, [[1.5, { x: 40 }], [2, { x: 100 }]]],
    ['eases and retraces', () => yoyo(ease(square(1, 160), 'quadIn')), { x: 0 }, [[0.5, { x: 10 }], [1.5, { x: 10 }], [2, { x: 0 }]]],
    ['adds up and repeats when relative', () => spawn(repeat(drift(0.5, 10), 2), moveBy(1, { x: 100 })), { x: 0, hp: 50 }, [[0.75, { x: 90, hp: 35 }]]],
    ['loses its channel to a newer To step', () => spawn(square(2, 100), sequence(delay(1), moveTo(0.5, { x: 7 }))), { x: 0 }, [[2, { x: 7 }]]],
  ]);

  for (const fault of ['start', 'update', 'NaN'] as const) {
    manual(
      `with a fault (${fault}) ends only its run, and is reported`,
      async (runtime, errors) => {
        const node = { x: 0, y: 0 };
        const runs = [runtime.run(node, faulty(1, fault)), runtime.run(node, moveBy(1, { y: 5 }))];
        await runtime.advance(1);
        expect(runs.map(({ state }) => state)).toEqual(['stopped', 'finished']);
        expect(node).toEqual({ x: fault === 'start' ? 0 : 0.5, y: 5 });
        expect(errors.splice(0).map(String)).toEqual([expect.stringMatching(`faulty.*${fault}`)]);
      },
    );
  }

  manual('that the worker does not serve is reported by name', async (runtime, errors) => {
    const playback = runtime.run({ x: 0 }, unserved(1));
    await runtime.step();
    expect(playback.state).toBe('stopped');
    expect(errors.splice(0).map(String)).toEqual([expect.stringMatching(/unserved.*serve/)]);
  });

  test('needs no worker inline, or in record', async () => {
    const runtime = manualRuntime('inline');
    const node = { x: 0 };
    runtime.run(node, square(1, 100));
    await runtime.advance(0.5);
    expect([node.x, record(square(1, 100), { x: 0 }).at(0.5).x]).toEqual([25, expect.closeTo(25)]);
  });
});

describe('per-tick updates', () => {
  manual('run after actions, by priority and then age, with scaled time', async (runtime) => {
    const seen = { order: 0, seconds: 0 };
    runtime.timeScale = 2;
    runtime.run({ x: 0 }, command(0, 'startUpdates'));
    await runtime.step();
    runtime.run(seen, inspect(10));
    await runtime.step();
    const { seconds } = seen;
    await runtime.step(8);
    expect(seen).toEqual({ order: 1234, seconds: seconds + 0.25 });
    // The actions of that tick come before its updates, so they stop these in time.
    runtime.run({ x: 0 }, command(0, 'stopUpdates'));
    await runtime.step(8);
    expect(seen.seconds).toBe(seconds + 0.25 + 2 / 64);
  });

  manual('one that throws is reported once, and actions go on', async (runtime, errors) => {
    const node = { x: 0 };
    runtime.run(node, sequence(command(0, 'failingUpdate'), moveBy(0.25, { x: 1 })));
    await runtime.advance(0.25);
    expect(node.x).toBe(1);
    expect(errors.splice(0).map(String)).toEqual([
      expect.stringContaining('a fault in the worker'),
    ]);
  });
});
