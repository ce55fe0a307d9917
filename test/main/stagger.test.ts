import { createRuntime, moveBy, staggerFrom } from 'tickwright';
import { expect, test } from 'vitest';

function delays(count: number, options: Parameters<typeof staggerFrom>[1]) {
  const stagger = staggerFrom(count, options);
  return Array.from({ length: count }, (_, index) => stagger(index));
}

test('a list spreads from its start, end, centre or an index', () => {
  expect(delays(4, { each: 0.5 })).toEqual([0, 0.5, 1, 1.5]);
  expect(delays(4, { each: 1, from: 'end' })).toEqual([3, 2, 1, 0]);
  expect(delays(5, { each: 1, from: 'center' })).toEqual([2, 1, 0, 1, 2]);
  expect(delays(4, { each: 1, from: 1 })).toEqual([1, 0, 1, 2]);
});

test('the targets beside a centre that falls between them start at once', () => {
  expect(delays(4, { each: 1, from: 'center' })).toEqual([1, 0, 0, 1]);
  expect(delays(3, { each: 1, from: 'center', columns: 2 })).toEqual([0, 0, 0]);
});

test('a grid spreads in circles', () => {
  const corner = expect.closeTo(Math.SQRT2, 12);
  expect(delays(9, { each: 1, from: 'center', columns: 3 })).toEqual(
    [
      [corner, 1, corner],
      [1, 0, 1],
      [corner, 1, corner],
    ].flat(),
  );
  expect(delays(20, { each: 1, columns: 5 })[19]).toBe(5);
});

test('a row that is not full is measured by the targets it has', () => {
  expect(delays(3, { each: 1, from: 'center', columns: 10 })).toEqual([1, 0, 1]);
  expect(delays(3, { each: 1, from: 'end', columns: 2 })).toEqual([
    1,
    expect.closeTo(Math.SQRT2, 12),
    0,
  ]);
});

test('an empty list is allowed', () => {
  expect(delays(0, { each: 1, from: 'end' })).toEqual([]);
});

test.each([
  [-1, { each: 1 }, /"count".*got -1/],
  [3, undefined, /"options".*got undefined/],
  [3, { each: -0.1 }, /"each".*got -0.1/],
  [3, { each: NaN }, /"each".*got NaN/],
  [3, { each: 1, columns: 1.5 }, /"columns".*got 1.5/],
  [3, { each: 1, from: 3 }, /"from".*0 to 2, got 3/],
  [3, { each: 1, from: 'middle' }, /"from".*got "middle"/],
])('refuses count %s with %o', (count, options, message) => {
  expect(() => staggerFrom(count, options as never)).toThrow(message);
});

test('staggers a run, and refuses one with more targets than it was made for', async () => {
  const runtime = createRuntime({ clock: 'manual', transport: 'inline' });
  const nodes = [{ x: 0 }, { x: 0 }, { x: 0 }];
  const slide = moveBy(1, { x: 100 });
  expect(() => runtime.run(nodes, slide, { stagger: staggerFrom(2, { each: 1 }) })).toThrow(
    /staggerFrom: "count"/,
  );
  runtime.run(nodes, slide, { stagger: staggerFrom(3, { each: 0.25, from: 'center' }) });
  await runtime.advance(0.5);
  expect(nodes.map((node) => node.x)).toEqual([25, 50, 25].map((x) => expect.closeTo(x, 4)));
  runtime.dispose();
});
