import { delay, moveBy, sequence } from 'tickwright';
import { expect, test } from 'vitest';
import { testRuntime, until, workerTransports } from '../support/runtimes.js';
import { command } from './fixtures/actions.js';
import { gameWorker } from './fixtures/start.js';
import { glide, moving } from './moving.js';

const cases = {
  async 'a worker that is held for seconds goes on'(transport) {
    const { node, playback, errors, tell } = await moving({ transport });
    expect(await tell('breakpoint').finished).toBe('finished');
    const { x } = node;
    await until(() => node.x > x);
    expect([playback.state, errors]).toEqual(['running', []]);
  },

  async 'a worker that hangs, or stops ticking, is replaced'(transport) {
    const faults = Object.entries({ hang: /did not answer/, loseTimer: /stopped ticking/ });
    await Promise.all(
      faults.map(async ([fault, message]) => {
        const { runtime, playback, errors, tell } = await moving({ transport });
        const paused = runtime.run({ x: 0 }, glide, { paused: true });
        tell(fault);
        const endings = [await playback.finished, await paused.finished];
        endings.push(await runtime.run({ x: 0 }, moveBy(0.01, { x: 1 })).finished);
        expect(endings, fault).toEqual(['stopped', 'stopped', 'finished']);
        expect(errors, fault).toEqual([expect.stringMatching(message)]);
      }),
    );
  },

  async 'a manual step that hangs settles'(transport) {
    const errors: Error[] = [];
    const onError = (error) => errors.push(error);
    const runtime = testRuntime({ transport, clock: 'manual', worker: gameWorker, onError });
    const playback = runtime.run({ x: 0 }, sequence(delay(0.1), command(1, 'hang')));
    await runtime.advance(1);
    expect([await playback.finished, errors.length]).toEqual(['stopped', 1]);
  },
};

// The watchdog takes 20 seconds, so the cases wait for it side by side.
test('the watchdog tells a worker that is held from one that is lost', async () => {
  await Promise.all(
    workerTransports.flatMap((each) => Object.values(cases).map((run) => run(each))),
  );
}, 90_000);
