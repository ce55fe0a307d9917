import fc from 'fast-check';
import * as tw from 'tickwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testRuntime } from '../../support/runtimes.js';
import { microtasks } from '../../support/suite.js';
import { animationsOf, box, effectOf, viewer } from './stage.js';

const TICKS = 360;
const TICK_MS = 1000 / 60;

const seconds = fc.integer({ min: 50, max: 900 }).map((ms) => ms / 1000);
const amount = fc.integer({ min: -200, max: 200 });
const point = fc.record({ x: amount, y: amount });
const factor = fc.integer({ min: 7, max: 14 }).map((tenths) => tenths / 10);
const easing = fc.constantFrom(
  'quadOut',
  'sineInOut',
  'backOut',
  'bounceOut',
  'elasticOut',
  'steps(3)',
);

const leaf = fc.oneof(
  fc.tuple(seconds, point).map((args) => tw.moveBy(...args)),
  fc.tuple(seconds, point).map((args) => tw.moveTo(...args)),
  fc.tuple(seconds, point).map(([d, end]) => tw.jumpBy(d, end, 60, 2)),
  fc.tuple(seconds, fc.tuple(point, point, point)).map((args) => tw.bezierBy(...args)),
  fc.tuple(seconds, amount).map(([d, angle]) => tw.rotateBy(d, 3 * angle)),
  fc.tuple(seconds, amount).map((args) => tw.rotateTo(...args)),
  fc.tuple(seconds, factor).map((args) => tw.scaleTo(...args)),
  fc.tuple(seconds, factor).map(([d, opacity]) => tw.fadeTo(d, opacity - 0.5)),
  point.map((end) => tw.place(end)),
  seconds.map((d) => tw.delay(d)),
  fc.constant(tw.callFunc(() => {})),
);

const { tree } = fc.letrec<{ tree: tw.Action }>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc.array(tie('tree'), { minLength: 2, maxLength: 3 }).map((parts) => tw.sequence(...parts)),
    fc.array(tie('tree'), { minLength: 2, maxLength: 3 }).map((parts) => tw.spawn(...parts)),
    fc.tuple(tie('tree'), easing).map((args) => tw.ease(...args)),
    tie('tree').map((part) => tw.repeat(part, 2)),
    tie('tree').map((part) => tw.yoyo(part)),
  ),
}));

/** Long enough to be planned from fewer samples than it has ticks. */
const glide = fc
  .tuple(
    seconds,
    point,
    factor,
    fc.constantFrom('linear', 'quadOut', 'sineInOut', 'expoOut', 'circOut', 'backIn', 'ease'),
  )
  .map(([d, { x, y }, scale, curve]) =>
    tw.ease(tw.to(2.2 + 4 * d, { x, rotation: y / 2, scaleX: scale }), curve),
  );

const action = fc.oneof(
  tree,
  point.map((end) => tw.springTo(end)),
  tree.map((lap) => tw.repeatForever(tw.sequence(lap, tw.delay(0.1)))),
  tree.map((lap) => tw.repeatForever(tw.yoyo(tw.sequence(tw.delay(0.05), lap)))),
);

const nested = (step: fc.Arbitrary<tw.Action>, maxDepth = 2) =>
  fc.letrec<{ part: tw.Action }>((tie) => ({
    part: fc.oneof(
      { maxDepth },
      step,
      fc.tuple(tie('part'), tie('part')).map((parts) => tw.sequence(...parts)),
      fc.tuple(seconds, tie('part')).map(([d, part]) => tw.sequence(tw.delay(d), part)),
      fc.tuple(tie('part'), easing).map((args) => tw.ease(...args)),
      tie('part').map((part) => tw.repeat(part, 3)),
      tie('part').map((part) => tw.yoyo(part)),
    ),
  })).part;

