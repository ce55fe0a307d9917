// Plain objects take numbers with units, colours and lists of numbers. Only a colour is clamped as one.
import * as tw from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../support/runtimes.js';

const { assign, by, from, keyframes, sequence, to } = tw;

describe.each(transports)('on the %s transport', (transport) => {
  test.each<[string | number, string | number, string, string]>([
    ['10px', '30px', '20px', '30px'],
    ['10px', 30, '20px', '30px'],
    ['50%', '0%', '25%', '0%'],
    ['1em', '3rem', '2rem', '3rem'],
    [10, '30vw', '20vw', '30vw'],
    ['10', 30, '20', '30'],
    ['#000', '#C86400', 'rgba(100, 50, 0, 1)', '#C86400'],
    ['rgb(0 0 200 / 0)', 'hsl(120, 100%, 50%)', 'rgba(0, 255, 0, 0.5)', 'hsl(120, 100%, 50%)'],
    ['16 32', '32 0', '24 16', '32 0'],
    ['0 2px #000', '8px 4px #fff', '4px 3px rgba(128, 128, 128, 1)', '8px 4px #fff'],
    ['walk', 'run', 'run', 'run'],
  ])('%o goes to %o', async (value, goal, halfway, end) => {
    const runtime = manualRuntime(transport);
    const target = { value, x: 0 };
    runtime.run(target, to(1, { value: goal, x: 10 }));
    await runtime.advance(0.5);
    expect(target).toEqual({ value: halfway, x: 5 });
    await runtime.advance(0.5);
    expect(target).toEqual({ value: end, x: 10 });
  });

  test.each<[string, tw.Action, string, string]>([
    ['by', by(1, { x: '-4px' }), '8px', '6px'],
    ['from', from(1, { x: '0px' }), '5px', '10px'],
    ['keyframes', keyframes(1, { x: ['0px', '8px', 2] }), '8px', '2px'],
    ['a yoyo', tw.yoyo(to(0.5, { x: '20px' })), '20px', '10px'],
    ['assign', sequence(tw.delay(0.75), assign({ x: 'gone' }), tw.delay(0.25)), '10px', 'gone'],
  ])('%s takes text, on the name of a known channel too', async (_, action, halfway, end) => {
    const runtime = manualRuntime(transport);
    const target = { x: '10px' };
    runtime.run(target, action);
    await runtime.advance(0.5);
    expect(target.x).toBe(halfway);
    await runtime.advance(0.5);
    expect(target.x).toBe(end);
  });

  test('text is set, read and reverted', async () => {
    const runtime = manualRuntime(transport);
    const scope = runtime.scope();
    const target = { size: '10px', ink: '#000' };
    scope.set(target, { ink: '#fff' });
    scope.run(target, to(1, { size: 30 }));
    await runtime.advance(0.5);
    expect([target, scope.get(target, 'size'), scope.velocity(target, 'size')]).toEqual([
      { size: '20px', ink: '#fff' },
      20,
      20,
    ]);
    scope.revert();
    expect(target).toEqual({ size: '10px', ink: '#000' });
  });

  test('many objects with text end on it, on the real clock', async () => {
    const targets = Array.from({ length: 300 }, () => ({ size: '0px', ink: '#000' }));
    const action = tw.spawn(to(0.2, { size: '9px' }), keyframes(0.2, { ink: ['#00f', '#f00'] }));
    await testRuntime({ transport }).run(targets, action).finished;
    expect(new Set(targets.map(({ size, ink }) => size + ink))).toEqual(new Set(['9px#f00']));
  });

  test('a radius is no colour, and a colour is', async () => {
    const runtime = manualRuntime(transport);
    const [circle, color, tinted] = [{ x: 0, r: 10 }, { r: 10, g: 0, b: 0 }, { r: 10 }];
    const [circles, colors] = [runtime.batch(2, circle), runtime.batch(2, color)];
    for (const target of [circle, color, circles, colors]) runtime.run(target, to(1, { r: 410 }));
    runtime.run(tinted, tw.tintBy(1, { r: 400 }));
    await runtime.advance(1);
    const radii = () => [circle.r, circles.values.r[1], color.r, colors.values.r[1]];
    expect([...radii(), tinted.r]).toEqual([410, 410, 255, 255, 255]);
    for (const target of [circle, color, circles, colors]) runtime.set(target, { r: -5 });
    expect(radii()).toEqual([-5, -5, 0, 0]);
  });

  test('a value that a setter refuses stops its own run, and no other on that object', async () => {
    const errors: Error[] = [];
    const runtime = manualRuntime(transport, { onError: (error) => errors.push(error) });
    const target = {
      x: 0,
      get gain() {
        return 0;
      },
      set gain(_) {
        throw new RangeError('too loud');
      },
    };
    const runs = [runtime.run(target, to(1, { gain: 2 })), runtime.run(target, to(1, { x: 2 }))];
    await runtime.advance(0.5);
    await runtime.advance(0.5);
    expect([runs.map(({ state }) => state), target.x, errors.length]).toEqual([
      ['stopped', 'finished'],
      2,
      1,
    ]);
  });

  test('scale is a key on every target that has scaleX', async () => {
    const runtime = manualRuntime(transport);
    const [flat, solid, own] = [
      { scaleX: 1, scaleY: 1 },
      { scaleX: 1, scaleY: 1, scaleZ: 1 },
      { scale: 1, scaleX: 1 },
    ];
    const batch = runtime.batch(2, flat);
    runtime.run([flat, solid, own], to<string>(1, { scale: 3 }));
    runtime.run(batch, tw.fromTo(1, { scale: 0 }, { scale: tw.perRow([2, 4]) }));
    await runtime.advance(0.5);
    expect([flat, solid, own]).toEqual([
      { scaleX: 2, scaleY: 2 },
      { scaleX: 2, scaleY: 2, scaleZ: 2 },
      { scale: 2, scaleX: 1 },
    ]);
    expect([runtime.get(flat, 'scale'), ...batch.values.scaleY]).toEqual([2, 1, 2]);
    runtime.set(flat, { scale: 5 });
    batch.set({ scale: 6 });
    expect([flat.scaleY, ...batch.values.scaleX]).toEqual([5, 6, 6]);
  });

  test('a number may be given as text, and a tint as a colour', async () => {
    const runtime = manualRuntime(transport);
    const target = { x: 0, r: 0, g: 0, b: 0 };
    runtime.run(target, tw.spawn(to(1, { x: ' 8 ' }), tw.tintTo(1, '#ff8000')));
    await runtime.advance(1);
    expect(target).toEqual({ x: 8, r: 255, g: 128, b: 0 });
  });
});
