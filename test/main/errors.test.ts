import { by, callFunc, createRuntime, delay, from, moveBy, perRow, repeat } from 'tickwright';
import { repeatForever, scaleBy, sequence, spawn, to } from 'tickwright';
import type { Playback, Runtime } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../support/runtimes.js';
import { manualSuite } from '../support/suite.js';

const manual = manualSuite();
const slide = moveBy(1, { x: 100 });

/** Gets a bad value past the type checker. */
const bad = (value: unknown) => value as never;
const proto = bad(JSON.parse('{ "__proto__": 1 }'));

test.each([
  ['tickRate', 0],
  ['tickRate', NaN],
  ['tickRate', 1001],
  ['clock', 'fast'],
  ['transport', 'pigeon'],
  ['worker', 'worker.js'],
  ['adapters', {}],
  ['autoApply', 1],
  ['compositor', 'no'],
  ['whenHidden', 'stop'],
  ['reducedMotion', true],
  ['onError', 1],
])('createRuntime refuses %s: %j', (option, value) => {
  expect(() => createRuntime({ [option]: value })).toThrow(
    new RegExp(`^createRuntime: .*${option}`),
  );
});

test('createRuntime refuses an adapter that lacks a method', () => {
  expect(() => createRuntime({ adapters: [bad({})] })).toThrow(/^createRuntime: .*matches/);
});

type Call = (runtime: Runtime, node: { x: number }, playback: Playback) => unknown;

// prettier-ignore
const refusals: [message: RegExp, call: Call][] = [
  [/^run: .*target/, (r) => r.run(bad(null), slide)],
  [/^run: .*target/, (r, node) => r.run([node, bad(7)], slide)],
  [/^run: .*action/, (r, node) => r.run(node, bad({}))],
  [/^run: .*action/, (r, node) => r.run([node, { x: 0 }], (i) => (i ? bad(0) : from(1, { x: -9 })))],
  [/^run: .*hp/, (r, node) => r.run(node, bad(spawn(from(1, { x: -9 }), to(1, { hp: 1 }))))],
  [/^run: .*hp/, (r, node) => r.run(node, bad(to(1, { hp: 1 })), { tag: 'tag', replace: true })],
  [/^run: .*name/, (r) => r.run({ name: 'a' }, to(1, { name: 1 }))],
  [/^run: .*x.*NaN/, (r, node) => r.run([node, { x: NaN }], slide)],
  [/^run: .*50%/, (r, node) => r.run(node, to(1, { x: '50%' }))],
  [/^run: .*perRow/, (r, node) => r.run([node, { x: 0 }], moveBy(1, { x: perRow(new Float32Array(1)) }))],
  [/^run: .*perRow/, (r, node) => r.run([node], moveBy(1, { x: perRow(new Float32Array(2)) }))],
  [/^run: .*stagger/, (r, node) => r.run(node, slide, { stagger: -1 })],
  [/^run: .*stagger/, (r, node) => r.run([node], slide, { stagger: () => NaN })],
  [/^run: .*tag/, (r, node) => r.run(node, slide, { tag: bad(1) })],
  [/^run: .*tag/, (r, node) => r.run(node, slide, { replace: true })],
  [/^run: .*signal/, (r, node) => r.run(node, slide, { signal: bad({}) })],
  [/^run: .*onUpdate/, (r, node) => r.run(node, slide, { onUpdate: bad(1) })],
  [/^play: .*action/, (r) => r.play(bad(undefined))],
  [/^play: .*targeted/, (r) => r.play(slide)],
  [/^set: .*target/, (r) => r.set(bad(1), { x: 1 })],
  [/^set: .*values/, (r, node) => r.set(node, bad(null))],
  [/^set: .*y.*NaN/, (r, node) => r.set(node, { x: -9, y: NaN })],
  [/^set: .*hp/, (r, node) => r.set(node, { x: -9, hp: 1 })],
  [/^set: .*__proto__/, (r, node) => r.set(node, proto)],
  [/^get: .*hp/, (r, node) => r.get(node, 'hp')],
  [/^get: .*__proto__/, (r, node) => r.get(node, '__proto__')],
  [/^schedule: .*callback/, (r) => r.schedule(bad(1))],
  [/^schedule: .*interval/, (r) => r.schedule(() => {}, { interval: -1 })],
  [/^schedule: .*delay/, (r) => r.schedule(() => {}, { delay: NaN })],
  [/^schedule: .*times/, (r) => r.schedule(() => {}, { times: 1.5 })],
  [/^schedule: .*target/, (r) => r.schedule(() => {}, { target: bad(1) })],
  [/^stop: .*target/, (r) => r.stop(bad(null))],
  [/^stop: .*target/, (r) => r.stop(bad('tag'))],
  [/^pause: .*target/, (r) => r.pause(bad(null))],
  [/^resume: .*target/, (r) => r.resume(bad(1))],
  [/^playbacks: .*target/, (r) => r.playbacks(bad('tag'))],
  [/timeScale.*-1/, (r) => (r.timeScale = -1)],
  [/timeScale.*NaN/, (r) => (r.timeScale = NaN)],
  [/^batch: .*count/, (r) => r.batch(1.5, { x: 0 })],
  [/^batch: .*x/, (r) => r.batch(2, { x: new Float32Array(3) })],
  [/^batch: .*__proto__/, (r) => r.batch(2, proto)],
  [/^apply: .*NaN/, (r) => r.apply(NaN)],
  [/^step: .*ticks/, (r) => r.step(1.5)],
  [/^advance: .*seconds/, (r) => r.advance(Infinity)],
  [/speed.*NaN/, (_, __, playback) => (playback.speed = NaN)],
  [/^seek: .*NaN/, (_, __, playback) => playback.seek(NaN)],
  [/^seek: .*nowhere/, (_, __, playback) => playback.seek('nowhere')],
];

