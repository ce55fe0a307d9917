import { glide, perRow, sequence, place } from 'tickwright';
import { expect, test } from 'vitest';
import { manualSuite, testMotions } from '../../support/suite.js';

const manual = manualSuite();

testMotions(manual, [
  [
    'a glide goes 0.3 of its velocity',
    () => glide({ x: 1000, y: -100 }),
    { x: 5, y: 0 },
    [[2, { x: 305, y: -30 }]],
  ],
  ['a glide ends on its grid', () => glide({ x: 1000 }, { snap: 70 }), { x: 5 }, [[2, { x: 280 }]]],
  [
    'a glide snaps only within its bounds',
    () => glide({ x: 1000 }, { snap: [0, 90, 300], max: 250 }),
    { x: 5 },
    [[2, { x: 90 }]],
  ],
  [
    'a glide has bounds by key',
    () => glide({ x: -900, size: 0 }, { min: { x: -20, size: 3 } }),
    { x: 0, size: 1 },
    [[2, { x: -20, size: 3 }]],
  ],
  [
    'a glide starts where its turn finds it',
    () => sequence(place({ x: 50 }), glide({ x: 60 }, { duration: 1 })),
    { x: 0 },
    [[1, { x: 60 }]],
  ],
]);

manual(
  'a glide sets off at its velocity, passes a bound by little, and comes back',
  async (runtime) => {
    const nodes = [{}, { snap: 500 }, { max: 100 }].map((options) => {
      const node = { x: 0 };
      runtime.run(node, glide({ x: 1280 }, options));
      return node;
    });
    await runtime.advance(1 / 64);
    for (const { x } of nodes) expect(Math.abs(x - 20)).toBeLessThan(1);
    const bounced: number[] = [];
    while (runtime.playbacks().length) bounced.push((await runtime.advance(1 / 16), nodes[2].x));
    expect([Math.max(...bounced) > 110, Math.max(...bounced) < 125, bounced.at(-1)]).toEqual([
      true,
      true,
      100,
    ]);
  },
);

manual('each row of a batch glides at its own velocity', async (runtime) => {
  const batch = runtime.batch(2, { x: 0 });
  runtime.run(batch, glide({ x: perRow([100, 1000]) }, { max: 200 }));
  await runtime.advance(2);
  expect([...batch.values.x]).toEqual([30, 200]);
});

test.each([
  [() => glide({}), /at least one property/],
  [() => glide({ x: NaN }), /"x"/],
  [() => glide({ x: 1 }, { min: 2, max: 1 }), /"max" must be at least "min"/],
  [() => glide({ x: 1 }, { snap: ['a' as never] }), /"snap\[\]"/],
  [() => glide({ x: 1 }, { duration: 0 }), /"duration"/],
])('bad input %# is refused', (call, message) => expect(call).toThrow(message));
