import fc from 'fast-check';
import * as tw from 'tickwright';
import { record } from 'tickwright/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { manualRuntime } from '../support/runtimes.js';

const { ease, keyframes, moveBy, springTo, staggerFrom, tween } = tw;

const xsOf = (action: tw.Action, tickRate = 8) =>
  record(action, { x: 0 }, { tickRate }).frames.map(({ values }) => values.x);

describe('keyframes', () => {
  test('reach their values at their times, and hold them before the first and after the last', () => {
    expect(xsOf(keyframes(1, { x: [8, 0, 30] }, { times: [0.25, 0.5, 0.875] }))).toEqual(
      [8, 8, 8, 4, 0, 10, 20, 30, 30].map((x) => expect.closeTo(x, 9)),
    );
    expect(xsOf(keyframes(1, { x: [0, 4, 9, 9] }, { times: [0, 0.5, 0.5, 1] }), 4)).toEqual([
      0, 2, 9, 9, 9,
    ]);
  });

  test('ease each segment as ease() would', () => {
    const easing = fc.constantFrom<tw.Easing[]>(
      'linear',
      'quadIn',
      'backOut',
      'elasticOut',
      'bounceOut',
      'circInOut',
      'expoIn',
      ['powerIn', 3],
      'steps(4)',
      'steps(3, start)',
      'ease',
    );
    const value = fc.integer({ min: -500, max: 500 });
    fc.assert(
      fc.property(
        value,
        value,
        value,
        easing,
        easing,
        fc.boolean(),
        (a, b, c, first, second, isOne) => {
          const eased = keyframes(
            1,
            { x: [a, b, c] },
            { times: [0, 0.25, 1], easing: isOne ? first : [first, second] },
          );
          const steps = tw.sequence(
            ease(tween(0.25, 'x', a, b), first),
            ease(tween(0.75, 'x', b, c), isOne ? first : second),
          );
          const expected = xsOf(steps, 97);
          xsOf(eased, 97).forEach((x, tick) =>
            expect(Math.abs(x - expected[tick])).toBeLessThan(0.05),
          );
        },
      ),
      { seed: 13, numRuns: 40 },
    );
  });

  test('are one step: a newer run keeps the channel through their later segments', async () => {
    const runtime = manualRuntime('inline');
    const target = { x: 0 };
    runtime.run(target, keyframes(2, { x: [0, 10, 20] }, { easing: 'quadOut' }));
    await runtime.advance(0.25);
    runtime.run(target, tw.to(0.25, { x: -1 }));
    await runtime.advance(2);
    expect(target.x).toBe(-1);
  });

  test.each([2, 50_000])('take perRow values with an easing, on %i rows', async (rows) => {
    const runtime = manualRuntime('inline');
    const batch = runtime.batch(rows, { x: 9 });
    runtime.run(
      batch,
      keyframes(
        2,
        { x: [0, tw.perRow(new Float32Array(rows).fill(8).fill(4, 0, 1)), 0] },
        { easing: 'quadIn' },
      ),
    );
    expect([...batch.values.x.slice(0, 2)]).toEqual([0, 0]);
    await runtime.advance(1.5);
    expect([...batch.values.x.slice(0, 2)]).toEqual([3, 6]);
  });

  test.each([
    { times: [0, 1] },
    { times: [0, 0.6, 0.5] },
    { times: [0, 0.5, 2] },
    { easing: ['linear'] },
    { easing: 'fast' },
  ])('refuse %o', (options) =>
    expect(() => keyframes(1, { x: [0, 1, 2] }, options as never)).toThrow(
      /^keyframes: "(times|easing)/,
    ),
  );
});