describe('bad input is refused where it is given, and changes nothing', () => {
  for (const [index, [message, call]] of refusals.entries()) {
    manual(`${index}: ${message.source}`, async (runtime) => {
      const node = { x: 0 };
      const playback = runtime.run(node, slide, { tag: 'tag' });
      await runtime.step();
      const { nodes } = runtime.stats();
      await expect((async () => call(runtime, node, playback))()).rejects.toThrow(message);
      expect([node, runtime.playbacks().length, runtime.stats().nodes]).toEqual([
        { x: 0 },
        1,
        nodes,
      ]);
      await runtime.step(2);
      expect(node).toEqual({ x: 3.125 });
    });
  }
});

manual('values that overflow never reach a target as NaN', async (runtime, errors) => {
  const node = { scaleX: 1 };
  const blowUp = repeat(scaleBy(0.01, { x: 1e30 }), 20);
  runtime.run(node, sequence(blowUp, scaleBy(0.1, { x: 0 }), by(0.1, { scaleX: 1 })));
  for (let tick = 0; tick < 32; tick++) {
    await runtime.step();
    expect(node.scaleX).not.toBeNaN();
  }
  expect(errors.splice(0).length).toBeLessThanOrEqual(1);
});

describe.each(transports)('dispose (%s)', (transport) => {
  test('settles every promise, even before the engine is ready', async () => {
    const runtime = manualRuntime(transport);
    const playback = runtime.run({ x: 0 }, repeatForever(slide));
    const pending = [runtime.ready, runtime.step(3), runtime.advance(1), playback.ready];
    // WebKit has no Symbol.dispose yet.
    runtime[Symbol.dispose ?? 'dispose']();
    await Promise.allSettled(pending);
    expect(await playback.finished).toBe('stopped');
  });

  test.each(['manual', 'realtime'] as const)('in a callback ends everything: %s', async (clock) => {
    const runtime = testRuntime({ transport, clock });
    const node = { x: 0 };
    let [shown, later] = [NaN, 0];
    const dispose = callFunc(() => (runtime.dispose(), (shown = node.x)));
    const runs = [
      runtime.run(node, repeatForever(slide)),
      runtime.play(
        sequence(
          delay(0.05),
          dispose,
          callFunc(() => later++),
        ),
      ),
    ];
    if (clock === 'manual') await runtime.advance(1);
    expect(await Promise.all(runs.map(({ finished }) => finished))).toEqual(['stopped', 'stopped']);
    expect([runtime.apply(), node.x, later]).toEqual([false, shown, 0]);
  });

  test('makes later runs end at once', async () => {
    const runtime = manualRuntime(transport);
    runtime.dispose();
    expect(await runtime.run({ x: 0 }, slide).finished).toBe('stopped');
  });
});