const turn = nested(fc.tuple(seconds, amount).map((args) => tw.rotateBy(...args)));
/** The parts of one spawn that the page can work out. Only By steps share a channel. */
const sketchableParts = fc.tuple(
  nested(
    fc.oneof(
      fc.tuple(seconds, point).map((args) => tw.moveBy(...args)),
      fc.tuple(seconds, point).map((args) => tw.moveTo(...args)),
      fc.tuple(seconds, amount, amount).map(([d, ...y]) => tw.keyframes(d, { y: [0, ...y] })),
    ),
  ),
  turn,
  turn,
  nested(fc.tuple(seconds, factor).map((args) => tw.scaleTo(...args))),
  nested(fc.tuple(seconds, factor).map(([d, opacity]) => tw.fadeTo(d, opacity - 0.5))),
);
const sketchable = nested(
  sketchableParts
    .chain((parts) => fc.subarray(parts, { minLength: 1 }))
    .map((parts) => tw.spawn(...parts)),
  // The page poses nothing that is more than eight deep.
  1,
);

/** Actions as they are on the compositor, and the document's time at their start. */
async function handOver(actions: tw.Action[], hasEngine: boolean) {
  // While the clock stands still, runs start at a known time, and a whole one: browsers round an animation's start.
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const runtime = testRuntime({ transport: 'inline' });
  if (hasEngine) await runtime.ready;
  const element = box();
  const start = performance.now();
  for (const each of actions) runtime.run(element, each);
  await (hasEngine ? vi.advanceTimersByTimeAsync(0) : microtasks());
  expect(runtime.transport).toBe(hasEngine ? 'inline' : 'pending');
  const [moving, fading] = ['transform', 'opacity'].map((property) => {
    const [animation] = animationsOf(element, property);
    const inline = {
      matrix: new DOMMatrix(element.style.transform),
      opacity: Number(element.style.opacity || 1),
    };
    return animation ? viewer(animation) : () => inline;
  });
  const loops = element
    .getAnimations()
    .some((each) => effectOf(each).getTiming().iterations === Infinity);
  runtime.dispose();
  vi.useRealTimers();
  return { start, moving, fading, loops };
}

/** Holds each case's computed style to the engine's values at every tick, and counts the native loops. */
async function expectAgreement(cases: tw.Action[][], hasEngine: boolean) {
  let loopCount = 0;
  for (const [index, actions] of cases.entries()) {
    const { start, moving, fading, loops } = await handOver(actions, hasEngine);
    loopCount += Number(loops);
    const model = testRuntime({ clock: 'manual', gapless: true, transport: 'inline' });
    const node = { x: 0, y: 0, rotation: 0, scaleX: 1, scaleY: 1, opacity: 1 };
    for (const each of actions) model.run(node, each);
    for (let tick = 1; tick <= TICKS; tick++) {
      await model.step();
      const { a, b, e, f } = moving(start + tick * TICK_MS).matrix;
      const turn = (Math.atan2(b, a) * 180) / Math.PI - node.rotation;
      const errors = {
        x: Math.abs(e - node.x) / 0.5,
        y: Math.abs(f - node.y) / 0.5,
        rotation: Math.abs(turn - 360 * Math.round(turn / 360)) / 0.25,
        scale: Math.abs(Math.hypot(a, b) / node.scaleX - 1) / 0.005,
        opacity: Math.abs(fading(start + tick * TICK_MS).opacity - node.opacity) / 0.005,
      };
      for (const [name, error] of Object.entries(errors)) {
        if (!(error <= 1))
          expect.fail(`Case ${index}, tick ${tick}: ${name} is ${error} bounds off.`);
      }
    }
    model.dispose();
    document.body.replaceChildren();
  }
  return loopCount;
}

test('for random trees, stacked too, the computed style agrees with the engine at every tick', async () => {
  const cases = fc.sample(fc.array(action, { minLength: 1, maxLength: 2 }), {
    seed: 21,
    numRuns: 100,
  });
  cases.push(...fc.sample(fc.tuple(glide), { seed: 22, numRuns: 30 }));
  expect(await expectAgreement(cases, true)).toBeGreaterThan(10);
}, 120_000);

test('for random trees, a head start agrees with the engine at every tick', async () => {
  const single = fc.oneof(
    { arbitrary: sketchable, weight: 6 },
    point.map((end) => tw.springTo(end)),
    sketchable.map((lap) => tw.repeatForever(lap)),
  );
  const cases = fc.sample(fc.tuple(single), { seed: 23, numRuns: 100 });
  cases.push([tw.sequence(tw.moveBy(0.1, { x: 80 }), tw.speed(tw.springTo({ x: 0 }), 2))]);
  await expectAgreement(cases, false);
}, 120_000);
