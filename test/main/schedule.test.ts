import { delay } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, stall, testRuntime, transports, until } from '../support/runtimes.js';
import { manualSuite, pass, suite } from '../support/suite.js';

const manual = manualSuite();
const live = suite({});

const cases = [
  ['each tick', { times: 3 }, [1 / 64, 1 / 64, 1 / 64]],
  ['an interval', { interval: 0.3 }, [0.3, 0.3, 0.3]],
  ['a delay first', { interval: 0.25, delay: 0.5 }, [0.5, 0.25, 0.25]],
  ['several times a tick', { interval: 0.001, times: 4 }, [0.001, 0.001, 0.001, 0.001]],
] as const;

for (const [name, options, expected] of cases) {
  manual(`a timer is given the seconds since its last call: ${name}`, async (runtime) => {
    const seen: number[] = [];
    runtime.schedule((dt) => seen.push(dt), options);
    await runtime.advance(1);
    expect(seen).toEqual(expected.map((dt) => expect.closeTo(dt, 9)));
  });
}

manual('a timer pauses with itself, its target and its scope', async (runtime) => {
  const target = {};
  const scope = runtime.scope();
  let calls = 0;
  const timer = scope.schedule(() => calls++, { interval: 0.25, target });
  await runtime.advance(0.125);
  const controls = [
    (verb: 'pause' | 'resume') => timer[verb](),
    (verb: 'pause' | 'resume') => runtime[verb](target),
    (verb: 'pause' | 'resume') => scope[verb](),
  ];
  for (const [round, control] of controls.entries()) {
    control('pause');
    await runtime.advance(1);
    expect(calls).toBe(round);
    control('resume');
    await runtime.advance(0.25);
    expect(calls).toBe(round + 1);
  }
});

manual('a timer made for a paused target waits', async (runtime) => {
  const target = {};
  let calls = 0;
  runtime.pause(target);
  runtime.schedule(() => calls++, { target });
  await runtime.advance(0.25);
  expect(calls).toBe(0);
});

manual("stop takes a target's timers unless it names a tag", async (runtime) => {
  const target = {};
  let calls = 0;
  runtime.schedule(() => calls++, { interval: 0.25, target });
  runtime.stop(target, 'tag');
  await runtime.advance(0.25);
  runtime.stop(target);
  await runtime.advance(1);
  expect(calls).toBe(1);
});

manual("a timer follows its scope's timeScale", async (runtime) => {
  const scope = runtime.scope();
  let calls = 0;
  scope.timeScale = 4;
  scope.schedule(() => calls++, { interval: 0.25 });
  await runtime.advance(1);
  expect(calls).toBe(16);
});

manual('a timer that stops itself ends its catch-up', async (runtime) => {
  let calls = 0;
  const timer = runtime.schedule(() => ++calls === 2 && timer.stop(), { interval: 0.001 });
  await runtime.advance(0.25);
  expect(calls).toBe(2);
});

manual('a timer that throws is reported and goes on', async (runtime, errors) => {
  const fail = () => {
    throw new Error('from a timer');
  };
  runtime.schedule(fail, { times: 2 });
  await runtime.advance(0.25);
  expect(errors.splice(0).map(({ message }) => message)).toEqual(['from a timer', 'from a timer']);
});

for (const verb of ['stop', 'pause'] as const) {
  live(`a timer's ${verb} holds back the calls in flight`, async (runtime) => {
    let calls = 0;
    const timer = runtime.schedule(() => calls++, { interval: 0.01, times: 20 });
    await until(() => calls > 0);
    stall(250);
    timer[verb]();
    const before = calls;
    await pass(runtime);
    expect(calls).toBe(before);
    timer.resume();
    await pass(runtime, 0.25);
    expect(calls).toBe(verb === 'stop' ? before : 20);
  });
}

test.each(transports)(
  'a timer that is paused with its last firings on their way still fires them (%s)',
  async (transport) => {
    const runtime = testRuntime({ transport });
    await runtime.ready;
    let fired = 0;
    const timer = runtime.schedule(() => fired++, { delay: 0.2, interval: 0.02, times: 3 });
    await until(() => runtime.stats().ticks > 0);
    stall(400);
    timer.pause();
    await runtime.run({}, delay(0.1)).finished;
    timer.resume();
    await until(() => fired === 3);
    expect(runtime.stats().nodes).toBe(0);
  },
);

test("a batch's timer follows the batch, and none of its rows", async () => {
  const runtime = manualRuntime('inline');
  const batch = runtime.batch(2, { x: 0 });
  let fired = 0;
  runtime.pause(batch);
  runtime.schedule(() => fired++, { interval: 0.25, target: batch });
  const counts: number[] = [];
  for (const act of [
    () => runtime.resume(batch),
    () => runtime.stop(batch.at(0)),
    () => runtime.stop(batch),
    () => {},
  ]) {
    await runtime.advance(0.25);
    counts.push(fired);
    act();
  }
  expect(counts).toEqual([0, 1, 2, 2]);
});