describe('a spring by duration and bounce', () => {
  const peak = (bounce: number) =>
    Math.max(...xsOf(springTo({ x: 100 }, { duration: 0.5, bounce }), 400));

  test('lasts for its duration, and overshoots by its bounce', () => {
    const xs = xsOf(springTo({ x: 100 }, { duration: 0.5, bounce: 0.4 }), 100);
    expect([xs.length, xs[49], xs[50]]).toEqual([51, expect.closeTo(100, 1), 100]);
    expect([peak(-0.5), peak(0), peak(0.5)]).toEqual([100, 100, expect.closeTo(116.3, 1)]);
  });

  test('ends when only rest is left of its distance', () => {
    const [coarse, fine] = [{ rest: 0.01 }, {}].map((options) =>
      xsOf(springTo({ x: 100 }, options), 1000),
    );
    expect(coarse.length).toBeLessThan(fine.length * 0.7);
    expect(100 - coarse.at(-2)!).toBeLessThan(1.02);
    expect(100 - coarse.at(-2)!).toBeGreaterThan(0.5);
  });

  test('keeps the velocity that it finds', () => {
    const xs = xsOf(
      tw.sequence(moveBy(0.1, { x: 100 }), springTo({ x: 0 }, { duration: 1, bounce: 0.2 })),
      1000,
    );
    expect(xs[101] - xs[100]).toBeCloseTo(1, 1);
  });

  test.each([{ duration: 0 }, { bounce: 1 }, { rest: 0 }, { duration: 1, stiffness: 9 }])(
    'refuses %o',
    (options) => expect(() => springTo({ x: 1 }, options)).toThrow(/^springTo: /),
  );
});

test('staggerFrom measures along one axis, and spaces starts by an easing', () => {
  const delays = (count: number, options: Partial<Parameters<typeof staggerFrom>[1]>) =>
    Array.from({ length: count }, (_, index) => staggerFrom(count, { each: 1, ...options })(index));
  expect(delays(6, { columns: 3, axis: 'x', from: 'center' })).toEqual([1, 0, 1, 1, 0, 1]);
  expect(delays(5, { columns: 2, axis: 'y' })).toEqual([0, 0, 1, 1, 2]);
  expect(delays(5, { easing: 'quadIn' })).toEqual([0, 0.25, 1, 2.25, 4]);
  expect(Math.min(...delays(9, { easing: 'backIn' }))).toBe(0);
  expect(() => delays(2, { axis: 'z' as 'x' })).toThrow(/^staggerFrom: "axis"/);
});

test('easings and paths are taken as people type them', () => {
  const slide = moveBy(1, { x: 9 });
  expect(xsOf(ease(slide, ' Linear ' as 'linear'))).toEqual(xsOf(slide));
  expect(xsOf(ease(slide, 'QUADOUT' as 'quadOut'))).toEqual(xsOf(ease(slide, 'quadOut')));
  expect(xsOf(tw.followPath(1, 'M0,0,L9,9'))).toEqual(xsOf(tw.followPath(1, 'M0 0 L9 9')));
});

describe('an unknown option', () => {
  function warnings() {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    return warn.mock.calls;
  }

  test('of a run gets one warning, which says what to write', () => {
    const calls = warnings();
    const runtime = manualRuntime('inline');
    for (let run = 0; run < 2; run++)
      runtime.run({ x: 0 }, moveBy(1, { x: 1 }), { tag: 'a', delay: 1, onComplete() {} } as never);
    expect(calls).toEqual([
      [expect.stringMatching(/^run: "delay".*sequence\(delay.*"onComplete".*finished/)],
    ]);
  });

  test.each<[string, (options: never) => unknown]>([
    ['createRuntime', (options) => manualRuntime('inline', options)],
    ['schedule', (options) => manualRuntime('inline').schedule(() => {}, options)],
    ['springTo', (options) => springTo({ x: 1 }, options)],
    ['keyframes', (options) => keyframes(1, { x: [0, 1] }, options)],
    ['targeted', (options) => tw.targeted({}, moveBy(1, { x: 1 }), options)],
    ['staggerFrom', (options) => staggerFrom(2, Object.assign({ each: 1 }, options))],
    ['followPath', (options) => tw.followPath(1, 'M0 0H9', options)],
    ['follow', (options) => tw.follow({}, options)],
    ['orbitCamera', (options) => tw.orbitCamera(1, options)],
  ])('of %s is named', (where, call) => {
    const calls = warnings();
    call({ typo: 1 } as never);
    expect(calls).toEqual([[expect.stringMatching(`^${where}: "typo"`)]]);
  });
});

test('record takes scale and text', () => {
  const trace = record(tw.to(1, { scale: 3, gap: '8px' }), { scaleX: 1, scaleY: 1, gap: '0px' });
  expect(trace.at(0.5)).toEqual({ scaleX: 2, scaleY: 2, gap: '4px' });
});
