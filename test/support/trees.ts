import fc from 'fast-check';
import type { Spec } from '../conformance/scenario.js';

/** Start values for a node that random trees run on. Colour is far from its clamps. */
export const treeNode = { x: 3, y: -7, rotation: 20, scaleX: 2, scaleY: 0.5, skewX: 5, r: 128 };

const seconds = fc.constantFrom(0, 0.004, 0.05, 0.125, 0.13, 1 / 3);
const amount = fc.integer({ min: -50, max: 50 });
const point = fc.record({ x: amount, y: amount }, { noNullPrototype: true });
const points = fc.array(point, { minLength: 3, maxLength: 3 });
const factor = fc.constantFrom(0.5, 1.5, -1);
const spec = (name: string, ...args: fc.Arbitrary<unknown>[]): fc.Arbitrary<Spec> =>
  fc.tuple(...args).map((values) => [name, ...values]);

const steps = (suffix: 'By' | 'To') => [
  spec(`move${suffix}`, seconds, point),
  spec(`jump${suffix}`, seconds, point, amount, fc.integer({ min: 1, max: 3 })),
  spec(`bezier${suffix}`, seconds, points),
  spec(
    `catmullRom${suffix}`,
    seconds,
    points.map((list) => [{ x: 0, y: 0 }, ...list]),
  ),
  spec(`rotate${suffix}`, seconds, amount),
  spec(`scale${suffix}`, seconds, factor),
  spec(
    `skew${suffix}`,
    seconds,
    amount.map((x) => ({ x })),
  ),
];
const neutral = [spec('delay', seconds), spec('callFunc', fc.constantFrom('a', 'b', 'c'))];
// prettier-ignore
const easing = fc.constantFrom(
  'quadIn', 'sineInOut', 'expoIn', 'circOut', 'backInOut', 'elasticOut', 'bounceOut', 'ease-in',
);

function trees(
  leaves: fc.Arbitrary<Spec>[],
  wrappers: string[],
  more: (child: fc.Arbitrary<Spec>) => fc.Arbitrary<Spec>[] = () => [],
  deepest = 3,
): fc.Arbitrary<Spec> {
  const grow = (depth: number): fc.Arbitrary<Spec> => {
    if (depth === 0) return fc.oneof(...leaves);
    const child = grow(depth - 1);
    const children = fc.array(child, { minLength: 1, maxLength: 3 });
    return fc.oneof(
      { withCrossShrink: true },
      fc.oneof(...leaves),
      { weight: 2, arbitrary: children.map((list): Spec => ['sequence', ...list]) },
      { weight: 2, arbitrary: children.map((list): Spec => ['spawn', ...list]) },
      spec('repeat', child, fc.nat(3)),
      spec('ease', child, easing),
      spec('speed', child, fc.constantFrom(0.75, 2)),
      ...wrappers.map((name) => spec(name, child)),
      ...more(child),
    );
  };
  return grow(deepest);
}

/** Trees of By steps, which all have a reverse. */
export const relativeTrees = trees([...steps('By'), ...neutral], ['reverse', 'yoyo']);

/** Trees in which By and To steps may fight over a channel. */
export const anyTrees = trees(
  [...steps('By'), ...steps('To'), ...neutral],
  ['yoyo', 'reverseTime'],
);

const moves = [...steps('By').slice(0, 1), ...steps('To').slice(0, 1)];
const lap = trees(moves, ['yoyo'], () => [], 2);

/** Trees of every kind of step that a seek takes back, on the run's own target and on `own` and `other`. */
export const richTrees = trees(
  [
    ...steps('By'),
    ...steps('To'),
    ...neutral,
    spec('from', seconds, point),
    spec('fromTo', seconds, point, point),
    spec('springTo', point, fc.constant({ duration: 0.2, bounce: 0.3 })),
    spec('keyframes', seconds, fc.record({ x: fc.array(amount, { minLength: 2, maxLength: 4 }) })),
    spec('place', point),
    spec('assign', point),
    spec('scaleBy', seconds, fc.constant(0)),
    spec('repeat', spec('speed', lap, fc.constant(16)), fc.integer({ min: 65, max: 100 })),
  ],
  ['yoyo', 'reverseTime'],
  (child) => [spec('targeted', fc.constantFrom('own', 'other'), child)],
);

const onX = amount.map((x) => ({ x }));
const overshoot = fc.constantFrom('backIn', 'elasticInOut', 'steps(3)');

/** Trees in which nearly every step is on `x` or `scaleX`, under easings that also dip and jump. */
export const crowdedTrees = trees(
  [
    ...['moveBy', 'moveTo', 'from', 'enter'].map((name) => spec(name, seconds, onX)),
    ...neutral,
    spec('place', onX),
    spec('springTo', onX, fc.constant({ duration: 0.2, bounce: 0.3 })),
    spec('keyframes', seconds, fc.record({ x: fc.array(amount, { minLength: 2, maxLength: 4 }) })),
    spec('scaleBy', seconds, fc.constantFrom(0, 0.99, -1)),
    spec('scaleTo', seconds, fc.constantFrom(0, 3)),
    spec('by', seconds, fc.constant({ scaleX: 1 })),
    spec('repeat', spec('speed', lap, fc.constant(16)), fc.constant(65)),
  ],
  ['yoyo', 'reverseTime'],
  (child) => [spec('ease', child, overshoot), spec('targeted', fc.constant('other'), child)],
  4,
);

const isSpec = (arg: unknown): arg is Spec => Array.isArray(arg) && typeof arg[0] === 'string';

/** Turns a step into a delay if an earlier branch of a spawn around it has its channels. */
function separate([name, ...args]: Spec, taken: ReadonlySet<string>, used: Set<string>): Spec {
  if (/(By|To)$/.test(name)) {
    const channels = /^(rotate|scale|skew)/.exec(name)?.[0] ?? 'position';
    if (taken.has(channels)) return ['delay', args[0]];
    used.add(channels);
    return [name, ...args];
  }
  const inside = new Set<string>();
  const children = args.map((arg) => {
    if (!isSpec(arg)) return arg;
    return separate(arg, name === 'spawn' ? new Set([...taken, ...inside]) : taken, inside);
  });
  for (const channels of inside) used.add(channels);
  return [name, ...children];
}

/** Trees of By and To steps in which no two steps have a channel at the same time. */
export const orderlyTrees = anyTrees.map((tree) => separate(tree, new Set(), new Set()));
